//! The steps that keep a [`Speed`]: their size, and when each is due.
//!
//! Unless the user gives a size, every step is a power of two that seldom changes, which suits `hashlife`'s cache and the stride of `tiles`.

use std::time::Duration;

use num_bigint::BigUint;

use super::speed::{MOST_LOG2, STEPS_A_SECOND, Speed};
use crate::platform::clock::Instant;

/// The rates that "faster" and "slower" go through.
const RATES: [u32; 12] = [1, 2, 5, 10, 20, 60, 120, 250, 500, 1000, 4000, 16_000];
const FLAT_OUT_LEAST_LOG2: u32 = 4;
const FLAT_OUT_MOST_LOG2: u32 = 10;
/// Flat out, a quicker step than this doubles. It is long because `hashlife` gains much from a larger step, and the
/// other engines are shown in the middle of one anyway.
const QUICK_STEP: Duration = Duration::from_millis(500);
/// Flat out, a slower step than this halves.
const SLOW_STEP: Duration = Duration::from_secs(3);
const DOUBLING_INTERVAL: Duration = Duration::from_millis(30);
const STEPS_PER_DOUBLING: u32 = 8;
/// A run that falls further behind than this does not hurry to catch up.
const LONGEST_LAG: Duration = Duration::from_millis(100);

pub(super) struct Pace {
    speed: Speed,
    step_log2: u32,
    /// When the next step may begin.
    due: Instant,
    step: Option<StepUnderWay>,
    steps_done: u32,
}

struct StepUnderWay {
    end: BigUint,
    began: Instant,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { speed: Speed::default(), step_log2: 0, due: Instant::now(), step: None, steps_done: 0 }
    }

    pub(super) fn speed(&self) -> Speed {
        self.speed
    }

    pub(super) fn step_size(&self) -> BigUint {
        match self.speed {
            Speed::Strobe { generations, .. } => generations.into(),
            _ => BigUint::from(1u8) << self.step_log2,
        }
    }

    /// For how long a strobe's step has been under way, if one is.
    pub(super) fn time_in_strobe_step(&self) -> Option<Duration> {
        let step = self.step.as_ref().filter(|_| matches!(self.speed, Speed::Strobe { .. }))?;
        Some(step.began.elapsed())
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.speed = match speed {
            Speed::Paced(rate) => Speed::Paced(rate.max(1)),
            Speed::Steps(log2) => Speed::Steps(log2.min(MOST_LOG2)),
            Speed::Strobe { generations, rate } => Speed::Strobe { generations: generations.max(1), rate: rate.max(1) },
            Speed::FlatOut | Speed::Doubling => speed,
        };
        self.step_log2 = match self.speed {
            Speed::Paced(rate) => (rate / STEPS_A_SECOND).max(1).ilog2(),
            Speed::FlatOut => FLAT_OUT_LEAST_LOG2,
            Speed::Steps(log2) => log2,
            Speed::Doubling => self.step_log2,
            Speed::Strobe { generations, .. } => generations.ilog2(),
        };
        self.restart();
    }

    /// The next speed up.
    pub(super) fn faster(&self) -> Speed {
        match self.speed {
            Speed::Paced(rate) => RATES.into_iter().find(|&next| next > rate).map_or(Speed::FlatOut, Speed::Paced),
            Speed::Strobe { generations, rate } => {
                Speed::Strobe { generations, rate: RATES.into_iter().find(|&next| next > rate).unwrap_or(rate) }
            }
            Speed::FlatOut => Speed::Steps(FLAT_OUT_MOST_LOG2 + 1),
            Speed::Steps(_) | Speed::Doubling => Speed::Steps(self.step_log2 + 1),
        }
    }

    /// The next speed down.
    pub(super) fn slower(&self) -> Speed {
        let below = |rate| RATES.into_iter().rfind(|&next| next < rate).unwrap_or(1);
        match self.speed {
            Speed::Paced(rate) => Speed::Paced(below(rate)),
            Speed::Strobe { generations, rate } => Speed::Strobe { generations, rate: below(rate) },
            Speed::FlatOut => Speed::Paced(below(u32::MAX)),
            _ if self.step_log2 > FLAT_OUT_MOST_LOG2 + 1 => Speed::Steps(self.step_log2 - 1),
            _ => Speed::FlatOut,
        }
    }

    /// Drops the step under way, and makes the next one due at once.
    pub(super) fn restart(&mut self) {
        self.step = None;
        self.due = Instant::now();
    }

    /// How long the next step has to be waited for, if it has to.
    pub(super) fn wait(&self, now: Instant) -> Option<Duration> {
        (self.step.is_none() && now < self.due).then(|| self.due - now)
    }

    /// Where the step under way ends. Begins one at `generation` if there is none.
    pub(super) fn step_end(&mut self, generation: &BigUint, now: Instant) -> BigUint {
        let size = self.step_size();
        let step = self.step.get_or_insert_with(|| StepUnderWay { end: generation + size, began: now });
        step.end.clone()
    }

    pub(super) fn finish_step(&mut self, now: Instant) {
        let Some(step) = self.step.take() else { return };
        self.steps_done = self.steps_done.wrapping_add(1);
        self.adapt_step_size(now - step.began);
        let interval = match self.speed {
            Speed::Paced(rate) => Duration::from_secs(1 << self.step_log2) / rate,
            Speed::FlatOut | Speed::Steps(_) => Duration::ZERO,
            Speed::Doubling => DOUBLING_INTERVAL,
            Speed::Strobe { rate, .. } => Duration::from_secs(1) / rate,
        };
        let earliest = now.checked_sub(LONGEST_LAG).unwrap_or(now);
        self.due = (self.due + interval).max(earliest);
    }

    fn adapt_step_size(&mut self, took: Duration) {
        self.step_log2 = match self.speed {
            Speed::FlatOut if took < QUICK_STEP => (self.step_log2 + 1).min(FLAT_OUT_MOST_LOG2),
            Speed::FlatOut if took > SLOW_STEP => (self.step_log2 - 1).max(FLAT_OUT_LEAST_LOG2),
            Speed::Doubling if self.steps_done.is_multiple_of(STEPS_PER_DOUBLING) => {
                (self.step_log2 + 1).min(MOST_LOG2)
            }
            _ => self.step_log2,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ladder_goes_from_one_a_second_through_flat_out_into_steps_and_back() {
        let mut pace = Pace::new();
        pace.set_speed(Speed::Paced(1));
        let mut speeds_on_the_way = |next: fn(&Pace) -> Speed| {
            let mut speeds = Vec::new();
            for _ in 0..15 {
                speeds.push(pace.speed);
                pace.set_speed(next(&pace));
            }
            speeds
        };
        let up = speeds_on_the_way(Pace::faster);
        let mut down = speeds_on_the_way(Pace::slower);
        assert_eq!(up[11..], [Speed::Paced(16_000), Speed::FlatOut, Speed::Steps(11), Speed::Steps(12)]);
        down.reverse();
        assert_eq!(up[1..], down[..14]);
    }

    #[test]
    fn a_paced_run_keeps_its_rate_in_steps_of_a_power_of_two() {
        for rate in RATES {
            let mut pace = Pace::new();
            pace.set_speed(Speed::Paced(rate));
            let start = pace.due;
            let mut generation = BigUint::ZERO;
            while pace.due - start < Duration::from_secs(100) {
                generation = pace.step_end(&generation, pace.due);
                pace.finish_step(pace.due);
            }
            let error = u32::try_from(generation).unwrap().abs_diff(rate * 100);
            assert!(error <= 1 << pace.step_log2, "{rate} gen/s is off by {error} generations");
        }
    }
}
