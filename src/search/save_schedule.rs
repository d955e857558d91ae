//! When to save a haul that is growing: every second, unless that would take more than a small share of the time.

use std::time::Duration;

use crate::platform::clock::Instant;

const INTERVAL: Duration = Duration::from_secs(1);
/// The search works for at least this many times as long as a save took.
const WORK_PER_SAVE: u32 = 50;

pub(crate) struct SaveSchedule {
    due: Instant,
}

impl SaveSchedule {
    pub(crate) fn new() -> Self {
        Self { due: Instant::now() + INTERVAL }
    }

    pub(crate) fn run_if_due<T>(&mut self, save: impl FnOnce() -> T) -> Option<T> {
        let began = Instant::now();
        if began < self.due {
            return None;
        }
        let outcome = save();
        self.due = Instant::now() + INTERVAL.max(began.elapsed() * WORK_PER_SAVE);
        Some(outcome)
    }
}
