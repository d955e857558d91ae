//! Stopping a run where the pattern settles.
//!
//! A search looks ahead of the run, and only while it runs. If the run gets there first, it is taken back.

use num_bigint::BigUint;

use super::event::Event;
use super::link::{PatternSource, SimulationLink};
use crate::analysis::{self, IdentifyOptions, Identity};
use crate::base::budget::Purpose;
use crate::platform::task::Task;
use crate::sim::{Notice, Request, StopPoint};

#[derive(Default)]
pub(crate) struct SettleWatcher {
    is_on: bool,
    search: Option<SettleSearch>,
}

struct SettleSearch {
    timeline: u64,
    /// Where the run was when the search began.
    run_start: BigUint,
    /// `None` once it has given its answer.
    task: Option<Task<Identity>>,
}

impl SettleWatcher {
    pub(crate) fn is_on(&self) -> bool {
        self.is_on
    }

    pub(super) fn toggle(&mut self, link: &mut SimulationLink) {
        self.is_on = !self.is_on;
        self.search = None;
        link.send(Request::SetStop(None));
    }

    /// No search starts while `is_editing`, since each move of a stroke would make it stale.
    pub(super) fn poll(&mut self, is_editing: bool, link: &mut SimulationLink, events: &mut Vec<Event>) {
        let timeline = link.status().timeline_id;
        let is_running = link.status().is_running;
        if let Some(search) = &mut self.search {
            search.poll(link, events);
            let is_unwanted = search.task.is_some() && !is_running;
            if search.timeline != timeline || is_unwanted {
                self.search = None;
            }
        }
        if self.is_on && is_running && !is_editing && self.search.is_none() {
            self.search = Some(SettleSearch::start(link));
        }
    }
}

impl SettleSearch {
    fn start(link: &mut SimulationLink) -> Self {
        let source = PatternSource::Given(Box::new(link.status().last_edited.clone()));
        let task = link.spawn_job(Purpose::Lookahead, source, (), |(pattern, options, ()), context| {
            analysis::identify(&pattern, &IdentifyOptions::new(&options), &context.control, &mut |_| {})
        });
        let status = link.status();
        Self { timeline: status.timeline_id, run_start: status.generation.clone(), task: Some(task) }
    }

    fn poll(&mut self, link: &mut SimulationLink, events: &mut Vec<Event>) {
        let identity = match Task::take_finished(&mut self.task) {
            Some(Ok(identity)) => identity,
            Some(Err(error)) => {
                events.push(error.at("cannot tell when the pattern settles").into());
                return;
            }
            None => return,
        };
        let notice = Notice::info(identity.summary());
        match identity.settled_at() {
            Some(generation) => {
                let run_start = Some(self.run_start.clone());
                link.send(Request::SetStop(Some(StopPoint { timeline: self.timeline, generation, notice, run_start })));
            }
            None => events.push(notice.into()),
        }
    }
}
