//! Guns, puffers and rakes, with a proof that they go on for ever.
//!
//! [`search`] guesses a *lag*, a multiple of every period in the pattern, from its population, and takes three
//! snapshots that far apart. [`shifts`] guesses how far the source moves in a lag. Neither guess is trusted: [`proof`]
//! shows by induction that the pattern changes in the same way in every later lag, or else nothing is claimed. Then
//! [`stream`] finds what the growing parts are made of, and [`emitter`] finds the true period.

mod emitter;
mod proof;
mod search;
mod shifts;
mod sorted_cells;
mod stream;
mod summary;
mod sweep;
#[cfg(test)]
mod tests;

pub(super) use search::GrowthSearch;
pub(crate) use summary::{Emitter, Growth};
