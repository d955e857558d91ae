//! Sizing submissions by the time that earlier ones took.

use std::time::Duration;

/// Measures how many tile steps the device does in the time that a submission should last.
pub(super) struct SubmissionPacer {
    target: Duration,
    least: usize,
    quota: usize,
}

impl SubmissionPacer {
    /// Submissions start at `least` tile steps and never get smaller, however slow the device seems.
    pub(super) fn new(target: Duration, least: usize) -> Self {
        Self { target, least, quota: least }
    }

    /// The tile steps to put in the next submission.
    pub(super) fn quota(&self) -> usize {
        self.quota
    }

    pub(super) fn record(&mut self, steps: usize, took: Duration) {
        let would_fit = (steps as f64 * self.target.as_secs_f64() / took.as_secs_f64().max(1e-6)) as usize;
        // A small, quick submission is mostly overhead, so it understates the device and is no reason to cut back.
        let floor = if took > self.target { self.least } else { self.quota };
        self.quota = would_fit.max(floor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quota_follows_the_device_and_ignores_overhead() {
        let mut pacer = SubmissionPacer::new(Duration::from_secs(8), 10);
        for (steps, seconds, quota) in [(10, 1, 80), (1, 1, 80), (80, 2, 320), (320, 32, 80), (80, 800, 10)] {
            pacer.record(steps, Duration::from_secs(seconds));
            assert_eq!(pacer.quota(), quota, "after {steps} steps in {seconds} s");
        }
    }
}
