//! Makes frames and statuses, as often as they are worth the time that they take from the engine.

use std::time::Duration;

use num_bigint::BigUint;

use super::current::CurrentPattern;
use super::history::History;
use super::message::{ShownFrame, Viewing};
use super::playback::Playback;
use super::status::Status;
use super::undo::UndoDirection;
use crate::analysis::Motion;
use crate::base::error::Result;
use crate::pattern::{Cells, Pattern};
use crate::platform::clock::Instant;
use crate::view::Frame;

/// A view that has moved is answered after this long, whatever share of the time that takes.
const LONGEST_VIEW_WAIT: Duration = Duration::from_millis(60);
/// While the engine is busy, it gets this many times as long as a frame took before the next is made.
const WORK_PER_FRAME: u32 = 12;
const WORK_PER_STATUS: u32 = 30;
const LEAST_WORK_PER_STATUS: Duration = Duration::from_millis(30);

pub(super) struct Reporter {
    viewing: Option<Viewing>,
    following: Option<Motion>,
    /// While a selection is lifted, the cells to show in place of the pattern's.
    beneath: Option<Cells>,
    is_frame_waiting: bool,
    /// What the last frame showed, or `None` if a request may have changed the picture.
    last_frame: Option<Viewing>,
    /// The generation in the last status, or `None` if more than that has changed.
    last_status: Option<BigUint>,
    frames: Throttle,
    statuses: Throttle,
}

impl Reporter {
    pub(super) fn new() -> Self {
        Self {
            viewing: None,
            following: None,
            beneath: None,
            is_frame_waiting: false,
            last_frame: None,
            last_status: None,
            frames: Throttle::new(WORK_PER_FRAME, Duration::ZERO),
            statuses: Throttle::new(WORK_PER_STATUS, LEAST_WORK_PER_STATUS),
        }
    }

    pub(super) fn set_view(&mut self, viewing: Viewing) {
        self.viewing = Some(viewing);
    }

    pub(super) fn follow(&mut self, motion: Option<Motion>) {
        self.following = motion;
    }

    pub(super) fn show_instead(&mut self, beneath: Option<Cells>) {
        self.beneath = beneath;
    }

    pub(super) fn note_frame_taken(&mut self) {
        self.is_frame_waiting = false;
    }

    /// Makes a frame and a status due at once.
    pub(super) fn invalidate(&mut self) {
        self.last_frame = None;
        self.last_status = None;
    }

    /// `is_busy` if the engine has a use for all the time there is.
    pub(super) fn frame_if_due(&mut self, current: &mut CurrentPattern, is_busy: bool) -> Result<Option<ShownFrame>> {
        let Some(viewing) = &self.viewing else { return Ok(None) };
        let generation = current.generation().clone();
        if !self.is_frame_due(viewing, &generation, is_busy) {
            return Ok(None);
        }
        let mut view = viewing.view.clone();
        if let Some(motion) = self.following {
            view.corner = &view.corner + &motion.drift(&viewing.generation, &generation).cells;
        }
        let began = Instant::now();
        let frame = match &self.beneath {
            Some(cells) => Frame::of_cells(cells, current.rule().grid(), &view),
            None => current.view(&view)?,
        };
        self.frames.note_done(began);
        self.last_frame = Some(Viewing { view: viewing.view.clone(), generation: generation.clone() });
        self.is_frame_waiting = true;
        Ok(Some(ShownFrame { frame, rule: current.rule().clone(), generation }))
    }

    fn is_frame_due(&self, viewing: &Viewing, generation: &BigUint, is_busy: bool) -> bool {
        if self.is_frame_waiting {
            return false;
        }
        let Some(last) = &self.last_frame else { return true };
        let has_view_moved = last.view != viewing.view;
        if has_view_moved && self.frames.last_done.elapsed() >= LONGEST_VIEW_WAIT {
            return true;
        }
        let has_changed = has_view_moved || last.generation != *generation;
        has_changed && (!is_busy || self.frames.is_ready())
    }

    pub(super) fn is_status_due(&self, generation: &BigUint, is_busy: bool) -> bool {
        match &self.last_status {
            None => true,
            Some(_) if is_busy => self.statuses.is_ready(),
            Some(reported) => reported != generation,
        }
    }

    pub(super) fn status(
        &mut self,
        current: &mut CurrentPattern,
        history: &History,
        playback: &Playback,
        requests_handled: u64,
    ) -> Result<Status> {
        let began = Instant::now();
        let (population, bounds) = current.population_and_bounds()?;
        let generation = current.generation();
        let timeline = history.timeline();
        let clipped_at = match &timeline.clipped_at {
            Some(clipped) if clipped <= generation && current.has_finite_engine() => Some(clipped.clone()),
            _ => None,
        };
        let status = Status {
            generation: generation.clone(),
            population,
            bounds,
            rule: timeline.first().rule.clone(),
            version: history.version().clone(),
            engine: current.kind(),
            engine_label: current.engine_label(),
            stats: current.stats(),
            clipped_at,
            is_running: playback.is_running(),
            speed: playback.pace().speed(),
            step: playback.pace().step_size(),
            rate: playback.rate(),
            going_to: playback.seek().map(|seek| seek.progress(current)),
            timeline: timeline.range(),
            timeline_id: timeline.id(),
            is_timeline_clipped: timeline.clipped_at.is_some(),
            last_edited: Pattern { metadata: history.version().metadata.clone(), ..timeline.first().clone() },
            origin: history.origin().pattern.clone(),
            is_edited_since_origin: history.origin().revision != history.version().revision,
            undo: history.undo_list().next_change(UndoDirection::Undo),
            redo: history.undo_list().next_change(UndoDirection::Redo),
            requests_handled,
            #[cfg(test)]
            history_memory: timeline.bytes() + history.undo_list().bytes(),
            #[cfg(feature = "unstable-internals")]
            time_spent: super::status::TimeSpent {
                stepping: current.stepping_time(),
                checkpoints: history.checkpoint_time(),
                reports: self.frames.total + self.statuses.total,
            },
        };
        self.last_status = Some(generation.clone());
        self.statuses.note_done(began);
        Ok(status)
    }
}

/// Keeps a recurring job to a share of the time.
struct Throttle {
    /// The time to leave between jobs, as a multiple of the time that the last one took.
    gap_factor: u32,
    least_gap: Duration,
    last_done: Instant,
    gap: Duration,
    /// All the time that the job has taken.
    total: Duration,
}

impl Throttle {
    fn new(gap_factor: u32, least_gap: Duration) -> Self {
        Self { gap_factor, least_gap, last_done: Instant::now(), gap: Duration::ZERO, total: Duration::ZERO }
    }

    fn is_ready(&self) -> bool {
        self.last_done.elapsed() >= self.gap
    }

    fn note_done(&mut self, began: Instant) {
        self.last_done = Instant::now();
        let cost = self.last_done - began;
        self.gap = (cost * self.gap_factor).max(self.least_gap);
        self.total += cost;
    }
}
