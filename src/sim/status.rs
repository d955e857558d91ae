//! The simulation's state, as its owner sees it.

use std::ops::RangeInclusive;
#[cfg(feature = "unstable-internals")]
use std::time::Duration;

use num_bigint::BigUint;

use super::change::Change;
use super::speed::Speed;
use crate::base::geometry::Rect;
use crate::engine::{EngineKind, Stats};
use crate::pattern::{Metadata, Pattern};
use crate::rule::Rule;

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Status {
    pub generation: BigUint,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    pub rule: Rule,
    pub version: Version,
    pub engine: &'static EngineKind,
    /// With the present choice of `auto`: `auto (tiles)`.
    pub engine_label: String,
    pub stats: Stats,
    /// The generation from which a finite board has made the cells differ from the unbounded plane.
    pub clipped_at: Option<BigUint>,
    pub is_running: bool,
    pub speed: Speed,
    /// The generations in a step.
    pub step: BigUint,
    /// Measured generations a second.
    pub rate: f64,
    pub going_to: Option<GoingTo>,
    /// The generations that can be scrubbed to: from the last edit to the furthest reached since.
    pub timeline: RangeInclusive<BigUint>,
    /// Changes whenever a generation on the timeline may have other cells than before.
    pub timeline_id: u64,
    /// Whether a finite board's edge has changed any generation on it.
    pub is_timeline_clipped: bool,
    /// The pattern as the last edit left it.
    pub last_edited: Pattern,
    /// What a second reset goes back to.
    pub origin: Pattern,
    pub is_edited_since_origin: bool,
    pub undo: Option<Change>,
    pub redo: Option<Change>,
    /// How many requests have had their effect on this status.
    pub requests_handled: u64,
    /// Bytes in checkpoints and the undo list.
    #[cfg(test)]
    pub history_memory: u64,
    #[cfg(feature = "unstable-internals")]
    pub time_spent: TimeSpent,
}

/// Tells apart the states of a pattern that would need saving. Running a pattern does not change it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Version {
    /// Counts the patterns opened, from 0. Undo can bring back an earlier one.
    pub load: usize,
    /// Names the edits made to the cells and the rule since opening: 0 for none.
    pub revision: u64,
    pub metadata: Metadata,
}

impl Version {
    pub(crate) fn unedited(pattern: &Pattern, load: usize) -> Self {
        Self { load, revision: 0, metadata: pattern.metadata.clone() }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GoingTo {
    pub target: BigUint,
    /// From 0 to 1.
    pub share_done: f64,
}

/// Where the simulation's time has gone since it started.
#[cfg(feature = "unstable-internals")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeSpent {
    pub stepping: Duration,
    pub checkpoints: Duration,
    /// On frames, populations and bounds.
    pub reports: Duration,
}
