//! The index from a node's contents to its id: open addressing that many threads can fill at once.
//!
//! A slot holds a 32-bit hash above an id, or 0. The hash settles nearly every comparison without touching the node.
//! Entries lie roughly in the order of their hashes, so rehashing and sweeping are sequential passes.

use std::hint::{black_box, select_unpredictable};
use std::ops::Range;

use super::id::NodeId;
use crate::base::error::Result;
use crate::platform::arena::Arena;
use crate::platform::sync::{AtomicU64, Ordering};

const VACANT: u64 = 0;
const SLOTS_PER_PAGE: usize = 512;

pub(super) struct NodeTable {
    slots: Arena<AtomicU64>,
}

/// Where a search ended.
pub(super) enum TableSearch {
    Found(NodeId),
    Vacant(usize),
}

#[inline(always)]
fn hash_in(entry: u64) -> u32 {
    (entry >> 32) as u32
}

#[inline(always)]
fn id_in(entry: u64) -> NodeId {
    NodeId::from_bits(entry as u32)
}

impl NodeTable {
    pub(super) const SLOT_BYTES: u64 = 8;

    pub(super) fn new(slots: usize) -> Result<Self> {
        let slots: Arena<AtomicU64> = Arena::new(slots)?;
        if cfg!(browser) {
            // A search reads a slot before it writes it, which on a fresh page of memory takes two faults.
            for slot in slots.iter().step_by(SLOTS_PER_PAGE) {
                slot.store(VACANT, Ordering::Relaxed);
            }
        }
        Ok(Self { slots })
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    /// The slot where a search for this hash starts.
    #[inline(always)]
    pub(super) fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.len() as u64) >> 32) as usize
    }

    /// The home slot's address, for prefetching.
    #[inline(always)]
    pub(super) fn address(&self, hash: u32) -> *const u8 {
        self.slots.as_ptr().wrapping_add(self.home(hash)).cast()
    }

    /// Brings the home slots into the cache, where there is no prefetching. A loop this short has many loads in flight.
    #[inline(never)]
    pub(super) fn preload(&self, hashes: &[u32]) {
        let mut any = 0;
        for &hash in hashes {
            any |= self.slots[self.home(hash)].load(Ordering::Relaxed);
        }
        black_box(any);
    }

    /// The id with this hash in one of the first two slots that a search would look at, or the empty one.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u32) -> NodeId {
        let home = self.home(hash);
        let second = self.slots[(home + 1).min(self.len() - 1)].load(Ordering::Acquire);
        let first = self.slots[home].load(Ordering::Acquire);
        let fallback = select_unpredictable(hash_in(second) == hash, id_in(second), NodeId::EMPTY);
        select_unpredictable(hash_in(first) == hash, id_in(first), fallback)
    }

    /// Searches from slot `at` for an id with this hash that `is_match` accepts.
    #[inline(always)]
    pub(super) fn search(&self, mut at: usize, hash: u32, is_match: impl Fn(NodeId) -> bool) -> TableSearch {
        loop {
            let entry = self.slots[at].load(Ordering::Acquire);
            if entry == VACANT {
                return TableSearch::Vacant(at);
            }
            if hash_in(entry) == hash && is_match(id_in(entry)) {
                return TableSearch::Found(id_in(entry));
            }
            at = self.after(at);
        }
    }

    /// Publishes an id in a slot that was vacant, unless another thread got there first.
    #[inline(always)]
    pub(super) fn try_fill<const SHARED: bool>(&self, at: usize, hash: u32, id: NodeId) -> bool {
        let entry = u64::from(hash) << 32 | u64::from(id.to_bits());
        if SHARED {
            return self.slots[at].compare_exchange(VACANT, entry, Ordering::Release, Ordering::Relaxed).is_ok();
        }
        self.slots[at].store(entry, Ordering::Release);
        true
    }

    /// Adds the entries in some slots of a smaller table.
    pub(super) fn copy_from(&mut self, smaller: &Self, slots: Range<usize>) {
        const CHUNK: usize = 256;
        // Half of the slots are vacant, at random: gathering the others without a branch halves the time.
        for chunk in smaller.slots[slots].chunks(CHUNK) {
            let mut entries = [VACANT; CHUNK];
            let mut count = 0;
            for slot in chunk {
                let entry = slot.load(Ordering::Relaxed);
                entries[count % CHUNK] = entry;
                count += usize::from(entry != VACANT);
            }
            for &entry in &entries[..count] {
                self.insert(entry);
            }
        }
    }

    /// A vacant slot, where a pass of [`Self::retain`] must begin so that no run of entries is cut in two.
    pub(super) fn first_vacancy(&self) -> usize {
        self.slots.iter().position(|slot| slot.load(Ordering::Relaxed) == VACANT).unwrap_or(0)
    }

    /// Drops the entries in `slots` whose ids fail `keeps`, and moves the rest towards their homes. The range may run
    /// past the end, and then wraps around.
    pub(super) fn retain(&mut self, slots: Range<usize>, keeps: impl Fn(NodeId) -> bool) {
        let len = self.len();
        for at in slots {
            let slot = &self.slots[if at < len { at } else { at - len }];
            let entry = slot.load(Ordering::Relaxed);
            slot.store(VACANT, Ordering::Relaxed);
            // One unpredictable branch rather than two.
            if (entry != VACANT) & keeps(id_in(entry)) {
                self.insert(entry);
            }
        }
    }

    /// Adds an entry that the table does not have.
    #[inline]
    fn insert(&mut self, entry: u64) {
        let mut at = self.home(hash_in(entry));
        while self.slots[at].load(Ordering::Relaxed) != VACANT {
            at = self.after(at);
        }
        self.slots[at].store(entry, Ordering::Relaxed);
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.len() { 0 } else { at + 1 }
    }
}
