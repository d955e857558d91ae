//! WebAssembly's vectors, as the register that [`vector128`](super::vector128) builds every vector from.
//!
//! A browser that lacks them refuses the whole module, so nothing is asked of it at run time.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::bytes::vector::ByteTask;
use super::gates::Gates;
use super::lanes::Slide;
use super::logic::Logic;
use super::sums::registers::RegisterCells;
use super::sums::registers::WordSize::{self, Bits8, Bits16, Bits32};
use super::sums::vector::SumTask;
use super::task::KernelTask;
use super::vector128::{Register128, RegisterPair, Vector512};

const _: () = assert!(cfg!(target_feature = "simd128"), "RUSTFLAGS has replaced the flags in .cargo/config.toml");

// These are out of line, so that their large frames are not part of every caller's.
#[inline(never)]
pub(super) fn run<T: KernelTask, L: Logic>(task: T, logic: &mut L) -> T::Output {
    task.run::<Vector512<Simd128>, L>(logic)
}

#[inline(never)]
pub(super) fn run_bytes(task: impl ByteTask) {
    task.run::<Vector512<Simd128>>();
}

#[inline(never)]
pub(super) fn run_sums<T: SumTask>(task: T) -> T::Output {
    task.run::<RegisterCells<RegisterPair<Simd128>>>()
}

/// Defines methods that are always inlined.
macro_rules! inlined {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty $body:block)+) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output $body
    )+};
}

#[derive(Clone, Copy)]
struct Simd128(v128);

impl Gates for Simd128 {
    inlined! {
        fn splat(word: u64) -> Self { Self(u64x2_splat(word)) }
        fn and(self, other: Self) -> Self { Self(v128_and(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(v128_or(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(v128_xor(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(v128_andnot(self.0, other.0)) }
        fn add(self, other: Self) -> Self { Self(u64x2_add(self.0, other.0)) }
        fn select(self, if_set: Self, if_clear: Self) -> Self { Self(v128_bitselect(if_set.0, if_clear.0, self.0)) }

        // The instructions take the count modulo 64.
        fn shift_left(self, bits: u32) -> Self { if bits < 64 { Self(u64x2_shl(self.0, bits)) } else { Self::splat(0) } }
        fn shift_right(self, bits: u32) -> Self { if bits < 64 { Self(u64x2_shr(self.0, bits)) } else { Self::splat(0) } }

        // A swizzle gives 0 for every index from 16, where only the top bit should.
        fn look_up(self, table: &[u8; 16]) -> Self { self.and(Self::splat_byte(0x8f)).index_16(Self::from_bytes(*table)) }
        fn look_up_wide(self, table: &[u8; 64]) -> Self { self.and(Self::splat_byte(0x3f)).index_64(table) }
    }
}

impl Slide for Simd128 {
    const LANES: usize = 2;

    inlined! {
        fn load_pairs(pairs: &[[u64; 2]], stride: usize) -> [Self; 2] {
            Self::from_bytes(cast(pairs[0])).transpose(Self::from_bytes(cast(pairs[stride])))
        }
        fn store_pairs(vectors: [Self; 2], pairs: &mut [[u64; 2]], stride: usize) -> () {
            let [first, second] = vectors[0].transpose(vectors[1]);
            pairs[0] = cast(first.to_bytes());
            pairs[stride] = cast(second.to_bytes());
        }
        fn previous_lanes(self) -> Self { Self(u64x2_shuffle::<1, 0>(self.0, self.0)) }
        fn next_lanes(self) -> Self { Self(u64x2_shuffle::<1, 0>(self.0, self.0)) }
    }
}

/// Applies the function that suits a size of word.
macro_rules! by_size {
    ($size:ident, $a:expr, $b:expr, $on_u8:ident, $on_u16:ident, $on_u32:ident) => {
        Self(match $size {
            Bits8 => $on_u8($a.0, $b.0),
            Bits16 => $on_u16($a.0, $b.0),
            Bits32 => $on_u32($a.0, $b.0),
        })
    };
}

impl Register128 for Simd128 {
    inlined! {
        fn from_bytes(bytes: [u8; 16]) -> Self { Self(cast(bytes)) }
        fn to_bytes(self) -> [u8; 16] { cast(self.0) }
        fn transpose(self, other: Self) -> [Self; 2] {
            [Self(u64x2_shuffle::<0, 2>(self.0, other.0)), Self(u64x2_shuffle::<1, 3>(self.0, other.0))]
        }
        fn index_16(self, table: Self) -> Self { Self(u8x16_swizzle(table.0, self.0)) }
        fn index_64(self, table: &[u8; 64]) -> Self {
            let mut found = Self::splat(0);
            for quarter in 0..4 {
                // Only the indices in that quarter come out below 16.
                let indices = self.xor(Self::splat_byte(16 * quarter as u8));
                found = found.or(indices.index_16(Self::from_bytes(table.as_chunks().0[quarter])));
            }
            found
        }

        fn plus(self, other: Self, size: WordSize) -> Self { by_size!(size, self, other, u8x16_add, u16x8_add, u32x4_add) }
        fn minus(self, other: Self, size: WordSize) -> Self { by_size!(size, self, other, u8x16_sub, u16x8_sub, u32x4_sub) }
        fn times(self, other: Self, size: WordSize) -> Self { by_size!(size, self, other, u8x16_mul, u16x8_mul, u32x4_mul) }
        fn at_most(self, limit: Self, size: WordSize) -> Self { by_size!(size, self, limit, u8x16_le, u16x8_le, u32x4_le) }
        fn equals(self, other: Self) -> Self { Self(u8x16_eq(self.0, other.0)) }
        fn widen_bytes(self) -> [Self; 2] { [Self(i16x8_extend_low_i8x16(self.0)), Self(i16x8_extend_high_i8x16(self.0))] }
        fn widen_words(self) -> [Self; 2] { [Self(i32x4_extend_low_i16x8(self.0)), Self(i32x4_extend_high_i16x8(self.0))] }
        fn narrow_masks(self, second: Self) -> Self { Self(i8x16_narrow_i16x8(self.0, second.0)) }

        fn is_zero(self) -> bool { !v128_any_true(self.0) }
        fn nonzero_bits(registers: [Self; 4]) -> u64 {
            let mut zero_bits = 0;
            for index in 0..4 {
                zero_bits |= u64::from(u8x16_bitmask(registers[index].equals(Self::splat(0)).0)) << (16 * index);
            }
            !zero_bits
        }
    }
}

/// There is no such instruction, but the low byte of a wider product is the product of the low bytes.
#[inline(always)]
fn u8x16_mul(a: v128, b: v128) -> v128 {
    let low_bytes = u16x8_splat(0xff);
    let even = v128_and(u16x8_mul(a, b), low_bytes);
    let odd = u16x8_mul(u16x8_shr(a, 8), v128_andnot(b, low_bytes));
    v128_or(even, odd)
}
