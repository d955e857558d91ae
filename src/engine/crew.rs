//! An engine's worker threads, started only once it has enough work for them.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::limits::STACK_BYTES;

pub(super) struct Crew {
    threads: usize,
    pool: Option<ThreadPool>,
}

impl Crew {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, pool: None }
    }

    pub(super) fn threads(&self) -> usize {
        self.threads
    }

    /// `None` means working alone: one thread was asked for, or the system would not start more.
    pub(super) fn pool(&mut self) -> Option<&ThreadPool> {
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

/// Runs `work` on a thread with room for a recursion over the deepest tree, or on this one if none can be started.
pub(super) fn on_deep_stack<T: Send>(mut work: impl FnMut() -> T + Send) -> T {
    let finished = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &mut work).ok()?;
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    finished.unwrap_or_else(work)
}
