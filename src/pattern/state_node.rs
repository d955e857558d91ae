//! The same square in every bit plane, for recursions that need whole states.

use std::array;

use super::node::Node;
use super::state_leaf::{BIT_PLANES, StateLeaf};

/// A square of cells with their states. As with a [`Node`], the caller keeps track of its level.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateNode(pub(super) [Node; BIT_PLANES]);

/// A key for memo tables, unique to a [`StateNode`] while it lives.
pub(crate) type StateNodeId = [usize; BIT_PLANES];

impl StateNode {
    pub(crate) const EMPTY: Self = Self([Node::EMPTY; BIT_PLANES]);

    pub(crate) fn from_leaf(leaf: &StateLeaf) -> Self {
        Self(leaf.planes().map(Node::from_leaf))
    }

    /// Joins four squares of one level.
    pub(crate) fn from_children(children: [&Self; 4]) -> Self {
        Self(array::from_fn(|plane| Node::from_children(children.map(|child| child.0[plane].clone()))))
    }

    /// The cells in any state but 0.
    pub(crate) fn occupied(&self) -> &Node {
        &self.0[0]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.occupied().is_empty()
    }

    /// A quadrant of a node above the leaves.
    pub(crate) fn child(&self, quadrant: usize) -> Self {
        Self(self.0.each_ref().map(|plane| plane.children()[quadrant].clone()))
    }

    pub(crate) fn children(&self) -> [Self; 4] {
        array::from_fn(|quadrant| self.child(quadrant))
    }

    /// The cells of a node at the level of the leaves.
    pub(crate) fn leaf(&self) -> StateLeaf {
        StateLeaf::from_planes(&self.0.each_ref().map(|plane| *plane.leaf()))
    }

    pub(crate) fn id(&self) -> StateNodeId {
        self.0.each_ref().map(Node::id)
    }
}

/// Every live cell in state 1.
impl From<Node> for StateNode {
    fn from(occupied: Node) -> Self {
        let mut node = Self::EMPTY;
        node.0[0] = occupied;
        node
    }
}
