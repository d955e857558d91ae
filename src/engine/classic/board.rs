//! What `single-array` and `neighbor-tracking` share: a finite board, and an exact watch on its edge.
//!
//! ```text
//! . . . . . . .
//! . g g g g g .     o  the board
//! . g o o o g .     g  the guard ring: stepped like the board, and then cleared
//! . g g g g g .     .  always dead, so that the guard ring has neighbours
//! . . . . . . .
//! ```
//!
//! A birth in the guard ring is one that the unbounded plane has and the board lacks. Until the first such birth, the
//! two are the same.

use std::mem;
use std::ops::Range;

use super::bytes::row_runs;
use super::memory::MemoryLimit;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::base::number;
use crate::engine::interface::{FiniteBoard, Setup};
use crate::engine::stats::{Figure, Stats, Work};
use crate::view::{Canvas, MarkKind};

const DEFAULT_SIZE: (u64, u64) = (500, 500);
/// The guard ring, and the dead ring outside it.
const MARGIN: i64 = 2;
/// Keeps coordinates from overflowing. No budget holds such a board.
const LONGEST_SIDE: u64 = 1 << 60;
/// Cells scanned at once: few enough to stay in the processor's nearest cache.
const BAND: usize = 1 << 13;
/// A rough time for a band, for the [`super::driver::Poller`].
pub(super) const BAND_NANOSECONDS: usize = BAND / 8;

pub(super) struct ByteBoard {
    pub area: Area,
    pub stride: usize,
    pub cells: Vec<u8>,
    pub next: Vec<u8>,
    pub budget: MemoryLimit,
    /// How many arrays of this size the engine has.
    arrays: u64,
    /// Counted from the load, as is the next.
    generation: u64,
    clipped_after: Option<u64>,
}

impl ByteBoard {
    /// Lays a board about the pattern, for an engine with this many arrays.
    pub(super) fn load(setup: Setup<'_>, arrays: u64, budget: MemoryLimit) -> Result<Self> {
        Self::lay(setup, None, arrays, budget)
    }

    /// Swaps in other cells. The board stays where it is if they are still on it, and grows to hold them.
    pub(super) fn reload(&mut self, setup: Setup<'_>) -> Result<()> {
        // The present size is allowed even if the budget has been lowered below it.
        let allowed = MemoryLimit { bytes: self.budget.bytes.max(self.bytes()), ..self.budget };
        let board = Self::lay(setup, Some(self.area), self.arrays, allowed)?;
        *self = Self { budget: self.budget, ..board };
        Ok(())
    }

    fn lay(setup: Setup<'_>, old: Option<Area>, arrays: u64, budget: MemoryLimit) -> Result<Self> {
        budget.check_load(setup.tree.occupied().root().population().saturating_mul(arrays))?;
        let live = setup.tree.occupied().cells()?;
        let fits = |area| array_length(area).saturating_mul(arrays) <= budget.bytes;
        let area = choose_area(setup, old, fits);
        let refusal = || budget.refusal(&format!("a board of {}", size(area)));
        if !fits(area) {
            return Err(refusal());
        }
        let new_array = || bytemuck::allocation::try_zeroed_vec(array_length(area) as usize).map_err(|()| refusal());
        let mut board = Self {
            area,
            stride: area.grown(MARGIN).width() as usize,
            cells: new_array()?,
            next: new_array()?,
            budget,
            arrays,
            generation: 0,
            clipped_after: None,
        };
        for (x, y) in live {
            let index = board.index(x, y);
            board.cells[index] = 1;
        }
        Ok(board)
    }

    pub(super) fn index(&self, x: i64, y: i64) -> usize {
        (y - self.area.top + MARGIN) as usize * self.stride + (x - self.area.left + MARGIN) as usize
    }

    /// The nth band of a scan over the board and its guard ring.
    pub(super) fn band(&self, n: usize) -> Option<Range<usize>> {
        let start = self.stride + 1 + n * BAND;
        let end = self.cells.len() - self.stride - 1;
        (start < end).then(|| start..end.min(start + BAND))
    }

    /// Kills what was born outside the board in `next`, and notes the first generation in which anything was.
    pub(super) fn clear_guard_ring(&mut self) {
        let stride = self.stride;
        let mut births = 0;
        for row_start in [stride, self.next.len() - 2 * stride] {
            for cell in &mut self.next[row_start..][..stride] {
                births |= mem::take(cell);
            }
        }
        for row in self.next.chunks_exact_mut(stride) {
            births |= mem::take(&mut row[1]) | mem::take(&mut row[stride - 2]);
        }
        if births != 0 && self.clipped_after.is_none() {
            self.clipped_after = Some(self.generation + 1);
        }
    }

    /// Makes the next generation the present one.
    pub(super) fn finish(&mut self) {
        mem::swap(&mut self.cells, &mut self.next);
        self.generation += 1;
    }

    pub(super) fn runs(&self, area: Area, mut visit: impl FnMut(i64, i64, u64)) {
        let Some(area) = area.intersection(self.area) else { return };
        for y in area.top..area.bottom {
            row_runs(&self.cells[self.index(area.left, y)..][..area.width() as usize], area.left, y, &mut visit);
        }
    }

    pub(super) fn mark(&self, canvas: &mut Canvas) {
        canvas.mark(self.area, MarkKind::BoardEdge);
    }

    pub(super) fn stats(&self) -> Stats {
        let scanned = if self.generation == 0 { 0 } else { (self.area.width() * self.area.height()) as u64 };
        let figures = vec![("board", Figure::Text(size(self.area))), ("cells scanned", Figure::Count(scanned))];
        Stats { memory: self.bytes(), figures, work: Work::of_cells(scanned), ..Stats::default() }
    }

    pub(super) fn describe(&self) -> FiniteBoard {
        // A paused step may have found the clipping of a generation that is not yet shown.
        FiniteBoard { area: self.area, clipped_after: self.clipped_after.filter(|&first| first <= self.generation) }
    }

    fn bytes(&self) -> u64 {
        self.cells.len() as u64 * self.arrays
    }
}

/// The `old` board stretched to hold the pattern, if that is possible and `fits`, or else a new one about the pattern.
fn choose_area(setup: Setup<'_>, old: Option<Area>, fits: impl Fn(Area) -> bool) -> Area {
    let bounds = setup.tree.occupied().bounds().map(|bounds| bounds.clamped());
    let kept = match (old, bounds) {
        (Some(old), Some(bounds)) => stretched(old, bounds),
        _ => old,
    };
    if let Some(kept) = kept
        && fits(kept)
    {
        return kept;
    }
    let (width, height) = setup.options.board.unwrap_or(DEFAULT_SIZE);
    centered(bounds.unwrap_or(Area::new(0, 0, 0, 0)), width, height)
}

fn array_length(board: Area) -> u64 {
    let with_margin = board.grown(MARGIN);
    (with_margin.width() as u64).saturating_mul(with_margin.height() as u64)
}

/// A board of the given size about `bounds`. A side that is too short for them grows, with room to spare.
fn centered(bounds: Area, width: u64, height: u64) -> Area {
    let side = |extent: i64, asked: u64| {
        let asked = asked.min(LONGEST_SIDE) as i64;
        if asked >= extent { asked } else { extent + 2 * spare_room(extent) }
    };
    let width = side(bounds.width(), width);
    let height = side(bounds.height(), height);
    Area::new(bounds.left - (width - bounds.width()) / 2, bounds.top - (height - bounds.height()) / 2, width, height)
}

/// The board, with each edge that `bounds` cross moved out past them. `None` if they are wholly off the board.
fn stretched(board: Area, bounds: Area) -> Option<Area> {
    board.intersection(bounds)?;
    let across = spare_room(bounds.width());
    let down = spare_room(bounds.height());
    Some(Area {
        left: if bounds.left < board.left { bounds.left - across } else { board.left },
        top: if bounds.top < board.top { bounds.top - down } else { board.top },
        right: if bounds.right > board.right { bounds.right + across } else { board.right },
        bottom: if bounds.bottom > board.bottom { bounds.bottom + down } else { board.bottom },
    })
}

/// The gap between a pattern and an edge that had to move for it, so that it is not clipped at once.
fn spare_room(extent: i64) -> i64 {
    (extent / 8).clamp(16, 256)
}

fn size(area: Area) -> String {
    format!("{} x {}", number::short(area.width()), number::short(area.height()))
}
