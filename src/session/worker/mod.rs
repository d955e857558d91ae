//! A simulation in a Web Worker, which stands in for a thread in a browser.
//!
//! A panic or a want of memory ends a worker, and its timeline with it. So the worker sends the page a checkpoint now
//! and then, and the page starts another worker from there.

mod inside;
mod outside;
mod protocol;

pub(super) use outside::SimulationWorker;
