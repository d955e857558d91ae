//! Dividing a time limit among measurements.

use std::time::Duration;

use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// A stretch of time that has begun. What one part of it leaves unused goes to those that follow.
pub(super) struct TimeShare {
    /// Stops at the end of the share.
    pub control: Control,
    began: Instant,
    length: Duration,
}

impl TimeShare {
    pub(super) fn new(control: &Control, length: Duration) -> Self {
        Self { control: control.within(length), began: Instant::now(), length }
    }

    /// This fraction of what is left, from now.
    pub(super) fn part(&self, fraction: f64) -> Self {
        let length = Duration::try_from_secs_f64(self.left().as_secs_f64() * fraction);
        Self::new(&self.control, length.unwrap_or(Duration::MAX))
    }

    /// An equal part for the next of so many.
    pub(super) fn one_of(&self, parts: usize) -> Self {
        self.part(1.0 / parts as f64)
    }

    pub(super) fn left(&self) -> Duration {
        self.length.saturating_sub(self.began.elapsed())
    }
}
