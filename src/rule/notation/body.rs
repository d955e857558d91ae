//! What each notation makes of the body of a rule string.

use std::sync::Arc;

use crate::rule::family::Family;
use crate::rule::generations::Generations;
use crate::rule::neighborhood::{CellShape, Neighborhood};
use crate::rule::table::TableRule;
use crate::rule::transition::Transition;

pub(crate) struct RuleBody {
    /// The canonical spelling.
    pub name: String,
    pub family: Family,
    pub shape: CellShape,
    /// Set for a two-state rule on the 3x3 neighbourhood, which a suffix can add states to.
    pub neighborhood: Option<Neighborhood>,
}

impl RuleBody {
    pub(super) fn two_state(name: String, transition: Transition, neighborhood: Neighborhood) -> Self {
        Self {
            name,
            family: Family::TwoState(transition),
            shape: neighborhood.shape(),
            neighborhood: Some(neighborhood),
        }
    }

    pub(super) fn table(name: &str, rule: Arc<TableRule>) -> Self {
        Self { name: name.to_owned(), shape: rule.shape, family: Family::Table(rule), neighborhood: None }
    }

    pub(super) fn generations(name: String, rule: Generations) -> Result<Self, BodyError> {
        if rule.transition.next(0) {
            return Err(BodyError::malformed("a Generations rule cannot have B0"));
        }
        Ok(Self { name, family: Family::Generations(rule), shape: rule.neighborhood.shape(), neighborhood: None })
    }
}

pub(super) enum BodyError {
    /// With the cause.
    Malformed(String),
    /// With the family's name.
    UnsupportedFamily(&'static str),
    UnknownName,
}

impl BodyError {
    pub(super) fn malformed(cause: impl Into<String>) -> Self {
        Self::Malformed(cause.into())
    }
}

/// The number of states of a Generations rule.
pub(super) fn parse_states(digits: &str) -> Result<u16, BodyError> {
    match digits.parse() {
        Ok(states @ 2..=256) if digits.bytes().all(|byte| byte.is_ascii_digit()) => Ok(states),
        _ => Err(BodyError::malformed("expected from 2 to 256 states after the second slash")),
    }
}
