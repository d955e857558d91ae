//! The leaves: slots that threads write once each, and then share. This is the store's only `unsafe` code.
//!
//! It is sound for any index and any claim, because of these invariants:
//!
//! 1. A slot is read only after its bit in `written` has been seen set, and written only while that bit is clear.
//! 2. A bit is set after the write, with release ordering, and is cleared only through `&mut self`.
//! 3. Slots and bits are written through `&self` only with a [`LeafClaim`] of the present epoch. A claim cannot be
//!    copied, and each block is claimed at most once in an epoch, so it has one writer.
//! 4. Every block in `written` has all of its slots.

#![allow(unsafe_code)]

use crossbeam_utils::CachePadded;

use crate::base::error::Result;
use crate::platform::arena::{Arena, prefetch_address};
use crate::platform::sync::{AtomicU64, AtomicUsize, Ordering, UnsafeCell, Zeroable};

const BLOCK_SLOTS: usize = u64::BITS as usize;
const CACHE_LINE: usize = 64;

pub(super) struct LeafPool<L> {
    slots: Arena<UnsafeCell<L>>,
    /// For each block of slots.
    written: Arena<WrittenBits>,
    next_block: CachePadded<AtomicUsize>,
    /// Changes whenever `next_block` goes back, and is shared with no other pool.
    epoch: u64,
}

// SAFETY: by the invariants above, no write to a slot overlaps another access to it. Leaves are written on one thread
// and read on others, so they must be `Send` and `Sync`.
unsafe impl<L: Send + Sync> Sync for LeafPool<L> {}

/// On a cache line of its own, since neighbouring blocks are filled by different threads.
#[derive(Zeroable)]
#[repr(align(64))]
struct WrittenBits(AtomicU64);

/// The sole right to fill the free slots of one block. The default is no block's.
#[derive(Default)]
pub(super) struct LeafClaim {
    epoch: u64,
    block: usize,
}

/// Never 0, and never the same twice.
fn new_epoch() -> u64 {
    static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<L: Copy + Zeroable> LeafPool<L> {
    /// Slot 0 starts with the leaf of all zeros.
    pub(super) fn new(blocks: usize) -> Result<Self> {
        let pool = Self {
            slots: Arena::new(blocks.saturating_mul(BLOCK_SLOTS))?,
            written: Arena::new(blocks)?,
            next_block: CachePadded::default(),
            epoch: new_epoch(),
        };
        pool.written[0].0.store(1, Ordering::Relaxed);
        Ok(pool)
    }

    /// `None` if the slot is free.
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<&L> {
        let written = self.written[index / BLOCK_SLOTS].0.load(Ordering::Acquire);
        if written >> (index % BLOCK_SLOTS) & 1 == 0 {
            return None;
        }
        // SAFETY: the slot's block is in `written`, so the slot exists (4).
        let slot = unsafe { self.slots.get_unchecked(index) };
        // SAFETY: the bit was acquired, so the write is complete (2), and there is no other while `self` is borrowed (1).
        Some(slot.with(|leaf| unsafe { &*leaf }))
    }

    /// Stores a leaf and returns its index, unless the claim is used up or is not of this pool's present epoch.
    #[inline(always)]
    pub(super) fn add(&self, claim: &mut LeafClaim, leaf: &L) -> Option<usize> {
        if claim.epoch != self.epoch {
            return None;
        }
        let bits = &self.written[claim.block].0;
        // Only the claim's holder stores to these bits (3), so they need no read-modify-write.
        let written = bits.load(Ordering::Relaxed);
        if written == u64::MAX {
            return None;
        }
        let offset = written.trailing_ones() as usize;
        let index = claim.block * BLOCK_SLOTS + offset;
        // SAFETY: the slot's bit is clear, so nothing reads it (1), and `claim` makes this its only writer (3).
        self.slots[index].with_mut(|slot| unsafe { slot.write(*leaf) });
        bits.store(written | 1 << offset, Ordering::Release);
        Some(index)
    }

    /// Moves a claim to the next unclaimed block, if there is one, and returns how many free slots that has.
    pub(super) fn claim(&self, claim: &mut LeafClaim) -> Option<usize> {
        let advance = |block: usize| (block < self.blocks()).then_some(block + 1);
        let block = self.next_block.fetch_update(Ordering::Relaxed, Ordering::Relaxed, advance).ok()?;
        *claim = LeafClaim { epoch: self.epoch, block };
        Some(self.written[block].0.load(Ordering::Relaxed).count_zeros() as usize)
    }

    /// Frees each slot whose bit in `kept` is clear, and ends every claim.
    pub(super) fn retain(&mut self, kept: &[u64]) {
        self.epoch = new_epoch();
        self.next_block.store(0, Ordering::Relaxed);
        for (bits, kept) in self.written.iter().zip(kept) {
            bits.0.store(bits.0.load(Ordering::Relaxed) & kept, Ordering::Relaxed);
        }
    }

    pub(super) fn grow(&mut self, blocks: usize) -> Result<()> {
        // The slots come first, in case only one of the two can grow (4).
        self.slots.grow(blocks.saturating_mul(BLOCK_SLOTS))?;
        self.written.grow(blocks)
    }

    pub(super) fn blocks(&self) -> usize {
        self.written.len()
    }

    pub(super) fn is_fully_claimed(&self) -> bool {
        self.next_block.load(Ordering::Relaxed) == self.blocks()
    }

    /// Only for prefetching: the index is not checked.
    #[inline(always)]
    pub(super) fn address(&self, index: usize) -> *const u8 {
        self.slots.as_ptr().wrapping_add(index).cast()
    }

    /// Starts fetching all that [`Self::get`] and its caller will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        prefetch_address(self.written.as_ptr().wrapping_add(index / BLOCK_SLOTS).cast());
        for line in 0..size_of::<L>().div_ceil(CACHE_LINE) {
            prefetch_address(self.address(index).wrapping_add(line * CACHE_LINE));
        }
    }
}
