//! Every vector of the kernel, for any instruction set whose registers have 128 bits.
//!
//! Such a set implements [`Register128`], and gets the vectors of bits ([`lanes`]), of bytes ([`bytes`]) and of sums
//! ([`sums`]) as rows of its registers. Nothing here is particular to one processor, or unsafe.

mod bytes;
mod lanes;
mod sums;

use super::lanes::Slide;
use super::sums::registers::WordSize;

/// Sixteen bytes, which are also two lanes of 64 bits, little-endian. Every method must be `#[inline(always)]`.
pub(super) trait Register128: Slide {
    fn from_bytes(bytes: [u8; 16]) -> Self;
    fn to_bytes(self) -> [u8; 16];
    /// The first lanes of both, and their second lanes.
    fn transpose(self, other: Self) -> [Self; 2];
    /// Replaces each byte with that byte of `table`, or with 0 from 16 on.
    fn index_16(self, table: Self) -> Self;
    /// Likewise, with 0 from 64 on.
    fn index_64(self, table: &[u8; 64]) -> Self;

    fn plus(self, other: Self, size: WordSize) -> Self;
    fn minus(self, other: Self, size: WordSize) -> Self;
    fn times(self, other: Self, size: WordSize) -> Self;
    /// A mask of the words that are no greater than those of `limit`, unsigned.
    fn at_most(self, limit: Self, size: WordSize) -> Self;
    /// A mask of bytes.
    fn equals(self, other: Self) -> Self;
    /// The signed bytes of each half, as 16-bit words.
    fn widen_bytes(self) -> [Self; 2];
    /// The signed 16-bit words of each half, as 32-bit words.
    fn widen_words(self) -> [Self; 2];
    /// Two masks as one, whose words are half as wide.
    fn narrow_masks(self, second: Self) -> Self;

    fn is_zero(self) -> bool;
    /// Bit `16 * register + byte` tells whether that byte is not 0.
    fn nonzero_bits(registers: [Self; 4]) -> u64;
}

/// Registers side by side.
#[derive(Clone, Copy)]
pub(super) struct RegisterRow<R, const N: usize>([R; N]);

/// A whole vector of bits or of bytes.
pub(super) type Vector512<R> = RegisterRow<R, 4>;
/// A register as the sums see it. Two at a time spread the cost of a strip over 32 cells.
pub(super) type RegisterPair<R> = RegisterRow<R, 2>;

/// A [`RegisterRow`] with the value of an expression for each index.
macro_rules! each_register {
    ($index:ident => $register:expr) => {{
        let mut row = Self([R::splat(0); _]);
        // In the tests' build a `for` here would be a call for each step, and make the kernel many times slower.
        let mut $index = 0;
        while $index < row.0.len() {
            row.0[$index] = $register;
            $index += 1;
        }
        row
    }};
}
use each_register;

/// Defines methods that apply the register's method of the same name in each place. The parameters after a semicolon
/// are not rows, and go to each as they are.
macro_rules! in_each_register {
    ($($name:ident($($row:ident),* $(; $plain:ident: $type:ty)?)),+ $(,)?) => {$(
        #[inline(always)]
        fn $name(self $(, $row: Self)* $(, $plain: $type)?) -> Self {
            $crate::kernel::vector128::each_register!(index => self.0[index].$name($($row.0[index],)* $($plain)?))
        }
    )+};
}
use in_each_register;

impl<R: Register128, const N: usize> RegisterRow<R, N> {
    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        each_register!(index => R::from_bytes(bytes.as_chunks().0[index]))
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        for index in 0..N {
            bytes.as_chunks_mut().0[index] = self.0[index].to_bytes();
        }
    }
}
