//! Searches that steer a run: where it settles, and how its spaceship moves.

use super::Workbench;
use super::task::Leash;
use crate::analysis::{self, IdentifyOptions, Motion};

use crate::base::error::Error;
use crate::base::number;
use crate::engine::Options;
use crate::sim::{Command, Notice, Stop};

/// The longest period that following looks for.
const LONGEST_PERIOD: u64 = 10_000;
/// A search gets this fraction of the memory budget.
const SEARCH_SHARE: u64 = 8;

#[derive(Default)]
pub(super) struct Watch {
    stops_when_settled: bool,
    /// The timeline whose settling is being looked for, or has been found if there is no leash.
    settling: Option<(u64, Option<Leash>)>,
    following: Option<Motion>,
    finding_motion: Option<Leash>,
}

impl Workbench {
    pub(crate) fn stops_when_settled(&self) -> bool {
        self.watch.stops_when_settled
    }

    pub(crate) fn following(&self) -> Option<Motion> {
        self.watch.following
    }

    pub(crate) fn is_finding_motion(&self) -> bool {
        self.watch.finding_motion.is_some()
    }

    pub(super) fn toggle_stop_when_settled(&mut self) {
        (self.watch.stops_when_settled, self.watch.settling) = (!self.watch.stops_when_settled, None);
        self.send(Command::SetStop(None));
    }

    /// Searches ahead of a run, and only while it runs. The run goes back if it gets there first.
    pub(super) fn watch_for_settling(&mut self) {
        let (timeline, is_running) = (self.status.timeline_id, self.status.is_running);
        self.watch.settling.take_if(|(searched, leash)| *searched != timeline || (leash.is_some() && !is_running));
        if !self.watch.stops_when_settled || !is_running || self.watch.settling.is_some() || self.pointer.is_dragging()
        {
            return;
        }
        let (leash, search) = (Leash::default(), IdentifyOptions::new(&self.search_options()));
        let (control, pattern) = (leash.0.clone(), self.status.last_edited.clone());
        let (cancelled, began_at) = (control.clone(), self.status.generation.clone());
        self.watch.settling = Some((timeline, Some(leash)));
        let work = move || analysis::identify(&pattern, &search, &control, &mut |_| {});
        self.in_background(work, move |workbench, outcome| {
            if cancelled.should_stop() {
                return;
            }
            workbench.watch.settling = Some((timeline, None));
            match outcome.map(|identity| (identity.settled_at(), identity.summary())) {
                Ok((Some(generation), summary)) => {
                    let stop = Stop { timeline, generation, notice: Notice::info(summary), run_start: Some(began_at) };
                    workbench.send(Command::SetStop(Some(stop)));
                }
                Ok((None, summary)) => workbench.notify(Notice::info(summary)),
                Err(error) => workbench.notify(error.at("cannot tell when the pattern settles")),
            }
        });
    }

    pub(super) fn toggle_follow(&mut self) {
        if self.following().is_some() || self.is_finding_motion() {
            return self.stop_following();
        }
        let control = self.watch.finding_motion.insert(Leash::default()).0.clone();
        let (snapshot, options, cancelled) = (self.snapshot(), self.search_options(), control.clone());
        let work = move || {
            let (mut pattern, sheet) = snapshot.wait()?;
            let subject = if sheet.selection.is_some() { "the selection" } else { "the pattern" };
            pattern.cells = sheet.selection.map_or(pattern.cells.clone(), |rect| pattern.cells.inside(&rect));
            let motion = analysis::motion(&pattern, LONGEST_PERIOD, &options, &control)?;
            motion.filter(|motion| motion.moves()).ok_or_else(|| {
                let longest = number::grouped(LONGEST_PERIOD);
                Error::invalid(format!("{subject} is no spaceship of period {longest} or less; select one to follow"))
            })
        };
        self.in_background(work, move |workbench, outcome| {
            if cancelled.should_stop() {
                return;
            }
            workbench.watch.finding_motion = None;
            match outcome {
                Ok(motion) => {
                    workbench.watch.following = Some(motion);
                    workbench.send(Command::Follow(Some(motion)));
                    workbench.notify(Notice::info(format!("following at {}", motion.velocity())));
                }
                Err(error) => workbench.notify(error),
            }
        });
    }

    pub(super) fn stop_following(&mut self) {
        self.watch.finding_motion = None;
        if self.watch.following.take().is_some() {
            self.send(Command::Follow(None));
        }
    }

    fn search_options(&self) -> Options {
        self.options.clone().with_memory(self.options.memory / SEARCH_SHARE)
    }
}
