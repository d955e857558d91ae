//! The top of a tree in the store.

use super::leaf::LeafSquare;
use crate::engine::node_store::NodeId;

/// A node centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Root {
    pub id: NodeId,
    pub level: u32,
}

impl Root {
    /// The least level, at which the quadrants are still branches.
    pub(super) const LEAST_LEVEL: u32 = LeafSquare::LEVEL + 2;
    pub(super) const EMPTY: Self = Self { id: NodeId::EMPTY, level: Self::LEAST_LEVEL };
}
