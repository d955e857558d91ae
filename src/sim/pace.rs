//! Speeds, and the steps that keep them.
//!
//! Every step is a power of two that seldom changes, which suits `hashlife`'s cache and the stride of `tiles`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use num_bigint::BigUint;

use crate::base::error::Error;
use crate::base::{limits, number};
use crate::platform::clock::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Speed {
    /// Generations a second.
    Paced(u32),
    /// As fast as the engine goes, in steps small enough to watch.
    FlatOut,
    /// Steps of 2 to this power, one straight after another.
    Steps(u32),
    /// Steps that double a few times a second.
    Doubling,
}

const RATES: [u32; 12] = [1, 2, 5, 10, 20, 60, 120, 250, 500, 1000, 4000, 16_000];
/// Above this rate, a paced step is more than one generation.
const STEPS_A_SECOND: u32 = 60;
const FLAT_OUT_LEAST_LOG2: u32 = 4;
const FLAT_OUT_MOST_LOG2: u32 = 10;
/// Flat out, a step that is quicker than the first doubles, and one slower than the second halves. They are long
/// because `hashlife` gains much from a larger step, and the other engines are shown in the middle of one anyway.
const FLAT_OUT_STEP_TIMES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(3)];
const DOUBLING_INTERVAL: Duration = Duration::from_millis(30);
const STEPS_PER_DOUBLING: u32 = 8;
/// Leaves room for many steps before the last generation.
const MOST_LOG2: u32 = limits::GENERATION_LOG2 - 24;
/// A run that falls further behind than this does not race to catch up.
const MOST_ARREARS: Duration = Duration::from_millis(100);

impl Default for Speed {
    fn default() -> Self {
        Self::Paced(STEPS_A_SECOND)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paced(rate) => write!(out, "{} gen/s", number::grouped(rate)),
            Self::FlatOut => out.write_str("flat out"),
            Self::Steps(log2) => write!(out, "step 2^{log2}"),
            Self::Doubling => out.write_str("doubling"),
        }
    }
}

/// Reads generations a second, `max`, a step such as `2^20`, or `doubling`.
impl FromStr for Speed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let speed = match (text, text.strip_prefix("2^")) {
            ("max", _) => Some(Self::FlatOut),
            ("doubling", _) => Some(Self::Doubling),
            (_, Some(log2)) => log2.parse().ok().filter(|&log2| log2 <= MOST_LOG2).map(Self::Steps),
            _ => text.parse().ok().filter(|&rate| rate > 0).map(Self::Paced),
        };
        speed.ok_or_else(|| {
            Error::invalid(format!(
                "'{text}' is not generations a second, max, doubling, or a step up to 2^{MOST_LOG2}"
            ))
        })
    }
}

pub(super) struct Pace {
    speed: Speed,
    step_log2: u32,
    /// When the next step may begin.
    due: Instant,
    /// The generation at which the step under way ends, and when it began.
    step: Option<(BigUint, Instant)>,
    steps_done: u32,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { speed: Speed::default(), step_log2: 0, due: Instant::now(), step: None, steps_done: 0 }
    }

    pub(super) fn speed(&self) -> Speed {
        self.speed
    }

    pub(super) fn step_log2(&self) -> u32 {
        self.step_log2
    }

    pub(super) fn step_size(&self) -> BigUint {
        BigUint::from(1u8) << self.step_log2
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        (self.speed, self.step_log2) = match speed {
            Speed::Paced(rate) => (Speed::Paced(rate.max(1)), (rate / STEPS_A_SECOND).max(1).ilog2()),
            Speed::FlatOut => (speed, FLAT_OUT_LEAST_LOG2),
            Speed::Steps(log2) => (Speed::Steps(log2.min(MOST_LOG2)), log2.min(MOST_LOG2)),
            Speed::Doubling => (speed, self.step_log2),
        };
        self.restart();
    }

    pub(super) fn faster(&mut self) {
        self.set_speed(match self.speed {
            Speed::Paced(rate) => RATES.into_iter().find(|&next| next > rate).map_or(Speed::FlatOut, Speed::Paced),
            Speed::FlatOut => Speed::Steps(FLAT_OUT_MOST_LOG2 + 1),
            Speed::Steps(_) | Speed::Doubling => Speed::Steps(self.step_log2 + 1),
        });
    }

    pub(super) fn slower(&mut self) {
        let below = |rate| Speed::Paced(RATES.into_iter().rfind(|&next| next < rate).unwrap_or(1));
        self.set_speed(match self.speed {
            Speed::Paced(rate) => below(rate),
            Speed::FlatOut => below(u32::MAX),
            _ if self.step_log2 > FLAT_OUT_MOST_LOG2 + 1 => Speed::Steps(self.step_log2 - 1),
            _ => Speed::FlatOut,
        });
    }

    /// Drops the step under way, and makes the next one due at once.
    pub(super) fn restart(&mut self) {
        (self.step, self.due) = (None, Instant::now());
    }

    /// The time of the next step, if it has to be waited for.
    pub(super) fn waits_until(&self, now: Instant) -> Option<Instant> {
        (self.step.is_none() && now < self.due).then_some(self.due)
    }

    /// Where the step under way ends. Begins one at `generation` if there is none.
    pub(super) fn target(&mut self, generation: &BigUint, now: Instant) -> BigUint {
        let step = self.step.take().unwrap_or_else(|| (generation + self.step_size(), now));
        self.step.insert(step).0.clone()
    }

    pub(super) fn finish_step(&mut self, now: Instant) {
        let Some((_, began)) = self.step.take() else { return };
        self.steps_done = self.steps_done.wrapping_add(1);
        let interval = match self.speed {
            Speed::Paced(rate) => Duration::from_secs(1 << self.step_log2) / rate,
            Speed::FlatOut => {
                let [quick, slow] = FLAT_OUT_STEP_TIMES;
                let log2 = self.step_log2 + u32::from(now - began < quick) - u32::from(now - began > slow);
                self.step_log2 = log2.clamp(FLAT_OUT_LEAST_LOG2, FLAT_OUT_MOST_LOG2);
                Duration::ZERO
            }
            Speed::Steps(_) => Duration::ZERO,
            Speed::Doubling => {
                let doubles = self.steps_done.is_multiple_of(STEPS_PER_DOUBLING);
                self.step_log2 = (self.step_log2 + u32::from(doubles)).min(MOST_LOG2);
                DOUBLING_INTERVAL
            }
        };
        self.due = (self.due + interval).max(now.checked_sub(MOST_ARREARS).unwrap_or(now));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ladder_goes_from_one_a_second_through_flat_out_into_steps_and_back() {
        let mut pace = Pace::new();
        pace.set_speed(Speed::Paced(1));
        let mut climb = |step: fn(&mut Pace)| [(); 15].map(|()| (pace.speed, step(&mut pace)).0);
        let (up, mut down) = (climb(Pace::faster), climb(Pace::slower));
        assert_eq!(up[11..], [Speed::Paced(16_000), Speed::FlatOut, Speed::Steps(11), Speed::Steps(12)]);
        down.reverse();
        assert_eq!(up[1..], down[..14]);
    }

    #[test]
    fn a_paced_run_keeps_its_rate_in_steps_of_a_power_of_two() {
        for rate in RATES {
            let mut pace = Pace::new();
            pace.set_speed(Speed::Paced(rate));
            let (start, mut generation) = (pace.due, BigUint::ZERO);
            while pace.due - start < Duration::from_secs(100) {
                generation = pace.target(&generation, pace.due);
                pace.finish_step(pace.due);
            }
            let error = u32::try_from(generation).unwrap().abs_diff(rate * 100);
            assert!(error <= 1 << pace.step_log2, "{rate} gen/s is off by {error} generations");
        }
    }

    #[test]
    fn speeds_are_read_from_text() {
        let speeds = ["30", "max", "2^20", "doubling"].map(|text| text.parse::<Speed>().unwrap());
        assert_eq!(speeds, [Speed::Paced(30), Speed::FlatOut, Speed::Steps(20), Speed::Doubling]);
        assert!(["0", "fast", "2^5000", "-1"].iter().all(|text| text.parse::<Speed>().is_err()));
    }
}
