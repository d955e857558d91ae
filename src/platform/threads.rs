//! Threads. Each has room on its stack for a recursion over the deepest quadtree.

use std::num::NonZero;
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::error::{Error, Result};
use crate::base::limits::STACK_BYTES;

/// How many threads can run at once.
pub(crate) fn available() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

#[cfg(not(browser))]
pub(crate) fn sleep(time: std::time::Duration) {
    thread::sleep(time);
}

pub(super) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    let builder = thread::Builder::new().name(name.into()).stack_size(STACK_BYTES);
    builder.spawn(work).map_err(|error| Error::from(error).at("cannot start a thread"))
}

/// Drops a large value without waiting for that. If no thread can be started, it is dropped here.
pub(crate) fn drop_elsewhere(value: impl Send + 'static) {
    let _ = spawn("drop", move || drop(value));
}

/// Runs `work` on a new thread and waits for it, or runs it on this thread if none can be started.
pub(crate) fn on_deep_stack<T: Send>(mut work: impl FnMut() -> T + Send) -> T {
    if cfg!(browser) {
        return work();
    }
    let finished = thread::scope(|scope| {
        let handle = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &mut work).ok()?;
        Some(handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    finished.unwrap_or_else(work)
}

/// An engine's threads, started only once it has enough work for them.
pub(crate) struct LazyPool {
    threads: usize,
    pool: Option<ThreadPool>,
}

impl LazyPool {
    pub(crate) fn new(threads: usize) -> Self {
        Self { threads, pool: None }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// `None` means working alone: one thread was asked for, or the system would not start more.
    pub(crate) fn get(&mut self) -> Option<&ThreadPool> {
        if self.pool.is_none() && self.threads > 1 {
            let builder = ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
            self.pool = builder.thread_name(|index| format!("engine-{index}")).build().ok();
            if self.pool.is_none() {
                self.threads = 1;
            }
        }
        self.pool.as_ref()
    }
}
