//! A document's end of its simulation: sends it requests, and holds its latest status and frame.
//!
//! Tasks that need something from the simulation start here too: its cells, or memory that its engine must first
//! give up.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use super::leases::{LeaseQueue, LeaseRequest};
#[cfg(not(browser))]
use super::thread::SimulationThread as SimulationDriver;
#[cfg(browser)]
use super::worker::SimulationWorker as SimulationDriver;
use crate::base::budget::{Lease, Purpose};
use crate::base::error::Result;
use crate::edit::{Piece, Region};
use crate::engine::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::job;
use crate::platform::plain::PlainData;
use crate::platform::task::{self, Context, Starter, Task, Tasks};
use crate::sim::{Input, Notice, Output, Request, ShownFrame, Snapshot, Status, Viewing};

pub(super) struct SimulationLink {
    driver: SimulationDriver,
    tasks: Tasks,
    options: Options,
    /// All documents share it, and the one in front makes room for its leases.
    leases: Rc<RefCell<LeaseQueue>>,
    is_in_front: bool,
    /// The engine's share of the budget as it was last told, and the number of that request.
    engine_share: u64,
    share_request: u64,
    status: Status,
    frame: Option<ShownFrame>,
    viewing: Option<Viewing>,
    requests_sent: u64,
    requests_handled: u64,
    /// In the order of their requests.
    snapshot_waiters: VecDeque<SnapshotWaiter>,
}

/// A job that runs engines of its own: on a pattern, with options whose memory is its lease, and with further arguments.
pub(crate) type EngineJob<A, T, P> = fn((Pattern, Options, A), &Context<P>) -> Result<T>;

/// What the link passes on to the rest of the document.
pub(super) enum Update {
    Notice(Notice),
    Selection(Option<Region>),
    Piece(Box<Piece>),
    Status,
}

/// The pattern that a task works on.
pub(crate) enum PatternSource {
    /// The simulation's, once it has handled the requests sent so far.
    Present,
    Given(Box<Pattern>),
}

struct SnapshotWaiter {
    request: u64,
    use_snapshot: Box<dyn FnOnce(Result<Snapshot>)>,
}

impl SimulationLink {
    /// Fails if the engine refuses the pattern.
    pub(super) fn start(
        pattern: Pattern,
        engine: &'static EngineKind,
        options: Options,
        leases: Rc<RefCell<LeaseQueue>>,
        tasks: Tasks,
    ) -> Result<Self> {
        let history = leases.borrow().history_budget(1);
        let engine_share = leases.borrow().engine_share();
        let shared = options.clone().with_memory(engine_share);
        let (driver, status) = SimulationDriver::start(pattern, engine, shared, history, tasks.wake())?;
        Ok(Self {
            driver,
            tasks,
            options,
            leases,
            is_in_front: true,
            engine_share,
            share_request: 0,
            status,
            frame: None,
            viewing: None,
            requests_sent: 0,
            requests_handled: 0,
            snapshot_waiters: VecDeque::new(),
        })
    }

    pub(super) fn status(&self) -> &Status {
        &self.status
    }

    pub(super) fn is_in_front(&self) -> bool {
        self.is_in_front
    }

    /// Any run waits, and the engine gives up all its memory.
    pub(super) fn go_behind(&mut self) {
        self.is_in_front = false;
        self.send_together(vec![Request::Hold(true), Request::ReleaseEngine]);
    }

    pub(super) fn come_to_front(&mut self) {
        self.is_in_front = true;
        self.send_engine_share();
        self.send(Request::Hold(false));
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
        self.driver.request(requests);
    }

    /// A view waits for the end of the engine's slice, so that moving the camera does not slow a run.
    pub(super) fn set_view(&mut self, viewing: Viewing) {
        if self.viewing.as_ref() != Some(&viewing) {
            self.viewing = Some(viewing.clone());
            self.driver.send(Input::View(viewing));
        }
    }

    pub(super) fn take_frame(&mut self) -> Option<ShownFrame> {
        let frame = self.frame.take()?;
        self.driver.send(Input::FrameTaken);
        Some(frame)
    }

    /// Rebuilds the engine with these, and gives them to later tasks.
    pub(super) fn replace_options(&mut self, options: Options) {
        self.driver.replace_options(options.clone());
        self.options = options;
    }

    /// Fetches the present pattern.
    pub(super) fn fetch_pattern(&mut self) -> Task<Pattern> {
        let (task, starter) = self.tasks.prepare();
        self.request_snapshot(Vec::new(), |snapshot| starter.finish(snapshot.map(|snapshot| snapshot.pattern)));
        task
    }

    /// Starts a task on the present pattern. The requests in `then` apply to the very generation that it gets.
    pub(super) fn spawn_with_snapshot<T: Send + 'static>(
        &mut self,
        then: Vec<Request>,
        work: impl FnOnce(Snapshot) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        let (task, starter) = self.tasks.prepare();
        self.request_snapshot(then, |snapshot| match snapshot {
            Ok(snapshot) => starter.start(|_| work(snapshot)),
            Err(error) => starter.finish(Err(error)),
        });
        task
    }

    /// Starts a task that runs engines of its own, once there is room for it. `work` gets options whose memory is its
    /// lease.
    pub(super) fn spawn_with_lease<T: Send + 'static, P: Send + 'static>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        work: impl FnOnce(Pattern, Options, &Context<P>) -> Result<T> + Send + 'static,
    ) -> Task<T, P> {
        self.start_with_lease(purpose, source, move |starter, pattern, options, lease| {
            starter.start(move |context| work(pattern, options.with_memory(lease.bytes()), context));
        })
    }

    /// The same as a [`job`], which keeps a browser's page free however long it takes.
    pub(super) fn spawn_job<A: PlainData, T: PlainData, P: PlainData>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        arguments: A,
        work: EngineJob<A, T, P>,
    ) -> Task<T, P> {
        self.start_with_lease(purpose, source, move |starter, pattern, options, lease| {
            let options = options.with_memory(lease.bytes());
            job::start(starter, lease, Ok((pattern, options, arguments)), work);
        })
    }

    /// Gives a lease once there is room for it, for an owner whose tasks must start at once.
    pub(super) fn reserve(&mut self, purpose: Purpose) -> Task<Arc<Lease>> {
        let (task, starter) = self.tasks.prepare();
        let start = Box::new(move |lease| starter.finish(Ok(lease)));
        // The lease outlives this task, so the task's end must not count as a sign that the memory is coming back.
        self.leases.borrow_mut().push(LeaseRequest { purpose, control: Control::default(), start });
        self.share_out_memory();
        task
    }

    pub(super) fn tasks(&self) -> &Tasks {
        &self.tasks
    }

    /// Takes in the simulation's messages, and shares out the memory of any leases that have ended.
    pub(super) fn poll(&mut self) -> Vec<Update> {
        let mut updates = Vec::new();
        let mut overrun = 0;
        for output in self.driver.receive() {
            match output {
                Output::Notice(notice) => updates.push(Update::Notice(notice)),
                Output::Selection(selection) => updates.push(Update::Selection(selection)),
                Output::Piece(piece) => updates.push(Update::Piece(piece)),
                Output::Status(status) => {
                    self.status = *status;
                    updates.push(Update::Status);
                }
                Output::Frame(frame) => self.frame = Some(*frame),
                Output::MemoryOverrun(bytes) => overrun = bytes,
                Output::Snapshot { request, snapshot } => {
                    self.note_handled(request - 1);
                    if let Some(waiter) = self.snapshot_waiters.pop_front() {
                        (waiter.use_snapshot)(snapshot.map(|boxed| *boxed));
                    }
                }
                Output::Handled(request) => self.note_handled(request),
            }
        }
        if self.is_in_front && self.has_handled(self.share_request) {
            self.leases.borrow_mut().start_granted(overrun);
        }
        self.share_out_memory();
        updates
    }

    fn start_with_lease<T: Send + 'static, P: Send + 'static>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        start: impl FnOnce(Starter<T, P>, Pattern, Options, Arc<Lease>) + 'static,
    ) -> Task<T, P> {
        let options = self.options.clone();
        let leases = Rc::clone(&self.leases);
        let (task, starter) = self.tasks.prepare();
        let ask_for_lease = move |starter: Starter<T, P>, pattern| {
            let control = starter.control();
            let start = Box::new(move |lease| start(starter, pattern, options, lease));
            leases.borrow_mut().push(LeaseRequest { purpose, control, start });
        };
        match source {
            PatternSource::Given(pattern) => {
                ask_for_lease(starter, *pattern);
                self.share_out_memory();
            }
            PatternSource::Present => {
                let wake = self.tasks.wake();
                self.request_snapshot(Vec::new(), move |snapshot| match snapshot {
                    Ok(snapshot) => {
                        ask_for_lease(starter, snapshot.pattern);
                        // By now another tab may be in front, and only that one grants leases.
                        wake();
                    }
                    Err(error) => starter.finish(Err(error)),
                });
            }
        }
        task
    }

    fn request_snapshot(&mut self, then: Vec<Request>, use_snapshot: impl FnOnce(Result<Snapshot>) + 'static) {
        let request = self.last_request() + 1;
        self.snapshot_waiters.push_back(SnapshotWaiter { request, use_snapshot: Box::new(use_snapshot) });
        self.send_together([vec![Request::Snapshot], then].concat());
    }

    fn note_handled(&mut self, request: u64) {
        self.requests_handled = request;
        // A request that made the simulation panic has no answer.
        while let Some(waiter) = self.snapshot_waiters.pop_front_if(|waiter| waiter.request <= request) {
            (waiter.use_snapshot)(Err(task::fault()));
        }
    }

    fn share_out_memory(&mut self) {
        if !self.is_in_front {
            return;
        }
        let has_granted = self.leases.borrow_mut().grant();
        if has_granted || self.leases.borrow().engine_share() != self.engine_share {
            self.send_engine_share();
        }
    }

    fn send_engine_share(&mut self) {
        self.engine_share = self.leases.borrow().engine_share();
        self.send(Request::SetEngineMemory(self.engine_share));
        self.share_request = self.last_request();
    }
}
