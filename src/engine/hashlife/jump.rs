//! The recursion that computes a jump of 2^k generations, on one thread or many.
//!
//! Threads are given no tasks. All run the same recursion from the root and share every result through the store. A
//! thread claims the nodes that it is computing; the others pass over them, and if nothing else is left at that level
//! they go inside them and help. So there is no queue and no lock.
//!
//! The recursion takes a [batch](super::batch) of nodes at a time, and its next batches come from the parts of them all.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::batch::{Combination, WIDEST_BATCH};
use super::halt::Halt;
use super::halves::{halves, join};
use super::leaf::QuadLeaf;
use super::padding::{padded, without_padding};
use super::root::Root;
use super::steps::JumpSteps;
use crate::engine::node_store::{Interner, NodeId, Nodes, ResultStep};
use crate::platform::control::Control;

/// Nodes that are wanted together are divided among at most this many threads, since a small share makes a narrow batch.
const MOST_SHARES: usize = 4;

/// What a thread keeps from one attempt at a jump to the next. It is aligned so that threads share no cache line.
#[repr(align(128))]
pub(super) struct JumpWorker<S> {
    steps: Box<S>,
    index: usize,
    /// The branches whose results the thread is waiting for, or was when it last unwound.
    pub pins: Vec<NodeId>,
    /// Results that it found remembered, in the present jump.
    pub hits: u64,
    /// Results that it computed, in the present jump.
    pub misses: u64,
    /// The highest level at which it has finished results, since this was last cleared.
    pub finished_level: u32,
    /// From this level up, the present jump has no room to find out whether halves are apart, and takes them not to be.
    pub untested_level: u32,
}

impl<S> JumpWorker<S> {
    pub(super) fn new(steps: S, index: usize) -> Self {
        Self {
            steps: Box::new(steps),
            index,
            pins: Vec::new(),
            hits: 0,
            misses: 0,
            finished_level: 0,
            untested_level: u32::MAX,
        }
    }
}

/// What the threads of one attempt at a jump share.
pub(super) struct Jump<'a> {
    root: Root,
    power: u32,
    is_odd: bool,
    serial: u32,
    room: JumpRoom,
    control: &'a Control,
    /// Set by the first thread to finish or unwind, which stops the others.
    is_over: AtomicBool,
}

/// How much work in progress the store can take, and on how many threads.
#[derive(Clone, Copy)]
pub(super) struct JumpRoom {
    pub batch_width: usize,
    pub threads: usize,
    /// Whether this jump has already filled the whole budget.
    pub has_collected: bool,
}

#[derive(Clone, Copy)]
pub(super) struct FinishedJump {
    /// The root that it started from, with its padding.
    pub from: Root,
    pub to: Root,
}

impl<'a> Jump<'a> {
    pub(super) fn new(root: Root, power: u32, is_odd: bool, serial: u32, room: JumpRoom, control: &'a Control) -> Self {
        Self { root, power, is_odd, serial, room, control, is_over: AtomicBool::new(false) }
    }

    /// About how deep the recursion goes.
    pub(super) fn depth(&self) -> u32 {
        self.root.level.max(self.power)
    }

    /// Also stops once the jump has computed `most_misses` results.
    pub(super) fn run_alone<S: JumpSteps>(
        &self,
        interner: Interner<'_, S::Leaf, false>,
        worker: &mut JumpWorker<S>,
        most_misses: u64,
    ) -> Result<FinishedJump, Halt> {
        Recursion::new(self, interner, worker, most_misses).run()
    }

    pub(super) fn run_shared<S: JumpSteps>(
        &self,
        interner: Interner<'_, S::Leaf, true>,
        worker: &mut JumpWorker<S>,
    ) -> Result<FinishedJump, Halt> {
        let outcome = Recursion::new(self, interner, worker, u64::MAX).run();
        self.is_over.store(true, Ordering::Relaxed);
        outcome
    }
}

/// One thread's part in a jump.
struct Recursion<'a, S: JumpSteps, const SHARED: bool> {
    jump: &'a Jump<'a>,
    interner: Interner<'a, S::Leaf, SHARED>,
    worker: &'a mut JumpWorker<S>,
    /// The count of misses at which to check again whether to stop.
    next_poll: u64,
    most_misses: u64,
}

impl<'a, S: JumpSteps, const SHARED: bool> Recursion<'a, S, SHARED> {
    /// Results computed between looks at the clock, and at whether another thread has ended the jump.
    const POLL_MISSES: u64 = if SHARED { 64 } else { 1024 };

    fn new(
        jump: &'a Jump<'a>,
        interner: Interner<'a, S::Leaf, SHARED>,
        worker: &'a mut JumpWorker<S>,
        most_misses: u64,
    ) -> Self {
        let next_poll = worker.misses + Self::POLL_MISSES;
        Self { jump, interner, worker, next_poll, most_misses }
    }

    fn run(&mut self) -> Result<FinishedJump, Halt> {
        // A result is only the central half of its node, and the pattern may spread by a cell each generation.
        let level = self.jump.root.level.max(self.jump.power + 1) + 2;
        let from = padded(&mut self.interner, self.jump.root, level)?;
        let pins_before = self.worker.pins.len();
        self.worker.pins.push(from.id);
        self.resolve(pins_before..pins_before + 1, level)?;
        let result = Root { id: self.nodes().branch(from.id).any_result(), level: level - 1 };
        Ok(FinishedJump { from, to: without_padding(&mut self.interner, result)? })
    }

    #[inline(always)]
    fn nodes(&self) -> &'a Nodes<S::Leaf> {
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
        // Each thread starts on a share of its own. One that claimed them all would leave the others to repeat its work.
        let shares = self.jump.room.threads.min(MOST_SHARES);
        let boundary = |share: usize| wanted.start + wanted.len() * share / shares;
        for turn in 0..shares {
            let share = (self.worker.index + turn) % shares;
            self.resolve_unclaimed(boundary(share)..boundary(share + 1), level)?;
        }
        self.help_with(wanted, level)
    }

    /// Computes the missing results that no other thread is on.
    #[inline(always)]
    fn resolve_unclaimed(&mut self, mut wanted: Range<usize>, level: u32) -> Result<(), Halt> {
        let nodes = self.nodes();
        let step = self.step(level);
        let width = self.jump.room.batch_width;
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
            while count < self.jump.room.batch_width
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
        if !S::HAS_SHIPS {
            return self.compute_whole(batch, level);
        }
        // The squares whose halves are apart go to the end.
        let mut sorted = [NodeId::EMPTY; WIDEST_BATCH];
        let mut first_apart = batch.len();
        let mut whole_count = 0;
        for &square in batch {
            if self.are_halves_apart(square, level)? {
                first_apart -= 1;
                sorted[first_apart] = square;
            } else {
                sorted[whole_count] = square;
                whole_count += 1;
            }
        }
        // In this order, since a half may be in the batch too, where it is claimed.
        let (whole, apart) = sorted[..batch.len()].split_at(whole_count);
        if !whole.is_empty() {
            self.compute_whole(whole, level)?;
        }
        if apart.is_empty() { Ok(()) } else { self.compute_apart(apart, level) }
    }

    /// A collection drops the nodes that this test makes, so one that fills the store would only start again.
    fn are_halves_apart(&mut self, square: NodeId, level: u32) -> Result<bool, Halt> {
        if level >= self.worker.untested_level {
            return Ok(false);
        }
        let outcome = self.worker.steps.are_halves_apart(&mut self.interner, square, level, self.jump.control);
        if outcome == Err(Halt::Full) && self.jump.room.has_collected {
            self.worker.untested_level = level;
        }
        outcome
    }

    #[inline(always)]
    fn compute_whole(&mut self, batch: &[NodeId], level: u32) -> Result<(), Halt> {
        let nodes = self.nodes();
        let step = self.step(level);
        let Jump { power, is_odd, serial, .. } = *self.jump;
        let pins_before = self.worker.pins.len();

        let results = if level == S::Leaf::BASE_LEVEL {
            self.worker.steps.step(&mut self.interner, batch, 1 << power.min(level - 2), is_odd)?
        } else {
            self.poll()?;
            self.worker.steps.add_quarters(&mut self.interner, batch, &mut self.worker.pins)?;
            let mut parts = pins_before..self.worker.pins.len();
            self.resolve(parts.clone(), level - 1)?;
            let mut how = Combination::Middle;
            if power >= level - 2 {
                let JumpWorker { steps, pins, .. } = &mut *self.worker;
                let squares =
                    steps.combine(&mut self.interner, Combination::Overlapping, &pins[parts.clone()], level - 1)?;
                pins.extend_from_slice(squares);
                parts = parts.end..pins.len();
                self.resolve(parts.clone(), level - 1)?;
                how = Combination::Joined;
            }
            self.worker.steps.combine(&mut self.interner, how, &self.worker.pins[parts], level - 1)?
        };

        for (&id, &result) in batch.iter().zip(results) {
            nodes.branch(id).remember(step, result, serial);
        }
        self.finish(batch, level, pins_before);
        Ok(())
    }

    /// Advances each half as a square by itself, so that its result serves wherever the other half is.
    fn compute_apart(&mut self, batch: &[NodeId], level: u32) -> Result<(), Halt> {
        let nodes = self.nodes();
        let pins_before = self.worker.pins.len();
        for &square in batch {
            let [rest, ships] = halves(nodes, square);
            let ships_alone = join(&mut self.interner, [NodeId::EMPTY, ships])?;
            self.worker.pins.extend([rest, ships_alone]);
        }
        self.resolve(pins_before..self.worker.pins.len(), level)?;
        for (&square, parts) in batch.iter().zip(self.worker.pins[pins_before..].as_chunks::<2>().0) {
            let [[rest, from_rest], [from_ships, ships]] =
                parts.map(|part| halves(nodes, nodes.branch(part).any_result()));
            assert!(from_rest.is_empty() && from_ships.is_empty(), "a half that follows a course stays that half");
            let result = join(&mut self.interner, [rest, ships])?;
            nodes.branch(square).remember(self.step(level), result, self.jump.serial);
        }
        self.finish(batch, level, pins_before);
        Ok(())
    }

    #[inline(always)]
    fn finish(&mut self, batch: &[NodeId], level: u32, pins_before: usize) {
        self.worker.misses += batch.len() as u64;
        self.worker.finished_level = self.worker.finished_level.max(level);
        self.worker.pins.truncate(pins_before);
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
