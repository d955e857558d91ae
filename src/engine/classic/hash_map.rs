//! `hash-map`: the live cells' coordinates in a hash set, which says at once whether a cell is alive.
//!
//! Each live cell takes 24 lookups however many others there are, so the cost follows the population and not the
//! area. It wins on a few cells far apart, and loses to any array where cells are dense.
//!
//! The cells are also listed, so that a generation can be paused at any one of them. The set is filled from the list
//! at its final size, which spares it from ever rehashing.

use rustc_hash::FxHashSet;

use super::driver::{self, Algorithm, Poller, Unfinished};
use super::memory::{MemoryLimit, table_bytes};
use super::position::Position;
use super::sparse::{LiveCells, window_bit};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::engine::kind::EngineKind;
use crate::engine::stats::Stats;
use crate::rule::Totalistic;
use crate::view::Canvas;

pub(crate) const KIND: EngineKind = driver::kind::<CellHashSet>(
    '2',
    "Keeps the live cells in a hash set, so its cost follows the population and not the area.",
);

/// Most lookups are for dead cells, which a half-empty table answers soonest.
const SLOTS_PER_CELL: usize = 2;
/// Every cell of its 5x5 window but itself.
const LOOKUPS_PER_CELL: u64 = 24;
/// Rough times, for the [`Poller`].
const INSERT_NANOSECONDS: usize = 20;
const EXAMINE_NANOSECONDS: usize = 200;

struct CellHashSet {
    live: LiveCells,
    set: FxHashSet<Position>,
}

impl Algorithm for CellHashSet {
    const NAME: &'static str = "hash-map";

    fn load(setup: Setup<'_>, rule: Totalistic, budget: MemoryLimit) -> Result<Self> {
        let live = LiveCells::load(setup.tree.occupied(), rule, budget, |cells| {
            table_bytes::<Position>(cells * SLOTS_PER_CELL)
        })?;
        Ok(Self { live, set: FxHashSet::default() })
    }

    fn step(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished> {
        if self.set.is_empty() {
            self.set.reserve(self.live.cells.len() * SLOTS_PER_CELL);
        }
        // The size of the set says where a paused filling left off.
        while let Some(&cell) = self.live.cells.get(self.set.len()) {
            self.set.insert(cell);
            poller.count_work(INSERT_NANOSECONDS)?;
        }
        while let Some((x, y)) = self.live.current() {
            let mut window = 0;
            for dy in -2..=2 {
                for dx in -2..=2 {
                    if (dx, dy) == (0, 0) || self.set.contains(&(x + dx, y + dy)) {
                        window |= window_bit(dx, dy);
                    }
                }
            }
            self.live.examine(window)?;
            poller.count_work(EXAMINE_NANOSECONDS)?;
        }
        self.live.finish();
        self.set = FxHashSet::default();
        Ok(())
    }

    fn runs(&self, _area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.live.runs(visit);
    }

    fn mark(&self, canvas: &mut Canvas) {
        self.live.mark(canvas);
    }

    fn stats(&self) -> Stats {
        self.live.stats("lookups", |_| LOOKUPS_PER_CELL)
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
