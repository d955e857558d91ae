//! Rules of every family, their notations, and the bounded grids that they can run on.

mod diagram;
mod family;
mod generations;
mod grid;
mod marked;
mod neighborhood;
mod notation;
pub(crate) mod range;
mod style;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod transition;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

#[cfg(test)]
pub(crate) use diagram::DiagramLevel;
pub(crate) use diagram::{CENTER, Diagram, Square};
pub(crate) use family::Family;
pub(crate) use grid::{Axis, Grid, Topology};
pub(crate) use marked::Marking;
pub(crate) use neighborhood::{CellShape, Neighborhood};
pub(crate) use notation::PRESETS;
#[cfg(any(feature = "graphics", feature = "unstable-binding"))]
pub(crate) use style::{StateIcon, StateStyle};
pub(crate) use table::{RuleSources, SuppliedRule};
pub(crate) use transition::{Totalistic, Transition};

use crate::base::error::{Error, Result};
use notation::{ParsedRule, RuleBody};

/// A rule with up to 256 states, on the unbounded plane or on a bounded grid.
///
/// Parse one from any usual spelling (`B36/S23`, `23/36`, `HighLife`, `B3/S2-i34q`, `345/2/4`, `WireWorld`,
/// `B3/S23:T100,100`). It displays in canonical form. The default is Conway's Life.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub struct Rule {
    /// The canonical spelling, without the grid.
    name: Arc<str>,
    family: Family,
    shape: CellShape,
    grid: Option<Grid>,
}

/// A rule with any History or Super suffix taken off.
pub(crate) struct RuleWithStates {
    pub rule: Rule,
    /// How many states it had before. If that is more, the odd states are the live ones.
    pub states: u16,
}

impl Default for Rule {
    fn default() -> Self {
        let family = Family::TwoState(Totalistic::LIFE.into());
        Self { name: "B3/S23".into(), family, shape: CellShape::Square, grid: None }
    }
}

impl Rule {
    /// Reads a rule as [`str::parse`] does, except that a History or Super rule stays one.
    ///
    /// # Errors
    /// If the text is no rule, or names a rule file that is missing or broken.
    pub fn parse_keeping_states(text: &str) -> Result<Self, Error> {
        Self::parse_in(text, &RuleSources::default())
    }

    /// The number of states that a cell can be in, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.family.states()
    }

    /// Whether a cell in that state is alive: any state but 0, or under History and Super an odd one.
    pub(crate) fn is_live_state(&self, state: u8) -> bool {
        if self.lives_in_odd_states() { state % 2 == 1 } else { state != 0 }
    }

    /// Reads any rule, with all its states. A name that is not built in is looked for in storage.
    pub(crate) fn parse_in(text: &str, sources: &RuleSources) -> Result<Self> {
        Self::assemble(notation::parse(text, Some(sources))?).map_err(|cause| notation::malformed(text, cause))
    }

    /// As [`Self::parse_in`], but it knows no rule files, and so never touches storage.
    pub(crate) fn parse_built_in(text: &str) -> Result<Self> {
        Self::assemble(notation::parse(text, None)?).map_err(|cause| notation::malformed(text, cause))
    }

    /// Whether [`Self::parse_built_in`] refuses `text`, but a rule file could have that name.
    #[cfg_attr(not(any(test, feature = "graphics")), allow(dead_code))]
    pub(crate) fn needs_lookup(text: &str) -> bool {
        notation::needs_lookup(text)
    }

    /// As [`Self::parse_in`], but a History or Super rule gives its base rule.
    pub(crate) fn parse_without_marks(text: &str, sources: &RuleSources) -> Result<RuleWithStates> {
        let mut parsed = notation::parse(text, Some(sources))?;
        let is_two_state = matches!(parsed.body.family, Family::TwoState(_));
        let dropped = parsed.marking.take_if(|marking| is_two_state && marking.lives_in_odd_states());
        let rule = Self::assemble(parsed).map_err(|cause| notation::malformed(text, cause))?;
        Ok(RuleWithStates { states: dropped.map_or(rule.states(), Marking::states), rule })
    }

    fn assemble(parsed: ParsedRule) -> Result<Self, String> {
        let RuleBody { name, family, shape, .. } = match parsed.marking {
            Some(marking) => notation::marked(parsed.body, marking)?,
            None => parsed.body,
        };
        Ok(Self { name: name.into(), grid: family.fit_grid(parsed.grid)?, family, shape })
    }

    /// The canonical spelling, without the grid.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    pub(crate) fn shape(&self) -> CellShape {
        self.shape
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    /// Fails if the rule does not run on that grid.
    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Result<Self> {
        let grid = self.family.fit_grid(grid).map_err(|cause| notation::malformed(&self.name, cause))?;
        Ok(Self { grid, ..self.clone() })
    }

    /// The rule on the unbounded plane. One that cannot run there keeps its grid.
    pub(crate) fn without_grid(&self) -> Self {
        self.with_grid(None).unwrap_or_else(|_| self.clone())
    }

    pub(crate) fn marking(&self) -> Option<Marking> {
        match &self.family {
            Family::Marked(rule) => Some(rule.marking),
            _ => None,
        }
    }

    /// The same base rule and grid, with another suffix or none. Fails if the rule takes no suffix.
    pub(crate) fn with_marking(&self, marking: Option<Marking>) -> Result<Self> {
        if marking == self.marking() {
            return Ok(self.clone());
        }
        let base = self.name.strip_suffix(self.marking().map_or("", Marking::suffix)).unwrap_or(&self.name);
        let refusal = |cause| Error::unsupported(format!("{self}: {cause}"));
        if !matches!(self.family, Family::TwoState(_) | Family::Marked(_)) {
            return Err(refusal("only a two-state rule such as B3/S23 can have a history".to_owned()));
        }
        let body = notation::parse(base, None)?.body;
        Self::assemble(ParsedRule { body, marking, grid: self.grid }).map_err(refusal)
    }

    /// Whether only the odd states count as alive, as in History and Super. Otherwise all but 0 do.
    pub(crate) fn lives_in_odd_states(&self) -> bool {
        self.marking().is_some_and(Marking::lives_in_odd_states)
    }

    /// The state that a cell in `state` takes when its pattern changes from this rule to `other`.
    pub(crate) fn state_under(&self, other: &Self, state: u8) -> u8 {
        if u16::from(state) < other.states() {
            state
        } else if self.lives_in_odd_states() {
            state % 2
        } else {
            (other.states() - 1) as u8
        }
    }

    /// Whether the rule is written as `MAP` and the 22 digits of a hexagonal table.
    pub(crate) fn is_hexagonal_map(&self) -> bool {
        self.shape == CellShape::Hexagon && self.name.starts_with("MAP")
    }

    /// The rule itself, if it has two states on the 3x3 neighbourhood and is no table.
    pub(crate) fn two_state(&self) -> Option<Transition> {
        match self.family {
            Family::TwoState(transition) => Some(transition),
            _ => None,
        }
    }

    /// Whether the stored cells change by one rule in even generations and by another in odd ones, as under B0.
    pub(crate) fn alternates(&self) -> bool {
        match &self.family {
            Family::TwoState(transition) => {
                let [even, odd] = transition.phases();
                even != odd
            }
            Family::Range(rule) => rule.alternates,
            _ => false,
        }
    }

    /// How far a change can spread in one generation, along either axis.
    pub(crate) fn reach(&self) -> u32 {
        match &self.family {
            Family::Range(rule) => rule.reach,
            _ => 1,
        }
    }

    /// The birth and survival counts, if the same eight-neighbour counts decide every generation.
    pub(crate) fn life_like(&self) -> Option<Totalistic> {
        let [even, odd] = self.two_state()?.phases();
        if even == odd { even.totalistic() } else { None }
    }
}

/// A History or Super rule gives its base rule; [`Rule::parse_keeping_states`] keeps it.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::parse_without_marks(text, &RuleSources::default())?.rule)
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
