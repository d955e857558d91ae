//! A square as the union of two nodes that share no cell, which is how `streamlife` holds it.
//!
//! The first half is the *rest*, and the second the *ships*. A square with no ships is just its rest, as every square is
//! in `hashlife`. Any other is a branch that holds the two halves and a tag, and so has a result of its own.

use super::leaf::QuadLeaf;
use crate::engine::node_store::{Interner, NodeId, Nodes, StoreFull};

/// The rest, and the ships.
#[inline(always)]
pub(super) fn halves<L: QuadLeaf>(nodes: &Nodes<L>, square: NodeId) -> [NodeId; 2] {
    if !square.is_leaf()
        && let [rest, ships, NodeId::TAG, _] = nodes.branch(square).children()
    {
        return [rest, ships];
    }
    [square, NodeId::EMPTY]
}

/// For a square that has ships.
#[inline(always)]
pub(super) fn key_of([rest, ships]: [NodeId; 2]) -> [NodeId; 4] {
    [rest, ships, NodeId::TAG, NodeId::EMPTY]
}

pub(super) fn join<L: QuadLeaf, const SHARED: bool>(
    interner: &mut Interner<'_, L, SHARED>,
    [rest, ships]: [NodeId; 2],
) -> Result<NodeId, StoreFull> {
    if ships.is_empty() { Ok(rest) } else { interner.intern(&key_of([rest, ships])) }
}
