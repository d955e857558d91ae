//! The vectors of sums for any instruction set, built from what it does to one register.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::vector::{CellVector, SumVector, SumWord};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::kernel) enum WordSize {
    Bits8,
    Bits16,
    Bits32,
}

/// A byte for each cell of a strip, or wider words for a part of it. The methods mean what those of the same name do in
/// [`SumVector`] and [`CellVector`]. Each must be `#[inline(always)]`, which makes its `size` a constant.
pub(in crate::kernel) trait SumRegister: Copy {
    const BYTES: usize;

    /// From exactly [`Self::BYTES`].
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);

    fn splat(value: i32, size: WordSize) -> Self;
    fn plus(self, other: Self, size: WordSize) -> Self;
    fn minus(self, other: Self, size: WordSize) -> Self;
    fn times(self, other: Self, size: WordSize) -> Self;
    /// The bytes that belong in one of a vector's registers, widened.
    fn widen(self, register: usize, size: WordSize) -> Self;
    fn running_total(self, size: WordSize) -> Self;
    fn last(self, size: WordSize) -> Self;
    /// Compares all of a vector's registers, and gives a byte for each word.
    fn at_most<const N: usize>(sums: [Self; N], limits: [Self; N], size: WordSize) -> Self;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    fn select(self, if_set: Self, if_clear: Self) -> Self;
    fn is_zero(self) -> bool;
    fn nonzero_bits(self) -> u64;
}

/// `N` is the bytes in a word, and so the registers for a strip.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct RegisterSums<R, W, const N: usize>([R; N], PhantomData<W>);

pub(in crate::kernel) type RegisterCells<R> = RegisterSums<R, u8, 1>;

impl<R: SumRegister, W, const N: usize> RegisterSums<R, W, N> {
    const SIZE: WordSize = match N {
        1 => WordSize::Bits8,
        2 => WordSize::Bits16,
        _ => WordSize::Bits32,
    };

    #[inline(always)]
    fn of(register: R) -> Self {
        Self([register; N], PhantomData)
    }
}

/// Defines methods that apply the register's method of the same name to each pair of registers.
macro_rules! for_each_register {
    ($($name:ident($($size:expr)?)),+) => {$(
        #[inline(always)]
        fn $name(mut self, other: Self) -> Self {
            for register in 0..self.0.len() {
                self.0[register] = self.0[register].$name(other.0[register], $($size)?);
            }
            self
        }
    )+};
}

impl<R: SumRegister, W: SumWord, const N: usize> SumVector for RegisterSums<R, W, N> {
    type Word = W;
    type Cells = RegisterCells<R>;

    const CELLS: usize = R::BYTES;

    for_each_register!(plus(Self::SIZE), minus(Self::SIZE), times(Self::SIZE));

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self::of(R::splat(value, Self::SIZE))
    }

    #[inline(always)]
    fn load(words: &[W]) -> Self {
        let bytes: &[u8] = cast_slice(&words[..Self::CELLS]);
        let mut sums = Self::of(R::load(&bytes[..R::BYTES]));
        for register in 1..N {
            sums.0[register] = R::load(&bytes[register * R::BYTES..][..R::BYTES]);
        }
        sums
    }

    #[inline(always)]
    fn store(self, words: &mut [W]) {
        let bytes: &mut [u8] = cast_slice_mut(&mut words[..Self::CELLS]);
        for register in 0..N {
            self.0[register].store(&mut bytes[register * R::BYTES..][..R::BYTES]);
        }
    }

    #[inline(always)]
    fn widen(bytes: Self::Cells) -> Self {
        let mut sums = Self::of(bytes.0[0]);
        for register in 0..N {
            sums.0[register] = bytes.0[0].widen(register, Self::SIZE);
        }
        sums
    }

    #[inline(always)]
    fn running_total(mut self) -> Self {
        self.0[0] = self.0[0].running_total(Self::SIZE);
        for register in 1..N {
            let before = self.0[register - 1].last(Self::SIZE);
            self.0[register] = self.0[register].running_total(Self::SIZE).plus(before, Self::SIZE);
        }
        self
    }

    #[inline(always)]
    fn last(self) -> Self {
        Self::of(self.0[N - 1].last(Self::SIZE))
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> Self::Cells {
        RegisterCells::of(R::at_most(self.0, limit.0, Self::SIZE))
    }
}

impl<R: SumRegister> CellVector for RegisterCells<R> {
    type Sums16 = RegisterSums<R, u16, 2>;
    type Sums32 = RegisterSums<R, u32, 4>;

    for_each_register!(and(), or(), xor(), without(), equals());

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self::of(self.0[0].select(if_set.0[0], if_clear.0[0]))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0[0].is_zero()
    }

    #[inline(always)]
    fn nonzero_bits(self) -> u64 {
        self.0[0].nonzero_bits()
    }
}
