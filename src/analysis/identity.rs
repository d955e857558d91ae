//! What a search found.

use num_bigint::BigUint;

use super::activity::Activity;
use super::census::Census;
use super::growth::{Emitter, Growth};
use super::motion::Motion;
use crate::base::number::grouped;
use crate::base::text::StaticText;

/// What a pattern is, or becomes.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Identity {
    pub verdict: Verdict,
    /// What it is made of in the end. `None` if that is unknown, nothing, or too much to take apart.
    pub census: Option<Census>,
    /// The generation of the pattern that was given. The verdict counts from here.
    pub start: BigUint,
    /// How the whole pattern moves once it has settled. It is given only where the rule has no census to say so.
    pub final_motion: Option<Motion>,
    /// Of an oscillator or a spaceship, unless it is too much work to measure.
    pub activity: Option<Activity>,
    pub left_out: Option<LeftOut>,
}

/// What a search did not look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum LeftOut {
    /// The marks of a History or Super pattern.
    Marks,
    /// The separate objects of a pattern whose rule is not a two-state or Generations one on the 3x3 neighbourhood.
    Objects,
}

impl LeftOut {
    /// One sentence, without its full stop.
    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::Marks => "This is about the live cells alone: their marks and history are left out",
            Self::Objects => {
                "In this rule a pattern is not taken apart: there are no apgcodes and no census, \
                 and ships that fly apart never count as settled"
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Verdict {
    /// A still life, an oscillator or a spaceship.
    Periodic {
        motion: Motion,
        /// `None` in a rule that has no such codes.
        apgcode: Option<String>,
        #[cfg_attr(browser, serde(deserialize_with = "crate::platform::web::wire::with_static_text"))]
        name: Option<StaticText>,
    },
    Dies {
        lifespan: u64,
    },
    /// After `lifespan` generations there is only periodic ash, and ships that never hit anything.
    Settles {
        lifespan: u64,
    },
    /// It grows for ever, as was proved within `looked` generations.
    Grows {
        looked: u64,
        growth: Growth,
    },
    Unknown {
        looked: u64,
        reason: GaveUp,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum GaveUp {
    AtLimit,
    /// The population grew too large to be worth following.
    Outgrown,
    OutOfMemory,
    Cancelled,
}

impl Identity {
    /// A verdict with nothing to add to it.
    pub(crate) fn new(verdict: Verdict, start: BigUint) -> Self {
        Self { verdict, census: None, start, final_motion: None, activity: None, left_out: None }
    }

    /// The generation from which the pattern is dead, periodic, or ash and escaping ships.
    pub(crate) fn settled_at(&self) -> Option<BigUint> {
        match self.verdict {
            Verdict::Periodic { .. } => Some(self.start.clone()),
            Verdict::Dies { lifespan } | Verdict::Settles { lifespan } => Some(&self.start + lifespan),
            Verdict::Grows { .. } | Verdict::Unknown { .. } => None,
        }
    }

    /// The census, unless it would only repeat that the pattern is one object.
    pub(crate) fn parts(&self) -> Option<&Census> {
        let census = self.census.as_ref()?;
        let is_one_object = match (&self.verdict, &census.rows[..]) {
            (Verdict::Periodic { apgcode: Some(apgcode), .. }, [row]) => row.count() == 1 && row.apgcode == *apgcode,
            _ => false,
        };
        if is_one_object { None } else { Some(census) }
    }

    /// The figures that the summary leaves out, each after a word that names it.
    pub(crate) fn figures(&self) -> Vec<(&'static str, String)> {
        let mut figures = Vec::new();
        let emitter = self.emitter();
        let motion = match self.verdict {
            Verdict::Periodic { motion, .. } => Some(motion),
            _ => emitter.map(|emitter| emitter.motion),
        };
        if let Some(motion) = motion.filter(|motion| motion.moves()) {
            figures.push(("moves", format!("({}, {}) each period", motion.dx, motion.dy)));
        }
        if let Some(period) = emitter.and_then(Emitter::shorter_stream_period) {
            figures.push(("output", format!("repeats with period {}", grouped(period))));
        }
        if let Some(activity) = &self.activity {
            figures.extend(activity.figures());
        }
        figures
    }

    /// The gun, puffer or rake that it is or becomes.
    pub(crate) fn emitter(&self) -> Option<&Emitter> {
        match &self.verdict {
            Verdict::Grows { growth, .. } => growth.emitter.as_ref(),
            _ => None,
        }
    }

    /// One sentence, without its full stop.
    pub(crate) fn summary(&self) -> String {
        match &self.verdict {
            Verdict::Periodic { motion, .. } => describe(*motion).replacen('a', "A", 1),
            Verdict::Dies { lifespan: 0 } => "There are no live cells".to_owned(),
            Verdict::Dies { lifespan } => format!("Dies at generation {}", grouped(&self.start + *lifespan)),
            Verdict::Settles { lifespan: 0 } => "Already settled".to_owned(),
            Verdict::Settles { lifespan } => {
                let into = self.final_motion.map(|motion| format!(" into {}", describe(motion))).unwrap_or_default();
                format!("Settles at generation {}{into}", grouped(&self.start + *lifespan))
            }
            Verdict::Grows { growth, .. } => growth.summary(),
            Verdict::Unknown { looked, reason } => {
                let why = match reason {
                    GaveUp::AtLimit => "not seen to settle by",
                    GaveUp::Outgrown => "grown too large to follow by",
                    GaveUp::OutOfMemory => "out of memory at",
                    GaveUp::Cancelled => "cancelled at",
                };
                format!("Unknown: {why} generation {}", grouped(&self.start + *looked))
            }
        }
    }
}

/// What a pattern that returns in this way is, starting with "a" or "an".
fn describe(motion: Motion) -> String {
    match motion.period {
        period if motion.moves() => {
            format!("a spaceship of period {}, moving at {}", grouped(period), motion.velocity())
        }
        1 => "a still life".to_owned(),
        period => format!("an oscillator of period {}", grouped(period)),
    }
}
