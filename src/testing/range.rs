//! The naive reference for Larger than Life and HROT.

use super::reference::StateField;
use crate::rule::Grid;
use crate::rule::range::RangeRule;

pub(super) fn next_generation(_: &StateField, _: &RangeRule, _: Option<Grid>, _is_odd: bool) -> StateField {
    unreachable!("no range rule parses")
}
