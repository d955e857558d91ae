//! A [job](crate::platform::job) in a Web Worker.

#![allow(unsafe_code)]

use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::worker::{self, WebWorker};
use super::{pulse, wire};
use crate::base::error::Result;
use crate::platform::plain::PlainData;
use crate::platform::task::{Context, Wake};
use crate::platform::tick::NextTick;

#[derive(Serialize, Deserialize)]
enum JobReply<T, P> {
    Progress(P),
    Outcome(Result<T>),
}

/// The page's end.
pub(in crate::platform) async fn run<A: PlainData, T: PlainData, P: PlainData>(
    arguments: A,
    work: fn(A, &Context<P>) -> Result<T>,
    context: &Context<P>,
) -> Result<T> {
    context.control.check()?;
    let worker = WebWorker::start(serve::<A, T, P>);
    worker.stop_with(context.control.clone());
    worker.send(wire::encode(&(work as usize, arguments)));
    loop {
        match wire::decode(&worker.next_reply().await.map_err(|error| error.at("the work has stopped"))?) {
            JobReply::Progress(progress) => context.report(progress),
            JobReply::Outcome(outcome) => {
                worker.release();
                return outcome;
            }
        }
    }
}

/// The worker's end.
fn serve<A: PlainData, T: PlainData, P: PlainData>(message: &[u8]) -> NextTick {
    let (work, arguments): (usize, A) = wire::decode(message);
    // SAFETY: the number is a function of just this type in this same module, from `run`.
    let work = unsafe { std::mem::transmute::<usize, fn(A, &Context<P>) -> Result<T>>(work) };

    let progress = Arc::<Mutex<Option<P>>>::default();
    let unsent = Arc::clone(&progress);
    let send_progress: Wake = Arc::new(move || {
        if let Some(progress) = unsent.lock().take() {
            worker::reply(wire::encode(&JobReply::<T, P>::Progress(progress)));
        }
    });
    let context = Context::in_worker(progress, Arc::clone(&send_progress));
    let control = context.control.clone();
    let attend = move || {
        send_progress();
        if worker::is_asked_to_stop() {
            control.stop();
        }
    };
    let outcome = pulse::during(attend, || work(arguments, &context));
    worker::reply(wire::encode(&JobReply::<T, P>::Outcome(outcome)));
    NextTick::OnInput
}
