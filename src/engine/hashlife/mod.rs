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
//! Every interruption works the same way. When the caller says to stop or the store is full, all threads unwind,
//! pinning the nodes that they were working on. The store then grows or collects with nobody inside it, and the jump
//! starts again from the top, where remembered results lead straight back to where it was.

mod collect;
mod convert;
mod jump;
mod key;
mod read;
mod recent;
mod square;
mod store;
mod table;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, LeafCost, Role};
use super::rule_support;
use super::stats::{Figure, Stats};
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::kernel::Kernel;
use crate::pattern::{Tree, bounds_of};
use crate::platform::control::Control;
use crate::platform::threads::{LazyPool, on_deep_stack};
use crate::view::{Canvas, MarkKind};
use collect::Collection;
use jump::{Halt, Jump, Worker};
use key::EMPTY;
use read::Reader;
use store::{Growth, Root, Store};

pub(super) const KIND: EngineKind = EngineKind {
    name: "hashlife",
    key: Some('8'),
    summary: "Stores equal squares once in a quadtree and remembers each one's future, so repetition costs nothing.",
    runs: rule_support::unbounded,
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
    store: Store,
    root: Root,
    /// Whether the generation is odd, under a rule where that matters.
    is_odd: bool,
    alternates: bool,
    /// One for each thread.
    workers: Vec<Mutex<Worker>>,
    pool: LazyPool,
    /// The power of two of the jump that is under way.
    unfinished: Option<u32>,
    /// Set when the store had no room, until something is done about it.
    is_full: bool,
    collection: Option<Collection>,
    collections: u64,
    /// The largest power of two to jump by, lowered when the work in progress alone fills the budget.
    longest_jump: u32,
    /// Whether the jump that is under way has needed a collection.
    is_jump_cramped: bool,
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
        let kernel = Kernel::new(setup.rule, setup.options.simd);
        let [even, odd] = setup.rule.phases();
        let threads = setup.options.threads.min((setup.options.memory / THREAD_BYTES).max(1) as usize);
        let mut engine = Self {
            store: Store::new(setup.options.memory)?,
            root: Root::EMPTY,
            is_odd: false,
            alternates: even != odd,
            workers: (0..threads).map(|index| Mutex::new(Worker::new(kernel.clone(), index))).collect(),
            pool: LazyPool::new(threads),
            unfinished: None,
            is_full: false,
            collection: None,
            collections: 0,
            longest_jump: u32::MAX,
            is_jump_cramped: false,
            serial: 0,
            last_jump: None,
            overlay: false,
        };
        if engine.reload(setup)? { Ok(engine) } else { Err(engine.out_of_memory()) }
    }

    /// Works on a jump of 2^`power` generations. Returns whether it is done.
    fn attempt(&mut self, power: u32, control: &Control) -> bool {
        if self.unfinished.replace(power) != Some(power) {
            (self.serial, self.is_jump_cramped) = (self.serial.wrapping_add(1), false);
            self.workers.iter_mut().for_each(|worker| worker.get_mut().begin_jump());
        }
        for worker in self.workers.iter_mut().map(Mutex::get_mut) {
            worker.pins.clear();
            worker.recent.fit(self.store.table_slots(), self.pool.threads());
        }
        let jump = Jump::new(&self.store, self.root, power, self.is_odd, self.serial, control);
        let solo_misses = if self.pool.threads() > 1 { SOLO_MISSES } else { u64::MAX };
        let is_large = self.workers[0].get_mut().misses >= solo_misses;

        let outcome = match is_large.then(|| self.pool.get()).flatten() {
            Some(pool) => {
                let outcomes = pool.broadcast(|thread| jump.run_shared(&mut self.workers[thread.index()].lock()));
                outcomes.into_iter().min_by_key(|outcome| outcome.err()).unwrap_or(Err(Halt::Stopped))
            }
            None => {
                let worker = self.workers[0].get_mut();
                let mut run = || jump.run_alone(worker, solo_misses);
                if self.root.level.max(power) > SHALLOW_LEVEL { on_deep_stack(run) } else { run() }
            }
        };
        self.is_full = outcome == Err(Halt::Full);
        let Ok((from, to)) = outcome else { return false };

        let (hits, misses) = self.workers.iter_mut().map(Mutex::get_mut).fold((0, 0), |(hits, misses), worker| {
            worker.pins.clear();
            (hits + worker.hits, misses + worker.misses)
        });
        self.last_jump = Some(LastJump { from: Some(from), serial: self.serial, hits, misses });
        (self.root, self.unfinished) = (to, None);
        // A pattern that has settled makes no more nodes, so no collection would ever come to lengthen its jumps.
        self.longest_jump += u32::from(power == self.longest_jump && !self.is_jump_cramped);
        self.is_odd ^= self.alternates && power == 0;
        true
    }

    /// Does a millisecond or so of growing or collecting. Returns whether the store is ready for use.
    fn make_room(&mut self) -> Result<bool> {
        if self.store.rehash_some() {
            return Ok(false);
        }
        if let Some(collection) = &mut self.collection {
            if let Some(is_roomy) = collection.work(&mut self.store) {
                self.collection = None;
                self.collections += 1;
                self.is_jump_cramped = true;
                self.adapt_jumps(is_roomy)?;
            }
            return Ok(false);
        }
        if !std::mem::take(&mut self.is_full) {
            return Ok(true);
        }
        if self.store.grow() == Growth::Exhausted {
            self.start_collection();
        }
        Ok(false)
    }

    fn start_collection(&mut self) {
        let mut kept = vec![self.root.id];
        if let Some(last) = &mut self.last_jump {
            last.from = last.from.filter(|_| self.overlay);
            kept.extend(last.from.map(|from| from.id));
        }
        let pins = self.workers.iter_mut().flat_map(|worker| worker.get_mut().leave_store()).collect();
        self.collection = Some(Collection::new(&self.store, kept, pins));
    }

    /// Shorter jumps pin less, so try those before giving up.
    fn adapt_jumps(&mut self, is_roomy: bool) -> Result<()> {
        match self.unfinished {
            _ if is_roomy => self.longest_jump = self.longest_jump.saturating_add(1),
            Some(0) => {
                self.unfinished = None;
                return Err(self.out_of_memory());
            }
            Some(power) => self.longest_jump = power * 3 / 4,
            None => {}
        }
        Ok(())
    }

    fn out_of_memory(&self) -> Error {
        budget::exceeded("the pattern, in hashlife,", self.store.budget)
    }
}

impl Engine for HashLife {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let mut left = generations.clone();
        // Short jumps come first: the pattern is smaller then, and an interrupted call resumes with the same jump.
        while let Some(lowest) = left.trailing_zeros() {
            if self.root.id == EMPTY {
                self.is_odd ^= self.alternates && lowest == 0;
                return Progress::done(generations.clone());
            }
            match self.make_room() {
                Err(error) => return Progress::failed(generations - left, error),
                Ok(false) => {}
                Ok(true) => {
                    let lowest = lowest as u32;
                    let resumed = self.unfinished.filter(|&power| power <= lowest && self.longest_jump < u32::MAX);
                    let power = resumed.unwrap_or(lowest).min(self.longest_jump);
                    if self.attempt(power, control) {
                        left -= BigUint::from(1u8) << power;
                    }
                }
            }
            if control.should_stop() {
                break;
            }
        }
        Progress::done(generations - left)
    }

    fn snapshot(&mut self) -> Result<Tree> {
        Ok(convert::export(&self.store, self.root))
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(Reader::new(&self.store, self.root).population(self.root.id))
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(bounds_of(&Reader::new(&self.store, self.root)))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        let present = Reader::new(&self.store, self.root);
        canvas.add_tree(&present);
        match &self.last_jump {
            _ if !canvas.wants_marks() => {}
            &Some(LastJump { from: Some(from), serial, .. }) => {
                canvas.mark_tree(&Reader::new(&self.store, from), jump::BASE_LEVEL, |node, _| {
                    if self.store.branch(node.id).was_computed_in(serial) { MarkKind::Miss } else { MarkKind::Hit }
                });
            }
            _ => canvas.mark_tree(&present, jump::BASE_LEVEL, |_, _| MarkKind::Chunk),
        }
        Ok(())
    }

    fn stats(&self) -> Stats {
        let (hits, misses) = self.last_jump.as_ref().map_or((0, 0), |last| (last.hits, last.misses));
        let figures = vec![
            ("nodes", Figure::Count(self.store.len() as u64)),
            ("hit rate", Figure::share(hits, hits + misses)),
            ("budget used", Figure::share(self.store.bytes(), self.store.budget)),
            ("collections", Figure::Count(self.collections)),
        ];
        Stats { memory: self.store.bytes(), figures, ..Stats::default() }
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
    }

    fn set_budget(&mut self, bytes: u64) {
        self.store.budget = bytes;
    }

    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        (self.unfinished, self.is_full) = (None, false);
        self.workers.iter_mut().for_each(|worker| worker.get_mut().pins.clear());
        for may_collect in [true, false] {
            while !self.make_room()? {}
            if let Some(root) = convert::import(&mut self.store, &mut self.workers[0].get_mut().claims, setup.tree) {
                (self.root, self.is_odd) = (root, self.alternates && setup.is_odd);
                (self.last_jump, self.longest_jump) = (None, u32::MAX);
                return Ok(true);
            }
            if may_collect {
                self.start_collection();
                self.collection.iter_mut().for_each(Collection::keep_no_cache);
            }
        }
        // The old pattern and the new do not fit together.
        Ok(false)
    }
}
