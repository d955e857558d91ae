//! Garbage collection, in slices so that it can be interrupted like any other work.
//!
//! The pattern and the work in progress always survive. After them come the nodes whose results were used most,
//! until the store is half full: those are the pattern's recurring parts, and costly to compute again.

use super::branches::MOST_HITS;
use super::id::{BLOCK_IDS, NodeId, NodeKind};
use super::key::LeafCells;
use super::nodes::Nodes;

/// Nodes or slots handled in one call.
const SLICE: usize = 1 << 14;
/// The least hits for which a node is kept, in successive passes.
const THRESHOLDS: [u8; 3] = [MOST_HITS, 4, 1];

/// What a collection keeps, each node with everything under it.
pub(crate) struct Survivors {
    pub roots: Vec<NodeId>,
    /// Branches of the work in progress, which keep their results too.
    pub pins: Vec<NodeId>,
    /// Whether the most used results are kept as well.
    pub keeps_cache: bool,
}

pub(super) struct Collection {
    phase: CollectionPhase,
    marks: MarkedNodes,
    /// Nodes to mark, with everything under them.
    pending: Vec<NodeId>,
    keeps_cache: bool,
    has_room: bool,
}

#[derive(Clone, Copy)]
enum CollectionPhase {
    MarkEssentials,
    MarkCache { pass: usize, next: usize },
    ForgetLostResults { next: usize },
    SweepTable { next: usize, end: usize },
}

impl Collection {
    pub(super) fn new<L: LeafCells>(nodes: &Nodes<L>, survivors: Survivors) -> Self {
        let Survivors { roots: mut pending, pins, keeps_cache } = survivors;
        for pin in pins {
            pending.extend([pin, nodes.branch(pin).any_result()]);
        }
        let marks = MarkedNodes::new(nodes);
        Self { phase: CollectionPhase::MarkEssentials, marks, pending, keeps_cache, has_room: true }
    }

    /// Whether the roots and pins alone left room to work in.
    pub(super) fn has_room(&self) -> bool {
        self.has_room
    }

    /// Does a slice. Returns whether the collection is finished.
    pub(super) fn work<L: LeafCells>(&mut self, nodes: &mut Nodes<L>) -> bool {
        let effort = self.mark_pending(nodes, SLICE);
        if !self.pending.is_empty() {
            return false;
        }
        self.phase = match self.phase {
            CollectionPhase::MarkEssentials => self.finish_essentials(nodes),
            CollectionPhase::MarkCache { pass, next } => self.mark_cache(nodes, pass, next, effort),
            CollectionPhase::ForgetLostResults { next } => self.forget_lost_results(nodes, next),
            CollectionPhase::SweepTable { next, end } if next < end => {
                let reached = (next + SLICE).min(end);
                nodes.table.retain(next..reached, |id| self.marks.contains(id));
                CollectionPhase::SweepTable { next: reached, end }
            }
            CollectionPhase::SweepTable { .. } => {
                let [branches, leaves] = std::mem::take(&mut self.marks.bits);
                nodes.retain(branches, &leaves);
                return true;
            }
        };
        false
    }

    /// Marks up to `effort` nodes, and returns the effort that is left.
    fn mark_pending<L: LeafCells>(&mut self, nodes: &Nodes<L>, mut effort: usize) -> usize {
        while effort > 0 {
            let Some(id) = self.pending.pop() else { break };
            if self.marks.contains(id) {
                continue;
            }
            self.marks.insert(id);
            effort -= 1;
            if !id.is_leaf() {
                for child in nodes.branch(id).children() {
                    if !child.is_empty() {
                        self.pending.push(child);
                    }
                }
            }
        }
        effort
    }

    fn finish_essentials<L: LeafCells>(&mut self, nodes: &Nodes<L>) -> CollectionPhase {
        // A thread needs a claim of each kind, and some more to finish a node.
        self.has_room = self.marks.leave_free(nodes, |capacity| (capacity / 16).max(capacity.min(256) / 2));
        if self.keeps_cache {
            CollectionPhase::MarkCache { pass: 0, next: 0 }
        } else {
            CollectionPhase::ForgetLostResults { next: 0 }
        }
    }

    /// Marks the branches from index `next` on that have the hits for this pass, and their results.
    fn mark_cache<L: LeafCells>(
        &mut self,
        nodes: &Nodes<L>,
        pass: usize,
        mut next: usize,
        mut effort: usize,
    ) -> CollectionPhase {
        let end = capacity(nodes, NodeKind::Branch);
        while effort > 0 && next < end {
            let id = NodeId::new(NodeKind::Branch, next);
            let branch = nodes.branch(id);
            // A free id has no hits, so this never revives one.
            if branch.hits() >= THRESHOLDS[pass] {
                if !self.marks.leave_free(nodes, |capacity| capacity / 2) {
                    return CollectionPhase::ForgetLostResults { next: 0 };
                }
                self.pending.extend([id, branch.any_result()]);
                effort = self.mark_pending(nodes, effort);
            }
            next += 1;
            effort = effort.saturating_sub(1);
        }
        if next < end {
            CollectionPhase::MarkCache { pass, next }
        } else if pass + 1 < THRESHOLDS.len() {
            CollectionPhase::MarkCache { pass: pass + 1, next: 0 }
        } else {
            CollectionPhase::ForgetLostResults { next: 0 }
        }
    }

    /// A result is remembered only if both it and its branch survive.
    fn forget_lost_results<L: LeafCells>(&self, nodes: &Nodes<L>, next: usize) -> CollectionPhase {
        let end = capacity(nodes, NodeKind::Branch);
        let reached = (next + SLICE).min(end);
        for index in next..reached {
            let id = NodeId::new(NodeKind::Branch, index);
            let branch = nodes.branch(id);
            if self.marks.contains(id) && self.marks.contains(branch.any_result()) {
                branch.fade_hits();
            } else {
                branch.forget_result();
            }
        }
        if reached < end {
            return CollectionPhase::ForgetLostResults { next: reached };
        }
        let start = nodes.table.first_vacancy();
        CollectionPhase::SweepTable { next: start, end: start + nodes.table.len() }
    }
}

fn capacity<L: LeafCells>(nodes: &Nodes<L>, kind: NodeKind) -> usize {
    nodes.blocks(kind) * BLOCK_IDS
}

/// The nodes that will survive. Both arrays have the branches first, and then the leaves.
struct MarkedNodes {
    bits: [Vec<u64>; 2],
    counts: [usize; 2],
}

impl MarkedNodes {
    fn new<L: LeafCells>(nodes: &Nodes<L>) -> Self {
        let mut bits = [NodeKind::Branch, NodeKind::Leaf].map(|kind| vec![0; nodes.blocks(kind)]);
        for words in &mut bits {
            // The empty node.
            words[0] = 1;
        }
        Self { bits, counts: [0; 2] }
    }

    #[inline]
    fn contains(&self, id: NodeId) -> bool {
        let word = self.bits[usize::from(id.is_leaf())][id.index() / BLOCK_IDS];
        word >> (id.index() % BLOCK_IDS) & 1 == 1
    }

    #[inline]
    fn insert(&mut self, id: NodeId) {
        let pool = usize::from(id.is_leaf());
        self.bits[pool][id.index() / BLOCK_IDS] |= 1 << (id.index() % BLOCK_IDS);
        self.counts[pool] += 1;
    }

    /// Whether the marked nodes leave `wanted(capacity)` free, in each pool and in the table.
    fn leave_free<L: LeafCells>(&self, nodes: &Nodes<L>, wanted: impl Fn(usize) -> usize) -> bool {
        let [branches, leaves] = self.counts;
        let fits = |used: usize, capacity: usize| used + wanted(capacity) <= capacity;
        // A claim of each kind takes room in the table before it is used.
        fits(branches, capacity(nodes, NodeKind::Branch))
            && fits(leaves, capacity(nodes, NodeKind::Leaf))
            && fits(branches + leaves + 2 * BLOCK_IDS, nodes.load_limit)
    }
}
