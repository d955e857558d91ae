//! One thread's means of finding and adding nodes.

use super::id::{NodeId, NodeKind};
use super::key::{LeafCells, NodeKey};
use super::nodes::{Claims, Nodes, StoreFull};
use super::recent::RecentLookups;

/// The most keys that can be interned together.
pub(crate) const MOST_KEYS: usize = 160;

/// What the store keeps for each thread. It is aligned so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct InternerState {
    pub claims: Claims,
    pub recent: RecentLookups,
    lookups: PendingLookups,
}

/// The keys that are being interned together.
struct PendingLookups {
    hashes: [u32; MOST_KEYS],
    /// The places of those that were not among the recent lookups.
    unknown: [u8; MOST_KEYS],
}

impl Default for PendingLookups {
    fn default() -> Self {
        Self { hashes: [0; MOST_KEYS], unknown: [0; MOST_KEYS] }
    }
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

    /// As [`Self::intern`], with the key's hash.
    #[inline(always)]
    pub(crate) fn intern_hashed(&mut self, key: &impl NodeKey<L>, hash: u32) -> Result<NodeId, StoreFull> {
        let recent = self.recent_id(key.contents().kind(), hash);
        if self.nodes.holds(recent, key.contents()) {
            return Ok(recent);
        }
        self.intern_in_table(key, hash)
    }

    /// Interns up to [`MOST_KEYS`] keys, and puts their ids at the start of `ids`. Each stage is done for all of them
    /// before the next, so that their cache misses overlap.
    #[inline(never)]
    pub(crate) fn intern_all<K: NodeKey<L>>(&mut self, keys: &[K], ids: &mut [NodeId]) -> Result<(), StoreFull> {
        let nodes = self.nodes;
        let InternerState { claims, recent, lookups } = &mut *self.state;
        let ids = &mut ids[..keys.len()];
        let hashes = &mut lookups.hashes[..keys.len()];

        for (at, key) in keys.iter().enumerate() {
            let kind = key.contents().kind();
            hashes[at] = key.contents().hash();
            ids[at] = recent.get(hashes[at]).if_kind(kind);
            nodes.prefetch_lookup(kind, ids[at], hashes[at]);
        }
        let mut count = 0;
        for (at, key) in keys.iter().enumerate() {
            lookups.unknown[count] = at as u8;
            count += usize::from(!nodes.holds(ids[at], key.contents()));
        }
        let unknown = lookups.unknown[..count].iter().map(|&at| usize::from(at));
        for at in unknown.clone() {
            let kind = keys[at].contents().kind();
            nodes.prefetch_lookup(kind, nodes.table.guess(hashes[at]).if_kind(kind), hashes[at]);
        }
        for at in unknown {
            ids[at] = nodes.intern::<SHARED>(keys[at].contents(), hashes[at], claims)?;
            recent.put(hashes[at], ids[at]);
        }
        Ok(())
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
