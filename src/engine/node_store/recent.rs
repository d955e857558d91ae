//! One thread's most recent lookups.
//!
//! Most lookups are for a few tens of thousands of nodes, but their slots lie one to a page all over a huge table, so
//! each costs a TLB miss. Here they sit together. An entry is only a hint: the node is always compared in full.

use std::hint::select_unpredictable;

use super::id::NodeId;

/// 256 KiB, which leaves most of a second-level cache for the nodes.
const MOST_ENTRIES: usize = 1 << 15;
/// All threads together have at most one entry for this many of the table's slots.
pub(super) const SLOTS_PER_RECENT_ENTRY: usize = 16;

/// Hashes with their ids, indexed by the hash's low bits. The length is a power of two.
pub(super) struct RecentLookups(Vec<(u32, NodeId)>);

impl Default for RecentLookups {
    fn default() -> Self {
        Self::new(1)
    }
}

impl RecentLookups {
    fn new(entries: usize) -> Self {
        Self(vec![(0, NodeId::EMPTY); entries])
    }

    /// Grows along with the table.
    pub(super) fn fit(&mut self, table_slots: usize, threads: usize) {
        let share = table_slots / SLOTS_PER_RECENT_ENTRY / threads;
        let entries = 1 << share.clamp(1, MOST_ENTRIES).ilog2();
        if entries > self.0.len() {
            *self = Self::new(entries);
        }
    }

    /// The id last seen with this hash, or the empty one.
    #[inline(always)]
    pub(super) fn get(&self, hash: u32) -> NodeId {
        let (seen, id) = self.0[self.index(hash)];
        select_unpredictable(seen == hash, id, NodeId::EMPTY)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, hash: u32, id: NodeId) {
        let index = self.index(hash);
        self.0[index] = (hash, id);
    }

    #[inline(always)]
    fn index(&self, hash: u32) -> usize {
        hash as usize & (self.0.len() - 1)
    }
}
