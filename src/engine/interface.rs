//! What every engine is built from, and what it must do.

use num_bigint::BigUint;

use super::options::Options;
use super::stats::Stats;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, Rect};
use crate::pattern::StateTree;
use crate::platform::control::Control;
use crate::rule::{Rule, Transition};
use crate::view::Canvas;

/// What an engine is built from.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    /// On a bounded grid the tree's origin is the plane's, and every cell is on the grid. Its states are
    /// all the rule's.
    pub tree: &'a StateTree,
    pub rule: &'a Rule,
    /// Whether the tree is an odd generation, which picks the first of [`Transition::phases`].
    pub is_odd: bool,
    pub options: &'a Options,
    /// If it stops, loading a huge pattern may fail with an error of kind `Interrupted`.
    pub control: &'a Control,
}

impl Setup<'_> {
    /// The rule, for an engine that runs only two-state ones.
    pub(super) fn two_state_rule(&self) -> Result<Transition> {
        self.rule.two_state().ok_or_else(|| Error::unsupported(format!("{} is not a two-state rule", self.rule)))
    }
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

/// The fixed rectangle that a finite engine keeps its cells in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FiniteBoard {
    /// In the engine's own coordinates.
    pub area: Area,
    /// Generations from the load to the first that differs from the unbounded plane, once that has been reached.
    pub clipped_after: Option<u64>,
}

/// A Life algorithm holding one generation. It keeps to the memory budget by itself.
pub(crate) trait Engine: Send {
    /// Advances by `generations`, or by fewer if `control` says to stop or something fails.
    ///
    /// The control is polled inside a long generation or jump too. A stopped engine shows its last whole generation
    /// and keeps its unfinished work, and every call does some work before it polls. So a caller can work in short
    /// slices, look at the cells between them, and still finish a generation that takes minutes.
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress;

    /// For a caller that splits a run into steps: says how many generations will follow those of the next step, so that
    /// the engine can tell a run that it would never finish.
    fn set_later_generations(&mut self, _generations: BigUint) {}

    /// The present cells.
    fn snapshot(&mut self) -> Result<StateTree>;

    /// As [`Self::snapshot`], for a copy that can be done without. If `control` stops, a huge one may fail with an error
    /// of kind `Interrupted`.
    fn snapshot_unless_stopped(&mut self, _control: &Control) -> Result<StateTree> {
        self.snapshot()
    }

    /// The live cells, as [`crate::pattern::Pattern::population`] counts them.
    fn population(&mut self) -> Result<BigUint>;

    /// Around the cells in any state but 0.
    fn bounds(&mut self) -> Result<Option<Rect>>;

    /// Paints the cells in view and, if the canvas wants them, marks of what the last step did.
    fn paint(&mut self, canvas: &mut Canvas) -> Result<()>;

    fn stats(&self) -> Stats;

    /// The board, if the engine's kind declares a finite one.
    fn board(&self) -> Option<FiniteBoard> {
        None
    }

    /// Starts or stops recording what marks need, for engines where that has a cost.
    fn set_overlay(&mut self, _is_on: bool) {}

    /// Changes the budget for further growth, up or down. It must be cheap: `auto` calls it every few milliseconds.
    fn set_budget(&mut self, _bytes: u64) {}

    /// Frees what can be computed again, until the engine is within its budget or has none left. `Ok(false)` says that
    /// it cannot do so in place; if its kind declares a cache, it is then rebuilt from a snapshot.
    fn trim_cache(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Roughly how much of its memory only a larger pattern would use, such as the slots of freed tiles. A lower budget
    /// gets that back by rebuilding the engine.
    fn spare_bytes(&self) -> u64 {
        0
    }

    /// Swaps in other cells under the same rule and options, if the engine has something worth keeping, such as a
    /// cache or a board. `Ok(false)` asks for a new engine instead. On an error the old cells stay.
    fn reload(&mut self, _setup: Setup<'_>) -> Result<bool> {
        Ok(false)
    }
}
