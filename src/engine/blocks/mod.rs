//! `running-sums` and `diagram`: the plane as a sparse set of blocks with a byte for each cell, of which only the parts
//! near a change are stepped. The two differ only in their kernels.
//!
//! A block has two *sheets*: the present generation, and the one before, which the next overwrites. A cell whose
//! surroundings are as they were two generations ago will become what that sheet holds already. So only the cells near a
//! difference from two generations ago are *due*, and still lifes and period 2 cost nothing.
//!
//! ```text
//! +---------+---------+
//! |    ,----|--.      |    A visit steps the *patch* of one block that is due. It gathers a *window* of the cells
//! |    | +--|  |      |    around that from every block that has any, over the grid's edges if need be.
//! |    | |##|  |      |
//! +----|----+--|------+    What it changes makes cells due in the next generation, in blocks that are made as they are
//!      `-------'           needed. A missing block is an empty one asleep.
//! ```
//!
//! It wins on chaos and on bounded grids. It loses to HashLife on anything regular, since it has to visit every
//! repetition, and to `changes` where only a few cells move.

mod field;
mod image;
mod schedule;
mod sheet;
mod stepper;
#[cfg(test)]
mod tests;
mod visit;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, LeafCost, Role};
use super::stats::{Figure, Stats};
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, Rect};
use crate::base::number::saturating_u64;
use crate::pattern::{StateLeaf, StateTree};
use crate::platform::control::Control;
use crate::platform::threads::LazyPool;
use crate::rule::{Family, Rule};
use crate::view::{Canvas, MarkKind};
use schedule::BlockSchedule;
use stepper::BlockStepper;

/// Two bytes for each cell, with as much again for the empty parts of blocks.
const CAPABILITIES: Capabilities =
    Capabilities { role: Role::Fast, leaf_cost: LeafCost::Bytes(1024), ..Capabilities::DEFAULT };

pub(super) const RUNNING_SUMS: EngineKind = EngineKind {
    name: "running-sums",
    key: None,
    summary: "Counts the neighbours of Larger than Life by running sums, in the blocks that are near a change.",
    runs: range_rules,
    capabilities: CAPABILITIES,
    build: |setup| Ok(Box::new(BlockEngine::new(RUNNING_SUMS.name, setup)?)),
};

pub(super) const DIAGRAM: EngineKind = EngineKind {
    name: "diagram",
    key: None,
    summary: "Walks a multi-state rule's decision diagram for many cells at once, in the blocks that are near a change.",
    runs: diagram_rules,
    capabilities: CAPABILITIES,
    build: |setup| Ok(Box::new(BlockEngine::new(DIAGRAM.name, setup)?)),
};

fn range_rules(rule: &Rule) -> Result<(), &'static str> {
    if matches!(rule.family(), Family::Range(_)) { Ok(()) } else { Err("Larger than Life and HROT rules") }
}

fn diagram_rules(rule: &Rule) -> Result<(), &'static str> {
    if rule.family().has_diagram() {
        Ok(())
    } else {
        Err("multi-state rules on the 3x3 neighbourhood, and rule tables")
    }
}

struct BlockEngine {
    schedule: BlockSchedule,
    pool: LazyPool,
    is_two_state: bool,
    lives_in_odd_states: bool,
}

impl BlockEngine {
    fn new(name: &'static str, setup: Setup<'_>) -> Result<Self> {
        let stepper = BlockStepper::new(setup.rule, setup.options.simd)
            .ok_or_else(|| Error::unsupported(format!("{name} cannot run {}", setup.rule)))?;
        Ok(Self {
            schedule: BlockSchedule::new(name, stepper, setup)?,
            pool: LazyPool::new(setup.options.threads),
            is_two_state: setup.rule.states() == 2,
            lives_in_odd_states: setup.rule.lives_in_odd_states(),
        })
    }

    fn leaves(&self) -> impl Iterator<Item = (i64, i64, StateLeaf)> {
        let field = &self.schedule.field;
        field.blocks().flat_map(|(block, area)| field.present[block as usize].leaves(area))
    }
}

impl Engine for BlockEngine {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let schedule = &mut self.schedule;
        let asked = saturating_u64(generations);
        let mut left = asked;
        loop {
            let threads = self.pool.threads();
            let pool = if schedule.wants_threads() { self.pool.get() } else { None };
            let outcome = match pool {
                Some(pool) => {
                    schedule.add_workers(threads);
                    pool.install(|| schedule.run(&mut left, control, Some(true)))
                }
                None => schedule.run(&mut left, control, (threads > 1).then_some(false)),
            };
            if schedule.has_settled() {
                if (generations - (asked - left)).bit(0) {
                    schedule.swap_generations();
                }
                return Progress::done(generations.clone());
            }
            if outcome.is_err() || left == 0 || control.should_stop() {
                return Progress { generations: (asked - left).into(), error: outcome.err() };
            }
        }
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        Ok(StateTree::from_leaves(self.leaves()))
    }

    fn population(&mut self) -> Result<BigUint> {
        let count = |(_, _, leaf): (_, _, StateLeaf)| u64::from(leaf.population(self.lives_in_odd_states));
        Ok(self.leaves().map(count).sum::<u64>().into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let sheets = &mut self.schedule.field.present;
        for sheet in sheets.iter_mut() {
            sheet.tighten();
        }
        Ok(sheets.iter().filter_map(|sheet| sheet.occupied).reduce(Area::union).map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        let field = &self.schedule.field;
        let view = canvas.cells();
        for (block, area) in field.blocks().filter(|(_, area)| area.intersection(view).is_some()) {
            for (x, y, leaf) in field.present[block as usize].leaves(view) {
                if self.is_two_state {
                    canvas.add_leaf(x, y, &leaf.occupied());
                } else {
                    canvas.add_state_leaf(x, y, &leaf);
                }
            }
            let on_grid = field.grid.map_or(Some(area), |grid| grid.area().intersection(area));
            if let Some(area) = on_grid
                && canvas.wants_marks()
            {
                canvas.mark(area, if self.schedule.is_awake(block) { MarkKind::Awake } else { MarkKind::Asleep });
            }
        }
        Ok(())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.schedule.budget = bytes;
        if self.schedule.bytes() > bytes {
            self.schedule.drop_extra_workers();
        }
    }

    /// The blocks that have been freed, and those that the next sweep would free.
    fn spare_bytes(&self) -> u64 {
        let field = &self.schedule.field;
        let is_in_use = |&(block, _): &(u32, Area)| {
            field.present[block as usize].occupied.is_some() || self.schedule.is_awake(block)
        };
        field.bytes() - field.blocks().filter(is_in_use).count() as u64 * field.block_bytes()
    }

    fn stats(&self) -> Stats {
        let field = &self.schedule.field;
        let blocks = field.len() as u64;
        let awake = field.blocks().filter(|&(block, _)| self.schedule.is_awake(block)).count() as u64;
        let figures = vec![
            ("blocks", Figure::Count(blocks)),
            ("awake", Figure::Count(awake)),
            ("asleep", Figure::share(blocks - awake, blocks)),
        ];
        Stats { memory: self.schedule.bytes(), figures, ..Stats::default() }
    }
}
