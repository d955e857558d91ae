//! What a node is looked up by: its four children, or its cells.

use super::id::{NodeId, NodeKind, pack};
use crate::base::hash::folded_product;
use crate::platform::sync::Zeroable;

const SALTS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];

/// An engine's leaf. The leaf whose bytes are all zero is the empty one.
pub(crate) trait LeafCells: Copy + Zeroable + Send + Sync {
    /// All of the leaf, in a fixed number of words. Mark it `#[inline(always)]`, so that loops over them unroll.
    fn word_pairs(&self) -> &[[u64; 2]];
}

/// Four children, or a leaf of type `L`.
pub(crate) trait NodeKey<L> {
    fn contents(&self) -> NodeContents<'_, L>;
}

impl<L: LeafCells> NodeKey<L> for [NodeId; 4] {
    #[inline(always)]
    fn contents(&self) -> NodeContents<'_, L> {
        NodeContents::Branch(pack(*self))
    }
}

impl<L: LeafCells> NodeKey<L> for L {
    #[inline(always)]
    fn contents(&self) -> NodeContents<'_, L> {
        NodeContents::Leaf(self)
    }
}

/// A key of either kind. What takes one is always inlined, so that matching on it costs nothing.
#[derive(Clone, Copy)]
pub(crate) enum NodeContents<'a, L> {
    Branch([u64; 2]),
    Leaf(&'a L),
}

impl<L: LeafCells> NodeContents<'_, L> {
    #[inline(always)]
    pub(super) fn kind(self) -> NodeKind {
        match self {
            Self::Branch(_) => NodeKind::Branch,
            Self::Leaf(_) => NodeKind::Leaf,
        }
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        match self {
            Self::Branch([north, south]) => north | south == 0,
            Self::Leaf(leaf) => half_words(leaf).iter().fold(0, |any, bits| any | bits) == 0,
        }
    }

    #[inline(always)]
    pub(super) fn hash(self) -> u32 {
        let mixed = match self {
            Self::Branch([north, south]) => folded_product(north ^ SALTS[0], south ^ SALTS[1]).wrapping_mul(SALTS[0]),
            Self::Leaf(leaf) => {
                let mut sum = 0u64;
                for (index, [a, b]) in leaf.word_pairs().iter().enumerate() {
                    // Each pair has its own salts, or leaves with the same pairs in another order would collide.
                    let place = index as u64 + 1;
                    sum = sum.wrapping_add(folded_product(
                        a ^ SALTS[0].wrapping_mul(place),
                        b ^ SALTS[1].wrapping_mul(place),
                    ));
                }
                folded_product(sum, SALTS[0])
            }
        };
        (mixed >> 32) as u32
    }
}

/// As `==`, but with no branch and no call to `memcmp`.
#[cfg(not(browser))]
#[inline(always)]
pub(super) fn same_leaf<L: LeafCells>(a: &L, b: &L) -> bool {
    let mut differences = 0;
    for (a, b) in half_words(a).iter().zip(half_words(b)) {
        differences |= a ^ b;
    }
    differences == 0
}

/// Spelled out in vectors, because LLVM 22 cannot compile its own vectorisation of the plain loop for WebAssembly.
#[cfg(browser)]
#[inline(always)]
pub(super) fn same_leaf<L: LeafCells>(a: &L, b: &L) -> bool {
    use std::arch::wasm32::{u64x2_splat, v128_any_true, v128_or, v128_xor};

    let mut differences = u64x2_splat(0);
    for (&a, &b) in a.word_pairs().iter().zip(b.word_pairs()) {
        differences = v128_or(differences, v128_xor(bytemuck::cast(a), bytemuck::cast(b)));
    }
    !v128_any_true(differences)
}

/// Loops over these become vector instructions. Over whole words, the compiler reuses the hash's scalar loads instead.
#[inline(always)]
fn half_words<L: LeafCells>(leaf: &L) -> &[u32] {
    bytemuck::cast_slice(leaf.word_pairs())
}
