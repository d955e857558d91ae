//! Deciding when a frame or a status is worth its time, and measuring the rate.

use std::collections::VecDeque;
use std::time::Duration;

use num_bigint::BigUint;

use crate::base::number::approximately;
use crate::platform::clock::Instant;

/// Limits a chore to a share of the time, while the engine has a use for all of it.
pub(super) struct Allowance {
    /// The time to leave to the engine, as a multiple of the time that the chore took.
    rest_factor: u32,
    least_rest: Duration,
    last_done: Instant,
    rest: Duration,
}

impl Allowance {
    pub(super) fn new(rest_factor: u32, least_rest: Duration) -> Self {
        Self { rest_factor, least_rest, last_done: Instant::now(), rest: Duration::ZERO }
    }

    pub(super) fn is_ready(&self) -> bool {
        self.has_rested(self.rest)
    }

    pub(super) fn has_rested(&self, time: Duration) -> bool {
        self.last_done.elapsed() >= time
    }

    /// Returns the time taken.
    pub(super) fn spend_since(&mut self, began: Instant) -> Duration {
        self.last_done = Instant::now();
        let cost = self.last_done - began;
        self.rest = (cost * self.rest_factor).max(self.least_rest);
        cost
    }
}

/// Generations a second, over the last second or the last change of generation, whichever is longer.
#[derive(Default)]
pub(super) struct RateMeter {
    changes: VecDeque<(Instant, BigUint)>,
}

impl RateMeter {
    const SPAN: Duration = Duration::from_secs(1);

    pub(super) fn clear(&mut self) {
        self.changes.clear();
    }

    pub(super) fn note(&mut self, generation: &BigUint, now: Instant) {
        match self.changes.back() {
            Some((_, last)) if last == generation => return,
            Some((_, last)) if last > generation => self.clear(),
            _ => {}
        }
        self.changes.push_back((now, generation.clone()));
        while self.changes.len() > 2 && now - self.changes[1].0 > Self::SPAN {
            self.changes.pop_front();
        }
    }

    pub(super) fn rate(&self, now: Instant) -> f64 {
        let (Some((began, first)), Some((ended, last))) = (self.changes.front(), self.changes.back()) else {
            return 0.0;
        };
        // A wait that outlasts the whole measurement shows that the engine has slowed.
        let seconds = (*ended - *began).max(now - *ended).as_secs_f64();
        if first == last { 0.0 } else { (approximately(&(last - first)) / seconds).min(f64::MAX) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_steady_between_slow_generations_and_falls_in_a_stall() {
        let (mut meter, start) = (RateMeter::default(), Instant::now());
        let at = |milliseconds: u64| start + Duration::from_millis(milliseconds);
        for tick in 0..100u64 {
            meter.note(&(tick / 20).into(), at(tick * 100));
        }
        assert_eq!([meter.rate(at(8000)), meter.rate(at(9900)), meter.rate(at(18_000))], [0.5, 0.5, 0.1]);
    }
}
