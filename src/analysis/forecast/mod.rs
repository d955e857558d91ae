//! The future of a scene that is being built, quickly enough to follow a piece as it is nudged.
//!
//! [`picture`] runs the scene ahead and keeps its envelope. [`outcome`](mod@outcome) identifies the scene, and words the
//! difference between what it starts and ends with. [`lanes`](mod@lanes) gives the bands that its ships sweep. The last
//! two pick objects out of a scene that is still busy elsewhere, with [`isolated`].

mod balance;
mod isolated;
mod lanes;
mod outcome;
mod picture;
#[cfg(test)]
mod tests;

pub(crate) use lanes::{Lane, lanes};
pub(crate) use outcome::{Outcome, outcome};
pub(crate) use picture::{Forecast, look_ahead, look_toward};
