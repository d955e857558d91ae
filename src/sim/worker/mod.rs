//! The simulation thread's loop: obey commands, work for a slice, report, and sleep if there is time.

mod commands;

use std::any::Any;
use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::document::Document;
use super::goal::{Goal, Stop};
use super::link::{Link, Rest};
use super::pace::Pace;
use super::report::{Allowance, RateMeter};
use super::undo::Direction;
use super::{Shown, Status};
use crate::analysis::Motion;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::view::ViewRequest;

const SLICE: Duration = Duration::from_millis(16);
/// A replay is not shown until it has lasted this long, so that a short one does not flash its checkpoint.
const QUIET_REPLAY: Duration = Duration::from_millis(150);
/// A view that has moved is answered after this long, whatever share of the time that takes.
const LONGEST_VIEW_WAIT: Duration = Duration::from_millis(60);
/// After this many failures with no command between them, the thread waits for one.
const MOST_FAILURES: u32 = 3;

pub(super) struct Worker {
    link: Arc<Link>,
    document: Document,
    pace: Pace,
    is_running: bool,
    is_held: bool,
    goal: Option<Goal>,
    stop: Option<Stop>,
    follow: Option<Motion>,
    commands: u64,
    failures: u32,
    /// Whether the engine has been offered the present pattern, so that a refusal is not repeated.
    has_offered: bool,
    meter: RateMeter,
    frames: Allowance,
    statuses: Allowance,
    /// What the last frame showed, or `None` if a command may have changed the picture.
    shown: Option<(ViewRequest, BigUint)>,
    /// The generation in the last status, or `None` if more than that has changed.
    reported: Option<BigUint>,
}

impl Worker {
    pub(super) fn new(document: Document, link: Arc<Link>) -> Self {
        Self {
            link,
            document,
            pace: Pace::new(),
            is_running: false,
            is_held: false,
            goal: None,
            stop: None,
            follow: None,
            commands: 0,
            failures: 0,
            has_offered: false,
            meter: RateMeter::default(),
            frames: Allowance::new(12, Duration::ZERO),
            statuses: Allowance::new(30, Duration::from_millis(30)),
            shown: None,
            reported: None,
        }
    }

    pub(super) fn run(mut self) {
        let mut rest = Rest::Forever;
        while let Some(commands) = self.link.receive(rest) {
            let is_commanded = !commands.is_empty();
            for command in commands {
                (self.commands, self.failures, self.has_offered) = (self.commands + 1, 0, false);
                self.invalidate();
                self.guarded(|worker| worker.obey(command));
            }
            if is_commanded {
                // Loading an engine can take a while, and a pattern can be shown without one.
                self.guarded(Self::report);
            }
            self.guarded(Self::work);
            let is_reported = self.guarded(Self::report);
            rest = if is_reported || self.failures >= MOST_FAILURES { self.rest() } else { Rest::None };
        }
    }

    /// Turns an error into a notice, and a panic or a lost device into a change of engine. Returns whether none came.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> bool {
        let cause = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(())) => return true,
            Ok(Err(error)) if error.kind() != ErrorKind::Device => {
                self.document.complain(error);
                None
            }
            Ok(Err(error)) => Some(error.to_string()),
            Err(panic) => Some(format!("the simulation failed ({})", panic_message(&*panic))),
        };
        self.failures += 1;
        if self.failures >= MOST_FAILURES {
            self.set_running(false);
        }
        if let Some(cause) = cause {
            self.recover(&cause);
        }
        self.link.publish(None, None, take(&mut self.document.host.notices));
        false
    }

    fn recover(&mut self, cause: &str) {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.document.recover()));
        let outcome = outcome.unwrap_or_else(|panic| Err(Error::invalid(panic_message(&*panic))));
        let (generation, engine) = (number::short(self.document.host.generation()), self.document.host.kind().name);
        let result = match &outcome {
            Ok(()) => format!("carrying on from generation {generation} with {engine}"),
            Err(error) => format!("{error}; generation {generation} can still be saved"),
        };
        self.document.notify(Error::device(format!("{cause}; {result}")));
        self.is_running &= outcome.is_ok();
        self.interrupt();
        self.invalidate();
    }

    fn set_running(&mut self, is_running: bool) {
        if is_running && !self.is_running {
            self.document.close_change();
        }
        self.is_running = is_running;
        self.interrupt();
    }

    fn change_pace(&mut self, change: impl FnOnce(&mut Pace)) {
        change(&mut self.pace);
        self.meter.clear();
    }

    fn interrupt(&mut self) {
        self.goal = None;
        self.change_pace(Pace::restart);
    }

    fn invalidate(&mut self) {
        (self.shown, self.reported) = (None, None);
    }

    fn set_goal(&mut self, mut goal: Goal) {
        // Scrubbing replaces the goal at every move, and must still be shown now and then.
        goal.began = self.goal.as_ref().filter(|old| old.is_replay()).map_or(goal.began, |old| old.began);
        self.set_running(false);
        self.goal = Some(goal);
    }

    fn work(&mut self) -> Result<()> {
        if self.is_held {
            return Ok(());
        }
        let control = self.link.control.within(SLICE);
        let outcome = if self.goal.is_some() {
            self.pursue(&control)
        } else if self.is_running {
            self.keep_running(&control)
        } else if !self.document.host.is_loaded() && !std::mem::replace(&mut self.has_offered, true) {
            self.invalidate();
            self.document.host.load()
        } else {
            return Ok(());
        };
        self.meter.note(self.document.host.generation(), Instant::now());
        if outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Device) {
            self.set_running(false);
            (self.has_offered, self.reported) = (true, None);
        }
        outcome.and(self.document.after_work())
    }

    fn pursue(&mut self, control: &Control) -> Result<()> {
        if let Some(mut goal) = self.goal.take() {
            if goal.pursue(&mut self.document, control)? {
                self.invalidate();
            } else {
                self.goal = Some(goal);
            }
        }
        Ok(())
    }

    fn keep_running(&mut self, control: &Control) -> Result<()> {
        self.stop.take_if(|stop| stop.timeline != self.document.timeline.id());
        let began = Instant::now();
        let mut now = began;
        // Ending after a whole step, where steps are short, makes the frames show whole steps.
        while self.pace.waits_until(now).is_none() && now - began < SLICE / 2 {
            let generation = self.document.host.generation();
            if let Some((end, notice)) = self.stop.as_mut().and_then(|stop| stop.check(generation)) {
                self.document.notify(notice);
                self.set_goal(Goal::end_of_run(end));
                break;
            }
            let step_end = self.pace.target(generation, now);
            let stop = self.stop.as_ref().map(|stop| &stop.generation).filter(|&stop| stop > generation);
            let target = stop.map_or(&step_end, |stop| stop.min(&step_end));
            self.document.advance(target, control)?;
            now = Instant::now();
            if *self.document.host.generation() < step_end {
                break;
            }
            self.pace.finish_step(now);
        }
        Ok(())
    }

    fn rest(&self) -> Rest {
        match (self.is_held, &self.goal, self.is_running) {
            (false, Some(_), _) => Rest::None,
            (false, None, true) => self.pace.waits_until(Instant::now()).map_or(Rest::None, Rest::Until),
            (false, None, false) if !self.document.host.is_loaded() && !self.has_offered => Rest::None,
            _ => Rest::Forever,
        }
    }

    fn report(&mut self) -> Result<()> {
        let is_busy = self.rest() == Rest::None;
        if is_busy && self.goal.as_ref().is_some_and(|goal| goal.is_replay() && goal.began.elapsed() < QUIET_REPLAY) {
            return Ok(());
        }
        let frame = self.frame(is_busy)?;
        let is_due = match &self.reported {
            None => true,
            Some(_) if is_busy => self.statuses.is_ready(),
            Some(generation) => generation != self.document.host.generation(),
        };
        let status = is_due.then(|| self.status()).transpose()?;
        self.link.publish(frame, status, take(&mut self.document.host.notices));
        Ok(())
    }

    fn frame(&mut self, is_busy: bool) -> Result<Option<Shown>> {
        let Some((asked, camera_generation)) = self.link.wanted_view() else { return Ok(None) };
        let generation = self.document.host.generation().clone();
        let is_due = match &self.shown {
            None => true,
            Some((old, _)) if *old != asked && self.frames.has_rested(LONGEST_VIEW_WAIT) => true,
            Some((old, shown)) => (*old != asked || *shown != generation) && (!is_busy || self.frames.is_ready()),
        };
        if !is_due {
            return Ok(None);
        }
        let mut request = asked.clone();
        if let Some(motion) = self.follow {
            request.corner = &request.corner + &motion.drift(&camera_generation, &generation).cells;
        }
        let began = Instant::now();
        let frame = Arc::new(self.document.host.view(&request)?);
        self.document.costs.reports += self.frames.spend_since(began);
        self.shown = Some((asked, generation.clone()));
        Ok(Some(Shown { frame, generation, drift: None }))
    }

    pub(super) fn status(&mut self) -> Result<Status> {
        let began = Instant::now();
        let (population, bounds) = self.document.host.population_and_bounds()?;
        let Document { host, sheet, timeline, undo, .. } = &self.document;
        let (generation, stats) = (host.generation(), host.stats());
        let status = Status {
            generation: generation.clone(),
            population,
            bounds,
            rule: timeline.first().rule.clone(),
            sheet: sheet.clone(),
            engine: host.kind(),
            engine_label: host.engine_label(),
            clipped_at: timeline.clipped_at.clone().filter(|clipped| clipped <= generation && host.board().is_some()),
            stats,
            is_running: self.is_running,
            speed: self.pace.speed(),
            step_log2: self.pace.step_log2(),
            rate: if self.is_running || self.goal.is_some() { self.meter.rate(began) } else { 0.0 },
            going_to: self.goal.as_ref().map(|goal| (goal.target.clone(), goal.share_done(generation))),
            timeline: timeline.range(),
            timeline_id: timeline.id(),
            is_timeline_clipped: timeline.clipped_at.is_some(),
            last_edited: Pattern { metadata: sheet.metadata.clone(), ..timeline.first().clone() },
            undo: undo.label(Direction::Undo),
            redo: undo.label(Direction::Redo),
            #[cfg(test)]
            history_memory: timeline.bytes() + undo.bytes(),
            #[cfg(feature = "unstable-internals")]
            costs: self.document.costs,
            commands: self.commands,
        };
        self.reported = Some(status.generation.clone());
        self.document.costs.reports += self.statuses.spend_since(began);
        Ok(status)
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic")
}
