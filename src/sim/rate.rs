//! Measuring how fast a run goes.

use std::collections::VecDeque;
use std::time::Duration;

use num_bigint::BigUint;

use crate::base::number::approximately;
use crate::platform::clock::Instant;

/// Generations a second, over the last second or the last change of generation, whichever is longer.
#[derive(Default)]
pub(super) struct RateMeter {
    /// When each generation was first seen.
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
        let Some((began, first)) = self.changes.front() else { return 0.0 };
        let Some((ended, last)) = self.changes.back() else { return 0.0 };
        if first == last {
            return 0.0;
        }
        // A wait that outlasts the whole measurement shows that the engine has slowed.
        let seconds = (*ended - *began).max(now - *ended).as_secs_f64();
        (approximately(&(last - first)) / seconds).min(f64::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_steady_between_slow_generations_and_falls_in_a_stall() {
        let mut meter = RateMeter::default();
        let start = Instant::now();
        let at = |milliseconds: u64| start + Duration::from_millis(milliseconds);
        for tick in 0..100u64 {
            meter.note(&(tick / 20).into(), at(tick * 100));
        }
        assert_eq!([meter.rate(at(8000)), meter.rate(at(9900)), meter.rate(at(18_000))], [0.5, 0.5, 0.1]);
    }
}
