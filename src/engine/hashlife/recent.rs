//! One thread's most recent lookups.
//!
//! Most lookups are for a few tens of thousands of nodes, but their slots lie one to a page all over a huge table, so
//! each costs a TLB miss. Here they sit together. An entry is only a hint: the node is always compared in full.

use std::hint::select_unpredictable;

use super::key::{EMPTY, Id};

/// 256 KiB, which leaves most of a second-level cache for the nodes.
const MOST_ENTRIES: usize = 1 << 15;
/// All threads' entries together are at most the table's slots over this.
pub(super) const TABLE_SHARE: usize = 16;

/// Hashes with their ids, by the hash's low bits.
pub(super) struct Recent(Vec<(u32, Id)>);

impl Default for Recent {
    fn default() -> Self {
        Self(vec![(0, EMPTY)])
    }
}

impl Recent {
    /// Grows along with the table.
    pub(super) fn fit(&mut self, table_slots: usize, threads: usize) {
        let entries = 1 << (table_slots / TABLE_SHARE / threads).clamp(1, MOST_ENTRIES).ilog2();
        if entries > self.0.len() {
            self.0 = vec![(0, EMPTY); entries];
        }
    }

    /// The id last seen with this hash, or [`EMPTY`].
    #[inline(always)]
    pub(super) fn get(&self, hash: u32) -> Id {
        let (seen, id) = self.0[hash as usize & (self.0.len() - 1)];
        select_unpredictable(seen == hash, id, EMPTY)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, hash: u32, id: Id) {
        let at = hash as usize & (self.0.len() - 1);
        self.0[at] = (hash, id);
    }
}
