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

use super::board::{BAND_NANOSECONDS, Board};
use super::budget::Budget;
use super::bytes::{ByteRule, count_neighbors, neighbors_of, pack, pack_eight};
use super::driver::{self, Algorithm, Halt, Pace};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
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
    board: Board,
    counts: Vec<u8>,
    work: Work,
    last_changes: u64,
}

/// How far the generation in hand has got.
#[derive(Default)]
struct Work {
    bands_decided: usize,
    bands_updated: usize,
    changes: u64,
}

impl Algorithm for NeighborTracking {
    const NAME: &'static str = "neighbor-tracking";
    const CAPABILITIES: Capabilities = Capabilities { has_finite_board: true, ..Capabilities::DEFAULT };

    fn load(setup: Setup<'_>, rule: Totalistic, budget: Budget) -> Result<Self> {
        let board = Board::load(setup, None, ARRAYS, budget)?;
        Ok(Self { rule: ByteRule::new(rule), counts: count_all(&board), board, work: Work::default(), last_changes: 0 })
    }

    fn step(&mut self, pace: &mut Pace<'_>) -> Result<(), Halt> {
        let Self { rule, board, counts, work, .. } = self;
        // Every cell is decided before any count moves, since all must see the same generation.
        while let Some(band) = board.band(work.bands_decided) {
            let next = &mut board.next[band.clone()];
            next.copy_from_slice(&counts[band.clone()]);
            rule.apply(&board.cells[band], next);
            work.bands_decided += 1;
            pace.spend(BAND_NANOSECONDS / 2)?;
        }
        if work.bands_updated == 0 {
            board.clear_moat();
        }
        while let Some(band) = board.band(work.bands_updated) {
            work.changes += update_counts(&board.cells, &board.next, board.stride, band, counts);
            work.bands_updated += 1;
            pace.spend(BAND_NANOSECONDS)?;
        }
        board.finish();
        self.last_changes = std::mem::take(work).changes;
        Ok(())
    }

    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.board.runs(area, visit);
    }

    fn mark(&self, canvas: &mut Canvas) {
        self.board.mark(canvas);
        let is_legible = canvas.cell_pixels() >= LEGIBLE_PIXELS;
        let Some(seen) = canvas.cells().intersection(self.board.area).filter(|_| is_legible) else { return };
        for (x, y) in (seen.top..seen.bottom).flat_map(|y| (seen.left..seen.right).map(move |x| (x, y))) {
            match self.present_count(self.board.index(x, y)) {
                0 => {}
                count => canvas.mark(Area::new(x, y, 1, 1), MarkKind::Count(count)),
            }
        }
    }

    fn stats(&self) -> Stats {
        let mut stats = self.board.stats();
        stats.figures.push(("births and deaths", Figure::Count(self.last_changes)));
        stats
    }

    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        self.board = Board::load(setup, Some(self.board.area), ARRAYS, self.board.budget)?;
        (self.counts, self.work, self.last_changes) = (count_all(&self.board), Work::default(), 0);
        Ok(true)
    }
}

impl NeighborTracking {
    /// A stored count, less the updates that a paused generation has already made to it.
    fn present_count(&self, cell: usize) -> u8 {
        let board = &self.board;
        let updated = board.band(self.work.bands_updated).map_or(usize::MAX, |band| band.start);
        let early = neighbors_of(cell, board.stride).into_iter().filter(|&neighbor| neighbor < updated);
        early.fold(self.counts[cell], |count, neighbor| count + board.cells[neighbor] - board.next[neighbor])
    }
}

/// Tells the neighbours of each birth and death in a band, and says how many there were.
fn update_counts(cells: &[u8], next: &[u8], stride: usize, band: Range<usize>, counts: &mut [u8]) -> u64 {
    let mut changes = 0;
    let pairs = cells[band.clone()].chunks(64).zip(next[band.clone()].chunks(64));
    for (start, (before, after)) in band.step_by(64).zip(pairs) {
        let mut changed = differences(before, after);
        while changed != 0 {
            let cell = start + changed.trailing_zeros() as usize;
            // 1 for a birth, and -1 for a death.
            let change = next[cell].wrapping_sub(cells[cell]);
            let tell = |count: &mut u8| *count = count.wrapping_add(change);
            counts[cell - stride - 1..][..3].iter_mut().for_each(tell);
            counts[cell - 1..][..3].iter_mut().step_by(2).for_each(tell);
            counts[cell + stride - 1..][..3].iter_mut().for_each(tell);
            changes += 1;
            changed &= changed - 1;
        }
    }
    changes
}

/// The only time that neighbours are counted.
fn count_all(board: &Board) -> Vec<u8> {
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
    let (before, after) = (before.as_chunks().0, after.as_chunks().0);
    let changes: [u64; 8] = std::array::from_fn(|i| u64::from_le_bytes(before[i]) ^ u64::from_le_bytes(after[i]));
    if changes.iter().fold(0, |any, change| any | change) == 0 {
        return 0;
    }
    changes.iter().rev().fold(0, |bits, &eight| bits << 8 | pack_eight(eight))
}
