//! What was measured of one engine.

use std::time::Duration;

use num_bigint::BigUint;

use crate::base::error::Error;
use crate::base::text::StaticText;
use crate::engine::{EngineKind, Work};

pub(super) const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sample {
    pub seconds: f64,
    pub generation: BigUint,
    pub population: BigUint,
    pub memory: u64,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Ending {
    Finished,
    Cancelled,
    /// The engine refused the pattern, or could not go on.
    Failed(Error),
}

/// One engine's part in a race.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct EngineRun {
    pub engine: &'static EngineKind,
    /// The first is at 0 seconds. An engine that refused the pattern has none.
    pub samples: Vec<Sample>,
    /// The first generation at which a finite board's edge changed the cells.
    pub clipped_at: Option<BigUint>,
    /// The graphics adapter that did the stepping.
    pub adapter: Option<String>,
    /// The engine that `auto` was using at the end.
    #[cfg_attr(browser, serde(deserialize_with = "crate::platform::web::wire::with_static_text"))]
    pub choice: Option<StaticText>,
    /// Of its latest step.
    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub work: Work,
    /// `None` while it runs.
    pub ending: Option<Ending>,
}

impl EngineRun {
    pub(super) fn new(engine: &'static EngineKind) -> Self {
        Self {
            engine,
            samples: Vec::new(),
            clipped_at: None,
            adapter: None,
            choice: None,
            work: Work::default(),
            ending: None,
        }
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.samples.last().map_or(0.0, |sample| sample.seconds)
    }

    pub(super) fn is_finished(&self) -> bool {
        self.ending == Some(Ending::Finished)
    }

    /// Whether a sample still shows what the unbounded plane would.
    pub(super) fn is_exact(&self, sample: &Sample) -> bool {
        self.clipped_at.as_ref().is_none_or(|first| sample.generation < *first)
    }
}
