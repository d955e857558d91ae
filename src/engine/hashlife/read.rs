//! Reading a tree in the store: populations, and the [`Quadtree`] that bounds and views walk.

use std::cell::RefCell;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::leaf::{QuadLeaf, StoredNode};
use super::root::Root;
use crate::engine::node_store::{NodeId, Nodes};
use crate::pattern::{Leaf, Quadtree, StateLeaf, StateQuadtree};

pub(super) struct StoredTree<'a, L> {
    nodes: &'a Nodes<L>,
    root: Root,
    /// Populations too large for the branches' own caches.
    large_populations: RefCell<FxHashMap<NodeId, BigUint>>,
}

impl<'a, L: QuadLeaf> StoredTree<'a, L> {
    pub(super) fn new(nodes: &'a Nodes<L>, root: Root) -> Self {
        Self { nodes, root, large_populations: RefCell::default() }
    }

    pub(super) fn population(&self) -> BigUint {
        self.exact_population(self.root.id)
    }

    /// The cells in odd states.
    pub(super) fn odd_population(&self) -> BigUint {
        self.exact_odd_population(self.root.id, &mut FxHashMap::default())
    }

    fn exact_odd_population(&self, id: NodeId, large: &mut FxHashMap<NodeId, BigUint>) -> BigUint {
        if let Some(count) = self.small_odd_population(id) {
            return count.into();
        }
        if let Some(sum) = large.get(&id) {
            return sum.clone();
        }
        let mut sum = BigUint::ZERO;
        for child in self.nodes.branch(id).children() {
            sum += self.exact_odd_population(child, large);
        }
        large.insert(id, sum.clone());
        sum
    }

    /// `None` if it is too large for a branch's second count, which holds one more than it.
    fn small_odd_population(&self, id: NodeId) -> Option<u32> {
        if id.is_empty() || id.is_leaf() {
            return Some(self.nodes.leaf(id).odd_population());
        }
        let branch = self.nodes.branch(id);
        if branch.cached_second_count() == 0 {
            let sum: Option<u32> = branch.children().into_iter().map(|child| self.small_odd_population(child)).sum();
            branch.cache_second_count(sum.and_then(|sum| u16::try_from(sum + 1).ok()).unwrap_or(u16::MAX));
        }
        match branch.cached_second_count() {
            u16::MAX => None,
            one_more => Some(u32::from(one_more) - 1),
        }
    }

    fn exact_population(&self, id: NodeId) -> BigUint {
        let saturated = self.saturated_population(id);
        if saturated < u32::MAX {
            return saturated.into();
        }
        if let Some(sum) = self.large_populations.borrow().get(&id) {
            return sum.clone();
        }
        let mut sum = BigUint::ZERO;
        for child in self.nodes.branch(id).children() {
            sum += self.exact_population(child);
        }
        self.large_populations.borrow_mut().insert(id, sum.clone());
        sum
    }

    /// Each branch is counted once and cached, so after a step only the new ones cost anything.
    fn saturated_population(&self, id: NodeId) -> u32 {
        if id.is_empty() {
            return 0;
        }
        if id.is_leaf() {
            return self.nodes.leaf(id).population();
        }
        let branch = self.nodes.branch(id);
        let cached = branch.cached_population();
        if cached != 0 {
            return cached;
        }
        let children = branch.children();
        for child in children {
            if child.is_leaf() {
                self.nodes.prefetch_leaf(child);
            } else {
                self.nodes.prefetch_branch(child);
            }
        }
        let mut sum = 0u32;
        for child in children {
            sum = sum.saturating_add(self.saturated_population(child));
        }
        branch.cache_population(sum);
        sum
    }
}

impl<L: QuadLeaf> Quadtree for StoredTree<'_, L> {
    type Node = StoredNode;

    fn root(&self) -> (StoredNode, u32) {
        (StoredNode::whole(self.root.id), self.root.level)
    }

    fn id(&self, node: StoredNode) -> usize {
        if node.id.is_empty() { 0 } else { 4 * node.id.index() + node.quadrant_index() }
    }

    fn children(&self, node: StoredNode) -> [StoredNode; 4] {
        if !node.id.is_leaf() {
            return self.nodes.branch(node.id).children().map(StoredNode::whole);
        }
        [0, 1, 2, 3].map(|quadrant| {
            let child = StoredNode { id: node.id, quadrant: Some(quadrant) };
            if self.leaf(child).is_empty() { StoredNode { id: NodeId::EMPTY, ..child } } else { child }
        })
    }

    fn leaf(&self, node: StoredNode) -> Leaf {
        L::occupied(self.nodes, node)
    }

    fn density(&self, node: StoredNode, level: u32) -> f32 {
        let mut count = match node.quadrant {
            Some(_) => self.leaf(node).population(),
            None => self.saturated_population(node.id),
        };
        if count == 0 {
            return 0.0;
        }
        // The population and the area may both be too large for a float, so their exponents are combined first.
        let mut exponent = -2 * level as i32;
        if count == u32::MAX {
            let population = self.exact_population(node.id);
            let dropped_bits = population.bits() - 32;
            count = (population >> dropped_bits).to_u32().unwrap_or(u32::MAX);
            exponent += dropped_bits as i32;
        }
        let density = f64::from(count) * 2f64.powi(exponent);
        (density as f32).max(f32::MIN_POSITIVE)
    }
}

impl<L: QuadLeaf> StateQuadtree for StoredTree<'_, L> {
    fn state_leaf(&self, node: StoredNode) -> StateLeaf {
        L::states(self.nodes, node)
    }
}
