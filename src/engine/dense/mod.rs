//! `dense`: a bounded grid as one packed rectangle, stepped whole, 512 cells an instruction.
//!
//! The rectangle has a ring of ghost cells around it. Before each generation they are copied from the cells that the
//! grid joins them to, so one loop serves the plane, the torus, the Klein bottle and the rest.
//!
//! Along a side that is unbounded or very long, the rectangle covers only the pattern and a margin, and is rebuilt
//! before the pattern can cross that margin. It wins on full grids, and has no way to skip settled regions.

mod board;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, Role};
use super::rule_support;
use super::stats::{Figure, Stats};
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, Rect};
use crate::base::number::saturating_u64;
use crate::kernel::Kernel;
use crate::pattern::Tree;
use crate::platform::control::Control;
use crate::platform::threads::LazyPool;
use crate::rule::{Axis, Grid, Topology};
use crate::view::{Canvas, MarkKind};
use board::Board;

pub(super) const KIND: EngineKind = EngineKind {
    name: "dense",
    key: None,
    summary: "Steps a bounded grid as one packed rectangle, 512 cells an instruction, joining its edges by ghost cells.",
    runs: rule_support::bounded,
    capabilities: Capabilities { role: Role::Fast, ..Capabilities::DEFAULT },
    build: |setup| Ok(Box::new(Dense::new(setup, false)?)),
};

/// The least empty cells kept around a pattern that does not fill its grid.
const LEAST_MARGIN: i64 = 128;
/// With fewer cells than this, handing out a generation costs more than it saves.
const PARALLEL_CELLS: u64 = 1 << 21;
/// Cells stepped between looks at the clock.
const POLL_CELLS: u64 = 1 << 22;

/// `dense` in the place of an engine that was asked to run a bounded grid, and saying so.
pub(super) fn stand_in(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    Ok(Box::new(Dense::new(setup, true)?))
}

struct Dense {
    board: Board,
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
    fn new(setup: Setup<'_>, is_stand_in: bool) -> Result<Self> {
        let grid = setup.rule.grid().ok_or_else(|| Error::unsupported("dense needs a bounded grid"))?;
        let (area, safe_for) = plan(grid, setup.tree.bounds().map(|bounds| bounds.clamped()));
        let mut board = Board::new(area, grid, setup.options.memory, 0)?;
        setup.tree.leaves()?.for_each(|(x, y, leaf)| board.add_leaf(x, y, leaf));
        Ok(Self {
            board,
            grid,
            safe_for,
            kernels: vec![Kernel::new(setup.rule, setup.options.simd); setup.options.threads],
            pool: LazyPool::new(setup.options.threads),
            is_odd: setup.is_odd,
            budget: setup.options.memory,
            is_stand_in,
        })
    }

    /// Moves the cells to a board with a fresh margin around them.
    fn refit(&mut self) -> Result<()> {
        let (area, safe_for) = plan(self.grid, self.board.bounds());
        if area != self.board.area() {
            let mut board = Board::new(area, self.grid, self.budget, self.board.bytes())?;
            self.board.leaves(area).for_each(|(x, y, leaf)| board.add_leaf(x, y, &leaf));
            self.board = board;
        }
        self.safe_for = safe_for;
        Ok(())
    }

    /// Steps up to `generations` on the present board, and returns how many.
    fn run(&mut self, generations: u64, control: &Control) -> u64 {
        let cells = self.board.stepped_cells();
        let pool = (cells >= PARALLEL_CELLS).then(|| self.pool.get()).flatten();
        let threads = pool.map_or(1, |pool| pool.current_num_threads());
        let mut run = || {
            for done in 1..=generations {
                self.board.step(&mut self.kernels[..threads], self.is_odd);
                self.is_odd = !self.is_odd;
                if done.is_multiple_of(POLL_CELLS.div_ceil(cells)) && control.should_stop() {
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

/// The part of the grid to hold for a pattern within `bounds`, and the generations for which that will do.
fn plan(grid: Grid, bounds: Option<Area>) -> (Area, u64) {
    let whole = grid.area();
    let bounds = bounds.unwrap_or(Area::new(0, 0, 1, 1));
    // The margin grows with the pattern, so that rebuilding takes a small share of the time.
    let margin = |side: i64| LEAST_MARGIN + side / 8;
    let (across, down) = (margin(bounds.width()), margin(bounds.height()));
    let wanted = Area {
        left: bounds.left - across,
        right: bounds.right + across,
        top: bounds.top - down,
        bottom: bounds.bottom + down,
    };

    // Reaching a joined edge brings in the far edge, and where the join shifts or twists, the whole grid.
    let mut all_columns = wanted.left <= whole.left || wanted.right >= whole.right;
    let mut all_rows = wanted.top <= whole.top || wanted.bottom >= whole.bottom;
    let (rows_need_columns, columns_need_rows) = match grid.topology {
        Topology::Plane => {
            let area = wanted.intersection(whole).unwrap_or(whole);
            return (area, if area == whole { u64::MAX } else { across.min(down) as u64 });
        }
        Topology::Torus { shift_x, shift_y } => (shift_x != 0, shift_y != 0),
        Topology::Klein { reversed, .. } => (reversed == Axis::X, reversed == Axis::Y),
        Topology::CrossSurface | Topology::Sphere => (true, true),
    };
    all_columns |= all_rows && rows_need_columns;
    all_rows |= all_columns && columns_need_rows;
    let (columns, rows) = (if all_columns { whole } else { wanted }, if all_rows { whole } else { wanted });
    let safe_for = |is_whole: bool, margin: i64| if is_whole { u64::MAX } else { margin as u64 };
    (
        Area { top: rows.top, bottom: rows.bottom, ..columns },
        safe_for(all_columns, across).min(safe_for(all_rows, down)),
    )
}

impl Engine for Dense {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let (asked, mut done) = (saturating_u64(generations), 0);
        while done < asked {
            if self.safe_for == 0
                && let Err(error) = self.refit()
            {
                return Progress::failed(done, error);
            }
            let stepped = self.run((asked - done).min(self.safe_for), control);
            (done, self.safe_for) = (done + stepped, self.safe_for - stepped);
            if control.should_stop() {
                break;
            }
        }
        Progress::done(done)
    }

    fn snapshot(&mut self) -> Result<Tree> {
        Ok(Tree::from_leaves(self.board.leaves(self.board.area())))
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.board.population().into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.board.bounds().map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.board.leaves(canvas.cells()).for_each(|(x, y, leaf)| canvas.add_leaf(x, y, &leaf));
        if canvas.wants_marks() {
            canvas.mark(self.board.area(), MarkKind::Awake);
        }
        Ok(())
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
