//! The rule families and grids that engines declare. Each `Err` completes the sentence "It runs only ...".

use crate::rule::Rule;

pub(super) fn every_rule(_rule: &Rule) -> Result<(), &'static str> {
    Ok(())
}

pub(super) fn two_state(rule: &Rule) -> Result<(), &'static str> {
    if rule.two_state().is_some() { Ok(()) } else { Err("two-state rules on the 3x3 neighbourhood") }
}

pub(super) fn unbounded(rule: &Rule) -> Result<(), &'static str> {
    if rule.grid().is_none() { Ok(()) } else { Err("on the unbounded plane") }
}

pub(super) fn bounded(rule: &Rule) -> Result<(), &'static str> {
    if rule.grid().is_some() { Ok(()) } else { Err("on bounded grids") }
}
