//! A pattern's bit planes, walked together as one quadtree.

use std::array;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::pattern::{BIT_PLANES, Leaf, Node, Quadtree, StateLeaf, StateQuadtree, StateTree};

pub(super) struct PlaneRoots {
    roots: [Node; BIT_PLANES],
    level: u32,
}

impl PlaneRoots {
    pub(super) fn new(tree: &StateTree) -> Self {
        let level = tree.level();
        let mut roots = [Node::EMPTY; BIT_PLANES];
        for (root, plane) in roots.iter_mut().zip(tree.planes()) {
            *root = plane.root_at(level);
        }
        Self { roots, level }
    }
}

impl<'a> Quadtree for &'a PlaneRoots {
    /// The same square in each plane, the occupied cells first.
    type Node = [&'a Node; BIT_PLANES];

    fn root(&self) -> (Self::Node, u32) {
        (self.roots.each_ref(), self.level)
    }

    /// A hash of the planes' ids. A collision could do no worse than miscolour a texel.
    fn id(&self, node: Self::Node) -> usize {
        if node[0].is_empty() { 0 } else { (FxBuildHasher.hash_one(node.map(Node::id)) as usize).max(1) }
    }

    fn children(&self, node: Self::Node) -> [Self::Node; 4] {
        let quadrants = node.map(Node::children);
        array::from_fn(|quadrant| quadrants.map(|plane| &plane[quadrant]))
    }

    fn leaf(&self, node: Self::Node) -> Leaf {
        *node[0].leaf()
    }

    fn density(&self, node: Self::Node, _level: u32) -> f32 {
        node[0].density()
    }
}

impl StateQuadtree for &PlaneRoots {
    fn state_leaf(&self, node: Self::Node) -> StateLeaf {
        StateLeaf::from_planes(&node.map(|plane| *plane.leaf()))
    }
}
