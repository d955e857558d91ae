//! Two-state rules on the 3x3 neighbourhood, and the bounded grids that they can run on.

mod grid;
mod notation;
mod transition;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use grid::{Axis, Grid, Topology};
pub(crate) use notation::PRESETS;
pub(crate) use transition::{Totalistic, Transition};

use crate::base::error::{Error, Result};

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

/// A rule as a file gives it.
pub(crate) struct RuleWithStates {
    pub rule: Rule,
    /// How many states the file's cells may have. Beyond two, the odd states are the live ones.
    pub states: u16,
}

impl Default for Rule {
    fn default() -> Self {
        Self { name: "B3/S23".into(), transition: Totalistic::LIFE.into(), grid: None }
    }
}

impl Rule {
    pub(crate) fn parse_with_states(text: &str) -> Result<RuleWithStates> {
        let parsed = notation::parse(text)?;
        let rule = Self { name: parsed.body.name.into(), transition: parsed.body.transition, grid: parsed.grid };
        Ok(RuleWithStates { rule, states: parsed.states })
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        Self { grid, ..self.clone() }
    }

    /// Whether the rule is written as `MAP` and the 22 digits of a hexagonal table.
    pub(crate) fn is_hexagonal_map(&self) -> bool {
        self.name.strip_prefix("MAP").is_some_and(|digits| digits.len() == 22)
    }

    /// What to apply to the stored cells to leave an even generation, and an odd one.
    ///
    /// Under B0 the background comes alive, so the stored cells are those that differ from it, as in Golly. Either
    /// way both transitions leave empty space empty, which is all that an engine needs to know.
    pub(crate) fn phases(&self) -> [Transition; 2] {
        const ALL: usize = Transition::NEIGHBORHOODS - 1;
        let rule = self.transition;
        if !rule.next(0) {
            return [rule; 2];
        }
        let background_stays_alive = rule.next(ALL);
        if background_stays_alive {
            return [Transition::from_fn(|cells| !rule.next(cells ^ ALL)); 2];
        }
        let from_dead_background = Transition::from_fn(|cells| !rule.next(cells));
        let from_live_background = Transition::from_fn(|cells| rule.next(cells ^ ALL));
        [from_dead_background, from_live_background]
    }

    /// The birth and survival counts, if the same eight-neighbour counts decide every generation.
    pub(crate) fn life_like(&self) -> Option<Totalistic> {
        let [even, odd] = self.phases();
        if even == odd { even.totalistic() } else { None }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::parse_with_states(text)?.rule)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.grid {
            Some(grid) => out.pad(&format!("{}:{grid}", self.name)),
            None => out.pad(&self.name),
        }
    }
}
