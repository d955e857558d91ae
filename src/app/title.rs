//! The window's title, with its measured rates.

use std::collections::VecDeque;
use std::time::Duration;

use crate::base::number;
use crate::platform::clock::Instant;
use crate::session::Document;

const INTERVAL: Duration = Duration::from_millis(250);
const MOST_NAME_CHARS: usize = 80;

#[derive(Default)]
pub(super) struct Title {
    text: String,
    refreshed: Option<Instant>,
    /// When the frames of the last second were drawn.
    frames: VecDeque<Instant>,
}

impl Title {
    pub(super) fn count_frame(&mut self, time: Instant) {
        self.frames.push_back(time);
    }

    /// Calls `set` if it is time for a new title. Returns when to come back, unless all is at rest.
    pub(super) fn refresh(&mut self, document: &Document, now: Instant, set: impl FnOnce(&str)) -> Option<Instant> {
        if let Some(due) = self.refreshed.map(|time| time + INTERVAL).filter(|&due| due > now) {
            return Some(due);
        }
        self.frames.retain(|&time| now - time < Duration::from_secs(1));
        let status = document.status();
        let text = format!(
            "{} · {} · gen {} · pop {} · {} gen/s · {} FPS · Lifescope",
            document.name().chars().take(MOST_NAME_CHARS).collect::<String>(),
            status.engine_label,
            number::short(&status.generation),
            number::short(&status.population),
            rate(status.rate),
            self.frames.len(),
        );
        if text == self.text && self.frames.is_empty() {
            return None;
        }
        if text != self.text {
            set(&text);
        }
        self.text = text;
        self.refreshed = Some(now);
        Some(now + INTERVAL)
    }
}

/// Generations a second, with decimals only where a whole number would say too little.
pub(super) fn rate(rate: f64) -> String {
    if rate > 0.0 && rate < 0.95 { format!("{rate:.2}") } else { number::short(format!("{rate:.0}")) }
}
