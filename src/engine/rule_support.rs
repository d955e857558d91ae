//! The rule families and grids that engines declare. Each `Err` completes the sentence "It runs only ...".

use crate::rule::Rule;

pub(super) fn every_rule(_rule: &Rule) -> Result<(), &'static str> {
    Ok(())
}

pub(super) fn unbounded(rule: &Rule) -> Result<(), &'static str> {
    if rule.grid().is_none() { Ok(()) } else { Err("on the unbounded plane") }
}

pub(super) fn bounded(rule: &Rule) -> Result<(), &'static str> {
    if rule.grid().is_some() { Ok(()) } else { Err("on bounded grids") }
}
