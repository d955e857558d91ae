//! What a pattern is, or becomes. Every answer is proved on the cells, never inferred from a hash or a population.
//!
//! [`search`] runs the pattern in growing leaps, and between them watches a few generations one by one. If the whole
//! pattern does not return in that time, [`separate`] cuts it into groups of cells that never came near each other.
//! When each has an [`orbit`] of its own, and [`escape`] proves that no ship will ever disturb anything, all later
//! generations are known. That [`prediction`], run backward, tells the exact generation from which it holds. For the
//! [`census`], [`split`] takes pseudo-objects apart and [`apgcode`] names each piece.
//!
//! A pattern that keeps rising in population goes to [`growth`], which has a proof of its own. What returns as a whole
//! has its [`activity`] measured. A [`forecast`] puts all this to use for a scene that is being built.
//!
//! Only patterns in two-state and Generations rules on the 3x3 neighbourhood are taken apart. In other rules the whole
//! pattern must return, state for state, or grow.

mod activity;
mod apgcode;
mod bitmap;
mod cell_rule;
mod census;
mod escape;
#[cfg_attr(not(feature = "graphics"), allow(dead_code, unused_imports, reason = "the window draws it"))]
pub(crate) mod forecast;
mod growth;
mod identity;
mod marks;
mod motion;
mod objects;
mod orbit;
mod prediction;
mod primes;
mod quick;
mod recurrence;
mod run;
mod search;
mod separate;
mod split;
#[cfg(test)]
mod tests;
mod wording;

pub(crate) use activity::Activity;
pub(crate) use cell_rule::{StateCell, cells_in, moved, positions, tree_of};
pub(crate) use growth::Emitter;
pub(crate) use identity::{GaveUp, Identity, Verdict};
pub(crate) use motion::{Drift, Motion};
pub(crate) use objects::{ObjectAnalyzer, Periodic, independent_groups};
pub(crate) use quick::QuickIdentifier;
pub(crate) use recurrence::motion;
pub(crate) use search::{IdentifyOptions, identify};
pub(crate) use separate::INTERACTION_RANGE;
