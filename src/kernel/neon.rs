//! Arm's NEON, as the register that [`vector128`](super::vector128) builds every vector from.

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::mem::transmute;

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

// Every 64-bit Arm system that runs applications is like this, so nothing is asked of the processor at run time.
const _: () = assert!(cfg!(all(target_feature = "neon", target_endian = "little")));

// These are out of line, so that their large frames are not part of every caller's.
#[inline(never)]
pub(super) fn run<T: KernelTask, L: Logic>(task: T, logic: &mut L) -> T::Output {
    task.run::<Vector512<Neon>, L>(logic)
}

#[inline(never)]
pub(super) fn run_bytes(task: impl ByteTask) {
    task.run::<Vector512<Neon>>();
}

#[inline(never)]
pub(super) fn run_sums<T: SumTask>(task: T) -> T::Output {
    task.run::<RegisterCells<RegisterPair<Neon>>>()
}

/// Defines methods whose bodies are intrinsics that touch registers only, or casts between plain bits.
macro_rules! neon {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty $body:block)+) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output {
            // SAFETY: this file compiles only for targets that have NEON.
            unsafe { $body }
        }
    )+};
}

#[derive(Clone, Copy)]
struct Neon(uint8x16_t);

impl Neon {
    neon! {
        fn as_u16(self) -> uint16x8_t { vreinterpretq_u16_u8(self.0) }
        fn as_u32(self) -> uint32x4_t { vreinterpretq_u32_u8(self.0) }
        fn as_u64(self) -> uint64x2_t { vreinterpretq_u64_u8(self.0) }
        fn of_u16(words: uint16x8_t) -> Self { Self(vreinterpretq_u8_u16(words)) }
        fn of_u32(words: uint32x4_t) -> Self { Self(vreinterpretq_u8_u32(words)) }
        fn of_u64(words: uint64x2_t) -> Self { Self(vreinterpretq_u8_u64(words)) }
        fn shift(self, left: i64) -> Self { Self::of_u64(vshlq_u64(self.as_u64(), vdupq_n_s64(left))) }
        fn own_bit_if_nonzero(self) -> uint8x16_t {
            vandq_u8(vtstq_u8(self.0, self.0), Self::splat(0x8040_2010_0804_0201).0)
        }
    }
}

impl Gates for Neon {
    const LOOKS_UP_WIDE: bool = true;

    neon! {
        fn splat(word: u64) -> Self { Self::of_u64(vdupq_n_u64(word)) }
        fn and(self, other: Self) -> Self { Self(vandq_u8(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(vorrq_u8(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(veorq_u8(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(vbicq_u8(self.0, other.0)) }
        fn add(self, other: Self) -> Self { Self::of_u64(vaddq_u64(self.as_u64(), other.as_u64())) }
        fn shift_in(self, bits: Self, pick: Self) -> Self { Self(vsriq_n_u8::<1>(vtstq_u8(bits.0, pick.0), self.0)) }
        fn shift_in_equal(self, a: Self, b: Self) -> Self { Self(vsriq_n_u8::<1>(vceqq_u8(a.0, b.0), self.0)) }
        fn select(self, if_set: Self, if_clear: Self) -> Self { Self(vbslq_u8(self.0, if_set.0, if_clear.0)) }
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self.shift(bits.into())
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self.shift(-i64::from(bits))
    }

    /// NEON gives 0 for every index from 16, where only the top bit should.
    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        self.and(Self::splat_byte(0x8f)).index_16(Self::from_bytes(*table))
    }

    #[inline(always)]
    fn look_up_wide(self, table: &[u8; 64]) -> Self {
        self.and(Self::splat_byte(0x3f)).index_64(table)
    }

    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        self.xor(b).select(c, b)
    }
}

impl Slide for Neon {
    const LANES: usize = 2;

    #[inline(always)]
    fn load_pairs(pairs: &[[u64; 2]], stride: usize) -> [Self; 2] {
        Self::from_bytes(cast(pairs[0])).transpose(Self::from_bytes(cast(pairs[stride])))
    }

    #[inline(always)]
    fn store_pairs([first, second]: [Self; 2], pairs: &mut [[u64; 2]], stride: usize) {
        let [first_pair, second_pair] = first.transpose(second);
        pairs[0] = cast(first_pair.to_bytes());
        pairs[stride] = cast(second_pair.to_bytes());
    }

    neon! {
        fn previous_lanes(self) -> Self { Self(vextq_u8::<8>(self.0, self.0)) }
        fn next_lanes(self) -> Self { Self(vextq_u8::<8>(self.0, self.0)) }
    }
}

/// Applies the intrinsic that suits a size of word.
macro_rules! by_size {
    ($size:ident, $a:expr, $b:expr, $on_u8:ident, $on_u16:ident, $on_u32:ident) => {
        match $size {
            Bits8 => Self($on_u8($a.0, $b.0)),
            Bits16 => Self::of_u16($on_u16($a.as_u16(), $b.as_u16())),
            Bits32 => Self::of_u32($on_u32($a.as_u32(), $b.as_u32())),
        }
    };
}

impl Register128 for Neon {
    neon! {
        fn from_bytes(bytes: [u8; 16]) -> Self { Self(transmute::<[u8; 16], uint8x16_t>(bytes)) }
        fn to_bytes(self) -> [u8; 16] { transmute::<uint8x16_t, [u8; 16]>(self.0) }
        fn transpose(self, other: Self) -> [Self; 2] {
            let [a, b] = [self.as_u64(), other.as_u64()];
            [Self::of_u64(vzip1q_u64(a, b)), Self::of_u64(vzip2q_u64(a, b))]
        }
        fn index_16(self, table: Self) -> Self { Self(vqtbl1q_u8(table.0, self.0)) }
        fn index_64(self, table: &[u8; 64]) -> Self {
            Self(vqtbl4q_u8(transmute::<[u8; 64], uint8x16x4_t>(*table), self.0))
        }

        fn plus(self, other: Self, size: WordSize) -> Self { by_size!(size, self, other, vaddq_u8, vaddq_u16, vaddq_u32) }
        fn minus(self, other: Self, size: WordSize) -> Self { by_size!(size, self, other, vsubq_u8, vsubq_u16, vsubq_u32) }
        fn times(self, other: Self, size: WordSize) -> Self { by_size!(size, self, other, vmulq_u8, vmulq_u16, vmulq_u32) }
        fn at_most(self, limit: Self, size: WordSize) -> Self {
            by_size!(size, self, limit, vcleq_u8, vcleq_u16, vcleq_u32)
        }
        fn equals(self, other: Self) -> Self { Self(vceqq_u8(self.0, other.0)) }
        fn widen_bytes(self) -> [Self; 2] {
            let signed = vreinterpretq_s8_u8(self.0);
            let [low, high] = [vmovl_s8(vget_low_s8(signed)), vmovl_high_s8(signed)];
            [Self(vreinterpretq_u8_s16(low)), Self(vreinterpretq_u8_s16(high))]
        }
        fn widen_words(self) -> [Self; 2] {
            let signed = vreinterpretq_s16_u8(self.0);
            let [low, high] = [vmovl_s16(vget_low_s16(signed)), vmovl_high_s16(signed)];
            [Self(vreinterpretq_u8_s32(low)), Self(vreinterpretq_u8_s32(high))]
        }
        fn narrow_masks(self, second: Self) -> Self { Self(vuzp1q_u8(self.0, second.0)) }

        fn is_zero(self) -> bool { vmaxvq_u32(self.as_u32()) == 0 }
        fn nonzero_bits([a, b, c, d]: [Self; 4]) -> u64 {
            // Three rounds of adding neighbours gather the bits of each eight bytes into one.
            let first = vpaddq_u8(a.own_bit_if_nonzero(), b.own_bit_if_nonzero());
            let second = vpaddq_u8(c.own_bit_if_nonzero(), d.own_bit_if_nonzero());
            let nibbles = vpaddq_u8(first, second);
            vgetq_lane_u64::<0>(Self(vpaddq_u8(nibbles, nibbles)).as_u64())
        }
    }
}
