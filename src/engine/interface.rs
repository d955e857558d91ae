//! What every engine is built from, and what it must do.

use num_bigint::BigUint;

use super::options::Options;
use super::stats::Stats;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::pattern::Tree;
use crate::platform::control::Control;
use crate::rule::Rule;
use crate::view::Canvas;

/// What an engine is built from.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    /// On a bounded grid the tree's origin is the plane's, and every cell is on the grid.
    pub tree: &'a Tree,
    pub rule: &'a Rule,
    /// Whether the tree is an odd generation, which picks the first of [`Rule::phases`].
    pub is_odd: bool,
    pub options: &'a Options,
}

/// How far a call to [`Engine::advance`] got.
#[must_use]
#[derive(Debug)]
pub(crate) struct Progress {
    pub generations: BigUint,
    /// Why the engine cannot go on. It still holds a whole generation.
    pub error: Option<Error>,
}

impl Progress {
    pub(crate) fn done(generations: impl Into<BigUint>) -> Self {
        Self { generations: generations.into(), error: None }
    }

    pub(crate) fn failed(generations: impl Into<BigUint>, error: Error) -> Self {
        Self { generations: generations.into(), error: Some(error) }
    }
}

/// A Life algorithm holding one generation. It keeps to the memory budget by itself.
pub(crate) trait Engine: Send {
    /// Advances by `generations`, or by fewer if `control` says to stop or something fails.
    ///
    /// The control is polled inside a long generation or jump too. A stopped engine shows its last whole generation
    /// and keeps its unfinished work, and every call does some work before it polls. So a caller can work in short
    /// slices, look at the cells between them, and still finish a generation that takes minutes.
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress;

    /// The present cells.
    fn snapshot(&mut self) -> Result<Tree>;

    fn population(&mut self) -> Result<BigUint>;

    fn bounds(&mut self) -> Result<Option<Rect>>;

    /// Paints the cells in view and, if the canvas wants them, marks of what the last step did.
    fn paint(&mut self, canvas: &mut Canvas) -> Result<()>;

    fn stats(&self) -> Stats;

    /// Starts or stops recording what marks need, for engines where that has a cost.
    fn set_overlay(&mut self, _is_on: bool) {}

    /// Changes the budget for further growth, so that `auto` can share one among the engines that it tries.
    fn set_budget(&mut self, _bytes: u64) {}

    /// Swaps in other cells under the same rule and options, if the engine has something worth keeping, such as a
    /// cache or a board. `Ok(false)` asks for a new engine instead. On an error the old cells stay.
    fn reload(&mut self, _setup: Setup<'_>) -> Result<bool> {
        Ok(false)
    }
}
