//! The page's stand-in for a thread: work that runs as soon as the present event has been handled.

use std::cell::RefCell;
use std::collections::VecDeque;

thread_local! {
    static WAITING: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
}

pub(in crate::platform) fn push(work: impl FnOnce() + 'static) {
    WAITING.with_borrow_mut(|waiting| waiting.push_back(Box::new(work)));
    wasm_bindgen_futures::spawn_local(async { run_all() });
}

/// For whoever cannot wait for the event to end.
pub(in crate::platform) fn run_all() {
    while let Some(work) = WAITING.with_borrow_mut(VecDeque::pop_front) {
        work();
    }
}
