//! The threads that work on jumps: how many the budget supports, and when a jump is worth sharing among them.

use parking_lot::Mutex;
use rayon::ThreadPool;

use super::halt::Halt;
use super::jump::{FinishedJump, Jump, JumpWorker};
use super::leaf::QuadLeaf;
use super::steps::JumpSteps;
use crate::engine::node_store::{NodeId, NodeStore};
use crate::platform::threads::{LazyPool, on_deep_stack};

/// A jump is shared among threads only once it has computed this many results, a millisecond or two of work.
const SOLO_MISSES: u64 = 5_000;
/// Above this level the recursion may need more stack than the calling thread has.
const SHALLOW_LEVEL: u32 = 192;
/// Each thread holds free ids that the others cannot use, so a budget supports one for every this many bytes.
const THREAD_BYTES: u64 = 32 << 10;

pub(super) struct JumpThreads<S: JumpSteps> {
    kernel: <S::Leaf as QuadLeaf>::Kernel,
    /// The threads asked for. A small budget supports fewer.
    most: usize,
    /// One for each thread.
    workers: Vec<JumpWorker<S>>,
    pool: LazyPool,
}

impl<S: JumpSteps> JumpThreads<S> {
    /// There are none until [`Self::fit_to_budget`] is called.
    pub(super) fn new(kernel: <S::Leaf as QuadLeaf>::Kernel, most: usize) -> Self {
        Self { kernel, most, workers: Vec::new(), pool: LazyPool::new(1) }
    }

    pub(super) fn count(&self) -> usize {
        self.workers.len()
    }

    pub(super) fn supported_by(&self, budget: u64) -> usize {
        (budget / THREAD_BYTES).max(1).min(self.most as u64) as usize
    }

    pub(super) fn fit_to_budget(&mut self, store: &mut NodeStore<S::Leaf>) {
        let threads = self.supported_by(store.budget());
        if threads == self.workers.len() {
            return;
        }
        self.workers.truncate(threads);
        for index in self.workers.len()..threads {
            self.workers.push(JumpWorker::new(S::new(self.kernel.clone()), index));
        }
        self.pool = LazyPool::new(threads);
        store.set_threads(threads);
    }

    /// A jump starts on the calling thread, and moves to the pool once it has proved large.
    pub(super) fn run(&mut self, jump: &Jump<'_>, store: &mut NodeStore<S::Leaf>) -> Result<FinishedJump, Halt> {
        let solo_misses = if self.pool.threads() > 1 { SOLO_MISSES } else { u64::MAX };
        if self.workers[0].misses >= solo_misses
            && let Some(pool) = self.pool.get()
        {
            return run_in_pool(pool, jump, store, &mut self.workers);
        }
        let mut run = || jump.run_alone(store.interner(), &mut self.workers[0], solo_misses);
        if jump.depth() > SHALLOW_LEVEL { on_deep_stack(run) } else { run() }
    }

    pub(super) fn hits(&self) -> u64 {
        self.workers.iter().map(|worker| worker.hits).sum()
    }

    pub(super) fn misses(&self) -> u64 {
        self.workers.iter().map(|worker| worker.misses).sum()
    }

    pub(super) fn begin_jump(&mut self) {
        for worker in &mut self.workers {
            worker.hits = 0;
            worker.misses = 0;
            worker.untested_level = u32::MAX;
        }
    }

    pub(super) fn clear_pins(&mut self) {
        for worker in &mut self.workers {
            worker.pins.clear();
        }
    }

    pub(super) fn take_pins(&mut self) -> Vec<NodeId> {
        let mut pins = Vec::new();
        for worker in &mut self.workers {
            pins.append(&mut worker.pins);
        }
        pins
    }

    /// The highest level at which results have been finished since the last call.
    pub(super) fn take_finished_level(&mut self) -> u32 {
        let mut highest = 0;
        for worker in &mut self.workers {
            highest = highest.max(worker.finished_level);
            worker.finished_level = 0;
        }
        highest
    }
}

/// Runs the jump on every thread of the pool, each with its own worker.
fn run_in_pool<S: JumpSteps>(
    pool: &ThreadPool,
    jump: &Jump<'_>,
    store: &mut NodeStore<S::Leaf>,
    workers: &mut [JumpWorker<S>],
) -> Result<FinishedJump, Halt> {
    // A broadcast cannot move a value to each thread, so each takes its own from here.
    let inputs: Vec<_> = store.shared_interners().into_iter().zip(workers).map(Some).map(Mutex::new).collect();
    let outcomes = pool.broadcast(|thread| {
        let (interner, worker) = inputs[thread.index()].lock().take().expect("a broadcast runs once on each thread");
        jump.run_shared(interner, worker)
    });

    // The first thread to finish, or to find the store full, is why the others stopped.
    let mut halt = Halt::Stopped;
    for outcome in outcomes {
        match outcome {
            Ok(finished) => return Ok(finished),
            Err(Halt::Full) => halt = Halt::Full,
            Err(Halt::Stopped) => {}
        }
    }
    Err(halt)
}
