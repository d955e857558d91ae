//! How fast a pattern runs, as the user asks for it.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use crate::base::error::Error;
use crate::base::{limits, number};

/// The usual speed, and the most steps that a paced run takes in a second.
pub(super) const STEPS_A_SECOND: u32 = 60;
/// The largest step is 2 to this power, which leaves room for many steps before the last generation.
pub(super) const MOST_LOG2: u32 = limits::GENERATION_LOG2 - 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Speed {
    /// Generations a second.
    Paced(u32),
    /// As fast as the engine goes, in steps small enough to watch.
    FlatOut,
    /// Steps of 2 to this power, one straight after another.
    Steps(u32),
    /// Steps that double a few times a second.
    Doubling,
    /// Steps of any size, with only their ends shown, at `rate` steps a second.
    Strobe { generations: u64, rate: u32 },
}

impl Default for Speed {
    fn default() -> Self {
        Self::Paced(STEPS_A_SECOND)
    }
}

impl Speed {
    /// One that goes in steps of this size, or of the power of two below it if it is vast.
    pub(crate) fn of_step(generations: &BigUint) -> Self {
        match u64::try_from(generations) {
            Ok(0 | 1) => Self::default(),
            Ok(generations) => Self::Strobe { generations, rate: STEPS_A_SECOND },
            Err(_) => Self::Steps(MOST_LOG2.min(generations.bits() as u32 - 1)),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paced(rate) => write!(out, "{} gen/s", number::grouped(rate)),
            Self::FlatOut => out.write_str("flat out"),
            Self::Steps(log2) => write!(out, "step 2^{log2}"),
            Self::Doubling => out.write_str("doubling"),
            Self::Strobe { generations, rate } => write!(out, "{} × {rate}/s", number::short(generations)),
        }
    }
}

/// Reads generations a second, `max`, a step such as `2^20`, or `doubling`.
impl FromStr for Speed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let speed = match text {
            "max" => Some(Self::FlatOut),
            "doubling" => Some(Self::Doubling),
            _ => match text.strip_prefix("2^") {
                Some(log2) => log2.parse().ok().filter(|&log2| log2 <= MOST_LOG2).map(Self::Steps),
                None => text.parse().ok().filter(|&rate| rate > 0).map(Self::Paced),
            },
        };
        speed.ok_or_else(|| {
            Error::invalid(format!(
                "'{text}' is not generations a second, max, doubling, or a step up to 2^{MOST_LOG2}"
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_read_from_text() {
        let speeds = ["30", "max", "2^20", "doubling"].map(|text| text.parse::<Speed>().unwrap());
        assert_eq!(speeds, [Speed::Paced(30), Speed::FlatOut, Speed::Steps(20), Speed::Doubling]);
        assert!(["0", "fast", "2^5000", "-1"].iter().all(|text| text.parse::<Speed>().is_err()));
    }
}
