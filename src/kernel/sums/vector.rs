//! The vectors that sums are computed in. Each stands for a *strip* of a row, however many registers that takes.

use bytemuck::Pod;
use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

/// The most cells that any vector has.
pub(crate) const WIDEST_STRIP: usize = 64;
const PLAIN_CELLS: usize = 32;

/// An unsigned integer that holds one cell's sum. All arithmetic on it wraps.
pub(crate) trait SumWord: Pod + PrimInt + WrappingAdd + WrappingSub + WrappingMul + AsPrimitive<u32> {
    /// Keeps the low bits.
    fn wrap(value: i32) -> Self;
}

impl SumWord for u8 {
    #[inline(always)]
    fn wrap(value: i32) -> Self {
        value as Self
    }
}

impl SumWord for u16 {
    #[inline(always)]
    fn wrap(value: i32) -> Self {
        value as Self
    }
}

impl SumWord for u32 {
    #[inline(always)]
    fn wrap(value: i32) -> Self {
        value as Self
    }
}

/// A word for each cell of a strip.
pub(crate) trait SumVector: Copy {
    type Word: SumWord;
    type Cells: CellVector;

    /// 32 or 64.
    const CELLS: usize;

    fn splat(value: i32) -> Self;
    /// From the start of `words`.
    fn load(words: &[Self::Word]) -> Self;
    fn store(self, words: &mut [Self::Word]);
    /// Takes each byte as signed.
    fn widen(bytes: Self::Cells) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// Each word plus all those before it.
    fn running_total(self) -> Self;
    /// The last word in every place.
    fn last(self) -> Self;
    /// A mask of the words that are no greater than those of `limit`.
    fn at_most(self, limit: Self) -> Self::Cells;
}

/// A byte for each cell of a strip. In a *mask*, each byte is all ones or all zeros.
pub(crate) trait CellVector: SumVector<Word = u8, Cells = Self> {
    type Sums16: SumVector<Word = u16, Cells = Self>;
    type Sums32: SumVector<Word = u32, Cells = Self>;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    /// A mask.
    fn equals(self, other: Self) -> Self;
    fn is_zero(self) -> bool;
    /// Bit n is set if byte n is not 0.
    fn nonzero_bits(self) -> u64;

    /// By a mask.
    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_set.and(self).or(if_clear.without(self))
    }
}

/// An inner loop, to be compiled for each instruction set.
pub(crate) trait SumTask {
    type Output;

    fn run<C: CellVector>(self) -> Self::Output;
}

/// Arrays, which the compiler vectorises as far as every processor of the target allows.
#[derive(Clone, Copy)]
pub(super) struct PlainSums<W>([W; PLAIN_CELLS]);

impl<W: SumWord> PlainSums<W> {
    #[inline(always)]
    fn zip<R: SumWord>(self, other: Self, combine: impl Fn(W, W) -> R) -> PlainSums<R> {
        let mut words = [R::zero(); PLAIN_CELLS];
        for index in 0..PLAIN_CELLS {
            words[index] = combine(self.0[index], other.0[index]);
        }
        PlainSums(words)
    }
}

impl<W: SumWord> SumVector for PlainSums<W> {
    type Word = W;
    type Cells = PlainSums<u8>;

    const CELLS: usize = PLAIN_CELLS;

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self([W::wrap(value); PLAIN_CELLS])
    }

    #[inline(always)]
    fn load(words: &[W]) -> Self {
        Self(*words.first_chunk().expect("rows have room for whole vectors"))
    }

    #[inline(always)]
    fn store(self, words: &mut [W]) {
        words[..PLAIN_CELLS].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn widen(bytes: PlainSums<u8>) -> Self {
        bytes.zip(bytes, |byte, _| W::wrap((byte as i8).into()))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.zip(other, |a, b| a.wrapping_add(&b))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.zip(other, |a, b| a.wrapping_sub(&b))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.zip(other, |a, b| a.wrapping_mul(&b))
    }

    #[inline(always)]
    fn running_total(mut self) -> Self {
        for index in 1..PLAIN_CELLS {
            self.0[index] = self.0[index].wrapping_add(&self.0[index - 1]);
        }
        self
    }

    #[inline(always)]
    fn last(self) -> Self {
        Self([self.0[PLAIN_CELLS - 1]; PLAIN_CELLS])
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> PlainSums<u8> {
        self.zip(limit, |word, limit| if word <= limit { u8::MAX } else { 0 })
    }
}

impl CellVector for PlainSums<u8> {
    type Sums16 = PlainSums<u16>;
    type Sums32 = PlainSums<u32>;

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| if a == b { u8::MAX } else { 0 })
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.iter().fold(0, |any, byte| any | byte) == 0
    }

    #[inline(always)]
    fn nonzero_bits(self) -> u64 {
        self.0.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte != 0))
    }
}
