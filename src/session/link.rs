//! A document's end of its simulation: sends it requests, and holds its latest status and frame.
//!
//! Tasks that need something from the simulation start here too: its cells, or memory that its engine must first
//! give up.

use std::collections::VecDeque;

use crate::base::budget::{Budget, Lease, Purpose};
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::engine::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::platform::driver::Driver;
use crate::platform::task::{self, Context, Task, Tasks};
use crate::sim::{HistoryBudget, Input, Notice, Output, Request, ShownFrame, Simulation, Snapshot, Status, Viewing};

pub(super) struct SimulationLink {
    driver: Driver<ThreadInput, Output>,
    tasks: Tasks,
    options: Options,
    budget: Budget,
    _history_leases: [Lease; 2],
    /// The engine's share of the budget, as it was last told.
    engine_share: u64,
    /// What the engine keeps beyond that share, less what new leases have given back for it.
    overrun: u64,
    status: Status,
    frame: Option<ShownFrame>,
    viewing: Option<Viewing>,
    requests_sent: u64,
    requests_handled: u64,
    /// In the order of their requests.
    waiting_tasks: VecDeque<WaitingTask>,
}

#[allow(clippy::large_enum_variant, reason = "nearly every input is a message, so a box would save nothing")]
enum ThreadInput {
    Message(Input),
    Options(Options),
}

/// What the link passes on to the rest of the document.
pub(super) enum Update {
    Notice(Notice),
    Selection(Option<Rect>),
    Status,
}

/// The pattern that a task works on.
pub(crate) enum PatternSource {
    /// The generation that the actions so far lead to.
    Present,
    Given(Box<Pattern>),
}

/// Starts a task, given the snapshot if it asked for one. It takes what it can of the engine's overrun.
type StartTask = Box<dyn FnOnce(Result<Snapshot>, &mut u64)>;

struct WaitingTask {
    /// It starts once this request has been handled.
    request: u64,
    snapshot: Option<Result<Snapshot>>,
    start: StartTask,
}

impl SimulationLink {
    /// Fails if the engine refuses the pattern.
    pub(super) fn start(
        pattern: Pattern,
        engine: &'static EngineKind,
        options: Options,
        budget: Budget,
        tasks: Tasks,
    ) -> Result<Self> {
        let checkpoints = budget.lease(Purpose::Checkpoints);
        let undo = budget.lease(Purpose::Undo);
        let history = HistoryBudget { checkpoints: checkpoints.bytes(), undo: undo.bytes() };
        let engine_share = budget.engine_share();
        let mut simulation = Simulation::start(pattern, engine, options.clone().with_memory(engine_share), history)?;
        let status = simulation.status()?;
        let driver = Driver::start("simulation", tasks.wake(), move |inputs, control| {
            let mut messages = Vec::new();
            for input in inputs {
                match input {
                    ThreadInput::Message(message) => messages.push(message),
                    ThreadInput::Options(options) => simulation.replace_options(options),
                }
            }
            simulation.tick(messages, control)
        })?;
        Ok(Self {
            driver,
            tasks,
            options,
            budget,
            _history_leases: [checkpoints, undo],
            engine_share,
            overrun: 0,
            status,
            frame: None,
            viewing: None,
            requests_sent: 0,
            requests_handled: 0,
            waiting_tasks: VecDeque::new(),
        })
    }

    pub(super) fn status(&self) -> &Status {
        &self.status
    }

    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    /// Whether the status shows the effect of every request sent so far.
    pub(super) fn is_up_to_date(&self) -> bool {
        self.status.requests_handled == self.requests_sent
    }

    pub(super) fn has_handled(&self, request: u64) -> bool {
        self.requests_handled >= request
    }

    /// The number of the request that was sent last.
    pub(super) fn last_request(&self) -> u64 {
        self.requests_sent
    }

    pub(super) fn send(&mut self, request: Request) {
        self.send_together(vec![request]);
    }

    /// The pattern does not advance between these.
    pub(super) fn send_together(&mut self, requests: Vec<Request>) {
        self.requests_sent += requests.len() as u64;
        self.driver.send_urgently(requests.into_iter().map(|request| ThreadInput::Message(Input::Request(request))));
    }

    /// A view waits for the end of the engine's slice, so that moving the camera does not slow a run.
    pub(super) fn set_view(&mut self, viewing: Viewing) {
        if self.viewing.as_ref() != Some(&viewing) {
            self.viewing = Some(viewing.clone());
            self.driver.send(ThreadInput::Message(Input::View(viewing)));
        }
    }

    pub(super) fn take_frame(&mut self) -> Option<ShownFrame> {
        let frame = self.frame.take()?;
        self.driver.send(ThreadInput::Message(Input::FrameTaken));
        Some(frame)
    }

    /// Rebuilds the engine with these, and gives them to later tasks.
    pub(super) fn replace_options(&mut self, options: Options) {
        self.driver.send_urgently([ThreadInput::Options(options.clone())]);
        self.options = options;
    }

    /// Starts a task on the present pattern. The requests in `then` apply to the very generation that it gets.
    pub(super) fn spawn_with_snapshot<T: Send + 'static>(
        &mut self,
        then: Vec<Request>,
        work: impl FnOnce(Snapshot) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        let (task, starter) = self.tasks.prepare();
        let start = move |snapshot, _: &mut u64| match snapshot {
            Ok(snapshot) => starter.start(|_| work(snapshot)),
            Err(error) => starter.finish(Err(error)),
        };
        let request = self.last_request() + 1;
        self.waiting_tasks.push_back(WaitingTask { request, snapshot: None, start: Box::new(start) });
        self.send_together([vec![Request::Snapshot], then].concat());
        task
    }

    /// Starts a task that runs engines of its own, once the engine here has made room for it. `work` gets options
    /// whose memory is its lease.
    pub(super) fn spawn_with_lease<T: Send + 'static, P: Send + 'static>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        work: impl FnOnce(Pattern, Options, &Context<P>) -> Result<T> + Send + 'static,
    ) -> Task<T, P> {
        let mut lease = self.budget.lease(purpose);
        self.send_engine_share();
        if matches!(source, PatternSource::Present) {
            self.send(Request::Snapshot);
        }
        let request = self.last_request();
        let (task, starter) = self.tasks.prepare();
        let options = self.options.clone();
        let start = move |snapshot: Result<Snapshot>, overrun: &mut u64| {
            *overrun -= lease.give_back(*overrun);
            starter.start(move |context| {
                let pattern = match source {
                    PatternSource::Present => snapshot?.pattern,
                    PatternSource::Given(pattern) => *pattern,
                };
                let outcome = work(pattern, options.with_memory(lease.bytes()), context);
                drop(lease);
                outcome
            });
        };
        self.waiting_tasks.push_back(WaitingTask { request, snapshot: None, start: Box::new(start) });
        task
    }

    /// Takes in the simulation's messages, and gives its engine the memory of any leases that have ended.
    pub(super) fn poll(&mut self) -> Vec<Update> {
        let mut updates = Vec::new();
        for output in self.driver.receive() {
            match output {
                Output::Notice(notice) => updates.push(Update::Notice(notice)),
                Output::Selection(selection) => updates.push(Update::Selection(selection)),
                Output::Status(status) => {
                    self.status = *status;
                    updates.push(Update::Status);
                }
                Output::Frame(frame) => self.frame = Some(frame),
                Output::MemoryOverrun(bytes) => self.overrun = bytes,
                Output::Snapshot { request, snapshot } => {
                    if let Some(waiting) = self.waiting_tasks.iter_mut().find(|waiting| waiting.request == request) {
                        waiting.snapshot = Some(snapshot.map(|boxed| *boxed));
                    }
                }
                Output::Handled(request) => {
                    self.requests_handled = request;
                    self.start_ready_tasks();
                }
            }
        }
        if self.budget.engine_share() != self.engine_share {
            self.send_engine_share();
        }
        updates
    }

    fn start_ready_tasks(&mut self) {
        while let Some(waiting) = self.waiting_tasks.pop_front_if(|waiting| waiting.request <= self.requests_handled) {
            // A request that made the simulation panic has no answer.
            let snapshot = waiting.snapshot.unwrap_or_else(|| Err(task::fault()));
            (waiting.start)(snapshot, &mut self.overrun);
        }
    }

    fn send_engine_share(&mut self) {
        self.engine_share = self.budget.engine_share();
        self.send(Request::SetEngineMemory(self.engine_share));
    }
}
