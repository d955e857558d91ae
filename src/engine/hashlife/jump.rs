//! The recursion that computes a jump of 2^k generations, on one thread or many.
//!
//! Threads are given no tasks. All run the same recursion from the root and share every result through the store. A
//! thread flags the node that it is computing; the others pass over it, and if nothing else is left at that level
//! they go inside it and help. So there is no queue and no lock, and a thread alone pays nothing for any of it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::collect::MOST_HITS;
use super::key::{EMPTY, Hashed, Id};
use super::recent::Recent;
use super::square::{BaseCase, Square};
use super::store::{Claims, Full, Key, Root, Step, Store};
use crate::kernel::Kernel;
use crate::platform::arena::prefetch;
use crate::platform::control::Control;

/// The level whose results come from the kernel.
pub(super) const BASE_LEVEL: u32 = Square::LEVEL + 1;
/// Below this level a node is too little work to be worth flagging.
const SHARED_LEVEL: u32 = 8;

/// Why a jump unwound. A full store matters more than the stop that it causes in other threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Halt {
    Full,
    Stopped,
}

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// What a thread keeps from one jump to the next.
#[repr(align(128))]
pub(super) struct Worker {
    kernel: Kernel,
    index: usize,
    pub claims: Claims,
    pub recent: Recent,
    /// The branches that the thread was working on when it last unwound.
    pub pins: Vec<Id>,
    /// In the present jump.
    pub hits: u64,
    pub misses: u64,
}

impl Worker {
    pub(super) fn new(kernel: Kernel, index: usize) -> Self {
        Self {
            kernel,
            index,
            claims: Claims::default(),
            recent: Recent::default(),
            pins: Vec::new(),
            hits: 0,
            misses: 0,
        }
    }

    pub(super) fn begin_jump(&mut self) {
        (self.hits, self.misses) = (0, 0);
    }

    /// Gives up the ids that the thread knows of for a collection, and hands over its pins.
    pub(super) fn leave_store(&mut self) -> Vec<Id> {
        (self.claims, self.recent) = Default::default();
        std::mem::take(&mut self.pins)
    }
}

/// What the threads of one attempt at a jump share.
pub(super) struct Jump<'a> {
    store: &'a Store,
    root: Root,
    power: u32,
    is_odd: bool,
    serial: u32,
    control: &'a Control,
    is_over: AtomicBool,
}

/// The padded root that a jump started from, and the root that it reached.
type Outcome = Result<(Root, Root), Halt>;

impl<'a> Jump<'a> {
    pub(super) fn new(
        store: &'a Store,
        root: Root,
        power: u32,
        is_odd: bool,
        serial: u32,
        control: &'a Control,
    ) -> Self {
        Self { store, root, power, is_odd, serial, control, is_over: AtomicBool::new(false) }
    }

    /// Also stops once the jump has computed `most_misses` results.
    pub(super) fn run_alone(&self, worker: &mut Worker, most_misses: u64) -> Outcome {
        self.run::<false>(worker, most_misses)
    }

    pub(super) fn run_shared(&self, worker: &mut Worker) -> Outcome {
        let outcome = self.run::<true>(worker, u64::MAX);
        self.is_over.store(true, Ordering::Relaxed);
        outcome
    }

    fn run<const SHARED: bool>(&self, worker: &mut Worker, most_misses: u64) -> Outcome {
        let next_poll = worker.misses + Thread::<SHARED>::POLL_MISSES;
        Thread::<SHARED> { jump: self, store: self.store, worker, next_poll, most_misses }.run()
    }
}

struct Thread<'a, const SHARED: bool> {
    jump: &'a Jump<'a>,
    store: &'a Store,
    worker: &'a mut Worker,
    next_poll: u64,
    most_misses: u64,
}

/// The 2x2 square of a grid of ids that starts `(x, y)` into it.
#[inline(always)]
fn quad<const N: usize>(grid: &[Id; N], x: usize, y: usize) -> [Id; 4] {
    let (side, at) = (N.isqrt(), y * N.isqrt() + x);
    [grid[at], grid[at + 1], grid[at + side], grid[at + side + 1]]
}

impl<const SHARED: bool> Thread<'_, SHARED> {
    /// Results computed between looks at the clock, and at whether another thread has ended the jump.
    const POLL_MISSES: u64 = if SHARED { 64 } else { 1024 };

    fn run(&mut self) -> Outcome {
        // The result is the central half, and the pattern may spread by a cell each generation.
        let mut from = self.jump.root;
        while from.level < self.jump.root.level.max(self.jump.power + 1) + 2 {
            let children = self.store.branch(from.id).children();
            let padded: [_; 4] = std::array::from_fn(|at| {
                std::array::from_fn(|inner| if inner == 3 - at { children[at] } else { EMPTY })
            });
            let quadrants = self.intern_all::<[Id; 4], 4>(&padded)?;
            from = Root { id: self.intern(&quadrants)?, level: from.level + 1 };
        }
        self.worker.pins.push(from.id);

        let [id] = self.results([from.id], from.level)?;
        let mut to = Root { id, level: from.level - 1 };
        while to.level > Root::LEAST_LEVEL {
            let grid = self.grandchildren(self.store.branch(to.id).children());
            if (0..16).any(|at| grid[at] != EMPTY && !matches!(at, 5 | 6 | 9 | 10)) {
                break;
            }
            to = Root { id: self.intern(&quad(&grid, 1, 1))?, level: to.level - 1 };
        }
        Ok((from, to))
    }

    /// Nodes too small for the whole jump go as far as they can, so their results serve every larger step too.
    #[inline(always)]
    fn step(&self, level: u32) -> Step {
        Step::new(self.jump.power.min(level - 2), self.jump.is_odd)
    }

    /// The four quadrants of the result of a node above the base level. What they came from is left pinned.
    #[inline(never)]
    fn compute(&mut self, id: Id, level: u32) -> Result<[Id; 4], Halt> {
        self.poll()?;
        let children @ [nw, ne, sw, se] = self.store.branch(id).children();
        let [north, west, middle, east, south] = self.intern_all(&self.between(children))?;
        let nine = [nw, north, ne, west, middle, east, sw, south, se];
        self.worker.pins.extend(nine);
        let halfway = self.results(nine, level - 1)?;

        let quads = [quad(&halfway, 0, 0), quad(&halfway, 1, 0), quad(&halfway, 0, 1), quad(&halfway, 1, 1)];
        if self.jump.power < level - 2 {
            return Ok(self.centers(&quads, level - 2)?);
        }
        let four = self.intern_all(&quads)?;
        self.worker.pins.extend(four);
        self.results(four, level - 1)
    }

    /// Joins the quadrants of a node's result, and remembers it.
    #[inline(always)]
    fn conclude<K: Key>(&mut self, id: Id, level: u32, result: &K, hash: u32) -> Result<Id, Full> {
        let result = self.find(result, hash)?;
        self.store.branch(id).remember(self.step(level), result, self.jump.serial);
        self.worker.misses += 1;
        Ok(result)
    }

    /// The contents of the five squares that overlap two or four of a node's children.
    #[inline(always)]
    fn between(&self, children: [Id; 4]) -> [[Id; 4]; 5] {
        let grid = self.grandchildren(children);
        [quad(&grid, 1, 0), quad(&grid, 0, 1), quad(&grid, 1, 1), quad(&grid, 2, 1), quad(&grid, 1, 2)]
    }

    /// The results of some nodes of one level, remembered or computed.
    #[inline(always)]
    fn results<const N: usize>(&mut self, nodes: [Id; N], level: u32) -> Result<[Id; N], Halt> {
        let (store, step) = (self.store, self.step(level));
        let mut results = [EMPTY; N];
        let (mut missing, mut twins) = (0u32, 0u32);
        // Without branches, since hits follow no pattern. The empty node's result is never stored, and is empty.
        for (at, &id) in nodes.iter().enumerate() {
            let branch = store.branch(id);
            let result = branch.result(step);
            results[at] = result.unwrap_or(EMPTY);
            missing |= u32::from(result.is_none() & (id != EMPTY)) << at;
            self.worker.hits += u64::from(result.is_some());
            let hits = branch.hits.load(Ordering::Relaxed);
            let counted = hits + u8::from(result.is_some() & (hits < MOST_HITS));
            if !SHARED || counted != hits {
                branch.hits.store(counted, Ordering::Relaxed);
            }
        }
        if missing == 0 {
            return Ok(results);
        }
        for at in bits(missing) {
            twins |= u32::from(
                nodes.iter().fold(0, |same, &id| same >> 1 | u32::from(id == nodes[at]) << (N - 1))
                    & missing
                    & ((1 << at) - 1)
                    != 0,
            ) << at;
            for child in store.branch(nodes[at]).children() {
                if level == BASE_LEVEL { store.prefetch_square(child) } else { prefetch(store.branch(child)) }
            }
        }
        missing &= !twins;
        if level == BASE_LEVEL {
            self.base_cases(&nodes, missing, &mut results)?;
        } else if SHARED && level >= SHARED_LEVEL {
            self.share(&nodes, missing, level, &mut results)?;
        } else {
            self.compute_all(&nodes, missing, level, &mut results)?;
        }
        for at in bits(twins) {
            results[at] = store.branch(nodes[at]).any_result();
        }
        Ok(results)
    }

    /// Computes the missing results, overlapping the cache misses of each with the work on the others.
    #[inline(always)]
    fn compute_all(&mut self, nodes: &[Id], missing: u32, level: u32, results: &mut [Id]) -> Result<(), Halt> {
        let (store, pinned) = (self.store, self.worker.pins.len());
        let mut pending: Option<(usize, [Id; 4], u32)> = None;
        let mut left = missing;
        for at in bits(missing) {
            left &= left - 1;
            if let Some(next) = bits(left).next() {
                for key in &self.between(store.branch(nodes[next]).children()) {
                    self.aim(key);
                }
            }
            let quadrants = self.compute(nodes[at], level)?;
            if let Some((earlier, quadrants, hash)) = pending.replace((at, quadrants, self.aim(&quadrants))) {
                results[earlier] = self.conclude(nodes[earlier], level, &quadrants, hash)?;
            }
        }
        if let Some((last, quadrants, hash)) = pending {
            results[last] = self.conclude(nodes[last], level, &quadrants, hash)?;
        }
        self.worker.pins.truncate(pinned);
        Ok(())
    }

    fn compute_one(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        let mut result = [EMPTY];
        self.compute_all(&[id], 1, level, &mut result)?;
        Ok(result[0])
    }

    /// Computes the missing results that no other thread is on, and then helps with the rest.
    fn share(&mut self, nodes: &[Id], missing: u32, level: u32, results: &mut [Id]) -> Result<(), Halt> {
        // Threads start at different places, to stay out of each other's way for as long as they can.
        let later = u32::MAX << ((self.worker.index * 5) % nodes.len());
        let order = |set: u32| bits(set & later).chain(bits(set & !later));
        let mut taken = 0;
        for at in order(missing) {
            let branch = self.store.branch(nodes[at]);
            if let Some(result) = branch.result(self.step(level)) {
                results[at] = result;
            } else if branch.is_busy.swap(true, Ordering::Relaxed) {
                taken |= 1 << at;
            } else {
                let result = self.compute_one(nodes[at], level);
                branch.is_busy.store(false, Ordering::Relaxed);
                results[at] = result?;
            }
        }
        for at in order(taken) {
            let known = self.store.branch(nodes[at]).result(self.step(level));
            results[at] = known.map_or_else(|| self.compute_one(nodes[at], level), Ok)?;
        }
        Ok(())
    }

    /// Runs the kernel on the missing nodes, while the table slots for their results are on their way.
    #[inline(never)]
    fn base_cases<const N: usize>(&mut self, nodes: &[Id; N], missing: u32, results: &mut [Id; N]) -> Result<(), Full> {
        let store = self.store;
        let (generations, is_odd) = (1 << self.jump.power.min(BASE_LEVEL - 2), self.jump.is_odd);
        let mut pending: Option<(usize, u32)> = None;
        let mut squares = [Square::EMPTY; 2];
        let mut turn = 0;
        for at in bits(missing) {
            let quadrants = store.branch(nodes[at]).children().map(|child| store.square(child));
            self.worker.kernel.run(BaseCase { quadrants, generations, is_odd, result: &mut squares[turn] });
            let hash = self.aim(&squares[turn]);
            turn ^= 1;
            if let Some((earlier, hash)) = pending.replace((at, hash)) {
                results[earlier] = self.conclude(nodes[earlier], BASE_LEVEL, &squares[turn], hash)?;
            }
        }
        if let Some((last, hash)) = pending {
            results[last] = self.conclude(nodes[last], BASE_LEVEL, &squares[turn ^ 1], hash)?;
        }
        Ok(())
    }

    /// The middles of four squares of nodes, each of the nodes' own level.
    #[inline(never)]
    fn centers(&mut self, quads: &[[Id; 4]; 4], level: u32) -> Result<[Id; 4], Full> {
        let store = self.store;
        if level == Square::LEVEL {
            return self.intern_all(&quads.map(|quad| Square::center(quad.map(|id| store.square(id)))));
        }
        self.intern_all::<[Id; 4], 4>(
            &quads.map(|quad| std::array::from_fn(|at| store.branch(quad[at]).children()[3 - at])),
        )
    }

    /// A 4x4 grid, in reading order.
    #[inline(always)]
    fn grandchildren(&self, children: [Id; 4]) -> [Id; 16] {
        let children = children.map(|child| self.store.branch(child).children());
        std::array::from_fn(|at| children[at / 8 * 2 + at % 4 / 2][at / 4 % 2 * 2 + at % 2])
    }

    #[inline(always)]
    fn intern(&mut self, children: &[Id; 4]) -> Result<Id, Full> {
        self.find(children, children.hash())
    }

    /// Hashes a key, and starts fetching the memory that finding it will need.
    #[inline(always)]
    fn aim<K: Key>(&self, key: &K) -> u32 {
        let hash = key.hash();
        self.store.prefetch::<K>(self.recall::<K>(hash), hash);
        hash
    }

    #[inline(always)]
    fn recall<K: Key>(&self, hash: u32) -> Id {
        K::own(self.worker.recent.get(hash))
    }

    #[inline(always)]
    fn find<K: Key>(&mut self, key: &K, hash: u32) -> Result<Id, Full> {
        let mut id = self.recall::<K>(hash);
        if !self.store.holds(id, key) {
            id = self.store.intern(key, hash, &mut self.worker.claims, SHARED)?;
            self.worker.recent.put(hash, id);
        }
        Ok(id)
    }

    #[inline(always)]
    fn intern_all<K: Key, const N: usize>(&mut self, keys: &[K; N]) -> Result<[Id; N], Full> {
        let store = self.store;
        let (mut hashes, mut ids, mut unknown) = ([0; N], [EMPTY; N], 0);
        for at in 0..N {
            hashes[at] = keys[at].hash();
            ids[at] = self.recall::<K>(hashes[at]);
            store.prefetch::<K>(ids[at], hashes[at]);
        }
        for at in 0..N {
            unknown |= u32::from(!store.holds(ids[at], &keys[at])) << at;
        }
        if unknown & (unknown.wrapping_sub(1)) != 0 {
            for at in bits(unknown) {
                store.prefetch::<K>(store.guess::<K>(hashes[at]), hashes[at]);
            }
        }
        for at in bits(unknown) {
            ids[at] = store.intern(&keys[at], hashes[at], &mut self.worker.claims, SHARED)?;
            self.worker.recent.put(hashes[at], ids[at]);
        }
        Ok(ids)
    }

    #[inline(always)]
    fn poll(&mut self) -> Result<(), Halt> {
        if self.worker.misses < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.worker.misses + Self::POLL_MISSES;
        let is_over = self.worker.misses >= self.most_misses || self.jump.is_over.load(Ordering::Relaxed);
        if is_over || self.jump.control.should_stop() { Err(Halt::Stopped) } else { Ok(()) }
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}
