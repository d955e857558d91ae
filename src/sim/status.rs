//! What the simulation tells its owner.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::{Sheet, Speed};
use crate::analysis::Drift;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::engine::{EngineKind, Stats};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::view::Frame;

/// The simulation at one moment.
#[derive(Clone, Debug)]
pub(crate) struct Status {
    pub generation: BigUint,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    pub rule: Rule,
    pub sheet: Sheet,
    pub engine: &'static EngineKind,
    /// With the present choice of `auto`: `auto (tiles)`.
    pub engine_label: String,
    pub stats: Stats,
    /// The generation from which a finite board has made the cells differ from the unbounded plane.
    pub clipped_at: Option<BigUint>,
    pub is_running: bool,
    pub speed: Speed,
    /// A step is 2 to this power generations.
    pub step_log2: u32,
    /// Measured generations a second.
    pub rate: f64,
    /// The generation being gone to, with the share of the way that is done.
    pub going_to: Option<(BigUint, f64)>,
    /// The generations that can be scrubbed to: from the last edit to the furthest reached since.
    pub timeline: RangeInclusive<BigUint>,
    /// Changes whenever a generation on the timeline may have other cells than before.
    pub timeline_id: u64,
    /// Whether a finite board's edge has changed any generation on it.
    pub is_timeline_clipped: bool,
    /// The pattern as the last edit left it.
    pub last_edited: Pattern,
    /// What there is to undo, such as "paste".
    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    /// Bytes in checkpoints and the undo list.
    #[cfg(test)]
    pub history_memory: u64,
    #[cfg(feature = "unstable-internals")]
    pub costs: Costs,
    pub(super) commands: u64,
}

/// Where the thread's time has gone since it started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Costs {
    pub stepping: Duration,
    pub checkpoints: Duration,
    /// Frames, populations and bounds.
    pub reports: Duration,
}

#[derive(Clone, Debug)]
pub(crate) struct Shown {
    pub frame: Arc<Frame>,
    pub generation: BigUint,
    /// How far the followed spaceship has gone since the frame taken before. The camera must move with it.
    pub drift: Option<Drift>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Info,
    Warning,
    Error,
}

/// One line for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub severity: Severity,
    pub text: String,
}

impl Notice {
    pub(crate) fn info(text: impl Display) -> Self {
        Self::new(Severity::Info, text)
    }

    pub(crate) fn warning(text: impl Display) -> Self {
        Self::new(Severity::Warning, text)
    }

    fn new(severity: Severity, text: impl Display) -> Self {
        Self { severity, text: crate::base::text::printable(&text.to_string()) }
    }
}

impl From<Error> for Notice {
    fn from(error: Error) -> Self {
        Self::new(Severity::Error, error)
    }
}
