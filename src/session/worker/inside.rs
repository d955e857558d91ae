//! The worker's end: ticks the simulation, and sends what comes of it.

use std::cell::RefCell;
use std::time::Duration;

use num_bigint::BigUint;

use super::protocol::{FromWorker, RepeatedParts, SentCheckpoint, ToWorker, WorkerStart};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::tick::{NextTick, Tick};
use crate::platform::web::{wire, worker};
use crate::sim::{Input, Simulation};

const LEAST_CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);
/// After a slow one, the next is sent this many times as long later.
const INTERVAL_PER_SENDING_TIME: u32 = 40;

thread_local! {
    static HOSTED: RefCell<Option<HostedSimulation>> = const { RefCell::new(None) };
}

struct HostedSimulation {
    simulation: Simulation,
    repeated: RepeatedParts,
    /// The timeline and the generation of the checkpoint that the page has.
    sent_checkpoint: Option<(u64, BigUint)>,
    checkpoint_due: Instant,
}

pub(super) fn serve(mut messages: &[u8]) -> NextTick {
    HOSTED.with_borrow_mut(|hosted| {
        let mut inputs = Vec::new();
        while !messages.is_empty() {
            match wire::decode_next(&mut messages) {
                ToWorker::Start(start) => *hosted = Some(HostedSimulation::new(start)),
                ToWorker::Inputs(more) => inputs.extend(more),
            }
        }
        hosted.as_mut().map_or(NextTick::OnInput, |hosted| hosted.tick(inputs))
    })
}

impl HostedSimulation {
    fn new(WorkerStart { pattern, engine, options, history, resumption }: WorkerStart) -> Self {
        let mut simulation = Simulation::unloaded(pattern, engine, options, history);
        if let Some(resumption) = resumption {
            simulation.resume(resumption);
        }
        Self { simulation, repeated: RepeatedParts::default(), sent_checkpoint: None, checkpoint_due: Instant::now() }
    }

    fn tick(&mut self, inputs: Vec<Input>) -> NextTick {
        // No message can cut a tick short, so a request waits for the end of the slice.
        let Tick { outputs, next } = self.simulation.tick(inputs, &Control::default());
        let mut reply = FromWorker { outputs: Vec::new(), checkpoint: self.checkpoint_if_due(next) };
        for mut output in outputs {
            let left_out = self.repeated.leave_out(&mut output);
            reply.outputs.push((output, left_out));
        }
        if !reply.outputs.is_empty() || reply.checkpoint.is_some() {
            worker::reply(wire::encode(&reply));
        }
        next
    }

    fn checkpoint_if_due(&mut self, next: NextTick) -> Option<SentCheckpoint> {
        let began = Instant::now();
        if began < self.checkpoint_due && next != NextTick::OnInput {
            return None;
        }
        let (timeline, pattern) = self.simulation.latest_checkpoint()?;
        let place = Some((timeline, pattern.generation.clone()));
        if place == self.sent_checkpoint {
            return None;
        }
        self.sent_checkpoint = place;
        let pattern = wire::encode(pattern);
        self.checkpoint_due = began + LEAST_CHECKPOINT_INTERVAL.max(began.elapsed() * INTERVAL_PER_SENDING_TIME);
        Some(SentCheckpoint { timeline, pattern })
    }
}
