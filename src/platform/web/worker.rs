//! Web Workers, from both ends.
//!
//! A worker is given the very module that the page runs, so a function's address, which in WebAssembly is its place in
//! the module's table, means the same to both. The page therefore names the work by its function.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::page::failure;
use crate::base::error::Result;
use crate::platform::control::Control;
use crate::platform::tick::NextTick;

/// What a worker calls, with all the messages that have come since the last call, end to end.
pub(crate) type WorkerEntry = fn(&[u8]) -> NextTick;

#[wasm_bindgen(raw_module = "./workers.js")]
extern "C" {
    type WorkerHandle;

    #[wasm_bindgen(constructor)]
    fn new() -> WorkerHandle;
    #[wasm_bindgen(method)]
    fn send(this: &WorkerHandle, entry: usize, message: Vec<u8>);
    #[wasm_bindgen(method, catch, js_name = nextReply)]
    async fn next_reply(this: &WorkerHandle) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = askToStop)]
    fn ask_to_stop(this: &WorkerHandle);
    #[wasm_bindgen(method)]
    fn release(this: &WorkerHandle);
    #[wasm_bindgen(method)]
    fn terminate(this: &WorkerHandle);
}

#[wasm_bindgen(raw_module = "./inside.js")]
extern "C" {
    /// From a worker to the page.
    pub(crate) fn reply(message: Vec<u8>);
    /// In a worker. It blocks for some milliseconds.
    #[wasm_bindgen(js_name = isAskedToStop)]
    pub(super) fn is_asked_to_stop() -> bool;
    #[wasm_bindgen(js_name = notePanic)]
    fn note_panic(message: &str);
}

thread_local! {
    static STOPPABLE: RefCell<Vec<(Control, Weak<WorkerHandle>)>> = RefCell::default();
}

/// The page's end. Clones share the worker.
#[derive(Clone)]
pub(crate) struct WebWorker {
    handle: Rc<WorkerHandle>,
    entry: WorkerEntry,
}

impl WebWorker {
    pub(crate) fn start(entry: WorkerEntry) -> Self {
        Self { handle: Rc::new(WorkerHandle::new()), entry }
    }

    pub(crate) fn send(&self, message: Vec<u8>) {
        self.handle.send(self.entry as usize, message);
    }

    /// Fails, with the cause, once the worker has died or been terminated.
    pub(crate) async fn next_reply(&self) -> Result<Vec<u8>> {
        let reply = self.handle.next_reply().await.map_err(failure)?;
        Ok(reply.unchecked_into::<Uint8Array>().to_vec())
    }

    pub(crate) fn terminate(&self) {
        self.handle.terminate();
    }

    /// Has [`pass_on_stops`] tell the worker when `control` is stopped.
    pub(super) fn stop_with(&self, control: Control) {
        STOPPABLE.with_borrow_mut(|workers| workers.push((control, Rc::downgrade(&self.handle))));
    }

    /// Keeps a worker that has finished for other work, since starting one takes a while.
    pub(super) fn release(self) {
        self.handle.release();
    }
}

pub(in crate::platform) fn pass_on_stops() {
    STOPPABLE.with_borrow_mut(|workers| {
        workers.retain(|(_, handle)| handle.strong_count() > 0);
        for (_, handle) in workers.extract_if(.., |(control, _)| control.should_stop()) {
            if let Some(handle) = handle.upgrade() {
                handle.ask_to_stop();
            }
        }
    });
}

/// A panic ends the worker, and this lets the page say why.
#[wasm_bindgen(js_name = startWorker)]
pub fn start_worker() {
    std::panic::set_hook(Box::new(|panic| note_panic(panic.payload_as_str().unwrap_or("a panic"))));
}

/// Returns the milliseconds until it is to be called again, if that is not to wait for a message.
#[wasm_bindgen(js_name = callEntry)]
pub fn call_entry(entry: usize, messages: &[u8]) -> Option<f64> {
    // SAFETY: the number is a `WorkerEntry` of this same module, from `WebWorker::send`.
    let entry = unsafe { std::mem::transmute::<usize, WorkerEntry>(entry) };
    match entry(messages) {
        NextTick::Now => Some(0.0),
        NextTick::After(delay) => Some(delay.as_secs_f64() * 1000.0),
        NextTick::OnInput => None,
    }
}
