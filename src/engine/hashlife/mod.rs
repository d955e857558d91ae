//! `hashlife`: Gosper's algorithm. Equal squares are stored once, and each remembers its own future.
//!
//! A node of level k is a square of side 2^k. Its *result* is its central half, up to 2^(k-2) generations later,
//! which nothing outside it can influence. A result is built from the results of nine overlapping quarters:
//!
//! ```text
//! +---+---+---+---+
//! |   |   |   |   |      1. The nine 2x2 squares of grandchildren give nine results, half way there.
//! +---0---1---2---+      2. Those make four squares, whose results are the rest of the way.
//! |   |   |   |   |         For a shorter step, their centres are taken as they are.
//! +---3---4---5---+      3. The four are joined, and remembered.
//! |   |   |   |   |
//! +---6---7---8---+      Leaves are 32x32, so the recursion ends at 64x64, which is stepped in registers.
//! |   |   |   |   |
//! +---+---+---+---+      It wins on anything that repeats in space or time, and loses on chaos.
//! ```
//!
//! Nodes live in a [`NodeStore`]. When the caller says to stop or the store is full, all threads unwind,
//! pinning the nodes that they were working on. The store then grows or collects while no thread uses it, and the jump
//! starts again from the top, where remembered results lead straight back to where it was.

mod convert;
mod jump;
mod leaf;
mod read;
mod root;
#[cfg(test)]
mod tests;
mod thrash;

use num_bigint::BigUint;
use parking_lot::Mutex;
use rayon::ThreadPool;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, LeafCost, Role};
use super::node_store::{Maintenance, NodeStore, Survivors};
use super::rule_support;
use super::stats::{Figure, Stats};
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::kernel::Kernel;
use crate::pattern::{StateTree, Tree, bounds_of};
use crate::platform::control::Control;
use crate::platform::threads::{LazyPool, on_deep_stack};
use crate::view::{Canvas, MarkKind};
use jump::{BASE_LEVEL, FinishedJump, Halt, Jump, JumpWorker};
use leaf::LeafSquare;
use read::StoredTree;
use root::Root;
use thrash::{RunPosition, ThrashWatch, Thrashing};

pub(super) const KIND: EngineKind = EngineKind {
    name: "hashlife",
    key: Some('8'),
    summary: "Stores equal squares once in a quadtree and remembers each one's future, so repetition costs nothing.",
    runs: |rule| rule_support::two_state(rule).and(rule_support::unbounded(rule)),
    capabilities: Capabilities {
        role: Role::Fast,
        jumps: true,
        has_cache: true,
        leaf_cost: LeafCost::Shared,
        ..Capabilities::DEFAULT
    },
    build: |setup| Ok(Box::new(HashLife::new(setup)?)),
};

/// A jump is shared among threads only once it has computed this many results, a millisecond or two of work.
const SOLO_MISSES: u64 = 5_000;
/// Above this level the recursion may need more stack than the calling thread has.
const SHALLOW_LEVEL: u32 = 192;
/// Each thread holds free ids that the others cannot use, so a budget supports one for every this many bytes.
const THREAD_BYTES: u64 = 32 << 10;

struct HashLife {
    store: NodeStore<LeafSquare>,
    root: Root,
    /// Whether the generation is odd, under a rule where that matters.
    is_odd: bool,
    /// Whether the rule differs between even and odd generations.
    alternates: bool,
    kernel: Kernel,
    /// The threads asked for. A small budget supports fewer.
    most_threads: usize,
    /// One for each thread.
    workers: Vec<JumpWorker>,
    pool: LazyPool,
    /// The power of two of the jump that is under way.
    unfinished: Option<u32>,
    /// Set when a jump found the store full, until it starts to grow or collect.
    is_full: bool,
    collections: u64,
    /// The budget when the store last failed to grow, and so started a collection.
    exhausted_budget: u64,
    /// The largest power of two to jump by, lowered when the work in progress alone fills the budget.
    longest_jump: u32,
    /// Whether the jump that is under way has needed a collection.
    has_jump_collected: bool,
    thrash_watch: ThrashWatch,
    /// The generations that will be asked for after those of the present call.
    later_generations: BigUint,
    /// Counts jumps, so that results can say which one computed them.
    serial: u32,
    last_jump: Option<LastJump>,
    overlay: bool,
}

/// What the overlay and its legend show.
struct LastJump {
    /// Where it started, until that is collected.
    from: Option<Root>,
    serial: u32,
    hits: u64,
    misses: u64,
}

impl HashLife {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let [even, odd] = setup.two_state_rule()?.phases();
        let mut engine = Self {
            store: NodeStore::new(setup.options.memory)?,
            root: Root::EMPTY,
            is_odd: false,
            alternates: even != odd,
            kernel: Kernel::new(setup.two_state_rule()?, setup.options.simd),
            most_threads: setup.options.threads,
            workers: Vec::new(),
            pool: LazyPool::new(1),
            unfinished: None,
            is_full: false,
            collections: 0,
            exhausted_budget: 0,
            longest_jump: u32::MAX,
            has_jump_collected: false,
            thrash_watch: ThrashWatch::default(),
            later_generations: BigUint::ZERO,
            serial: 0,
            last_jump: None,
            overlay: false,
        };
        engine.fit_threads_to_budget();
        let fits = engine.reload(setup)?;
        if fits { Ok(engine) } else { Err(engine.out_of_memory()) }
    }

    fn threads_for_budget(&self) -> usize {
        let supported = (self.store.budget() / THREAD_BYTES).max(1);
        supported.min(self.most_threads as u64) as usize
    }

    fn fit_threads_to_budget(&mut self) {
        let threads = self.threads_for_budget();
        if threads == self.workers.len() {
            return;
        }
        self.workers.truncate(threads);
        for index in self.workers.len()..threads {
            self.workers.push(JumpWorker::new(self.kernel.clone(), index));
        }
        self.pool = LazyPool::new(threads);
        self.store.set_threads(threads);
    }

    /// The power of two to jump by, when the generations left are an odd multiple of 2^`lowest`.
    fn next_power(&self, lowest: u32) -> u32 {
        // Under a limit that may since have been raised, finish the shorter jump rather than waste its work.
        let is_limited = self.longest_jump < u32::MAX;
        let power = match self.unfinished {
            Some(unfinished) if is_limited && unfinished <= lowest => unfinished,
            _ => lowest,
        };
        power.min(self.longest_jump)
    }

    /// Works on a jump of 2^`power` generations. Returns whether it is done.
    fn attempt(&mut self, power: u32, control: &Control) -> bool {
        if self.unfinished != Some(power) {
            self.begin_jump(power);
        }
        self.clear_pins();
        match self.run_threads(power, control) {
            Ok(finished) => {
                self.finish_jump(power, finished);
                true
            }
            Err(halt) => {
                self.is_full = halt == Halt::Full;
                false
            }
        }
    }

    fn begin_jump(&mut self, power: u32) {
        self.unfinished = Some(power);
        self.serial = self.serial.wrapping_add(1);
        self.has_jump_collected = false;
        for worker in &mut self.workers {
            worker.hits = 0;
            worker.misses = 0;
        }
    }

    /// A jump starts on the calling thread, and moves to the pool once it has proved large.
    fn run_threads(&mut self, power: u32, control: &Control) -> Result<FinishedJump, Halt> {
        let jump = Jump::new(self.root, power, self.is_odd, self.serial, control);
        let solo_misses = if self.pool.threads() > 1 { SOLO_MISSES } else { u64::MAX };
        if self.workers[0].misses >= solo_misses
            && let Some(pool) = self.pool.get()
        {
            return run_in_pool(pool, &jump, &mut self.store, &mut self.workers);
        }
        let mut run = || jump.run_alone(self.store.interner(), &mut self.workers[0], solo_misses);
        if self.root.level.max(power) > SHALLOW_LEVEL { on_deep_stack(run) } else { run() }
    }

    fn finish_jump(&mut self, power: u32, finished: FinishedJump) {
        self.root = finished.to;
        self.is_odd ^= self.alternates && power == 0;
        self.unfinished = None;
        self.clear_pins();
        self.thrash_watch.count_jump(power);
        self.last_jump = Some(LastJump {
            from: Some(finished.from),
            serial: self.serial,
            hits: self.workers.iter().map(|worker| worker.hits).sum(),
            misses: self.workers.iter().map(|worker| worker.misses).sum(),
        });
        // A pattern that has settled makes no more nodes, so no collection would ever come to lengthen its jumps.
        if power == self.longest_jump && !self.has_jump_collected {
            self.longest_jump += 1;
        }
    }

    fn abandon_jump(&mut self) {
        self.unfinished = None;
        self.is_full = false;
        self.thrash_watch = ThrashWatch::default();
        self.clear_pins();
    }

    fn clear_pins(&mut self) {
        for worker in &mut self.workers {
            worker.pins.clear();
        }
    }

    /// Does a millisecond or so of growing or collecting. Returns whether the store is ready for use.
    fn make_room(&mut self, generations_left: &BigUint) -> Result<bool> {
        match self.store.maintain() {
            Maintenance::Ready if !self.is_full => return Ok(true),
            Maintenance::Ready => {
                self.is_full = false;
                if self.store.grow().is_err() {
                    self.exhausted_budget = self.store.budget();
                    let survivors = self.survivors();
                    self.store.start_collection(survivors);
                }
            }
            Maintenance::Worked => {}
            Maintenance::Collected { has_room } => {
                self.collections += 1;
                self.has_jump_collected = true;
                self.adapt_jumps(has_room)?;
                let is_span_over = self.thrash_watch.count_collection();
                if is_span_over {
                    self.check_for_thrashing(generations_left)?;
                }
            }
        }
        Ok(false)
    }

    fn finish_making_room(&mut self) -> Result<()> {
        loop {
            let is_ready = self.make_room(&BigUint::ZERO)?;
            if is_ready {
                return Ok(());
            }
        }
    }

    /// Takes the pins, and forgets where the last jump started unless the overlay shows that.
    fn survivors(&mut self) -> Survivors {
        let mut roots = vec![self.root.id];
        if let Some(last) = &mut self.last_jump {
            match last.from {
                Some(from) if self.overlay => roots.push(from.id),
                _ => last.from = None,
            }
        }
        let mut pins = Vec::new();
        for worker in &mut self.workers {
            pins.append(&mut worker.pins);
        }
        Survivors { roots, pins, keeps_cache: true }
    }

    /// After a collection. Shorter jumps pin less, so those are tried before giving up.
    fn adapt_jumps(&mut self, has_room: bool) -> Result<()> {
        if has_room {
            self.longest_jump = self.longest_jump.saturating_add(1);
            return Ok(());
        }
        match self.unfinished {
            // The budget was raised during the collection, so the store may be able to grow now.
            Some(0) if self.store.budget() > self.exhausted_budget => {}
            Some(0) => {
                self.unfinished = None;
                return Err(self.out_of_memory());
            }
            Some(power) => self.longest_jump = power * 3 / 4,
            None => {}
        }
        Ok(())
    }

    fn check_for_thrashing(&mut self, generations_left: &BigUint) -> Result<()> {
        let Some(power) = self.unfinished else { return Ok(()) };
        let mut finished_level = 0;
        for worker in &mut self.workers {
            finished_level = finished_level.max(worker.finished_level);
            worker.finished_level = 0;
        }
        let generations_left = generations_left + &self.later_generations;
        let position = RunPosition { generations_left, power, root_level: self.root.level, finished_level };
        match self.thrash_watch.judge_span(&position) {
            None => Ok(()),
            Some(Thrashing::InSpace) => self.adapt_jumps(false),
            Some(Thrashing::InTime) => {
                self.abandon_jump();
                let what = "hashlife keeps recomputing what it has no room to remember: this run";
                Err(budget::exceeded(what, self.store.budget()))
            }
        }
    }

    /// Adds a tree beside the present one. If it does not fit, tries once more with nothing cached.
    fn import(&mut self, tree: &Tree) -> Result<Option<Root>> {
        self.finish_making_room()?;
        if let Ok(root) = convert::import(&mut self.store, tree) {
            return Ok(Some(root));
        }
        let survivors = Survivors { keeps_cache: false, ..self.survivors() };
        self.store.start_collection(survivors);
        self.finish_making_room()?;
        Ok(convert::import(&mut self.store, tree).ok())
    }

    fn tree(&self, root: Root) -> StoredTree<'_> {
        StoredTree::new(self.store.nodes(), root)
    }

    fn out_of_memory(&self) -> Error {
        budget::exceeded("the pattern, in hashlife,", self.store.budget())
    }
}

/// Runs the jump on every thread of the pool, each with its own worker.
fn run_in_pool(
    pool: &ThreadPool,
    jump: &Jump<'_>,
    store: &mut NodeStore<LeafSquare>,
    workers: &mut [JumpWorker],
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

impl Engine for HashLife {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let mut left = generations.clone();
        // Short jumps come first: the pattern is smaller then, and an interrupted call resumes with the same jump.
        while let Some(lowest) = left.trailing_zeros() {
            if self.root.id.is_empty() {
                self.is_odd ^= self.alternates && lowest == 0;
                return Progress::done(generations.clone());
            }
            let is_ready = match self.make_room(&left) {
                Ok(is_ready) => is_ready,
                Err(error) => return Progress::failed(generations - left, error),
            };
            if is_ready {
                let power = self.next_power(lowest as u32);
                let is_done = self.attempt(power, control);
                if is_done {
                    left -= BigUint::from(1u8) << power;
                }
            }
            if control.should_stop() {
                break;
            }
        }
        Progress::done(generations - left)
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        Ok(convert::export(self.store.nodes(), self.root).into())
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.tree(self.root).population())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(bounds_of(&self.tree(self.root)))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        let present = self.tree(self.root);
        canvas.add_tree(&present);
        if !canvas.wants_marks() {
            return Ok(());
        }
        if let Some(LastJump { from: Some(from), serial, .. }) = self.last_jump {
            let nodes = self.store.nodes();
            canvas.mark_tree(&self.tree(from), BASE_LEVEL, |node, _| {
                if nodes.branch(node.id).was_computed_in(serial) { MarkKind::Miss } else { MarkKind::Hit }
            });
        } else {
            canvas.mark_tree(&present, BASE_LEVEL, |_, _| MarkKind::Chunk);
        }
        Ok(())
    }

    fn stats(&self) -> Stats {
        let hit_rate = match &self.last_jump {
            Some(last) => Figure::share(last.hits, last.hits + last.misses),
            None => Figure::share(0, 0),
        };
        let figures = vec![
            ("nodes", Figure::Count(self.store.nodes().len() as u64)),
            ("hit rate", hit_rate),
            ("budget used", Figure::share(self.store.bytes(), self.store.budget())),
            ("collections", Figure::Count(self.collections)),
        ];
        Stats { memory: self.store.bytes(), figures, ..Stats::default() }
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
    }

    fn set_later_generations(&mut self, generations: BigUint) {
        self.later_generations = generations;
    }

    fn set_budget(&mut self, bytes: u64) {
        self.store.set_budget(bytes);
        // Threads are given up only when the store shrinks, so that a budget that wavers does not restart the pool.
        if self.threads_for_budget() > self.workers.len() {
            self.fit_threads_to_budget();
        }
    }

    /// Drops every result, since only a new store can give memory back. A jump that was under way starts again.
    fn trim_cache(&mut self) -> Result<bool> {
        if let Some(id) = self.store.shrink(self.root.id)? {
            self.root.id = id;
            self.abandon_jump();
            if let Some(last) = &mut self.last_jump {
                last.from = None;
            }
            self.fit_threads_to_budget();
        }
        Ok(true)
    }

    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        self.abandon_jump();
        // The new pattern may still fit by itself, in a new engine.
        let Some(root) = self.import(setup.tree.occupied())? else { return Ok(false) };
        self.root = root;
        self.is_odd = self.alternates && setup.is_odd;
        self.last_jump = None;
        self.longest_jump = u32::MAX;
        Ok(true)
    }
}
