//! Moving through the generations: running at a speed, or seeking one of them.

use std::time::Duration;

use num_bigint::BigUint;

use super::current::CurrentPattern;
use super::history::History;
use super::message::StopPoint;
use super::notice::Notice;
use super::pace::Pace;
use super::rate::RateMeter;
use super::seek::Seek;
use super::speed::Speed;
use crate::base::error::Result;
use crate::base::{limits, number};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::tick::NextTick;

/// The longest that a tick works for.
const SLICE: Duration = Duration::from_millis(16);

pub(super) struct Playback {
    is_running: bool,
    /// Never set while running.
    seek: Option<Seek>,
    /// Set during a stroke or a drag, which a run or a seek waits for.
    is_held: bool,
    stop: Option<StopPoint>,
    pace: Pace,
    meter: RateMeter,
}

impl Playback {
    pub(super) fn paused() -> Self {
        Self {
            is_running: false,
            seek: None,
            is_held: false,
            stop: None,
            pace: Pace::new(),
            meter: RateMeter::default(),
        }
    }

    pub(super) fn is_running(&self) -> bool {
        self.is_running
    }

    pub(super) fn is_held(&self) -> bool {
        self.is_held
    }

    pub(super) fn seek(&self) -> Option<&Seek> {
        self.seek.as_ref()
    }

    pub(super) fn pace(&self) -> &Pace {
        &self.pace
    }

    /// Whether the pattern is running or seeking, even if it is held just now.
    pub(super) fn is_moving(&self) -> bool {
        self.is_running || self.seek.is_some()
    }

    /// Measured generations a second.
    pub(super) fn rate(&self) -> f64 {
        if self.is_moving() { self.meter.rate(Instant::now()) } else { 0.0 }
    }

    pub(super) fn next_work(&self) -> NextTick {
        if self.is_held || !self.is_moving() {
            NextTick::OnInput
        } else if self.is_running {
            self.pace.wait(Instant::now()).map_or(NextTick::Now, NextTick::After)
        } else {
            NextTick::Now
        }
    }

    pub(super) fn toggle_running(&mut self, history: &mut History) {
        if self.is_moving() {
            self.pause();
        } else {
            history.close_change();
            self.is_running = true;
            self.restart_step();
        }
    }

    pub(super) fn pause(&mut self) {
        self.is_running = false;
        self.interrupt();
    }

    /// Gives up the seek or the step under way, because the cells have changed. A run goes on from the new ones.
    pub(super) fn interrupt(&mut self) {
        self.seek = None;
        self.restart_step();
    }

    pub(super) fn cancel_seek(&mut self) {
        self.seek = None;
    }

    pub(super) fn hold(&mut self, is_held: bool) {
        self.is_held = is_held;
        self.restart_step();
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.pace.set_speed(speed);
        self.meter.clear();
    }

    pub(super) fn set_stop(&mut self, stop: Option<StopPoint>) {
        self.stop = stop;
    }

    pub(super) fn note_engine_change(&mut self) {
        if let Some(seek) = &mut self.seek {
            seek.replan();
        }
        self.meter.clear();
    }

    pub(super) fn note_memory_change(&mut self, current: &mut CurrentPattern) -> Result<()> {
        match &mut self.seek {
            Some(seek) => seek.note_memory_change(current),
            None => Ok(()),
        }
    }

    /// To a generation on the timeline, or its nearest end.
    pub(super) fn scrub(&mut self, history: &History, generation: BigUint) {
        let (first, last) = history.timeline().range().into_inner();
        self.start_seek(Seek::replay(generation.clamp(first, last)));
    }

    /// The generation that the user has asked for last, so that keys pressed in a burst add up.
    pub(super) fn destination(&self, current: &CurrentPattern) -> BigUint {
        self.seek.as_ref().map_or(current.generation(), |seek| &seek.target).clone()
    }

    pub(super) fn go_to(
        &mut self,
        current: &CurrentPattern,
        history: &mut History,
        target: BigUint,
        notices: &mut Vec<Notice>,
    ) -> Result<()> {
        limits::check_generation(&target)?;
        let timeline = history.timeline().range();
        let is_replaying = self.seek.as_ref().is_some_and(Seek::is_replay);
        if target < *timeline.start() {
            notices.push(before_timeline(history));
        } else if target <= *current.generation() || (is_replaying && timeline.contains(&target)) {
            self.start_seek(Seek::replay(target));
        } else {
            history.close_change();
            self.start_seek(Seek::run_on(current.generation().clone(), target));
        }
        Ok(())
    }

    pub(super) fn go_back(
        &mut self,
        current: &CurrentPattern,
        history: &mut History,
        notices: &mut Vec<Notice>,
    ) -> Result<()> {
        let (first, last) = history.timeline().range().into_inner();
        let destination = self.destination(current);
        if destination <= first {
            notices.push(before_timeline(history));
            return Ok(());
        }
        let target = destination - 1u8;
        if target > last {
            return self.go_to(current, history, target, notices);
        }
        self.start_seek(Seek::one_back(target));
        Ok(())
    }

    /// Runs or seeks for one slice.
    pub(super) fn work(
        &mut self,
        current: &mut CurrentPattern,
        history: &mut History,
        control: &Control,
        notices: &mut Vec<Notice>,
    ) -> Result<()> {
        let control = control.within(SLICE);
        let outcome = if self.is_running {
            self.run(current, history, &control, notices)
        } else {
            self.work_on_seek(current, history, &control)
        };
        self.meter.note(current.generation(), Instant::now());
        outcome
    }

    /// A seek that fails is given up.
    pub(super) fn work_on_seek(
        &mut self,
        current: &mut CurrentPattern,
        history: &mut History,
        control: &Control,
    ) -> Result<()> {
        let Some(mut seek) = self.seek.take() else { return Ok(()) };
        let has_arrived = seek.work(current, history, control)?;
        if !has_arrived {
            self.seek = Some(seek);
        }
        Ok(())
    }

    fn run(
        &mut self,
        current: &mut CurrentPattern,
        history: &mut History,
        control: &Control,
        notices: &mut Vec<Notice>,
    ) -> Result<()> {
        if self.stop.as_ref().is_some_and(|stop| stop.timeline != history.timeline().id()) {
            self.stop = None;
        }
        let began = Instant::now();
        let mut now = began;
        // No step is begun in the second half of the slice, so that where steps are short, frames show whole ones.
        while self.pace.wait(now).is_none() && now - began < SLICE / 2 {
            if self.stop_if_due(current.generation(), notices) {
                break;
            }
            let step_end = self.pace.step_end(current.generation(), now);
            let target = match &self.stop {
                Some(stop) if stop.generation > *current.generation() => (&stop.generation).min(&step_end),
                _ => &step_end,
            };
            history.run(current, target, control)?;
            now = Instant::now();
            if *current.generation() < step_end {
                break;
            }
            self.pace.finish_step(now);
        }
        Ok(())
    }

    /// Ends the run at the stop point, which it may have passed before that was known. Returns whether it did.
    fn stop_if_due(&mut self, generation: &BigUint, notices: &mut Vec<Notice>) -> bool {
        let Some(stop) = &mut self.stop else { return false };
        if *generation < stop.generation {
            stop.run_start = Some(generation.clone());
            return false;
        }
        let Some(run_start) = stop.run_start.take() else { return false };
        let end = run_start.max(stop.generation.clone());
        notices.push(stop.notice.clone());
        self.start_seek(Seek::end_of_run(end));
        true
    }

    fn start_seek(&mut self, mut seek: Seek) {
        // Scrubbing replaces the seek at every move, and must still be shown now and then.
        if let Some(previous) = &self.seek
            && previous.is_replay()
        {
            seek.began = previous.began;
        }
        self.pause();
        self.seek = Some(seek);
    }

    fn restart_step(&mut self) {
        self.pace.restart();
        self.meter.clear();
    }
}

fn before_timeline(history: &History) -> Notice {
    let first = number::short(&history.timeline().first().generation);
    Notice::info(format!("rewinding stops at generation {first}, where the pattern was last opened or edited"))
}
