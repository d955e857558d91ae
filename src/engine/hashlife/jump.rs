//! The recursion that computes a jump of 2^k generations, on one thread or many.
//!
//! Threads are given no tasks. All run the same recursion from the root and share every result through the store. A
//! thread flags the node that it is computing; the others pass over it, and if nothing else is left at that level
//! they go inside it and help. So there is no queue and no lock, and a thread alone pays nothing for any of it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::leaf::QuadLeaf;
use super::root::Root;
use crate::base::bits::set_bits;
use crate::engine::node_store::{Interner, NodeId, NodeKey, Nodes, ResultStep, StoreFull};
use crate::platform::control::Control;

/// Why a jump unwound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Full,
    Stopped,
}

impl From<StoreFull> for Halt {
    fn from(_: StoreFull) -> Self {
        Self::Full
    }
}

/// What a thread keeps from one attempt at a jump to the next. It is aligned so that threads share no cache line.
#[repr(align(128))]
pub(super) struct JumpWorker<L: QuadLeaf> {
    kernel: L::Kernel,
    index: usize,
    /// The branches that the thread was working on when it last unwound.
    pub pins: Vec<NodeId>,
    /// Results that it found remembered, in the present jump.
    pub hits: u64,
    /// Results that it computed, in the present jump.
    pub misses: u64,
    /// The highest level at which it has finished results, since this was last cleared.
    pub finished_level: u32,
}

impl<L: QuadLeaf> JumpWorker<L> {
    pub(super) fn new(kernel: L::Kernel, index: usize) -> Self {
        Self { kernel, index, pins: Vec::new(), hits: 0, misses: 0, finished_level: 0 }
    }
}

/// What the threads of one attempt at a jump share.
pub(super) struct Jump<'a> {
    root: Root,
    power: u32,
    is_odd: bool,
    serial: u32,
    control: &'a Control,
    /// Set by the first thread to finish or unwind, which stops the others.
    is_over: AtomicBool,
}

#[derive(Clone, Copy)]
pub(super) struct FinishedJump {
    /// The root that it started from, with its padding.
    pub from: Root,
    pub to: Root,
}

impl<'a> Jump<'a> {
    pub(super) fn new(root: Root, power: u32, is_odd: bool, serial: u32, control: &'a Control) -> Self {
        Self { root, power, is_odd, serial, control, is_over: AtomicBool::new(false) }
    }

    /// About how deep the recursion goes.
    pub(super) fn depth(&self) -> u32 {
        self.root.level.max(self.power)
    }

    /// Also stops once the jump has computed `most_misses` results.
    pub(super) fn run_alone<L: QuadLeaf>(
        &self,
        interner: Interner<'_, L, false>,
        worker: &mut JumpWorker<L>,
        most_misses: u64,
    ) -> Result<FinishedJump, Halt> {
        Recursion::new(self, interner, worker, most_misses).run()
    }

    pub(super) fn run_shared<L: QuadLeaf>(
        &self,
        interner: Interner<'_, L, true>,
        worker: &mut JumpWorker<L>,
    ) -> Result<FinishedJump, Halt> {
        let outcome = Recursion::new(self, interner, worker, u64::MAX).run();
        self.is_over.store(true, Ordering::Relaxed);
        outcome
    }
}

/// One thread's part in a jump.
struct Recursion<'a, L: QuadLeaf, const SHARED: bool> {
    jump: &'a Jump<'a>,
    interner: Interner<'a, L, SHARED>,
    worker: &'a mut JumpWorker<L>,
    /// The count of misses at which to check again whether to stop.
    next_poll: u64,
    most_misses: u64,
}

impl<'a, L: QuadLeaf, const SHARED: bool> Recursion<'a, L, SHARED> {
    /// Below this level a node is too little work to be worth flagging.
    const SHARED_LEVEL: u32 = L::BASE_LEVEL + 2;
    /// Results computed between looks at the clock, and at whether another thread has ended the jump.
    const POLL_MISSES: u64 = if SHARED { 64 } else { 1024 };

    fn new(
        jump: &'a Jump<'a>,
        interner: Interner<'a, L, SHARED>,
        worker: &'a mut JumpWorker<L>,
        most_misses: u64,
    ) -> Self {
        let next_poll = worker.misses + Self::POLL_MISSES;
        Self { jump, interner, worker, next_poll, most_misses }
    }

    fn run(&mut self) -> Result<FinishedJump, Halt> {
        let from = self.padded_root()?;
        self.worker.pins.push(from.id);
        let [id] = self.results([from.id], from.level)?;
        let to = self.without_padding(Root { id, level: from.level - 1 })?;
        Ok(FinishedJump { from, to })
    }

    /// A result is only the central half of its node, and the pattern may spread by a cell each generation.
    fn padded_root(&mut self) -> Result<Root, StoreFull> {
        const EMPTY: NodeId = NodeId::EMPTY;
        let mut root = self.jump.root;
        let level = root.level.max(self.jump.power + 1) + 2;
        while root.level < level {
            let [nw, ne, sw, se] = self.nodes().branch(root.id).children();
            let quadrants = self.interner.intern_all(&[
                [EMPTY, EMPTY, EMPTY, nw],
                [EMPTY, EMPTY, ne, EMPTY],
                [EMPTY, sw, EMPTY, EMPTY],
                [se, EMPTY, EMPTY, EMPTY],
            ])?;
            root = Root { id: self.interner.intern(&quadrants)?, level: root.level + 1 };
        }
        Ok(root)
    }

    /// Takes the central half for as long as that holds every cell.
    fn without_padding(&mut self, mut root: Root) -> Result<Root, StoreFull> {
        const BORDER: [usize; 12] = [0, 1, 2, 3, 4, 7, 8, 11, 12, 13, 14, 15];
        while root.level > Root::least_level(L::LEVEL) {
            let grid = self.grandchildren(self.nodes().branch(root.id).children());
            if BORDER.iter().any(|&at| !grid[at].is_empty()) {
                break;
            }
            root = Root { id: self.interner.intern(&quad(&grid, 1, 1))?, level: root.level - 1 };
        }
        Ok(root)
    }

    #[inline(always)]
    fn nodes(&self) -> &'a Nodes<L> {
        self.interner.nodes()
    }

    /// Nodes too small for the whole jump go as far as they can, so their results serve every larger step too.
    #[inline(always)]
    fn step(&self, level: u32) -> ResultStep {
        ResultStep::new(self.jump.power.min(level - 2), self.jump.is_odd)
    }

    /// The four quadrants of the result of a node above the base level. What they came from is left pinned.
    #[inline(never)]
    fn compute(&mut self, id: NodeId, level: u32) -> Result<[NodeId; 4], Halt> {
        self.poll()?;
        let children = self.nodes().branch(id).children();
        let [nw, ne, sw, se] = children;
        let [north, west, middle, east, south] = self.interner.intern_all(&self.between(children))?;
        let nine = [nw, north, ne, west, middle, east, sw, south, se];
        self.worker.pins.extend(nine);
        let halfway = self.results(nine, level - 1)?;

        let quads = [quad(&halfway, 0, 0), quad(&halfway, 1, 0), quad(&halfway, 0, 1), quad(&halfway, 1, 1)];
        if self.jump.power < level - 2 {
            return Ok(self.centers(&quads, level - 2)?);
        }
        let four = self.interner.intern_all(&quads)?;
        self.worker.pins.extend(four);
        self.results(four, level - 1)
    }

    /// Interns a node's result, and remembers it.
    #[inline(always)]
    fn save_result(
        &mut self,
        id: NodeId,
        step: ResultStep,
        result: &impl NodeKey<L>,
        hash: u32,
    ) -> Result<NodeId, StoreFull> {
        let result = self.interner.intern_hashed(result, hash)?;
        self.nodes().branch(id).remember(step, result, self.jump.serial);
        self.worker.misses += 1;
        Ok(result)
    }

    /// The contents of the five squares that overlap two or four of a node's children.
    #[inline(always)]
    fn between(&self, children: [NodeId; 4]) -> [[NodeId; 4]; 5] {
        let grid = self.grandchildren(children);
        [quad(&grid, 1, 0), quad(&grid, 0, 1), quad(&grid, 1, 1), quad(&grid, 2, 1), quad(&grid, 1, 2)]
    }

    /// The results of some nodes of one level, remembered or computed.
    #[inline(always)]
    fn results<const N: usize>(&mut self, ids: [NodeId; N], level: u32) -> Result<[NodeId; N], Halt> {
        let nodes = self.nodes();
        let step = self.step(level);
        let mut results = [NodeId::EMPTY; N];
        let mut missing = 0u32;
        let mut hits = 0;
        // Without branches, since hits follow no pattern. The empty node's result is never stored, and is empty.
        for (at, &id) in ids.iter().enumerate() {
            let branch = nodes.branch(id);
            let result = branch.result(step);
            results[at] = result.unwrap_or(NodeId::EMPTY);
            missing |= u32::from(result.is_none() & !id.is_empty()) << at;
            hits += u64::from(result.is_some());
            branch.count_hit::<SHARED>(result.is_some());
        }
        self.worker.hits += hits;
        if missing == 0 {
            return Ok(results);
        }

        // A node that is missing more than once is computed only the first time.
        let mut repeats = 0u32;
        for at in set_bits(missing) {
            let missing_earlier = missing & ((1 << at) - 1);
            repeats |= u32::from(positions_of(ids[at], &ids) & missing_earlier != 0) << at;
            for child in nodes.branch(ids[at]).children() {
                if level == L::BASE_LEVEL {
                    nodes.prefetch_leaf(child);
                } else {
                    nodes.prefetch_branch(child);
                }
            }
        }
        missing &= !repeats;
        if level == L::BASE_LEVEL {
            self.base_cases(&ids, missing, &mut results)?;
        } else if SHARED && level >= Self::SHARED_LEVEL {
            self.compute_shared(&ids, missing, level, &mut results)?;
        } else {
            self.compute_all(&ids, missing, level, &mut results)?;
        }
        for at in set_bits(repeats) {
            results[at] = nodes.branch(ids[at]).any_result();
        }
        Ok(results)
    }

    /// Computes the missing results. To overlap cache misses with work, each node's lookups are prefetched before the
    /// previous node is computed, and its result is saved after the next.
    #[inline(always)]
    fn compute_all(&mut self, ids: &[NodeId], missing: u32, level: u32, results: &mut [NodeId]) -> Result<(), Halt> {
        let nodes = self.nodes();
        let step = self.step(level);
        let pins_before = self.worker.pins.len();
        let mut unsaved: Option<(usize, [NodeId; 4], u32)> = None;
        let mut later = missing;
        for at in set_bits(missing) {
            later &= later - 1;
            if let Some(next) = set_bits(later).next() {
                for key in &self.between(nodes.branch(ids[next]).children()) {
                    self.interner.prefetch(key);
                }
            }
            let quadrants = self.compute(ids[at], level)?;
            let hash = self.interner.prefetch(&quadrants);
            if let Some((previous, quadrants, hash)) = unsaved {
                results[previous] = self.save_result(ids[previous], step, &quadrants, hash)?;
            }
            unsaved = Some((at, quadrants, hash));
        }
        if let Some((last, quadrants, hash)) = unsaved {
            results[last] = self.save_result(ids[last], step, &quadrants, hash)?;
        }
        self.worker.pins.truncate(pins_before);
        self.worker.finished_level = self.worker.finished_level.max(level);
        Ok(())
    }

    fn compute_one(&mut self, id: NodeId, level: u32) -> Result<NodeId, Halt> {
        let mut result = [NodeId::EMPTY];
        self.compute_all(&[id], 1, level, &mut result)?;
        Ok(result[0])
    }

    /// Computes the missing results that no other thread is on, and then helps with the rest.
    fn compute_shared(&mut self, ids: &[NodeId], missing: u32, level: u32, results: &mut [NodeId]) -> Result<(), Halt> {
        // Threads start at different places, to stay out of each other's way for as long as they can.
        let start = self.worker.index * 5 % ids.len();
        let from_start = u32::MAX << start;
        let in_order = |set: u32| set_bits(set & from_start).chain(set_bits(set & !from_start));

        let mut busy = 0;
        for at in in_order(missing) {
            let branch = self.nodes().branch(ids[at]);
            if let Some(result) = branch.result(self.step(level)) {
                results[at] = result;
            } else if branch.try_set_busy() {
                let result = self.compute_one(ids[at], level);
                branch.clear_busy();
                results[at] = result?;
            } else {
                busy |= 1 << at;
            }
        }
        for at in in_order(busy) {
            results[at] = match self.nodes().branch(ids[at]).result(self.step(level)) {
                Some(result) => result,
                None => self.compute_one(ids[at], level)?,
            };
        }
        Ok(())
    }

    /// Runs the kernel on the missing nodes. Each result is saved after the next is computed, by which time its slot
    /// in the table has been fetched.
    #[inline(never)]
    fn base_cases<const N: usize>(
        &mut self,
        ids: &[NodeId; N],
        missing: u32,
        results: &mut [NodeId; N],
    ) -> Result<(), StoreFull> {
        let nodes = self.nodes();
        let generations = 1 << self.jump.power.min(L::BASE_LEVEL - 2);
        let is_odd = self.jump.is_odd;
        let step = self.step(L::BASE_LEVEL);
        let mut unsaved: Option<(usize, u32)> = None;
        // The kernel writes `squares[turn]`, while the other holds the unsaved result.
        let mut squares = [L::EMPTY; 2];
        let mut turn = 0;
        for at in set_bits(missing) {
            let quadrants = self.leaves(nodes.branch(ids[at]).children());
            L::advance(&mut self.worker.kernel, quadrants, generations, is_odd, &mut squares[turn]);
            let hash = self.interner.prefetch(&squares[turn]);
            if let Some((previous, hash)) = unsaved {
                results[previous] = self.save_result(ids[previous], step, &squares[turn ^ 1], hash)?;
            }
            unsaved = Some((at, hash));
            turn ^= 1;
        }
        if let Some((last, hash)) = unsaved {
            results[last] = self.save_result(ids[last], step, &squares[turn ^ 1], hash)?;
        }
        Ok(())
    }

    /// The middles of four squares of nodes, each of the nodes' own level.
    #[inline(never)]
    fn centers(&mut self, quads: &[[NodeId; 4]; 4], level: u32) -> Result<[NodeId; 4], StoreFull> {
        if level == L::LEVEL {
            let mut centers = [L::EMPTY; 4];
            for (center, &children) in centers.iter_mut().zip(quads) {
                *center = L::center(self.leaves(children));
            }
            return self.interner.intern_all(&centers);
        }
        let mut centers = [[NodeId::EMPTY; 4]; 4];
        for (center, &children) in centers.iter_mut().zip(quads) {
            *center = quad(&self.grandchildren(children), 1, 1);
        }
        self.interner.intern_all(&centers)
    }

    #[inline(always)]
    fn leaves(&self, [nw, ne, sw, se]: [NodeId; 4]) -> [&'a L; 4] {
        let nodes = self.nodes();
        [nodes.leaf(nw), nodes.leaf(ne), nodes.leaf(sw), nodes.leaf(se)]
    }

    /// A 4x4 grid, in reading order.
    #[inline(always)]
    #[rustfmt::skip]
    fn grandchildren(&self, children: [NodeId; 4]) -> [NodeId; 16] {
        let nodes = self.nodes();
        let nw = nodes.branch(children[0]).children();
        let ne = nodes.branch(children[1]).children();
        let sw = nodes.branch(children[2]).children();
        let se = nodes.branch(children[3]).children();
        [
            nw[0], nw[1], ne[0], ne[1],
            nw[2], nw[3], ne[2], ne[3],
            sw[0], sw[1], se[0], se[1],
            sw[2], sw[3], se[2], se[3],
        ]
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

/// The 2x2 square that starts at `(x, y)` in a square grid of ids.
#[inline(always)]
fn quad<const N: usize>(grid: &[NodeId; N], x: usize, y: usize) -> [NodeId; 4] {
    let side = N.isqrt();
    let at = y * side + x;
    [grid[at], grid[at + 1], grid[at + side], grid[at + side + 1]]
}

/// A bit for each place where `ids` has `id`.
#[inline(always)]
fn positions_of<const N: usize>(id: NodeId, ids: &[NodeId; N]) -> u32 {
    let mut positions = 0;
    for (at, &other) in ids.iter().enumerate() {
        positions |= u32::from(other == id) << at;
    }
    positions
}
