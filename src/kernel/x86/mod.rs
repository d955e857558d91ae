//! [`Lanes`] in AVX2 and AVX-512.
//!
//! The vector types are private. Other code meets them only as the type argument of a [`KernelTask`] started by
//! [`HasAvx2::run`] or [`HasAvx512::run`], and those exist only once the processor has been asked.

#![allow(unsafe_code)]

pub(super) mod bytes;
pub(super) mod sums_avx2;
pub(super) mod sums_avx512;

use std::arch::x86_64::*;

use bytemuck::cast;

use super::gates::{Gates, look_up_in_quarters};
use super::lanes::{Lanes, Slide};
use super::logic::Logic;
use super::task::KernelTask;

/// Defines a proof that the processor has some features, and the way into code that is compiled for them.
macro_rules! proof {
    ($proof:ident, $vector:ty, $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $proof(());

        impl $proof {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            #[inline]
            pub(super) fn run<T: KernelTask, L: Logic>(self, task: T, logic: &mut L) -> T::Output {
                $(#[target_feature(enable = $feature)])+
                fn compiled<T: KernelTask, L: Logic>(task: T, logic: &mut L) -> T::Output {
                    task.run::<$vector, L>(logic)
                }
                // SAFETY: `self` comes only from `detect`, which found these features.
                unsafe { compiled(task, logic) }
            }
        }
    };
}

proof!(HasAvx2, Avx2, "avx2", "popcnt", "bmi1", "bmi2");
proof!(HasAvx512, Avx512<false>, "avx512f", "avx512bw", "avx512vl", "popcnt", "bmi1", "bmi2");
proof!(HasVbmi, Avx512<true>, "avx512f", "avx512bw", "avx512vl", "avx512vbmi", "popcnt", "bmi1", "bmi2");

/// Defines methods whose bodies are intrinsics that touch registers only, or casts between plain bits.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) $(-> $output:ty)? $body:block)+) => {$(
        #[inline(always)]
        fn $name($($parameters)*) $(-> $output)? {
            // SAFETY: the type is reachable only through its proof's `run`, so the processor has the instructions.
            unsafe { $body }
        }
    )+};
}
use intrinsics;

#[derive(Clone, Copy)]
struct Avx512<const HAS_VBMI: bool>(__m512i);

impl<const HAS_VBMI: bool> Gates for Avx512<HAS_VBMI> {
    const TAKES_THREE_INPUTS: bool = true;
    const LOOKS_UP_WIDE: bool = HAS_VBMI;

    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn shift_left(self, bits: u32) -> Self { Self(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn shift_right(self, bits: u32) -> Self { Self(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn add(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn look_up(self, table: &[u8; 16]) -> Self {
            Self(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(cast(*table)), self.0))
        }
        fn look_up_wide(self, table: &[u8; 64]) -> Self {
            if !HAS_VBMI {
                return look_up_in_quarters(self, table);
            }
            Self(_mm512_permutexvar_epi8(self.0, std::mem::transmute::<[u8; 64], __m512i>(*table)))
        }
        fn shift_in(self, bits: Self, pick: Self) -> Self {
            let shifted = self.shift_right(1).0;
            let is_picked = _mm512_test_epi8_mask(bits.0, pick.0);
            Self(_mm512_mask_add_epi8(shifted, is_picked, shifted, Self::splat_byte(0x80).0))
        }
        fn select(self, if_set: Self, if_clear: Self) -> Self {
            Self(_mm512_ternarylogic_epi64::<0xca>(self.0, if_set.0, if_clear.0))
        }
        fn parity(self, b: Self, c: Self) -> Self { Self(_mm512_ternarylogic_epi64::<0x96>(self.0, b.0, c.0)) }
        fn majority(self, b: Self, c: Self) -> Self { Self(_mm512_ternarylogic_epi64::<0xe8>(self.0, b.0, c.0)) }
        fn differs_or_both(self, b: Self, c: Self) -> Self {
            Self(_mm512_ternarylogic_epi64::<0xbc>(self.0, b.0, c.0))
        }
    }
}

impl<const HAS_VBMI: bool> Slide for Avx512<HAS_VBMI> {
    const LANES: usize = 8;

    intrinsics! {
        fn load_pairs(pairs: &[[u64; 2]], stride: usize) -> [Self; 2] {
            let mut halves = [_mm512_setzero_si512(); 2];
            // The pairs of the even lanes, and those of the odd ones.
            for odd in 0..2 {
                let low = _mm256_set_m128i(cast(pairs[(2 + odd) * stride]), cast(pairs[odd * stride]));
                let high = _mm256_set_m128i(cast(pairs[(6 + odd) * stride]), cast(pairs[(4 + odd) * stride]));
                halves[odd] = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high);
            }
            [Self(_mm512_unpacklo_epi64(halves[0], halves[1])), Self(_mm512_unpackhi_epi64(halves[0], halves[1]))]
        }
        fn store_pairs(vectors: [Self; 2], pairs: &mut [[u64; 2]], stride: usize) {
            let [Self(first), Self(second)] = vectors;
            let halves = [_mm512_unpacklo_epi64(first, second), _mm512_unpackhi_epi64(first, second)];
            for odd in 0..2 {
                pairs[odd * stride] = cast(_mm512_castsi512_si128(halves[odd]));
                pairs[(2 + odd) * stride] = cast(_mm512_extracti32x4_epi32::<1>(halves[odd]));
                pairs[(4 + odd) * stride] = cast(_mm512_extracti32x4_epi32::<2>(halves[odd]));
                pairs[(6 + odd) * stride] = cast(_mm512_extracti32x4_epi32::<3>(halves[odd]));
            }
        }
        fn previous_lanes(self) -> Self { Self(_mm512_alignr_epi64::<7>(self.0, self.0)) }
        fn next_lanes(self) -> Self { Self(_mm512_alignr_epi64::<1>(self.0, self.0)) }
    }
}

impl<const HAS_VBMI: bool> Lanes for Avx512<HAS_VBMI> {
    type Register = Self;
    type Column = [Self; 8];

    #[inline(always)]
    fn to_column(window: [Self; 8]) -> [Self; 8] {
        window
    }

    #[inline(always)]
    fn from_column(column: [Self; 8]) -> [Self; 8] {
        column
    }

    intrinsics! {
        fn load(words: &[u64; 8]) -> Self { Self(std::mem::transmute::<[u64; 8], __m512i>(*words)) }
        fn words(self) -> [u64; 8] { std::mem::transmute::<__m512i, [u64; 8]>(self.0) }
        fn nonzero_bytes(self) -> u64 { _mm512_test_epi8_mask(self.0, self.0) }
        fn from_quarters([a, b, c, d]: [&[u32; 4]; 4]) -> Self {
            let first = _mm256_set_m128i(cast(*b), cast(*a));
            let last = _mm256_set_m128i(cast(*d), cast(*c));
            let picks = _mm512_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7, 16, 20, 17, 21, 18, 22, 19, 23);
            Self(_mm512_permutex2var_epi32(_mm512_castsi256_si512(first), picks, _mm512_castsi256_si512(last)))
        }
        fn middle(self) -> [u32; 4] {
            let picks = _mm512_castsi128_si512(_mm_setr_epi16(9, 10, 13, 14, 17, 18, 21, 22));
            cast(_mm512_castsi512_si128(_mm512_permutexvar_epi16(picks, self.0)))
        }
        fn is_zero(self) -> bool { _mm512_test_epi64_mask(self.0, self.0) == 0 }
    }
}

/// Four lanes in each register: one is a [`Lanes::Register`], and two are a whole vector.
#[derive(Clone, Copy)]
struct Quads<const N: usize>([__m256i; N]);

type Avx2 = Quads<2>;

/// Applies an intrinsic to each pair of registers of two [`Quads`].
macro_rules! each {
    ($intrinsic:ident, $a:expr, $b:expr) => {{
        let mut a = $a;
        let b = $b;
        // In the tests' build a `for` here would be a call for each step, and make the kernel many times slower.
        let mut index = 0;
        while index < a.0.len() {
            a.0[index] = $intrinsic(a.0[index], b.0[index]);
            index += 1;
        }
        a
    }};
}

impl<const N: usize> Gates for Quads<N> {
    intrinsics! {
        fn splat(word: u64) -> Self { Self([_mm256_set1_epi64x(word as i64); N]) }
        fn and(self, other: Self) -> Self { each!(_mm256_and_si256, self, other) }
        fn or(self, other: Self) -> Self { each!(_mm256_or_si256, self, other) }
        fn xor(self, other: Self) -> Self { each!(_mm256_xor_si256, self, other) }
        fn add(self, other: Self) -> Self { each!(_mm256_add_epi64, self, other) }
        fn look_up(self, table: &[u8; 16]) -> Self {
            each!(_mm256_shuffle_epi8, Self([_mm256_broadcastsi128_si256(cast(*table)); N]), self)
        }
        fn shift_in(self, bits: Self, pick: Self) -> Self {
            each!(_mm256_avg_epu8, self, each!(_mm256_cmpeq_epi8, bits.and(pick), pick))
        }
        fn shift_in_equal(self, a: Self, b: Self) -> Self { each!(_mm256_avg_epu8, self, each!(_mm256_cmpeq_epi8, a, b)) }
        fn without(self, other: Self) -> Self { each!(_mm256_andnot_si256, other, self) }
        fn shift_left(self, bits: u32) -> Self { each!(_mm256_sllv_epi64, self, Self::splat(bits.into())) }
        fn shift_right(self, bits: u32) -> Self { each!(_mm256_srlv_epi64, self, Self::splat(bits.into())) }
    }
}

/// The lanes lie in the order 0, 2, 1, 3, which is how unpacking leaves them.
impl Slide for Quads<1> {
    const LANES: usize = 4;

    intrinsics! {
        fn load_pairs(pairs: &[[u64; 2]], stride: usize) -> [Self; 2] {
            let low = _mm256_set_m128i(cast(pairs[stride]), cast(pairs[0]));
            let high = _mm256_set_m128i(cast(pairs[3 * stride]), cast(pairs[2 * stride]));
            [Self([_mm256_unpacklo_epi64(low, high)]), Self([_mm256_unpackhi_epi64(low, high)])]
        }
        fn store_pairs(vectors: [Self; 2], pairs: &mut [[u64; 2]], stride: usize) {
            let [Self([first]), Self([second])] = vectors;
            [pairs[0], pairs[stride]] = cast(_mm256_unpacklo_epi64(first, second));
            [pairs[2 * stride], pairs[3 * stride]] = cast(_mm256_unpackhi_epi64(first, second));
        }
        fn previous_lanes(self) -> Self { Self([_mm256_permute4x64_epi64::<0b01_00_10_00>(self.0[0])]) }
        fn next_lanes(self) -> Self { Self([_mm256_permute4x64_epi64::<0b11_01_11_10>(self.0[0])]) }
    }
}

impl Lanes for Avx2 {
    type Register = Quads<1>;
    type Column = [Quads<1>; 16];

    #[inline(always)]
    fn load(words: &[u64; 8]) -> Self {
        Self(cast(*words))
    }

    #[inline(always)]
    fn words(self) -> [u64; 8] {
        cast(self.0)
    }

    intrinsics! {
        fn to_column(window: [Self; 8]) -> Self::Column {
            let mut column = [Quads::splat(0); 16];
            for v in 0..8 {
                let [low, high] = window[v].0;
                column[v].0 = [_mm256_unpacklo_epi64(low, high)];
                column[v + 8].0 = [_mm256_unpackhi_epi64(low, high)];
            }
            column
        }
        fn from_column(column: Self::Column) -> [Self; 8] {
            let mut window = [Self::splat(0); 8];
            for v in 0..8 {
                let [even] = column[v].0;
                let [odd] = column[v + 8].0;
                window[v].0 = [_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)];
            }
            window
        }
        fn from_quarters([a, b, c, d]: [&[u32; 4]; 4]) -> Self {
            let first = _mm256_set_m128i(cast(*b), cast(*a));
            let last = _mm256_set_m128i(cast(*d), cast(*c));
            let picks = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            Self([_mm256_permutevar8x32_epi32(first, picks), _mm256_permutevar8x32_epi32(last, picks)])
        }
        fn middle(self) -> [u32; 4] {
            let lanes = _mm256_srli_epi64::<16>(_mm256_blend_epi32::<0x0f>(self.0[0], self.0[1]));
            cast(_mm256_castsi256_si128(_mm256_permutevar8x32_epi32(lanes, _mm256_setr_epi32(4, 6, 0, 2, 0, 0, 0, 0))))
        }
        fn is_zero(self) -> bool {
            _mm256_testz_si256(_mm256_or_si256(self.0[0], self.0[1]), _mm256_set1_epi8(-1)) == 1
        }
        fn nonzero_bytes(self) -> u64 {
            let [low, high] = each!(_mm256_cmpeq_epi8, self, Self::splat(0)).0;
            !(u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32)
        }
    }
}
