//! A node's id, which only the store can make.

use std::hint::select_unpredictable;

/// Threads claim free ids in blocks of this many, one for each bit of a word.
pub(super) const BLOCK_IDS: usize = 64;
/// The most ids of one kind.
pub(super) const MOST_IDS: usize = 1 << 31;

const LEAF_BIT: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeKind {
    Branch,
    Leaf,
}

/// A branch's index, or a leaf's with the top bit set. Index 0 of each kind holds the empty node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// The empty node of every level. It can be read as a branch or as a leaf.
    pub(crate) const EMPTY: Self = Self(0);

    /// No node is ever given this id, though it reads as the empty leaf. As a child, it tells a branch that an engine
    /// uses for something else from every square of cells.
    pub(crate) const TAG: Self = Self(LEAF_BIT);

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub(crate) fn is_leaf(self) -> bool {
        self.0 & LEAF_BIT != 0
    }

    /// Unique among the branches, or among the leaves.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        (self.0 & !LEAF_BIT) as usize
    }

    #[inline(always)]
    pub(super) fn new(kind: NodeKind, index: usize) -> Self {
        match kind {
            NodeKind::Branch => Self(index as u32),
            NodeKind::Leaf => Self(index as u32 | LEAF_BIT),
        }
    }

    #[inline(always)]
    pub(super) fn kind(self) -> NodeKind {
        if self.is_leaf() { NodeKind::Leaf } else { NodeKind::Branch }
    }

    /// This id if it is of that kind, or else the empty one.
    #[inline(always)]
    pub(super) fn if_kind(self, kind: NodeKind) -> Self {
        select_unpredictable(self.kind() == kind, self, Self::EMPTY)
    }

    #[inline(always)]
    pub(super) fn to_bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// Four children as two words, which are compared, hashed and stored faster than four ids.
#[inline(always)]
pub(super) fn pack([nw, ne, sw, se]: [NodeId; 4]) -> [u64; 2] {
    bytemuck::cast([nw.0, ne.0, sw.0, se.0])
}

#[inline(always)]
pub(super) fn unpack(words: [u64; 2]) -> [NodeId; 4] {
    let [nw, ne, sw, se]: [u32; 4] = bytemuck::cast(words);
    [NodeId(nw), NodeId(ne), NodeId(sw), NodeId(se)]
}
