//! The same square in every bit plane, for recursions that need whole states.

use std::array;

use super::leaf::Leaf;
use super::node::Node;
use super::state_leaf::{BIT_PLANES, StateLeaf};

/// A square of cells with their states. As with a [`Node`], the caller keeps track of its level.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateNode(pub(super) [Node; BIT_PLANES]);

/// The same, for reading. Unlike a clone, it leaves each node's [`Node::is_shared`] as it is.
#[derive(Clone, Copy)]
pub(crate) struct StateNodeRef<'a>([&'a Node; BIT_PLANES]);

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

    pub(crate) fn to_ref(&self) -> StateNodeRef<'_> {
        StateNodeRef(self.0.each_ref())
    }
}

impl StateNodeRef<'_> {
    pub(crate) fn to_node(self) -> StateNode {
        StateNode(self.0.map(Node::clone))
    }

    pub(crate) fn is_empty(&self) -> bool {
        let [occupied, ..] = self.0;
        occupied.is_empty()
    }

    /// A quadrant of a node above the leaves.
    pub(crate) fn child(&self, quadrant: usize) -> Self {
        Self(self.0.map(|plane| &plane.children()[quadrant]))
    }

    /// The cells of a node at the level of the leaves.
    pub(crate) fn leaf(&self) -> StateLeaf {
        StateLeaf::from_planes(&self.0.map(|plane| *plane.leaf()))
    }

    pub(crate) fn id(&self) -> StateNodeId {
        self.0.map(Node::id)
    }

    /// A branch that is not shared can still be reached again and again, beside other branches in other planes.
    pub(crate) fn is_worth_memoising(&self, level: u32) -> bool {
        level > Leaf::LEVEL || self.0.into_iter().any(Node::is_shared)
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
