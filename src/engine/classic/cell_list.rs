//! `cell-list`: an unsorted list of the live cells' coordinates, and nothing else.
//!
//! The list says nothing about who is next to whom, so finding one cell's neighbours means reading all of it. With n
//! live cells a generation takes n² comparisons: quick for a glider, and over a minute for 300,000 cells.

use super::driver::{self, Algorithm, Poller, Unfinished};
use super::memory::MemoryLimit;
use super::sparse::{LiveCells, window_bit};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::engine::kind::EngineKind;
use crate::engine::stats::Stats;
use crate::rule::Totalistic;
use crate::view::Canvas;

pub(crate) const KIND: EngineKind = driver::kind::<CellList>(
    '1',
    "Keeps an unsorted list of live cells, and reads all of it to find each one's neighbours.",
);

/// Even one search of a list of millions is too long to go without a pause.
const ENTRIES_AT_ONCE: usize = 1 << 16;

struct CellList {
    live: LiveCells,
    /// How far the search for the current cell's neighbours has got, and what it has found.
    searched: usize,
    window: u32,
}

impl Algorithm for CellList {
    const NAME: &'static str = "cell-list";

    fn load(setup: Setup<'_>, rule: Totalistic, budget: MemoryLimit) -> Result<Self> {
        Ok(Self { live: LiveCells::load(setup.tree.occupied(), rule, budget, |_| 0)?, searched: 0, window: 0 })
    }

    fn step(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished> {
        while let Some((x, y)) = self.live.current() {
            for entries in self.live.cells[self.searched..].chunks(ENTRIES_AT_ONCE) {
                for &(other_x, other_y) in entries {
                    let dx = other_x - x;
                    let dy = other_y - y;
                    if (-2..=2).contains(&dx) && (-2..=2).contains(&dy) {
                        self.window |= window_bit(dx, dy);
                    }
                }
                self.searched += entries.len();
                poller.count_work(entries.len())?;
            }
            self.live.examine(self.window)?;
            self.searched = 0;
            self.window = 0;
        }
        self.live.finish();
        Ok(())
    }

    fn runs(&self, _area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.live.runs(visit);
    }

    fn mark(&self, canvas: &mut Canvas) {
        self.live.mark(canvas);
    }

    fn stats(&self) -> Stats {
        self.live.stats("comparisons", |population| population)
    }

    fn set_budget(&mut self, bytes: u64) {
        self.live.budget.bytes = bytes;
    }

    fn trim_cache(&mut self) {
        self.live.drop_marks();
    }

    fn spare_bytes(&self) -> u64 {
        self.live.spare_bytes()
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.live.set_overlay(is_on);
    }
}
