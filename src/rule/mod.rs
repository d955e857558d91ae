//! Two-state rules on the 3x3 neighbourhood, and the bounded grids that they can run on.

mod grid;
mod notation;
mod transition;

use std::sync::Arc;

pub(crate) use grid::{Axis, Grid, Topology};
pub(crate) use notation::*;
pub(crate) use transition::{Totalistic, Transition};

/// A two-state rule, on the unbounded plane or on a bounded grid.
///
/// Parse one from any usual spelling (`B36/S23`, `23/36`, `HighLife`, `B3/S2-i34q`, `B3/S23:T100,100`). It displays
/// in canonical form. The default is Conway's Life.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The canonical spelling, without the grid.
    name: Arc<str>,
    transition: Transition,
    grid: Option<Grid>,
}

impl Default for Rule {
    fn default() -> Self {
        Self { name: "B3/S23".into(), transition: Totalistic::LIFE.into(), grid: None }
    }
}

impl Rule {
    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        Self { grid, ..self.clone() }
    }

    /// What to apply to the stored cells to leave an even generation, and an odd one.
    ///
    /// Under B0 the background comes alive, so the stored cells are those that differ from it, as in Golly. Either
    /// way both transitions leave empty space empty, which is all that an engine needs to know.
    pub(crate) fn phases(&self) -> [Transition; 2] {
        const ALL: usize = Transition::NEIGHBORHOODS - 1;
        let rule = self.transition;
        match (rule.next(0), rule.next(ALL)) {
            (false, _) => [rule; 2],
            (true, true) => [Transition::from_fn(|cells| !rule.next(cells ^ ALL)); 2],
            (true, false) => {
                [Transition::from_fn(|cells| !rule.next(cells)), Transition::from_fn(|cells| rule.next(cells ^ ALL))]
            }
        }
    }

    /// The birth and survival counts, if the same eight-neighbour counts decide every generation.
    pub(crate) fn life_like(&self) -> Option<Totalistic> {
        let [even, odd] = self.phases();
        even.totalistic().filter(|_| even == odd)
    }
}
