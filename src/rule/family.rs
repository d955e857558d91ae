//! The kinds of rule, each with what decides its next generation.

use std::sync::Arc;

use super::diagram::Diagram;
use super::generations::Generations;
use super::grid::Grid;
use super::marked::MarkedRule;
use super::range::RangeRule;
use super::table::TableRule;
use super::transition::Transition;
use crate::base::error::Result;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Family {
    /// Two states, on the 3x3 neighbourhood.
    TwoState(Transition),
    Generations(Generations),
    /// History, Super and Investigator.
    Marked(MarkedRule),
    /// Larger than Life and HROT.
    Range(Arc<RangeRule>),
    /// From a rule file, or built in under a name.
    Table(Arc<TableRule>),
}

impl Family {
    /// From 2 to 256.
    pub(crate) fn states(&self) -> u16 {
        match self {
            Self::TwoState(_) => 2,
            Self::Generations(rule) => rule.states,
            Self::Marked(rule) => rule.marking.states(),
            Self::Range(rule) => rule.states,
            Self::Table(rule) => rule.diagram.states(),
        }
    }

    /// Whether [`Self::diagram`] has one to give.
    pub(crate) fn has_diagram(&self) -> bool {
        !matches!(self, Self::TwoState(_) | Self::Range(_))
    }

    /// The rule as a decision diagram, if it is a multi-state rule on the 3x3 neighbourhood or a table.
    pub(crate) fn diagram(&self) -> Option<Arc<Diagram>> {
        match self {
            Self::TwoState(_) | Self::Range(_) => None,
            Self::Generations(rule) => Some(Arc::new(rule.diagram())),
            Self::Marked(rule) => Some(Arc::new(rule.diagram())),
            Self::Table(rule) => Some(Arc::clone(&rule.diagram)),
        }
    }

    /// Whether it is a table in which a cell is born amid empty ones. It then runs only on a finite grid.
    pub(crate) fn fills_empty_space(&self) -> bool {
        matches!(self, Self::Table(rule) if rule.diagram.next(&[0; 9]) != 0)
    }

    /// Whether its cells are triangles, which point up or down by the parity of `x + y`.
    pub(crate) fn is_triangular(&self) -> bool {
        matches!(self, Self::Range(rule) if rule.is_triangular())
    }

    /// The grid that the rule runs on when this one is asked for. `None` is the unbounded plane.
    pub(super) fn fit_grid(&self, grid: Option<Grid>) -> Result<Option<Grid>, String> {
        let bounded = grid.filter(|grid| grid.width != 0 || grid.height != 0);
        let is_finite = grid.is_some_and(|grid| grid.width != 0 && grid.height != 0);
        match self {
            Self::Range(rule) => grid.map(|grid| rule.fit_grid(grid)).transpose(),
            _ if self.fills_empty_space() && !is_finite => {
                Err("empty space gives birth in it, so it needs a bounded grid such as :T100,100".to_owned())
            }
            _ => Ok(bounded),
        }
    }
}
