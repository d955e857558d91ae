//! What a search found.

use num_bigint::BigUint;

use super::census::Census;
use super::motion::Motion;
use crate::base::number::grouped;

/// What a pattern is, or becomes.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub verdict: Verdict,
    /// What it is made of in the end. `None` if that is unknown, nothing, or too much to take apart.
    pub census: Option<Census>,
    /// The generation of the pattern that was given. The verdict counts from here.
    pub start: BigUint,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// A still life, an oscillator or a spaceship.
    Periodic {
        motion: Motion,
        apgcode: String,
        name: Option<&'static str>,
    },
    Dies {
        lifespan: u64,
    },
    /// After `lifespan` generations there is only periodic ash, and ships that never hit anything.
    Settles {
        lifespan: u64,
    },
    Unknown {
        looked: u64,
        reason: GaveUp,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GaveUp {
    AtLimit,
    /// The population grew too large to be worth following.
    Outgrown,
    OutOfMemory,
    Cancelled,
}

impl Identity {
    /// The generation from which the pattern is dead, periodic, or ash and escaping ships.
    pub(crate) fn settled_at(&self) -> Option<BigUint> {
        match self.verdict {
            Verdict::Periodic { .. } => Some(self.start.clone()),
            Verdict::Dies { lifespan } | Verdict::Settles { lifespan } => Some(&self.start + lifespan),
            Verdict::Unknown { .. } => None,
        }
    }

    /// The census, unless it would only repeat that the pattern is one object.
    pub(crate) fn parts(&self) -> Option<&Census> {
        let census = self.census.as_ref()?;
        let is_one_object = match (&self.verdict, &census.rows[..]) {
            (Verdict::Periodic { apgcode, .. }, [row]) => row.count() == 1 && row.apgcode == *apgcode,
            _ => false,
        };
        if is_one_object { None } else { Some(census) }
    }

    /// One sentence, without its full stop.
    pub(crate) fn summary(&self) -> String {
        match &self.verdict {
            Verdict::Periodic { motion, .. } if motion.moves() => {
                format!("A spaceship of period {}, moving at {}", grouped(motion.period), motion.velocity())
            }
            Verdict::Periodic { motion: Motion { period: 1, .. }, .. } => "A still life".to_owned(),
            Verdict::Periodic { motion, .. } => format!("An oscillator of period {}", grouped(motion.period)),
            Verdict::Dies { lifespan: 0 } => "There are no live cells".to_owned(),
            Verdict::Dies { lifespan } => format!("Dies at generation {}", grouped(&self.start + *lifespan)),
            Verdict::Settles { lifespan: 0 } => "Already settled".to_owned(),
            Verdict::Settles { lifespan } => format!("Settles at generation {}", grouped(&self.start + *lifespan)),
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
