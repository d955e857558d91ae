//! What the simulation tells its owner.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Sheet, Speed};
use crate::analysis::Motion;
use crate::engine::{EngineKind, Stats};
use crate::error::Error;
use crate::geometry::{Point, Rect};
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

/// A distance in whole cells, plus a fraction of a cell from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drift {
    pub cells: Point,
    pub fraction: [f64; 2],
}

impl Motion {
    /// How far it carries a pattern between two generations, as if it moved evenly.
    pub(crate) fn drift(self, from: &BigUint, to: &BigUint) -> Drift {
        let generations = BigInt::from(to.clone()) - BigInt::from(from.clone());
        let [(x, x_rest), (y, y_rest)] =
            [self.dx, self.dy].map(|cells| (&generations * cells).div_mod_floor(&self.period.into()));
        let fraction = [x_rest, y_rest].map(|rest| rest.to_f64().unwrap_or(0.0) / self.period as f64);
        Drift { cells: Point { x, y }, fraction }
    }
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
        Self { severity, text: crate::text::printable(&text.to_string()) }
    }
}

impl From<Error> for Notice {
    fn from(error: Error) -> Self {
        Self::new(Severity::Error, error)
    }
}

/// A count as a finite float, for rates, shares and graphs.
pub(crate) fn approximately(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}
