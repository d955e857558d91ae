//! Reading a tree in the store: populations, and the [`Quadtree`] that bounds and views walk.

use std::cell::RefCell;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::leaf::LeafSquare;
use super::root::Root;
use crate::engine::node_store::{NodeId, Nodes};
use crate::pattern::{Leaf, Quadtree};

pub(super) struct StoredTree<'a> {
    nodes: &'a Nodes<LeafSquare>,
    root: Root,
    /// Populations too large for the branches' own caches.
    large_populations: RefCell<FxHashMap<NodeId, BigUint>>,
}

/// A node of the store, or a quadrant of one of its leaves, since a [`Quadtree`] goes down to 16x16.
#[derive(Clone, Copy)]
pub(super) struct StoredNode {
    pub id: NodeId,
    quadrant: Option<u8>,
}

impl StoredNode {
    fn whole(id: NodeId) -> Self {
        Self { id, quadrant: None }
    }

    fn quadrant_index(self) -> usize {
        self.quadrant.unwrap_or(0).into()
    }
}

impl<'a> StoredTree<'a> {
    pub(super) fn new(nodes: &'a Nodes<LeafSquare>, root: Root) -> Self {
        Self { nodes, root, large_populations: RefCell::default() }
    }

    pub(super) fn population(&self) -> BigUint {
        self.exact_population(self.root.id)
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

impl Quadtree for StoredTree<'_> {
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
        let square = self.nodes.leaf(node.id);
        [0, 1, 2, 3].map(|quadrant| StoredNode {
            id: if square.quadrant(quadrant.into()).is_empty() { NodeId::EMPTY } else { node.id },
            quadrant: Some(quadrant),
        })
    }

    fn leaf(&self, node: StoredNode) -> Leaf {
        self.nodes.leaf(node.id).quadrant(node.quadrant_index())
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
