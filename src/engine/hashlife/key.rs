//! Telling nodes apart: by their ids, and by hashes of their contents.

use std::hint::select_unpredictable;

use super::square::Square;

/// A branch's index, or a square's with [`SQUARE_BIT`] set. Both indices 0 are unused.
pub(super) type Id = u32;
/// The empty square of every level.
pub(super) const EMPTY: Id = 0;
pub(super) const SQUARE_BIT: Id = 1 << 31;

/// What a node is made of: four children, or a square of cells.
pub(super) trait Hashed: Copy {
    /// Which of the store's two kinds of node.
    const KIND: usize;

    fn is_empty(&self) -> bool;
    /// As `==`, but with no branch and no call.
    fn equals(&self, other: &Self) -> bool;
    fn hash(&self) -> u32;

    /// `id` if it is of this kind, or else [`EMPTY`].
    #[inline(always)]
    fn own(id: Id) -> Id {
        select_unpredictable(split(id).0 == Self::KIND, id, EMPTY)
    }
}

/// Folds a 128-bit product, which mixes every bit of both words into the high half.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

const SALTS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];

impl Hashed for [Id; 4] {
    const KIND: usize = 0;

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self[0] | self[1] | self[2] | self[3] == EMPTY
    }

    #[inline(always)]
    fn equals(&self, other: &Self) -> bool {
        let ([a, b], [c, d]): ([u64; 2], [u64; 2]) = (bytemuck::cast(*self), bytemuck::cast(*other));
        (a ^ c) | (b ^ d) == 0
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        let [north, south]: [u64; 2] = bytemuck::cast(*self);
        (mix(north ^ SALTS[0], south ^ SALTS[1]).wrapping_mul(SALTS[0]) >> 32) as u32
    }
}

impl Hashed for Square {
    const KIND: usize = 1;

    #[inline(always)]
    fn is_empty(&self) -> bool {
        Square::is_empty(self)
    }

    #[inline(always)]
    fn equals(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).fold(0, |any, (a, b)| any | a ^ b) == 0
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        let pairs = (1u64..).zip(self.words().as_chunks::<2>().0);
        let sum = pairs.fold(0u64, |sum, (place, [a, b])| {
            sum.wrapping_add(mix(a ^ SALTS[0].wrapping_mul(place), b ^ SALTS[1].wrapping_mul(place)))
        });
        (mix(sum, SALTS[0]) >> 32) as u32
    }
}

/// A node's kind and its index among that kind.
#[inline(always)]
pub(super) fn split(id: Id) -> (usize, usize) {
    ((id >> 31) as usize, (id & !SQUARE_BIT) as usize)
}
