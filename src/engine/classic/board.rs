//! What `single-array` and `neighbor-tracking` share: a finite board, and an exact watch on its edge.
//!
//! ```text
//! . . . . . . .
//! . m m m m m .     o  the board
//! . m o o o m .     m  the moat: stepped like the board, and then cleared
//! . m m m m m .     .  always dead, so that the moat has neighbours
//! . . . . . . .
//! ```
//!
//! A birth in the moat is one that the unbounded plane has and the board lacks. Until the first, the two are the same.

use std::mem;
use std::ops::Range;

use super::budget::Budget;
use super::bytes::row_runs;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::base::number;
use crate::engine::interface::Setup;
use crate::engine::stats::{Figure, Stats};
use crate::view::{Canvas, MarkKind};

const DEFAULT_SIZE: (u64, u64) = (500, 500);
const MARGIN: i64 = 2;
/// Cells scanned at once: few enough to stay in the processor's nearest cache.
const BAND: usize = 1 << 13;
/// A rough time for a band, for the [`super::driver::Pace`].
pub(super) const BAND_NANOSECONDS: usize = BAND / 8;

pub(super) struct Board {
    pub area: Area,
    pub stride: usize,
    pub cells: Vec<u8>,
    pub next: Vec<u8>,
    pub budget: Budget,
    /// How many arrays of this size the engine has.
    arrays: u64,
    generation: u64,
    clipped_after: Option<u64>,
}

impl Board {
    /// Lays a board about the pattern, or where the `old` one was if the pattern is still there.
    pub(super) fn load(setup: Setup<'_>, old: Option<Area>, arrays: u64, budget: Budget) -> Result<Self> {
        budget.admit(setup.tree.root().population().saturating_mul(arrays))?;
        let live = setup.tree.cells()?;
        let bounds = setup.tree.bounds().map(|bounds| bounds.clamped());
        let (width, height) = setup.options.board.unwrap_or(DEFAULT_SIZE);
        let fresh = centered(bounds.unwrap_or(Area::new(0, 0, 0, 0)), width, height);
        let kept = old.and_then(|old| bounds.map_or(Some(old), |bounds| stretched(old, bounds)));

        let length =
            |area: Area| (area.grown(MARGIN).width() as u64).saturating_mul(area.grown(MARGIN).height() as u64);
        let area = kept.filter(|&kept| length(kept).saturating_mul(arrays) <= budget.bytes).unwrap_or(fresh);
        let array = || {
            let fits = length(area).saturating_mul(arrays) <= budget.bytes;
            let zeros = fits.then(|| bytemuck::allocation::try_zeroed_vec(length(area) as usize).ok()).flatten();
            zeros.ok_or_else(|| budget.refusal(&format!("a board of {}", size(area))))
        };
        let (stride, cells, next) = (area.grown(MARGIN).width() as usize, array()?, array()?);
        let mut board = Self { area, stride, cells, next, budget, arrays, generation: 0, clipped_after: None };
        for (x, y) in live {
            let index = board.index(x, y);
            board.cells[index] = 1;
        }
        Ok(board)
    }

    pub(super) fn index(&self, x: i64, y: i64) -> usize {
        (y - self.area.top + MARGIN) as usize * self.stride + (x - self.area.left + MARGIN) as usize
    }

    /// The nth stretch of a scan over the board and its moat.
    pub(super) fn band(&self, n: usize) -> Option<Range<usize>> {
        let (start, end) = (self.stride + 1 + n * BAND, self.cells.len() - self.stride - 1);
        (start < end).then(|| start..end.min(start + BAND))
    }

    /// Kills what was born outside the board in `next`, and notes the first generation in which anything was.
    pub(super) fn clear_moat(&mut self) {
        let (stride, length) = (self.stride, self.next.len());
        let mut births = 0;
        for row in [stride, length - 2 * stride] {
            self.next[row..][..stride].iter_mut().for_each(|cell| births |= mem::take(cell));
        }
        for row in self.next.chunks_exact_mut(stride) {
            births |= mem::take(&mut row[1]) | mem::take(&mut row[stride - 2]);
        }
        if births != 0 {
            self.clipped_after.get_or_insert(self.generation + 1);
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
        Stats {
            memory: self.cells.len() as u64 * self.arrays,
            figures: vec![("board", Figure::Text(size(self.area))), ("cells scanned", Figure::Count(scanned))],
            board: Some(self.area),
            clipped_after: self.clipped_after.filter(|&first| first <= self.generation),
            ..Stats::default()
        }
    }
}

/// A board of the given size about `bounds`. A side that is too short for them grows, with room to spare.
fn centered(bounds: Area, width: u64, height: u64) -> Area {
    let side = |extent: i64, asked: u64| match asked.min(1 << 60) as i64 {
        asked if asked >= extent => asked,
        _ => extent + 2 * spare_room(extent),
    };
    let (width, height) = (side(bounds.width(), width), side(bounds.height(), height));
    Area::new(bounds.left - (width - bounds.width()) / 2, bounds.top - (height - bounds.height()) / 2, width, height)
}

/// The board with each edge that `bounds` cross moved out past them, unless they have left it altogether.
fn stretched(board: Area, bounds: Area) -> Option<Area> {
    board.intersection(bounds)?;
    let (across, down) = (spare_room(bounds.width()), spare_room(bounds.height()));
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
