//! One thread's means of finding and adding nodes.

use super::id::{NodeId, NodeKind};
use super::key::{LeafCells, NodeKey};
use super::nodes::{Claims, Nodes, StoreFull};
use super::recent::RecentLookups;
use crate::base::bits::set_bits;

/// What the store keeps for each thread. It is aligned so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct InternerState {
    pub claims: Claims,
    pub recent: RecentLookups,
}

/// Turns contents into ids. If `SHARED`, other threads' interners may be at work at the same time.
pub(crate) struct Interner<'a, L, const SHARED: bool> {
    nodes: &'a Nodes<L>,
    state: &'a mut InternerState,
}

impl<'a, L: LeafCells, const SHARED: bool> Interner<'a, L, SHARED> {
    pub(super) fn new(nodes: &'a Nodes<L>, state: &'a mut InternerState, threads: usize) -> Self {
        state.recent.fit(nodes.table.len(), threads);
        Self { nodes, state }
    }

    #[inline(always)]
    pub(crate) fn nodes(&self) -> &'a Nodes<L> {
        self.nodes
    }

    /// The id of the node with these contents, which is added if there is none.
    #[inline(always)]
    pub(crate) fn intern(&mut self, key: &impl NodeKey<L>) -> Result<NodeId, StoreFull> {
        self.intern_hashed(key, key.contents().hash())
    }

    /// Starts fetching the memory that interning a key will need. Returns its hash, for [`Self::intern_hashed`].
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: &impl NodeKey<L>) -> u32 {
        let kind = key.contents().kind();
        let hash = key.contents().hash();
        self.nodes.prefetch_lookup(kind, self.recent_id(kind, hash), hash);
        hash
    }

    /// As [`Self::intern`], with the hash that [`Self::prefetch`] gave for this key.
    #[inline(always)]
    pub(crate) fn intern_hashed(&mut self, key: &impl NodeKey<L>, hash: u32) -> Result<NodeId, StoreFull> {
        let recent = self.recent_id(key.contents().kind(), hash);
        if self.nodes.holds(recent, key.contents()) {
            return Ok(recent);
        }
        self.intern_in_table(key, hash)
    }

    /// Interns up to 32 keys. Each stage is done for all of them before the next, so that their cache misses overlap.
    #[inline(always)]
    pub(crate) fn intern_all<K: NodeKey<L>, const N: usize>(
        &mut self,
        keys: &[K; N],
    ) -> Result<[NodeId; N], StoreFull> {
        const { assert!(0 < N && N <= 32) };
        let nodes = self.nodes;
        let kind = keys[0].contents().kind();

        let mut hashes = [0; N];
        let mut ids = [NodeId::EMPTY; N];
        for at in 0..N {
            hashes[at] = keys[at].contents().hash();
            ids[at] = self.recent_id(kind, hashes[at]);
            nodes.prefetch_lookup(kind, ids[at], hashes[at]);
        }
        let mut unknown = 0u32;
        for at in 0..N {
            unknown |= u32::from(!nodes.holds(ids[at], keys[at].contents())) << at;
        }
        let has_several_unknown = unknown & unknown.wrapping_sub(1) != 0;
        if has_several_unknown {
            for at in set_bits(unknown) {
                nodes.prefetch_lookup(kind, nodes.table.guess(hashes[at]).if_kind(kind), hashes[at]);
            }
        }
        for at in set_bits(unknown) {
            ids[at] = self.intern_in_table(&keys[at], hashes[at])?;
        }
        Ok(ids)
    }

    #[inline(always)]
    fn recent_id(&self, kind: NodeKind, hash: u32) -> NodeId {
        self.state.recent.get(hash).if_kind(kind)
    }

    #[inline(always)]
    fn intern_in_table(&mut self, key: &impl NodeKey<L>, hash: u32) -> Result<NodeId, StoreFull> {
        let id = self.nodes.intern::<SHARED>(key.contents(), hash, &mut self.state.claims)?;
        self.state.recent.put(hash, id);
        Ok(id)
    }
}
