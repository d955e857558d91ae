//! The recursion that computes a jump of 2^k generations, on one thread or many.
//!
//! Threads are given no tasks. All run the same recursion from the root and share every result through the store. A
//! thread claims the nodes that it is computing; the others pass over them, and if nothing else is left at that level
//! they go inside them and help. So there is no queue and no lock.
//!
//! The recursion takes a [batch](super::batch) of nodes at a time, and its next batches come from the parts of them all.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::batch::{BatchScratch, WIDEST_BATCH, grandchildren, prefetch, quad};
use super::leaf::QuadLeaf;
use super::root::Root;
use crate::engine::node_store::{Interner, NodeId, Nodes, ResultStep, StoreFull};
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
    scratch: Box<BatchScratch<L>>,
    /// The branches whose results the thread is waiting for, or was when it last unwound.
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
        let scratch = Box::new(BatchScratch::new());
        Self { kernel, index, scratch, pins: Vec::new(), hits: 0, misses: 0, finished_level: 0 }
    }
}

/// What the threads of one attempt at a jump share.
pub(super) struct Jump<'a> {
    root: Root,
    power: u32,
    is_odd: bool,
    serial: u32,
    batch_width: usize,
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
    pub(super) fn new(
        root: Root,
        power: u32,
        is_odd: bool,
        serial: u32,
        batch_width: usize,
        control: &'a Control,
    ) -> Self {
        Self { root, power, is_odd, serial, batch_width, control, is_over: AtomicBool::new(false) }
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
        let pins_before = self.worker.pins.len();
        self.worker.pins.push(from.id);
        self.resolve(pins_before..pins_before + 1, from.level)?;
        let id = self.nodes().branch(from.id).any_result();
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
            let mut quadrants = [EMPTY; 4];
            let padded = [
                [EMPTY, EMPTY, EMPTY, nw],
                [EMPTY, EMPTY, ne, EMPTY],
                [EMPTY, sw, EMPTY, EMPTY],
                [se, EMPTY, EMPTY, EMPTY],
            ];
            self.interner.intern_all(&padded, &mut quadrants)?;
            root = Root { id: self.interner.intern(&quadrants)?, level: root.level + 1 };
        }
        Ok(root)
    }

    /// Takes the central half for as long as that holds every cell.
    fn without_padding(&mut self, mut root: Root) -> Result<Root, StoreFull> {
        const BORDER: [usize; 12] = [0, 1, 2, 3, 4, 7, 8, 11, 12, 13, 14, 15];
        while root.level > Root::least_level(L::LEVEL) {
            let grid = grandchildren(self.nodes(), self.nodes().branch(root.id).children());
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

    /// Sees that each of some pinned nodes of one level has its result.
    #[inline(never)]
    fn resolve(&mut self, wanted: Range<usize>, level: u32) -> Result<(), Halt> {
        if !SHARED {
            return self.resolve_unclaimed(wanted, level);
        }
        // Threads start at different places, to stay out of each other's way for as long as they can.
        let start = wanted.start + wanted.len() * (self.worker.index * 5 % 9) / 9;
        self.resolve_unclaimed(start..wanted.end, level)?;
        self.resolve_unclaimed(wanted.start..start, level)?;
        self.help_with(wanted, level)
    }

    /// Computes the missing results that no other thread is on.
    #[inline(always)]
    fn resolve_unclaimed(&mut self, mut wanted: Range<usize>, level: u32) -> Result<(), Halt> {
        let nodes = self.nodes();
        let step = self.step(level);
        let width = self.jump.batch_width;
        let mut claimed = [NodeId::EMPTY; WIDEST_BATCH];
        while !wanted.is_empty() {
            let mut count = 0;
            let mut hits = 0;
            // Without branches, since hits follow no pattern. A node that is wanted twice is claimed only once.
            for &id in &self.worker.pins[wanted.clone()] {
                let branch = nodes.branch(id);
                let is_hit = branch.result(step).is_some();
                hits += u64::from(is_hit);
                branch.count_hit::<SHARED>(is_hit);
                claimed[count % WIDEST_BATCH] = id;
                count += usize::from(branch.claim_if::<SHARED>(!is_hit & !id.is_empty()));
                wanted.start += 1;
                if count == width {
                    break;
                }
            }
            self.worker.hits += hits;
            if count > 0 {
                let outcome = self.compute(&claimed[..count], level);
                for &id in &claimed[..count] {
                    nodes.branch(id).release();
                }
                outcome?;
            }
        }
        Ok(())
    }

    /// Goes inside the nodes that other threads have claimed and not yet finished.
    fn help_with(&mut self, mut wanted: Range<usize>, level: u32) -> Result<(), Halt> {
        let step = self.step(level);
        let mut unfinished = [NodeId::EMPTY; WIDEST_BATCH];
        while !wanted.is_empty() {
            let mut count = 0;
            while count < self.jump.batch_width
                && let Some(at) = wanted.next()
            {
                let id = self.worker.pins[at];
                let is_missing = self.nodes().branch(id).result(step).is_none() & !id.is_empty();
                if is_missing && !unfinished[..count].contains(&id) {
                    unfinished[count] = id;
                    count += 1;
                }
            }
            if count > 0 {
                self.compute(&unfinished[..count], level)?;
            }
        }
        Ok(())
    }

    /// Computes and remembers the results of a batch. If it unwinds, what it was working on is left pinned.
    #[inline(never)]
    fn compute(&mut self, batch: &[NodeId], level: u32) -> Result<(), Halt> {
        let nodes = self.nodes();
        for &id in batch {
            for child in nodes.branch(id).children() {
                prefetch(nodes, child, level - 1);
            }
        }
        let step = self.step(level);
        let Jump { power, is_odd, serial, .. } = *self.jump;
        let pins_before = self.worker.pins.len();

        let results = if level == L::BASE_LEVEL {
            let JumpWorker { kernel, scratch, .. } = &mut *self.worker;
            let generations = 1 << power.min(level - 2);
            let advance =
                |quadrants: [&L; 4], result: &mut L| L::advance(kernel, quadrants, generations, is_odd, result);
            scratch.stepped(&mut self.interner, batch, advance)?
        } else {
            self.poll()?;
            self.worker.scratch.add_quarters(&mut self.interner, batch, &mut self.worker.pins)?;
            let nines = pins_before..self.worker.pins.len();
            self.resolve(nines.clone(), level - 1)?;
            if power < level - 2 {
                self.worker.scratch.middles_of_results(&mut self.interner, &self.worker.pins[nines], level - 2)?
            } else {
                let squares =
                    self.worker.scratch.squares_of_results(&mut self.interner, &self.worker.pins[nines.clone()])?;
                self.worker.pins.extend_from_slice(squares);
                let fours = nines.end..self.worker.pins.len();
                self.resolve(fours.clone(), level - 1)?;
                self.worker.scratch.joined_results(&mut self.interner, &self.worker.pins[fours])?
            }
        };

        for (&id, &result) in batch.iter().zip(results) {
            nodes.branch(id).remember(step, result, serial);
        }
        self.worker.misses += batch.len() as u64;
        self.worker.finished_level = self.worker.finished_level.max(level);
        self.worker.pins.truncate(pins_before);
        Ok(())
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
