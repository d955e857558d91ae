//! The index from a node's contents to its id: open addressing that many threads can fill at once.
//!
//! A slot holds a 32-bit hash above an id, or 0. The hash settles nearly every comparison without touching the node,
//! and it alone decides where a slot belongs, in ascending order, so growing and weeding are sequential passes.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::key::Id;
use crate::base::error::Result;
use crate::platform::arena::Arena;

pub(super) struct Table {
    slots: Arena<AtomicU64>,
}

/// Where a search ended.
pub(super) enum Probe {
    Found(Id),
    Vacant(usize),
}

impl Table {
    pub(super) const SLOT_BYTES: u64 = 8;

    pub(super) fn new(slots: usize) -> Result<Self> {
        Ok(Self { slots: Arena::new(slots)? })
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    pub(super) fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub(super) fn address(&self, hash: u32) -> *const u8 {
        self.slots.as_ptr().wrapping_add(self.home(hash)).cast()
    }

    /// The id with this hash in one of the first two slots that a search would look at, or 0.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u32) -> Id {
        let home = self.home(hash);
        [(home + 1).min(self.len() - 1), home].into_iter().fold(0, |guess, at| {
            let slot = self.slots[at].load(Ordering::Acquire);
            std::hint::select_unpredictable((slot >> 32) as u32 == hash, slot as Id, guess)
        })
    }

    /// Searches from slot `at` for an id with this hash that `is_match` accepts.
    #[inline(always)]
    pub(super) fn probe(&self, mut at: usize, hash: u32, is_match: impl Fn(Id) -> bool) -> Probe {
        loop {
            let slot = self.slots[at].load(Ordering::Acquire);
            if slot == 0 {
                return Probe::Vacant(at);
            }
            if (slot >> 32) as u32 == hash && is_match(slot as Id) {
                return Probe::Found(slot as Id);
            }
            at = if at + 1 == self.len() { 0 } else { at + 1 };
        }
    }

    /// Fills a slot that was vacant, unless another thread got there first.
    #[inline(always)]
    pub(super) fn fill(&self, at: usize, hash: u32, id: Id, is_shared: bool) -> bool {
        let slot = u64::from(hash) << 32 | u64::from(id);
        if is_shared {
            return self.slots[at].compare_exchange(0, slot, Ordering::Release, Ordering::Relaxed).is_ok();
        }
        self.slots[at].store(slot, Ordering::Release);
        true
    }

    /// Adds the entries in some slots of a smaller table.
    pub(super) fn copy_from(&mut self, smaller: &Self, slots: Range<usize>) {
        // Half of the slots are vacant, at random: gathering the others without a branch halves the time.
        for chunk in smaller.slots[slots].chunks(256) {
            let (mut entries, mut count) = ([0; 256], 0);
            for slot in chunk {
                entries[count % 256] = slot.load(Ordering::Relaxed);
                count += usize::from(entries[count % 256] != 0);
            }
            entries[..count].iter().for_each(|&entry| self.put(entry));
        }
    }

    /// A vacant slot, where a pass of [`Self::weed`] must begin so that no run of entries is cut in two.
    pub(super) fn first_vacancy(&self) -> usize {
        self.slots.iter().position(|slot| slot.load(Ordering::Relaxed) == 0).unwrap_or(0)
    }

    /// Drops the entries in `slots`, counted around the table, whose ids fail `keeps`, and moves the rest up.
    pub(super) fn weed(&mut self, slots: Range<usize>, keeps: impl Fn(Id) -> bool) {
        let len = self.len();
        for at in slots {
            let entry = std::mem::take(self.slots[if at < len { at } else { at - len }].get_mut());
            if (entry != 0) & keeps(entry as Id) {
                self.put(entry);
            }
        }
    }

    #[inline]
    fn put(&mut self, entry: u64) {
        if let Probe::Vacant(at) = self.probe(self.home((entry >> 32) as u32), 0, |_| false) {
            *self.slots[at].get_mut() = entry;
        }
    }
}
