//! The store's owner, which lends it to threads and keeps it within its budget.

use rustc_hash::FxHashMap;

use super::branches::Branch;
use super::collect::{Collection, Survivors};
use super::id::{BLOCK_IDS, MOST_IDS, NodeId, NodeKind};
use super::interner::{Interner, InternerState};
use super::key::{LeafCells, NodeKey};
use super::nodes::{Nodes, StoreFull};
use super::table::NodeTable;
use crate::base::error::Result;

/// Slots rehashed in one call.
const REHASH_SLICE: usize = 1 << 16;
/// The first table is smaller than this.
const FIRST_SLOTS_LIMIT: usize = 1 << 13;
/// The least budget that is tried for a tree that does not fit in its own.
const LEAST_COPY_BUDGET: u64 = 64 << 10;

/// What a call to [`NodeStore::maintain`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Maintenance {
    /// Nothing: the store is ready to intern, grow or collect. Until then, each of those panics.
    Ready,
    Worked,
    /// It finished a collection. `has_room` is false if the roots and pins alone nearly fill the store.
    Collected {
        has_room: bool,
    },
}

enum UnfinishedMaintenance {
    /// An outgrown table is being emptied into the new one.
    Rehash {
        outgrown: NodeTable,
        next: usize,
    },
    Collection(Collection),
}

pub(crate) struct NodeStore<L> {
    nodes: Nodes<L>,
    /// One for each thread, and at least one.
    interners: Vec<InternerState>,
    unfinished: Option<UnfinishedMaintenance>,
    budget: u64,
}

impl<L: LeafCells> NodeStore<L> {
    /// A store for one thread. It starts small, and grows on request up to `budget` bytes.
    pub(crate) fn new(budget: u64) -> Result<Self> {
        let first_blocks = |kind| (budget / 8 / Self::block_bytes(kind)).clamp(1, 16) as usize;
        // Doubling then ends close to the most that the budget allows.
        let mut slots = most_slots(budget);
        while slots >= FIRST_SLOTS_LIMIT {
            slots /= 2;
        }
        let nodes = Nodes::new(first_blocks(NodeKind::Branch), first_blocks(NodeKind::Leaf), slots)?;
        Ok(Self { nodes, interners: vec![InternerState::default()], unfinished: None, budget })
    }

    #[inline(always)]
    pub(crate) fn nodes(&self) -> &Nodes<L> {
        &self.nodes
    }

    /// Sets how many interners [`Self::shared_interners`] gives.
    pub(crate) fn set_threads(&mut self, threads: usize) {
        self.interners.resize_with(threads.max(1), InternerState::default);
    }

    /// For a thread that works alone, and so needs no atomic read-modify-write to add a node.
    pub(crate) fn interner(&mut self) -> Interner<'_, L, false> {
        self.assert_ready();
        Interner::new(&self.nodes, &mut self.interners[0])
    }

    /// One for each thread.
    pub(crate) fn shared_interners(&mut self) -> Vec<Interner<'_, L, true>> {
        self.assert_ready();
        self.interners.iter_mut().map(|state| Interner::new(&self.nodes, state)).collect()
    }

    /// Interns a key, growing the store as needed. It never collects, so a tree can be built from the leaves up.
    ///
    /// Out of line, to keep the frames of such a recursion small.
    #[inline(never)]
    pub(crate) fn intern_or_grow(&mut self, key: &impl NodeKey<L>) -> Result<NodeId, StoreFull> {
        self.assert_ready();
        let hash = key.contents().hash();
        loop {
            if let Ok(id) = self.nodes.intern::<false>(key.contents(), hash, &mut self.interners[0].claims) {
                return Ok(id);
            }
            self.grow()?;
            while self.maintain() != Maintenance::Ready {}
        }
    }

    pub(crate) fn budget(&self) -> u64 {
        self.budget
    }

    /// Limits further growth. Only [`Self::shrink`] gives memory back.
    pub(crate) fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
    }

    pub(crate) fn bytes(&self) -> u64 {
        let table_bytes = self.nodes.table.len() as u64 * NodeTable::SLOT_BYTES;
        self.pool_bytes(NodeKind::Branch) + self.pool_bytes(NodeKind::Leaf) + table_bytes
    }

    /// Enlarges whatever is full, if the budget and the system allow. Call [`Self::maintain`] next.
    pub(crate) fn grow(&mut self) -> Result<(), StoreFull> {
        self.assert_ready();
        let mut has_grown = false;
        let is_table_full = self.nodes.len() + 2 * BLOCK_IDS > self.nodes.load_limit;
        if is_table_full {
            has_grown = self.grow_table();
        }
        for kind in [NodeKind::Branch, NodeKind::Leaf] {
            if self.nodes.is_fully_claimed(kind) {
                has_grown |= self.grow_pool(kind);
            }
        }
        if has_grown { Ok(()) } else { Err(StoreFull) }
    }

    /// Begins to free every node but the survivors. Call [`Self::maintain`] next.
    pub(crate) fn start_collection(&mut self, survivors: Survivors) {
        self.assert_ready();
        self.interners.fill_with(InternerState::default);
        self.unfinished = Some(UnfinishedMaintenance::Collection(Collection::new(&self.nodes, survivors)));
    }

    /// Does a millisecond or so of rehashing or collecting, if either is under way.
    pub(crate) fn maintain(&mut self) -> Maintenance {
        match &mut self.unfinished {
            None => Maintenance::Ready,
            Some(UnfinishedMaintenance::Rehash { outgrown, next }) => {
                let reached = (*next + REHASH_SLICE).min(outgrown.len());
                self.nodes.table.copy_from(outgrown, *next..reached);
                *next = reached;
                if reached == outgrown.len() {
                    self.unfinished = None;
                }
                Maintenance::Worked
            }
            Some(UnfinishedMaintenance::Collection(collection)) => {
                let is_finished = collection.work(&mut self.nodes);
                if !is_finished {
                    return Maintenance::Worked;
                }
                let has_room = collection.has_room();
                self.unfinished = None;
                Maintenance::Collected { has_room }
            }
        }
    }

    /// Gives memory back, by moving one tree to a smaller store and dropping all else, results included. Returns the
    /// root's new id; every old one is then invalid. A tree that does not fit in the budget is kept all the same.
    ///
    /// If no smaller store holds the tree, this returns `None`. Then, as on an error, nothing has changed.
    pub(crate) fn shrink(&mut self, root: NodeId) -> Result<Option<NodeId>> {
        let mut budget = self.budget;
        while budget < self.bytes() {
            let mut smaller = Self::new(budget)?;
            if let Ok(root) = smaller.copy_tree(&self.nodes, root, &mut FxHashMap::default()) {
                if smaller.bytes() >= self.bytes() {
                    break;
                }
                smaller.set_budget(self.budget);
                smaller.set_threads(self.interners.len());
                *self = smaller;
                return Ok(Some(root));
            }
            budget = (budget + budget / 2).max(LEAST_COPY_BUDGET);
        }
        Ok(None)
    }

    fn copy_tree(
        &mut self,
        source: &Nodes<L>,
        id: NodeId,
        copies: &mut FxHashMap<NodeId, NodeId>,
    ) -> Result<NodeId, StoreFull> {
        if id.is_empty() || id == NodeId::TAG {
            return Ok(id);
        }
        if id.is_leaf() {
            return self.intern_or_grow(source.leaf(id));
        }
        if let Some(&copy) = copies.get(&id) {
            return Ok(copy);
        }
        let mut children = source.branch(id).children();
        for child in &mut children {
            *child = self.copy_tree(source, *child, copies)?;
        }
        let copy = self.intern_or_grow(&children)?;
        copies.insert(id, copy);
        Ok(copy)
    }

    /// Returns whether the table can now take more entries.
    fn grow_table(&mut self) -> bool {
        let slots = self.nodes.table.len();
        // Rehashing costs more than the slots do, until the table is large.
        let factor = if slots < 1 << 22 { 4 } else { 2 };
        let new_slots = (slots * factor).min(most_slots(self.budget));
        let is_worthwhile = new_slots > slots + slots / 2;
        let fits = self.bytes() + new_slots as u64 * NodeTable::SLOT_BYTES <= self.budget;
        if is_worthwhile
            && fits
            && let Ok(larger) = NodeTable::new(new_slots)
        {
            let outgrown = std::mem::replace(&mut self.nodes.table, larger);
            self.unfinished = Some(UnfinishedMaintenance::Rehash { outgrown, next: 0 });
            self.nodes.load_limit = new_slots / 2;
            return true;
        }
        // Longer searches are still cheaper than a collection.
        let highest_limit = slots / 4 * 3;
        let can_hold_more = self.nodes.load_limit < highest_limit;
        self.nodes.load_limit = highest_limit;
        can_hold_more
    }

    /// Returns whether the pool has grown.
    fn grow_pool(&mut self, kind: NodeKind) -> bool {
        let other_kind = match kind {
            NodeKind::Branch => NodeKind::Leaf,
            NodeKind::Leaf => NodeKind::Branch,
        };
        // Pools cannot shrink in place, so each leaves the other a share, and they grow in small steps near the end.
        let left_for_other = (self.budget / 8).saturating_sub(self.pool_bytes(other_kind));
        let spare_bytes = self.budget.saturating_sub(self.bytes() + left_for_other);
        let step_bytes = spare_bytes.min((self.budget / 16).max(16 << 10));

        let blocks = self.nodes.blocks(kind);
        let added = (step_bytes / Self::block_bytes(kind)).min(blocks as u64) as usize;
        let new_blocks = (blocks + added).min(MOST_IDS / BLOCK_IDS);
        if new_blocks == blocks {
            return false;
        }
        self.nodes.grow_pool(kind, new_blocks).is_ok()
    }

    fn pool_bytes(&self, kind: NodeKind) -> u64 {
        self.nodes.blocks(kind) as u64 * Self::block_bytes(kind)
    }

    /// Each node is charged an extra byte, for the bits that say whether it is in use.
    fn block_bytes(kind: NodeKind) -> u64 {
        let node_bytes = match kind {
            NodeKind::Branch => size_of::<Branch>(),
            NodeKind::Leaf => size_of::<L>(),
        };
        (BLOCK_IDS * (node_bytes + 1)) as u64
    }

    fn assert_ready(&self) {
        assert!(self.unfinished.is_none(), "the node store is in the middle of rehashing or collecting");
    }
}

/// The table may take a quarter of the budget.
fn most_slots(budget: u64) -> usize {
    (budget / 4 / NodeTable::SLOT_BYTES).clamp(512, u32::MAX.into()) as usize
}
