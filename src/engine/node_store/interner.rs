//! One thread's means of finding and adding nodes.

use super::id::NodeId;
use super::key::{LeafCells, NodeKey};
use super::nodes::{Claims, Nodes, StoreFull};

/// The most keys that can be interned together.
pub(crate) const MOST_KEYS: usize = 320;

/// What the store keeps for each thread. It is aligned so that threads share no cache line.
#[repr(align(128))]
pub(super) struct InternerState {
    pub claims: Claims,
    /// Of the keys that are being interned together.
    hashes: [u32; MOST_KEYS],
    /// The places of those among them that need a full search.
    unknown: [u16; MOST_KEYS],
}

impl Default for InternerState {
    fn default() -> Self {
        Self { claims: Claims::default(), hashes: [0; MOST_KEYS], unknown: [0; MOST_KEYS] }
    }
}

/// Turns contents into ids. If `SHARED`, other threads' interners may be at work at the same time.
pub(crate) struct Interner<'a, L, const SHARED: bool> {
    nodes: &'a Nodes<L>,
    state: &'a mut InternerState,
}

impl<'a, L: LeafCells, const SHARED: bool> Interner<'a, L, SHARED> {
    pub(super) fn new(nodes: &'a Nodes<L>, state: &'a mut InternerState) -> Self {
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
        self.nodes.intern::<SHARED>(key.contents(), hash, &mut self.state.claims)
    }

    /// Interns up to [`MOST_KEYS`] keys, and puts their ids at the start of `ids`.
    ///
    /// Each stage is done for all of them before the next, so that their cache misses overlap. Only the last has a branch
    /// that is hard to predict, and it sees little but new nodes.
    #[inline(never)]
    pub(crate) fn intern_all<K: NodeKey<L>>(&mut self, keys: &[K], ids: &mut [NodeId]) -> Result<(), StoreFull> {
        let nodes = self.nodes;
        let InternerState { claims, hashes, unknown } = &mut *self.state;
        let ids = &mut ids[..keys.len()];
        let hashes = &mut hashes[..keys.len()];

        for (at, key) in keys.iter().enumerate() {
            hashes[at] = key.contents().hash();
            nodes.prefetch_slot(hashes[at]);
        }
        if cfg!(browser) {
            nodes.table.preload(hashes);
        }
        for (at, key) in keys.iter().enumerate() {
            let kind = key.contents().kind();
            ids[at] = nodes.table.guess(hashes[at]).if_kind(kind);
            nodes.prefetch_node(kind, ids[at]);
        }
        if cfg!(browser)
            && let Some(key) = keys.first()
        {
            nodes.preload(key.contents().kind(), ids);
        }
        let mut count = 0;
        for (at, key) in keys.iter().enumerate() {
            unknown[count] = at as u16;
            count += usize::from(!nodes.holds(ids[at], key.contents()));
        }
        for &at in &unknown[..count] {
            let at = usize::from(at);
            ids[at] = nodes.intern::<SHARED>(keys[at].contents(), hashes[at], claims)?;
        }
        Ok(())
    }
}
