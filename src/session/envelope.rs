//! The lasting envelope: every cell that has been alive. A fast run skips generations, so a second engine retraces it.

use std::time::Duration;

use num_bigint::BigUint;

use super::event::Event;
use super::link::{PatternSource, SimulationLink};
use crate::analysis::forecast::{self, Forecast};
use crate::base::budget::Purpose;
use crate::pattern::{Blend, Cells};
use crate::platform::task::Task;
use crate::sim::Status;

/// A long trace is shown this often.
const SLICE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct EnvelopeTracer {
    is_on: bool,
    trace: Option<EnvelopeTrace>,
    /// It stays through a rewind until the new trace has something to show.
    shown: Cells,
}

struct EnvelopeTrace {
    load: usize,
    timeline: u64,
    /// The envelope from before the last edit.
    inherited: Cells,
    reached: Forecast,
    slice: Duration,
    task: Option<Task<Forecast>>,
}

impl EnvelopeTracer {
    pub(crate) fn is_on(&self) -> bool {
        self.is_on
    }

    pub(crate) fn cells(&self) -> &Cells {
        &self.shown
    }

    /// The last generation that it takes in.
    pub(crate) fn generation(&self) -> Option<&BigUint> {
        self.trace.as_ref().map(|trace| &trace.reached.future.generation)
    }

    pub(super) fn toggle(&mut self) {
        *self = Self { is_on: !self.is_on, ..Self::default() };
    }

    pub(super) fn poll(&mut self, link: &mut SimulationLink, events: &mut Vec<Event>) {
        if !self.is_on {
            return;
        }
        let mut trace = match self.trace.take() {
            Some(trace) => trace.brought_up_to(link.status()),
            None => EnvelopeTrace::new(link.status(), Cells::default()),
        };
        match Task::take_finished(&mut trace.task) {
            Some(Ok(reached)) => {
                // Loading the pattern may have taken the whole slice.
                if reached.future.generation == trace.reached.future.generation {
                    trace.slice *= 2;
                }
                trace.reached = reached;
                self.shown = trace.reached.envelope.clone();
            }
            Some(Err(error)) => {
                events.push(error.at("cannot trace the envelope").into());
                self.toggle();
                return;
            }
            None => {}
        }
        if trace.reached.future.generation >= link.status().generation {
            self.shown = trace.reached.envelope.clone();
        } else if trace.task.is_none() {
            trace.extend(link);
        }
        self.trace = Some(trace);
    }
}

impl EnvelopeTrace {
    fn new(status: &Status, inherited: Cells) -> Self {
        Self {
            load: status.version.load,
            timeline: status.timeline_id,
            reached: Forecast { future: status.last_edited.clone(), envelope: inherited.clone() },
            inherited,
            slice: SLICE,
            task: None,
        }
    }

    /// An edit keeps what has been traced. Going back starts again.
    fn brought_up_to(self, status: &Status) -> Self {
        let traced_to = &self.reached.future.generation;
        if self.timeline != status.timeline_id {
            let is_edit = self.load == status.version.load && *traced_to <= status.last_edited.generation;
            Self::new(status, if is_edit { self.reached.envelope } else { Cells::default() })
        } else if *traced_to > status.generation {
            Self::new(status, self.inherited)
        } else {
            self
        }
    }

    fn extend(&mut self, link: &mut SimulationLink) {
        let target = link.status().generation.clone();
        let Forecast { future, envelope } = self.reached.clone();
        let arguments = (target, envelope, self.slice);
        let source = PatternSource::Given(Box::new(future));
        self.task = Some(link.spawn_job(Purpose::Graph, source, arguments, |(start, options, arguments), task| {
            let (target, envelope, slice) = arguments;
            let next = forecast::look_toward(&start, &target, &options.with_threads(1), &task.control.within(slice))?;
            Ok(Forecast { envelope: envelope.blended(&next.envelope, Blend::Or), ..next })
        }));
    }
}
