//! The page's end: carries the messages, and replaces a worker that has died.

use std::cell::RefCell;
use std::mem::discriminant;
use std::rc::Rc;

use super::inside;
use super::protocol::{FromWorker, RepeatedParts, SentCheckpoint, ToWorker, WorkerStart};
use crate::base::error::{Error, Result};
use crate::base::number;
use crate::engine::{EngineKind, Options, registry};
use crate::pattern::Pattern;
use crate::platform::task::Wake;
use crate::platform::web::wire;
use crate::platform::web::worker::WebWorker;
use crate::sim::{HistoryBudget, Input, Output, Request, Resumption, Simulation, Status};

/// After this many deaths with no request between them, the next worker waits for one.
const MOST_DEATHS: u32 = 3;

pub(in crate::session) struct SimulationWorker {
    connection: Option<WorkerConnection>,
    wake: Wake,
    options: Options,
    history: HistoryBudget,
    deaths: u32,
    // The rest is what a new worker is told.
    status: Status,
    checkpoint: Option<SentCheckpoint>,
    requests_sent: u64,
    /// The latest of each kind of request that holds until the next of its kind.
    standing: Vec<Request>,
    view: Option<Input>,
}

/// Dropping it ends the worker.
struct WorkerConnection {
    worker: WebWorker,
    /// An error is the worker's death, and comes last.
    replies: Rc<RefCell<Vec<Result<Vec<u8>>>>>,
    repeated: RepeatedParts,
}

impl SimulationWorker {
    /// Also gives the first status. If the engine refuses the pattern, a notice says so later.
    pub(in crate::session) fn start(
        pattern: Pattern,
        engine: &'static EngineKind,
        options: Options,
        history: HistoryBudget,
        wake: Wake,
    ) -> Result<(Self, Status)> {
        let status = Simulation::unloaded(pattern.clone(), engine, options.clone(), history).status()?;
        let start = WorkerStart { pattern, engine, options: options.clone(), history, resumption: None };
        let worker = Self {
            connection: Some(WorkerConnection::open(start, Wake::clone(&wake))),
            wake,
            options,
            history,
            deaths: 0,
            status: status.clone(),
            checkpoint: None,
            requests_sent: 0,
            standing: Vec::new(),
            view: None,
        };
        Ok((worker, status))
    }

    pub(in crate::session) fn send(&mut self, input: Input) {
        if matches!(input, Input::View(_)) {
            self.view = Some(input.clone());
        }
        self.post(vec![input]);
    }

    /// Gives them to one tick together.
    pub(in crate::session) fn request(&mut self, requests: Vec<Request>) {
        if self.connection.is_none() {
            self.restart();
        }
        // A new share of memory is not the user's doing, so it is no reason to repeat what has failed.
        if !matches!(requests[..], [Request::SetEngineMemory(_)]) {
            self.deaths = 0;
        }
        for request in requests.iter().filter(|request| is_standing(request)) {
            self.standing.retain(|old| discriminant(old) != discriminant(request));
            self.standing.push(request.clone());
        }
        self.requests_sent += requests.len() as u64;
        self.post(requests.into_iter().map(Input::Request).collect());
    }

    /// Options change only with the graphics device, which no worker uses.
    pub(in crate::session) fn replace_options(&mut self, _options: Options) {}

    /// The outputs since the last call, in order.
    pub(in crate::session) fn receive(&mut self) -> Vec<Output> {
        let Some(connection) = &mut self.connection else { return Vec::new() };
        let mut outputs = Vec::new();
        let mut death = None;
        for reply in connection.replies.take() {
            let reply: FromWorker = match reply {
                Ok(bytes) => wire::decode(&bytes),
                Err(cause) => {
                    death = Some(cause);
                    break;
                }
            };
            for (mut output, left_out) in reply.outputs {
                connection.repeated.put_back(&mut output, left_out);
                if let Output::Status(status) = &output {
                    self.status.clone_from(status);
                }
                outputs.push(output);
            }
            self.checkpoint = reply.checkpoint.or(self.checkpoint.take());
        }
        if let Some(cause) = death {
            outputs.extend(self.outlive(&cause));
        }
        outputs
    }

    fn post(&self, inputs: Vec<Input>) {
        if let Some(connection) = &self.connection {
            connection.worker.send(wire::encode(&ToWorker::Inputs(inputs)));
        }
    }

    /// Answers for the dead worker, so that nothing waits for it.
    fn outlive(&mut self, cause: &Error) -> [Output; 3] {
        self.connection = None;
        self.deaths += 1;
        self.status.is_running = false;
        self.status.going_to = None;
        self.status.requests_handled = self.requests_sent;
        let sequel = if self.deaths < MOST_DEATHS {
            format!("carrying on from generation {}, with nothing to undo", number::short(self.restart()))
        } else {
            "the next command will start it again".to_owned()
        };
        [
            Output::Notice(Error::device(format!("the simulation has stopped: {cause}; {sequel}")).into()),
            Output::Handled(self.requests_sent),
            Output::Status(Box::new(self.status.clone())),
        ]
    }

    /// Returns the generation that the new worker starts at.
    fn restart(&mut self) -> num_bigint::BigUint {
        let checkpoint = self.checkpoint.take().filter(|checkpoint| checkpoint.timeline == self.status.timeline_id);
        let pattern = self.status.last_edited.clone();
        let present = checkpoint.map_or_else(|| pattern.clone(), |checkpoint| wire::decode(&checkpoint.pattern));
        let generation = present.generation.clone();
        let resumption = Resumption {
            present,
            version: self.status.version.clone(),
            speed: self.status.speed,
            // The standing requests are about to be counted again.
            requests_handled: self.requests_sent - self.standing.len() as u64,
        };
        let start = WorkerStart {
            pattern,
            engine: registry::DEFAULT,
            options: self.options.clone(),
            history: self.history,
            resumption: Some(resumption),
        };
        self.connection = Some(WorkerConnection::open(start, Wake::clone(&self.wake)));
        self.post(self.standing.iter().cloned().map(Input::Request).chain(self.view.clone()).collect());
        generation
    }
}

impl WorkerConnection {
    fn open(start: WorkerStart, wake: Wake) -> Self {
        let worker = WebWorker::start(inside::serve);
        worker.send(wire::encode(&ToWorker::Start(start)));
        let connection = Self { worker: worker.clone(), replies: Rc::default(), repeated: RepeatedParts::default() };
        let replies = Rc::clone(&connection.replies);
        wasm_bindgen_futures::spawn_local(async move {
            let mut is_alive = true;
            while is_alive {
                let reply = worker.next_reply().await;
                is_alive = reply.is_ok();
                replies.borrow_mut().push(reply);
                wake();
            }
        });
        connection
    }
}

impl Drop for WorkerConnection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn is_standing(request: &Request) -> bool {
    use Request::{Follow, Hold, RecordSelection, SetEngineMemory, SetHistoryBudget, SetOverlay};
    matches!(
        request,
        Follow(_) | Hold(_) | RecordSelection(_) | SetEngineMemory(_) | SetHistoryBudget(_) | SetOverlay(_)
    )
}
