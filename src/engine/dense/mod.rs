//! `dense`: a bounded grid as one packed rectangle, stepped whole, 512 cells an instruction.
//!
//! The rectangle has a ring of ghost cells around it. Before each generation they are copied from the cells that the
//! grid joins them to, so one loop serves the plane, the torus, the Klein bottle and the rest.
//!
//! Along a side that is unbounded or very long, the rectangle covers only the pattern and a margin, and is rebuilt
//! before the pattern can cross that margin. It runs the grids that `tiles` cannot, and takes less memory.
//!
//! One bit plane is stepped whole. Several cost enough more that they are stepped in [`patches`], which can sleep.

mod board;
mod patches;
mod plan;
mod rows;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, Role};
use super::stats::{Figure, Stats};
use super::{rule_support, snapshot};
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, Rect};
use crate::base::number::saturating_u64;
use crate::kernel::{Kernel, PlaneLayout};
use crate::pattern::StateTree;
use crate::platform::control::{Control, SparsePoll};
use crate::platform::threads::LazyPool;
use crate::rule::Grid;
use crate::view::{Canvas, MarkKind};
use board::PackedBoard;
use patches::PatchStepper;
use plan::BoardPlan;

pub(super) const KIND: EngineKind = EngineKind {
    name: "dense",
    key: None,
    summary: "Steps a bounded grid as one packed rectangle, 512 cells an instruction, joining its edges by ghost cells.",
    runs: |rule| PlaneLayout::runs(rule).and(rule_support::bounded(rule)),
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

/// About the least that it needs once a pattern has spread over the whole grid.
pub(super) fn whole_grid_bytes(grid: Grid, planes: usize) -> u128 {
    PackedBoard::bytes_for(grid.area(), planes)
}

struct Dense {
    board: PackedBoard,
    grid: Grid,
    /// Generations before the pattern could reach a side of the board that is not the grid's own.
    safe_for: u64,
    layout: PlaneLayout,
    stepper: BoardStepper,
    pool: LazyPool,
    is_odd: bool,
    budget: u64,
    is_stand_in: bool,
}

enum BoardStepper {
    /// With a kernel for each thread.
    Whole(Vec<Kernel>),
    Patches(PatchStepper),
}

/// An empty board, if it fits in `budget` beside `in_use` bytes and its patches.
fn new_board(area: Area, grid: Grid, layout: &PlaneLayout, budget: u64, in_use: u64) -> Result<PackedBoard> {
    PackedBoard::new(area, grid, layout.planes(), budget, in_use.saturating_add(patches::bytes_for(area, layout)))
}

impl Dense {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let grid = setup.rule.grid().ok_or_else(|| Error::unsupported("dense needs a bounded grid"))?;
        let BoardPlan { area, safe_for } = BoardPlan::new(grid, setup.tree.bounds().map(|bounds| bounds.clamped()));
        let layout = PlaneLayout::new(setup.rule, setup.tree)?;
        let mut board = new_board(area, grid, &layout, setup.options.memory, 0)?;
        let mut poll = SparsePoll::new(setup.control);
        for (plane, cells) in layout.split(setup.tree).iter().enumerate() {
            for (x, y, leaf) in cells.leaves()? {
                poll.check()?;
                board.add_leaf(plane, x, y, leaf);
            }
        }
        let stepper = if layout.planes() == 1 {
            BoardStepper::Whole(vec![Kernel::new(layout.transition, setup.options.simd); setup.options.threads])
        } else {
            BoardStepper::Patches(PatchStepper::new(area, grid, layout, setup.options))
        };
        Ok(Self {
            board,
            grid,
            safe_for,
            layout,
            stepper,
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
            let mut board = new_board(area, self.grid, &self.layout, self.budget, self.bytes())?;
            for plane in 0..self.layout.planes() {
                for (x, y, leaf) in self.board.leaves(area, plane..plane + 1) {
                    board.add_leaf(plane, x, y, &leaf);
                }
            }
            if let BoardStepper::Patches(patches) = &mut self.stepper {
                patches.cover(area, self.grid);
            }
            self.board = board;
        }
        self.safe_for = safe_for;
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.board.bytes() + patches::bytes_for(self.board.area(), &self.layout)
    }

    /// Whether any even number of generations would change nothing.
    fn is_all_asleep(&self) -> bool {
        matches!(&self.stepper, BoardStepper::Patches(patches) if patches.awake() == 0)
    }

    /// Steps up to `generations` on the present board, and returns how many.
    fn run(&mut self, generations: u64, control: &Control) -> u64 {
        let cells = self.board.stepped_cells();
        let pool = if cells >= PARALLEL_CELLS { self.pool.get() } else { None };
        let threads = pool.map_or(1, |pool| pool.current_num_threads());
        let generations_per_poll = POLL_CELLS.div_ceil(cells);
        let mut run = || {
            for done in 1..=generations {
                match &mut self.stepper {
                    BoardStepper::Whole(kernels) => self.board.step(&mut kernels[..threads], self.is_odd),
                    BoardStepper::Patches(patches) => {
                        patches.step(&mut self.board, threads > 1);
                        if patches.awake() == 0 {
                            return done;
                        }
                    }
                }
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
            if self.is_all_asleep() {
                if (generations - done).bit(0) {
                    self.run(1, control);
                }
                return Progress::done(generations.clone());
            }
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
        self.snapshot_unless_stopped(&Control::default())
    }

    fn snapshot_unless_stopped(&mut self, control: &Control) -> Result<StateTree> {
        snapshot::join_planes(&self.layout, |planes| self.board.leaves(self.board.area(), planes), control)
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.board.population(self.layout.counted_planes()).into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.board.bounds().map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        for (x, y, leaf) in self.board.leaves(canvas.cells(), 0..self.layout.planes()) {
            if self.layout.has_states() {
                canvas.add_state_leaf(x, y, &self.board.state_leaf(x, y, leaf));
            } else {
                canvas.add_leaf(x, y, &leaf);
            }
        }
        if canvas.wants_marks() {
            match &self.stepper {
                BoardStepper::Whole(_) => canvas.mark(self.board.area(), MarkKind::Awake),
                BoardStepper::Patches(patches) => patches.mark(canvas),
            }
        }
        Ok(())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
    }

    fn spare_bytes(&self) -> u64 {
        let plan = BoardPlan::new(self.grid, self.board.bounds());
        u128::from(self.board.bytes()).saturating_sub(PackedBoard::bytes_for(plan.area, self.layout.planes())) as u64
    }

    fn stats(&self) -> Stats {
        let area = self.board.area();
        let mut figures = vec![("rectangle", Figure::Text(format!("{}x{}", area.width(), area.height())))];
        if let BoardStepper::Patches(patches) = &self.stepper {
            figures.push(("asleep", Figure::share((patches.len() - patches.awake()) as u64, patches.len() as u64)));
        }
        Stats { memory: self.bytes(), figures, choice: self.is_stand_in.then_some(KIND.name), ..Stats::default() }
    }
}
