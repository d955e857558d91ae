//! Rules that go by a name and list their transitions: those in rule files, and the built-in ones.
//!
//! `lookup` finds the files of a name, and `file` splits each into sections. A `@TABLE` is read by `transitions` and
//! compiled by `compile`, and a `@TREE` is read by `tree`. Either way the result is a decision diagram.

mod allowance;
mod appearance;
mod built_in;
mod compile;
mod file;
mod icons;
mod lookup;
mod rule;
mod state_set;
mod symmetry;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;
mod von_neumann;
mod xpm;

pub(super) use built_in::BuiltInTable;
pub(crate) use file::decode_rule_file;
pub(super) use lookup::RuleSearch;
pub(crate) use lookup::{RuleSources, SuppliedRule};
pub(crate) use rule::TableRule;
