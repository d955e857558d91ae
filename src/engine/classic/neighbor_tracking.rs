//! `neighbor-tracking`: the single array, and a second one that holds each cell's number of live neighbours.
//!
//! Most cells have the same neighbours as a generation ago, so counting them again is waste. Here the scan only reads
//! each count, and then each birth adds one to the eight counts around it and each death takes one away.
//!
//! ```text
//! cells      counts     after a birth at *
//! . . . .    1 2 2 1    1 2 2 1
//! . o o .    1 1 1 1    1 2 2 2
//! . . * .    1 2 2 1    1 3 2 2
//! ```
//!
//! The cost is a light scan of the board, plus eight updates for each change. It wins where little changes.

use std::ops::Range;

use super::board::{BAND_NANOSECONDS, ByteBoard};
use super::bytes::{ByteRule, count_neighbors, neighbors_of, pack, pack_eight};
use super::driver::{self, Algorithm, Poller, Unfinished};
use super::memory::MemoryLimit;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::{FiniteBoard, Setup};
use crate::engine::kind::{Capabilities, EngineKind};
use crate::engine::stats::{Figure, Stats};
use crate::rule::Totalistic;
use crate::view::{Canvas, MarkKind};

pub(crate) const KIND: EngineKind = driver::kind::<NeighborTracking>(
    '5',
    "Keeps each cell's neighbour count on a fixed board, and updates the counts only around births and deaths.",
);

/// The present generation, the next and the counts.
const ARRAYS: u64 = 3;
/// Counts are shown once a cell is this many pixels across.
const LEGIBLE_PIXELS: f64 = 6.0;

struct NeighborTracking {
    rule: ByteRule,
    board: ByteBoard,
    counts: Vec<u8>,
    progress: ScanProgress,
    last_changes: u64,
}

/// How far the unfinished generation has got.
#[derive(Default)]
struct ScanProgress {
    bands_decided: usize,
    bands_updated: usize,
    changes: u64,
}

impl Algorithm for NeighborTracking {
    const NAME: &'static str = "neighbor-tracking";
    const CAPABILITIES: Capabilities = Capabilities { has_finite_board: true, ..Capabilities::DEFAULT };

    fn load(setup: Setup<'_>, rule: Totalistic, budget: MemoryLimit) -> Result<Self> {
        let board = ByteBoard::load(setup, ARRAYS, budget)?;
        Ok(Self {
            rule: ByteRule::new(rule),
            counts: count_all(&board),
            board,
            progress: ScanProgress::default(),
            last_changes: 0,
        })
    }

    fn step(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished> {
        let Self { rule, board, counts, progress, .. } = self;
        // Every cell is decided before any count moves, since all must see the same generation.
        while let Some(band) = board.band(progress.bands_decided) {
            let next = &mut board.next[band.clone()];
            next.copy_from_slice(&counts[band.clone()]);
            rule.apply(&board.cells[band], next);
            progress.bands_decided += 1;
            poller.count_work(BAND_NANOSECONDS / 2)?;
        }
        if progress.bands_updated == 0 {
            board.clear_guard_ring();
        }
        while let Some(band) = board.band(progress.bands_updated) {
            progress.changes += update_counts(&board.cells, &board.next, board.stride, band, counts);
            progress.bands_updated += 1;
            poller.count_work(BAND_NANOSECONDS)?;
        }
        board.finish();
        self.last_changes = progress.changes;
        *progress = ScanProgress::default();
        Ok(())
    }

    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.board.runs(area, visit);
    }

    fn mark(&self, canvas: &mut Canvas) {
        self.board.mark(canvas);
        if canvas.cell_pixels() < LEGIBLE_PIXELS {
            return;
        }
        let Some(seen) = canvas.cells().intersection(self.board.area) else { return };
        for y in seen.top..seen.bottom {
            for x in seen.left..seen.right {
                let count = self.present_count(self.board.index(x, y));
                if count != 0 {
                    canvas.mark(Area::new(x, y, 1, 1), MarkKind::Count(count));
                }
            }
        }
    }

    fn stats(&self) -> Stats {
        let mut stats = self.board.stats();
        stats.figures.push(("births and deaths", Figure::Count(self.last_changes)));
        stats.work.updates = Some(8.0 * self.last_changes as f64);
        stats
    }

    fn board(&self) -> Option<FiniteBoard> {
        Some(self.board.describe())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.board.budget.bytes = bytes;
    }

    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        self.board.reload(setup)?;
        self.counts = count_all(&self.board);
        self.progress = ScanProgress::default();
        self.last_changes = 0;
        Ok(true)
    }
}

impl NeighborTracking {
    /// A stored count, less the updates that a paused generation has already made to it.
    fn present_count(&self, cell: usize) -> u8 {
        let board = &self.board;
        let first_pending = board.band(self.progress.bands_updated).map_or(usize::MAX, |band| band.start);
        let mut count = self.counts[cell];
        for neighbor in neighbors_of(cell, board.stride) {
            if neighbor < first_pending {
                count = count + board.cells[neighbor] - board.next[neighbor];
            }
        }
        count
    }
}

/// Updates the counts around each birth and death in a band. Returns how many of those there were.
fn update_counts(cells: &[u8], next: &[u8], stride: usize, band: Range<usize>, counts: &mut [u8]) -> u64 {
    let mut changes = 0;
    let pairs = cells[band.clone()].chunks(64).zip(next[band.clone()].chunks(64));
    for (start, (before, after)) in band.step_by(64).zip(pairs) {
        let mut changed = differences(before, after);
        while changed != 0 {
            let cell = start + changed.trailing_zeros() as usize;
            // 1 for a birth, and -1 for a death.
            let change = next[cell].wrapping_sub(cells[cell]);
            let add = |count: &mut u8| *count = count.wrapping_add(change);
            for above in &mut counts[cell - stride - 1..][..3] {
                add(above);
            }
            let beside = &mut counts[cell - 1..][..3];
            add(&mut beside[0]);
            add(&mut beside[2]);
            for below in &mut counts[cell + stride - 1..][..3] {
                add(below);
            }
            changes += 1;
            changed &= changed - 1;
        }
    }
    changes
}

/// The only time that neighbours are counted.
fn count_all(board: &ByteBoard) -> Vec<u8> {
    let mut counts = vec![0; board.cells.len()];
    for band in (0..).map_while(|n| board.band(n)) {
        count_neighbors(&board.cells, board.stride, band.start, &mut counts[band]);
    }
    counts
}

/// A bit for each of up to 64 cells that differs. Mostly none does, which is found out eight cells at a time.
#[inline]
fn differences(before: &[u8], after: &[u8]) -> u64 {
    let (Some(before), Some(after)) = (before.first_chunk::<64>(), after.first_chunk::<64>()) else {
        return pack(before) ^ pack(after);
    };
    let (before, _) = before.as_chunks();
    let (after, _) = after.as_chunks();
    let changes: [u64; 8] = std::array::from_fn(|i| u64::from_le_bytes(before[i]) ^ u64::from_le_bytes(after[i]));
    if changes.iter().fold(0, |any, change| any | change) == 0 {
        return 0;
    }
    changes.iter().rev().fold(0, |bits, &eight| bits << 8 | pack_eight(eight))
}
