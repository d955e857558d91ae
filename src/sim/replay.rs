//! A second engine, for replaying generations that the present one did not run.

use num_bigint::{BigInt, BigUint};

use super::timeline::Checkpoint;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::engine::{Options, Universe, registry};
use crate::pattern::{Cells, Pattern};
use crate::platform::control::Control;
use crate::rule::{Grid, Topology};

/// `auto`, standing in for the engine that first ran the generations. A finite board becomes a bounded plane.
pub(super) struct ReplayEngine {
    universe: Universe,
    start: Pattern,
    /// From the bounded plane, which lies about the origin, to the board.
    offset: Point,
}

impl ReplayEngine {
    pub(super) fn start(checkpoint: &Checkpoint, options: &Options) -> Result<Self> {
        let mut pattern = checkpoint.pattern.clone();
        let mut offset = Point::default();
        if let Some(board) = &checkpoint.board {
            let grid = Grid { width: side(&board.width)?, height: side(&board.height)?, topology: Topology::Plane };
            offset = &board.top_left() - &grid.rect().top_left();
            pattern.cells = pattern.cells.moved(&-&offset);
            pattern.rule = pattern.rule.with_grid(Some(grid))?;
        }
        let universe = Universe::start(&pattern, registry::DEFAULT, options)?;
        Ok(Self { universe, start: checkpoint.pattern.clone(), offset })
    }

    pub(super) fn generation(&self) -> &BigUint {
        self.universe.generation()
    }

    pub(super) fn advance_toward(&mut self, target: &BigUint, control: &Control) -> Result<()> {
        self.universe.advance_toward(target, control)
    }

    pub(super) fn set_budget(&mut self, bytes: u64) -> Result<()> {
        self.universe.set_budget(bytes)
    }

    /// The generation reached, in the checkpoint's own rule and place.
    pub(super) fn pattern(&mut self) -> Result<Pattern> {
        let reached = self.universe.pattern()?;
        // The checkpoint's anchor lets the present engine keep its board.
        let anchor = self.start.cells.anchor.clone();
        let tree = reached.cells.moved(&self.offset).tree_at(&anchor);
        Ok(Pattern { cells: Cells { tree, anchor }, generation: reached.generation, ..self.start.clone() })
    }
}

fn side(cells: &BigInt) -> Result<u32> {
    u32::try_from(cells).map_err(|_| Error::limit("the board is too large to replay"))
}
