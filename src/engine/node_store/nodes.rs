//! The part of the store that threads share: the two pools, and the table that finds a node in them.
//!
//! A thread adds a node by writing it to an id that it has claimed, and then publishing the id in the table.

use crossbeam_utils::CachePadded;

use super::branches::{Branch, BranchClaim, BranchPool};
use super::id::{BLOCK_IDS, NodeId, NodeKind};
use super::key::{LeafCells, NodeContents, same_leaf};
use super::leaves::{LeafClaim, LeafPool};
use super::table::{NodeTable, TableSearch};
use crate::base::error::Result;
use crate::platform::arena::prefetch_address;
use crate::platform::sync::{AtomicUsize, Ordering};

/// The store has no room for another node until it grows or collects.
#[derive(Debug)]
pub(crate) struct StoreFull;

/// The free ids that one thread holds.
#[derive(Default)]
pub(super) struct Claims {
    branches: BranchClaim,
    leaves: LeafClaim,
}

pub(crate) struct Nodes<L> {
    branches: BranchPool,
    leaves: LeafPool<L>,
    pub(super) table: NodeTable,
    /// The most entries that the table may hold. It always has a vacancy, so a search always ends.
    pub(super) load_limit: usize,
    /// Ids that survived or were claimed, which bounds the table's load.
    taken: CachePadded<AtomicUsize>,
}

impl<L: LeafCells> Nodes<L> {
    /// The empty node has empty children.
    #[inline(always)]
    pub(crate) fn branch(&self, id: NodeId) -> &Branch {
        // With its top bit, a leaf's id is out of bounds.
        self.branches.get(id.to_bits() as usize)
    }

    #[inline(always)]
    pub(crate) fn leaf(&self, id: NodeId) -> &L {
        self.leaves.get(id.index()).expect("the leaf has been collected, or is of another store")
    }

    #[inline(always)]
    pub(crate) fn prefetch_branch(&self, id: NodeId) {
        prefetch_address(self.branches.address(id.to_bits() as usize));
    }

    #[inline(always)]
    pub(crate) fn prefetch_leaf(&self, id: NodeId) {
        self.leaves.prefetch(id.index());
    }

    /// How many nodes there are, give or take the ids that threads have claimed.
    pub(crate) fn len(&self) -> usize {
        self.taken.load(Ordering::Relaxed)
    }

    pub(super) fn new(branch_blocks: usize, leaf_blocks: usize, table_slots: usize) -> Result<Self> {
        Ok(Self {
            branches: BranchPool::new(branch_blocks)?,
            leaves: LeafPool::new(leaf_blocks)?,
            table: NodeTable::new(table_slots)?,
            load_limit: table_slots / 2,
            // The empty node of each pool.
            taken: CachePadded::new(AtomicUsize::new(2)),
        })
    }

    /// Starts fetching the slot where a search for this hash begins.
    #[inline(always)]
    pub(super) fn prefetch_slot(&self, hash: u32) {
        prefetch_address(self.table.address(hash));
    }

    /// The node must be of that kind, or empty.
    #[inline(always)]
    pub(super) fn prefetch_node(&self, kind: NodeKind, id: NodeId) {
        match kind {
            NodeKind::Branch => self.prefetch_branch(id),
            NodeKind::Leaf => self.prefetch_leaf(id),
        }
    }

    /// Brings nodes into the cache, where there is no prefetching. Each must be of that kind, or empty.
    #[inline(never)]
    pub(super) fn preload(&self, kind: NodeKind, ids: &[NodeId]) {
        let any = match kind {
            NodeKind::Branch => ids.iter().fold(0, |any, &id| any | self.branch(id).packed_children()[0]),
            NodeKind::Leaf => ids.iter().fold(0, |any, &id| any | self.leaf(id).word_pairs()[0][0]),
        };
        std::hint::black_box(any);
    }

    /// Whether a node has these contents. It must be of their kind, or empty.
    #[inline(always)]
    pub(super) fn holds(&self, id: NodeId, contents: NodeContents<'_, L>) -> bool {
        match contents {
            NodeContents::Branch(children) => {
                let [north, south] = self.branch(id).packed_children();
                (north ^ children[0]) | (south ^ children[1]) == 0
            }
            NodeContents::Leaf(leaf) => same_leaf(self.leaf(id), leaf),
        }
    }

    /// The id of the node with these contents, which is added if there is none. Only if `SHARED` may other threads be
    /// adding too.
    #[inline(always)]
    pub(super) fn intern<const SHARED: bool>(
        &self,
        contents: NodeContents<'_, L>,
        hash: u32,
        claims: &mut Claims,
    ) -> Result<NodeId, StoreFull> {
        if contents.is_empty() {
            return Ok(NodeId::EMPTY);
        }
        let vacancy = match self.search(self.table.home(hash), contents, hash) {
            TableSearch::Found(id) => return Ok(id),
            TableSearch::Vacant(at) => at,
        };
        let id = self.add(contents, claims)?;
        if self.table.try_fill::<SHARED>(vacancy, hash, id) {
            return Ok(id);
        }
        Ok(self.publish_after_race(vacancy, hash, id))
    }

    /// Another thread filled the slot at `at`. If some thread has published the same contents, its id is returned, and
    /// `id` lies unused until the next collection.
    #[cold]
    fn publish_after_race(&self, mut at: usize, hash: u32, id: NodeId) -> NodeId {
        let contents = match id.kind() {
            NodeKind::Branch => NodeContents::Branch(self.branch(id).packed_children()),
            NodeKind::Leaf => NodeContents::Leaf(self.leaf(id)),
        };
        loop {
            at = match self.search(at, contents, hash) {
                TableSearch::Found(theirs) => return theirs,
                TableSearch::Vacant(at) => at,
            };
            if self.table.try_fill::<true>(at, hash, id) {
                return id;
            }
        }
    }

    #[inline(always)]
    fn search(&self, from: usize, contents: NodeContents<'_, L>, hash: u32) -> TableSearch {
        self.table.search(
            from,
            hash,
            #[inline(always)]
            |id| id.kind() == contents.kind() && self.holds(id, contents),
        )
    }

    /// Writes a node to a free id, which no other thread knows yet.
    #[inline(always)]
    fn add(&self, contents: NodeContents<'_, L>, claims: &mut Claims) -> Result<NodeId, StoreFull> {
        loop {
            let added = match contents {
                NodeContents::Branch(children) => self.branches.add(&mut claims.branches, children),
                NodeContents::Leaf(leaf) => self.leaves.add(&mut claims.leaves, leaf),
            };
            match added {
                Some(index) => return Ok(NodeId::new(contents.kind(), index)),
                None => self.claim_block(contents.kind(), claims)?,
            }
        }
    }

    /// Claims the next block, which after a collection may have no free ids.
    #[cold]
    fn claim_block(&self, kind: NodeKind, claims: &mut Claims) -> Result<(), StoreFull> {
        // Room in the table is taken first and the surplus given back, so threads cannot overfill it together.
        let reserve = |taken: usize| (taken + BLOCK_IDS <= self.load_limit).then_some(taken + BLOCK_IDS);
        if self.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, reserve).is_err() {
            return Err(StoreFull);
        }
        let free_ids = match kind {
            NodeKind::Branch => self.branches.claim(&mut claims.branches),
            NodeKind::Leaf => self.leaves.claim(&mut claims.leaves),
        };
        self.taken.fetch_sub(BLOCK_IDS - free_ids.unwrap_or(0), Ordering::Relaxed);
        if free_ids.is_some() { Ok(()) } else { Err(StoreFull) }
    }

    /// The size of a pool, in blocks of [`BLOCK_IDS`].
    pub(super) fn blocks(&self, kind: NodeKind) -> usize {
        match kind {
            NodeKind::Branch => self.branches.blocks(),
            NodeKind::Leaf => self.leaves.blocks(),
        }
    }

    pub(super) fn is_fully_claimed(&self, kind: NodeKind) -> bool {
        match kind {
            NodeKind::Branch => self.branches.is_fully_claimed(),
            NodeKind::Leaf => self.leaves.is_fully_claimed(),
        }
    }

    pub(super) fn grow_pool(&mut self, kind: NodeKind, blocks: usize) -> Result<()> {
        match kind {
            NodeKind::Branch => self.branches.grow(blocks),
            NodeKind::Leaf => self.leaves.grow(blocks),
        }
    }

    /// Frees every id whose bit is clear. The table must hold none of them, and every thread must drop its claims.
    pub(super) fn retain(&mut self, branches: Vec<u64>, leaves: &[u64]) {
        let taken = branches.iter().chain(leaves).map(|word| word.count_ones() as usize).sum();
        self.taken.store(taken, Ordering::Relaxed);
        self.branches.retain(branches);
        self.leaves.retain(leaves);
    }
}
