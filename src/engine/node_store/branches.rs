//! The nodes above the leaves.
//!
//! Every field is atomic, so no id can cause a data race. The children are stored and loaded with relaxed ordering,
//! because a thread learns a valid id only by acquiring it, from the table or from a remembered result.

use crossbeam_utils::CachePadded;

use super::id::{BLOCK_IDS, NodeId, unpack};
use crate::base::error::Result;
use crate::platform::arena::Arena;
use crate::platform::sync::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering, Zeroable};

/// Hits are counted up to here. Stopping early keeps threads from fighting over a popular node's cache line.
pub(super) const MOST_HITS: u8 = 8;

const STEP_SHIFT: u32 = 32;
const SERIAL_SHIFT: u32 = 46;
const STEP_MASK: u16 = (1 << (SERIAL_SHIFT - STEP_SHIFT)) - 1;

/// How far a result lies in the future. Never 0, which marks a missing result.
#[derive(Clone, Copy)]
pub(crate) struct ResultStep(u16);

impl ResultStep {
    /// 2^`power` generations, from an odd or even one. The power is below 8,191.
    #[inline(always)]
    pub(crate) fn new(power: u32, is_odd: bool) -> Self {
        Self((2 * power + 2) as u16 + u16::from(is_odd))
    }
}

/// A node with four children, in half a cache line.
#[derive(Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Branch {
    children: [AtomicU64; 2],
    /// From the top: the serial of the jump that computed the result, 18 bits; its step, 14; the result, 32.
    memo: AtomicU64,
    population: AtomicU32,
    /// For an engine that counts cells in two ways.
    second_count: AtomicU16,
    /// Recent uses of the result, which decide what a collection keeps.
    hits: AtomicU8,
    is_claimed: AtomicBool,
}

impl Branch {
    /// North-west, north-east, south-west and south-east.
    #[inline(always)]
    pub(crate) fn children(&self) -> [NodeId; 4] {
        unpack(self.packed_children())
    }

    #[inline(always)]
    pub(crate) fn result(&self, step: ResultStep) -> Option<NodeId> {
        let memo = self.memo.load(Ordering::Acquire);
        let is_for_step = (memo >> STEP_SHIFT) as u16 & STEP_MASK == step.0;
        is_for_step.then_some(NodeId::from_bits(memo as u32))
    }

    /// The result for whichever step was last remembered, or the empty node.
    #[inline(always)]
    pub(crate) fn any_result(&self) -> NodeId {
        NodeId::from_bits(self.memo.load(Ordering::Acquire) as u32)
    }

    /// Replaces the result. `serial` numbers the jump, for [`Self::was_computed_in`].
    #[inline(always)]
    pub(crate) fn remember(&self, step: ResultStep, result: NodeId, serial: u32) {
        let memo = u64::from(serial) << SERIAL_SHIFT | u64::from(step.0) << STEP_SHIFT | u64::from(result.to_bits());
        self.memo.store(memo, Ordering::Release);
    }

    /// Only the low 18 bits of serials are compared.
    pub(crate) fn was_computed_in(&self, serial: u32) -> bool {
        let differences = self.memo.load(Ordering::Relaxed) ^ u64::from(serial) << SERIAL_SHIFT;
        differences >> SERIAL_SHIFT == 0
    }

    /// Counts a use of the result if `is_hit`. Among threads, a count may be lost.
    #[inline(always)]
    pub(crate) fn count_hit<const SHARED: bool>(&self, is_hit: bool) {
        let hits = self.hits();
        let counted = hits + u8::from(is_hit & (hits < MOST_HITS));
        // For one thread, a needless store is cheaper than a branch. For many, it takes the cache line from the others.
        if !SHARED || counted != hits {
            self.hits.store(counted, Ordering::Relaxed);
        }
    }

    /// If `is_wanted`, says that this thread will compute the result, unless one has said so already. Returns whether it
    /// did. A claim is only a hint: two threads may both get it, and then do the same work.
    #[inline(always)]
    pub(crate) fn claim_if<const SHARED: bool>(&self, is_wanted: bool) -> bool {
        let was_claimed = self.is_claimed.load(Ordering::Relaxed);
        let is_gained = is_wanted & !was_claimed;
        // As in `count_hit`.
        if !SHARED || is_gained {
            self.is_claimed.store(was_claimed | is_wanted, Ordering::Relaxed);
        }
        is_gained
    }

    #[inline(always)]
    pub(crate) fn release(&self) {
        self.is_claimed.store(false, Ordering::Relaxed);
    }

    /// 0 until [`Self::cache_population`] is called.
    #[inline(always)]
    pub(crate) fn cached_population(&self) -> u32 {
        self.population.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub(crate) fn cache_population(&self, population: u32) {
        self.population.store(population, Ordering::Relaxed);
    }

    /// 0 until [`Self::cache_second_count`] is called, and perhaps again after a collection.
    pub(crate) fn cached_second_count(&self) -> u16 {
        self.second_count.load(Ordering::Relaxed)
    }

    pub(crate) fn cache_second_count(&self, count: u16) {
        self.second_count.store(count, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(super) fn packed_children(&self) -> [u64; 2] {
        [self.children[0].load(Ordering::Relaxed), self.children[1].load(Ordering::Relaxed)]
    }

    #[inline(always)]
    pub(super) fn hits(&self) -> u8 {
        self.hits.load(Ordering::Relaxed)
    }

    /// Called at each collection, so that a node must stay useful to stay.
    #[inline]
    pub(super) fn fade_hits(&self) {
        self.hits.store(self.hits() / 4, Ordering::Relaxed);
    }

    #[inline]
    pub(super) fn forget_result(&self) {
        self.memo.store(0, Ordering::Relaxed);
        self.hits.store(0, Ordering::Relaxed);
        self.second_count.store(0, Ordering::Relaxed);
    }
}

pub(super) struct BranchPool {
    branches: Arena<Branch>,
    /// For each block, a bit for each branch that survived the last collection.
    survivors: Vec<u64>,
    next_block: CachePadded<AtomicUsize>,
}

/// The free ids of one block, which one thread fills. It must be dropped at a collection.
#[derive(Default)]
pub(super) struct BranchClaim {
    block: usize,
    free: u64,
}

impl BranchPool {
    /// Index 0 starts with the empty branch.
    pub(super) fn new(blocks: usize) -> Result<Self> {
        let mut survivors = vec![0; blocks];
        survivors[0] = 1;
        Ok(Self { branches: Arena::new(blocks * BLOCK_IDS)?, survivors, next_block: CachePadded::default() })
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> &Branch {
        &self.branches[index]
    }

    /// Stores a branch and returns its index, unless the claim is used up.
    #[inline(always)]
    pub(super) fn add(&self, claim: &mut BranchClaim, children: [u64; 2]) -> Option<usize> {
        if claim.free == 0 {
            return None;
        }
        let index = claim.block * BLOCK_IDS + claim.free.trailing_zeros() as usize;
        claim.free &= claim.free - 1;

        // The collection that freed the branch cleared its result, hits and second count.
        let branch = &self.branches[index];
        branch.children[0].store(children[0], Ordering::Relaxed);
        branch.children[1].store(children[1], Ordering::Relaxed);
        branch.cache_population(0);
        Some(index)
    }

    /// Moves a claim to the next unclaimed block, if there is one, and returns how many free ids that has.
    pub(super) fn claim(&self, claim: &mut BranchClaim) -> Option<usize> {
        let advance = |block: usize| (block < self.blocks()).then_some(block + 1);
        let block = self.next_block.fetch_update(Ordering::Relaxed, Ordering::Relaxed, advance).ok()?;
        *claim = BranchClaim { block, free: !self.survivors[block] };
        Some(claim.free.count_ones() as usize)
    }

    /// Frees each branch whose bit in `kept` is clear.
    pub(super) fn retain(&mut self, kept: Vec<u64>) {
        self.survivors = kept;
        self.next_block.store(0, Ordering::Relaxed);
    }

    pub(super) fn grow(&mut self, blocks: usize) -> Result<()> {
        self.branches.grow(blocks * BLOCK_IDS)?;
        self.survivors.resize(blocks, 0);
        Ok(())
    }

    pub(super) fn blocks(&self) -> usize {
        self.survivors.len()
    }

    pub(super) fn is_fully_claimed(&self) -> bool {
        self.next_block.load(Ordering::Relaxed) == self.blocks()
    }

    /// Only for prefetching: the index is not checked.
    #[inline(always)]
    pub(super) fn address(&self, index: usize) -> *const u8 {
        self.branches.as_ptr().wrapping_add(index).cast()
    }
}
