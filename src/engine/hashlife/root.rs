//! The top of a tree in the store.

use crate::engine::node_store::NodeId;

/// A node centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Root {
    pub id: NodeId,
    pub level: u32,
}

impl Root {
    /// The least level at which the quadrants are still branches.
    pub(super) const fn least_level(leaf_level: u32) -> u32 {
        leaf_level + 2
    }

    pub(super) const fn empty(leaf_level: u32) -> Self {
        Self { id: NodeId::EMPTY, level: Self::least_level(leaf_level) }
    }
}
