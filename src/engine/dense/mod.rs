//! `dense`: a bounded grid as one packed rectangle, stepped whole, 512 cells an instruction.
//!
//! The rectangle has a ring of ghost cells around it. Before each generation they are copied from the cells that the
//! grid joins them to, so one loop serves the plane, the torus, the Klein bottle and the rest.
//!
//! Along a side that is unbounded or very long, the rectangle covers only the pattern and a margin, and is rebuilt
//! before the pattern can cross that margin. It wins on full grids, and has no way to skip settled regions.

mod board;
mod plan;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, Role};
use super::rule_support;
use super::stats::{Figure, Stats};
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::number::saturating_u64;
use crate::kernel::Kernel;
use crate::pattern::{StateTree, Tree};
use crate::platform::control::Control;
use crate::platform::threads::LazyPool;
use crate::rule::Grid;
use crate::view::{Canvas, MarkKind};
use board::PackedBoard;
use plan::BoardPlan;

pub(super) const KIND: EngineKind = EngineKind {
    name: "dense",
    key: None,
    summary: "Steps a bounded grid as one packed rectangle, 512 cells an instruction, joining its edges by ghost cells.",
    runs: |rule| rule_support::two_state(rule).and(rule_support::bounded(rule)),
    capabilities: Capabilities { role: Role::Fast, ..Capabilities::DEFAULT },
    build: |setup| Ok(Box::new(Dense::new(setup)?)),
};

/// With fewer cells than this, handing out a generation costs more than it saves.
const PARALLEL_CELLS: u64 = 1 << 21;
/// Cells stepped between looks at the clock.
const POLL_CELLS: u64 = 1 << 22;

/// `dense` in the place of an engine that was asked to run a bounded grid. Its [`Stats::choice`] says so.
pub(super) fn stand_in(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    Ok(Box::new(Dense { is_stand_in: true, ..Dense::new(setup)? }))
}

struct Dense {
    board: PackedBoard,
    grid: Grid,
    /// Generations before the pattern could reach a side of the board that is not the grid's own.
    safe_for: u64,
    /// One for each thread.
    kernels: Vec<Kernel>,
    pool: LazyPool,
    is_odd: bool,
    budget: u64,
    is_stand_in: bool,
}

impl Dense {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let grid = setup.rule.grid().ok_or_else(|| Error::unsupported("dense needs a bounded grid"))?;
        let BoardPlan { area, safe_for } = BoardPlan::new(grid, setup.tree.bounds().map(|bounds| bounds.clamped()));
        let mut board = PackedBoard::new(area, grid, setup.options.memory, 0)?;
        for (x, y, leaf) in setup.tree.occupied().leaves()? {
            board.add_leaf(x, y, leaf);
        }
        Ok(Self {
            board,
            grid,
            safe_for,
            kernels: vec![Kernel::new(setup.two_state_rule()?, setup.options.simd); setup.options.threads],
            pool: LazyPool::new(setup.options.threads),
            is_odd: setup.is_odd,
            budget: setup.options.memory,
            is_stand_in: false,
        })
    }

    /// Moves the cells to a board with a fresh margin around them.
    fn refit(&mut self) -> Result<()> {
        let BoardPlan { area, safe_for } = BoardPlan::new(self.grid, self.board.bounds());
        if area != self.board.area() {
            let mut board = PackedBoard::new(area, self.grid, self.budget, self.board.bytes())?;
            for (x, y, leaf) in self.board.leaves(area) {
                board.add_leaf(x, y, &leaf);
            }
            self.board = board;
        }
        self.safe_for = safe_for;
        Ok(())
    }

    /// Steps up to `generations` on the present board, and returns how many.
    fn run(&mut self, generations: u64, control: &Control) -> u64 {
        let cells = self.board.stepped_cells();
        let pool = if cells >= PARALLEL_CELLS { self.pool.get() } else { None };
        let threads = pool.map_or(1, |pool| pool.current_num_threads());
        let generations_per_poll = POLL_CELLS.div_ceil(cells);
        let mut run = || {
            for done in 1..=generations {
                self.board.step(&mut self.kernels[..threads], self.is_odd);
                self.is_odd = !self.is_odd;
                if done.is_multiple_of(generations_per_poll) && control.should_stop() {
                    return done;
                }
            }
            generations
        };
        match pool {
            Some(pool) => pool.install(run),
            None => run(),
        }
    }
}

impl Engine for Dense {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let asked = saturating_u64(generations);
        let mut done = 0;
        while done < asked {
            if self.safe_for == 0
                && let Err(error) = self.refit()
            {
                return Progress::failed(done, error);
            }
            let stepped = self.run((asked - done).min(self.safe_for), control);
            done += stepped;
            self.safe_for -= stepped;
            if control.should_stop() {
                break;
            }
        }
        Progress::done(done)
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        Ok(Tree::from_leaves(self.board.leaves(self.board.area())).into())
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.board.population().into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.board.bounds().map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        for (x, y, leaf) in self.board.leaves(canvas.cells()) {
            canvas.add_leaf(x, y, &leaf);
        }
        if canvas.wants_marks() {
            canvas.mark(self.board.area(), MarkKind::Awake);
        }
        Ok(())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
    }

    fn spare_bytes(&self) -> u64 {
        let plan = BoardPlan::new(self.grid, self.board.bounds());
        u128::from(self.board.bytes()).saturating_sub(PackedBoard::bytes_for(plan.area)) as u64
    }

    fn stats(&self) -> Stats {
        let area = self.board.area();
        Stats {
            memory: self.board.bytes(),
            figures: vec![("rectangle", Figure::Text(format!("{}x{}", area.width(), area.height())))],
            choice: self.is_stand_in.then_some(KIND.name),
            ..Stats::default()
        }
    }
}
