//! The rule families and grids that engines declare. Each `Err` completes the sentence "It runs only ...".

use crate::rule::Rule;

/// Every two-state rule, on the unbounded plane and on every bounded grid.
pub(super) fn any_grid(_rule: &Rule) -> Result<(), &'static str> {
    Ok(())
}

/// Every two-state rule, on the unbounded plane.
pub(super) fn unbounded(rule: &Rule) -> Result<(), &'static str> {
    if rule.grid().is_none() { Ok(()) } else { Err("on the unbounded plane") }
}

/// Every two-state rule, on bounded grids.
pub(super) fn bounded(rule: &Rule) -> Result<(), &'static str> {
    if rule.grid().is_some() { Ok(()) } else { Err("on bounded grids") }
}
