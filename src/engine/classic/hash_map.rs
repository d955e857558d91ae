//! `hash-map`: the live cells' coordinates in a hash set, which says at once whether a cell is alive.
//!
//! Each live cell takes 24 lookups however many others there are, so the cost follows the population and not the
//! area. It wins on a few cells far apart, and loses to any array where cells are dense.
//!
//! The cells are also listed, so that a generation can be paused at any one of them. The set is filled from the list
//! at its final size, which spares it from ever rehashing.

use rustc_hash::FxHashSet;

use super::Position;
use super::budget::{Budget, table_bytes};
use super::driver::{self, Algorithm, Halt, Pace};
use super::sparse::{LiveCells, window_bit};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::engine::kind::EngineKind;
use crate::engine::stats::Stats;
use crate::rule::Totalistic;
use crate::view::Canvas;

pub(crate) const KIND: EngineKind = driver::kind::<HashMap>(
    '2',
    "Keeps the live cells in a hash set, so its cost follows the population and not the area.",
);

/// Most lookups are for dead cells, which a half-empty table answers soonest.
const ROOM: usize = 2;

struct HashMap {
    live: LiveCells,
    set: FxHashSet<Position>,
}

impl Algorithm for HashMap {
    const NAME: &'static str = "hash-map";

    fn load(setup: Setup<'_>, rule: Totalistic, budget: Budget) -> Result<Self> {
        let live = LiveCells::load(setup.tree, rule, budget, |cells| table_bytes::<Position>(cells * ROOM))?;
        Ok(Self { live, set: FxHashSet::default() })
    }

    fn step(&mut self, pace: &mut Pace<'_>) -> Result<(), Halt> {
        if self.set.is_empty() {
            self.set.reserve(self.live.cells.len() * ROOM);
        }
        while let Some(&cell) = self.live.cells.get(self.set.len()) {
            self.set.insert(cell);
            pace.spend(20)?;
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
            pace.spend(200)?;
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
        self.live.stats("lookups", |_| 24)
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.live.set_overlay(is_on);
    }
}
