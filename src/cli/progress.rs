//! The progress bar.

use std::fmt::Display;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console;
use crate::platform::clock::Instant;

/// A progress bar on standard error. It shows only on a terminal, after a moment, and is erased when dropped.
pub(super) struct ProgressDisplay {
    bar: ProgressBar,
    started: Instant,
}

impl ProgressDisplay {
    const DELAY: Duration = Duration::from_millis(250);
    const STEPS: u64 = 10_000;

    pub(super) fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed} {wide_msg}");
        let bar = ProgressBar::with_draw_target(Some(Self::STEPS), ProgressDrawTarget::stderr());
        Self { bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())), started: Instant::now() }
    }

    pub(super) fn is_visible(&self) -> bool {
        !self.bar.is_hidden()
    }

    /// `share` runs from 0 to 1.
    pub(super) fn set(&self, share: f64, message: impl FnOnce() -> String) {
        if self.is_visible() && self.started.elapsed() > Self::DELAY {
            self.bar.set_position((share * Self::STEPS as f64) as u64);
            self.bar.set_message(message());
        }
    }

    /// Writes a line to standard error, above the bar.
    pub(super) fn tell(&self, text: impl Display) {
        self.bar.suspend(|| console::tell(text));
    }

    /// Erases the bar for good.
    pub(super) fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.clear();
    }
}
