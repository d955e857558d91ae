//! Running sums in AVX2.
//!
//! As with the other vectors here, the types are private, and are reached only through a proof of their features.

use std::arch::x86_64::*;

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::{HasAvx2, for_each_register, intrinsics};
use crate::kernel::sums::vector::{CellVector, SumTask, SumVector, SumWord};

#[inline]
pub(in crate::kernel) fn run<T: SumTask>(_proof: HasAvx2, task: T) -> T::Output {
    #[target_feature(enable = "avx2,bmi1,bmi2")]
    fn compiled<T: SumTask>(task: T) -> T::Output {
        task.run::<Avx2Cells>()
    }
    // SAFETY: the proof comes only from its `detect`, which found these features.
    unsafe { compiled(task) }
}

/// The instructions for one size of word.
trait Avx2Word: SumWord {
    /// For a byte shuffle that copies the last word of each half of a register all over that half.
    const LAST_WORD: i32;

    fn splat(value: i32) -> __m256i;
    fn plus(a: __m256i, b: __m256i) -> __m256i;
    fn minus(a: __m256i, b: __m256i) -> __m256i;
    fn times(a: __m256i, b: __m256i) -> __m256i;
    fn at_most(a: __m256i, b: __m256i) -> __m256i;
    /// The bytes that belong in one of a vector's registers, widened.
    fn widen(bytes: __m256i, register: usize) -> __m256i;
    /// A mask of bytes from a mask of words.
    fn narrow(masks: &[__m256i]) -> __m256i;
}

impl Avx2Word for u8 {
    const LAST_WORD: i32 = 0x0f0f_0f0f;

    intrinsics! {
        fn splat(value: i32) -> __m256i { _mm256_set1_epi8(value as i8) }
        fn plus(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi8(a, b) }
        fn minus(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi8(a, b) }
        fn times(a: __m256i, b: __m256i) -> __m256i {
            // There is no multiplication of bytes, so the even and the odd ones are done as 16-bit words.
            let even_bytes = _mm256_set1_epi16(0xff);
            let even = _mm256_and_si256(_mm256_mullo_epi16(a, b), even_bytes);
            let odd = _mm256_mullo_epi16(_mm256_andnot_si256(even_bytes, a), _mm256_srli_epi16::<8>(b));
            _mm256_or_si256(even, odd)
        }
        fn at_most(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi8(_mm256_min_epu8(a, b), a) }
    }

    #[inline(always)]
    fn widen(bytes: __m256i, _register: usize) -> __m256i {
        bytes
    }

    #[inline(always)]
    fn narrow(masks: &[__m256i]) -> __m256i {
        masks[0]
    }
}

impl Avx2Word for u16 {
    const LAST_WORD: i32 = 0x0f0e_0f0e;

    intrinsics! {
        fn splat(value: i32) -> __m256i { _mm256_set1_epi16(value as i16) }
        fn plus(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi16(a, b) }
        fn minus(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi16(a, b) }
        fn times(a: __m256i, b: __m256i) -> __m256i { _mm256_mullo_epi16(a, b) }
        fn at_most(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi16(_mm256_min_epu16(a, b), a) }
        fn widen(bytes: __m256i, register: usize) -> __m256i { _mm256_cvtepi8_epi16(half(bytes, register)) }
        fn narrow(masks: &[__m256i]) -> __m256i {
            // Packing works within each half, so the quarters come out of order.
            _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(masks[0], masks[1]))
        }
    }
}

impl Avx2Word for u32 {
    const LAST_WORD: i32 = 0x0f0e_0d0c;

    intrinsics! {
        fn splat(value: i32) -> __m256i { _mm256_set1_epi32(value) }
        fn plus(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn minus(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi32(a, b) }
        fn times(a: __m256i, b: __m256i) -> __m256i { _mm256_mullo_epi32(a, b) }
        fn at_most(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi32(_mm256_min_epu32(a, b), a) }
        fn widen(bytes: __m256i, register: usize) -> __m256i {
            let bytes = half(bytes, register / 2);
            _mm256_cvtepi8_epi32(if register % 2 == 1 { _mm_srli_si128::<8>(bytes) } else { bytes })
        }
        fn narrow(masks: &[__m256i]) -> __m256i {
            let first = _mm256_packs_epi32(masks[0], masks[1]);
            let second = _mm256_packs_epi32(masks[2], masks[3]);
            _mm256_permutevar8x32_epi32(_mm256_packs_epi16(first, second), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
        }
    }
}

intrinsics! {
    fn half(register: __m256i, which: usize) -> __m128i {
        if which == 0 { _mm256_castsi256_si128(register) } else { _mm256_extracti128_si256::<1>(register) }
    }
}

/// `N` is the bytes in a word, and so the registers for 32 of them.
#[derive(Clone, Copy)]
struct Avx2Sums<W, const N: usize>([__m256i; N], std::marker::PhantomData<W>);

type Avx2Cells = Avx2Sums<u8, 1>;

impl<W: Avx2Word, const N: usize> Avx2Sums<W, N> {
    #[inline(always)]
    fn of(register: __m256i) -> Self {
        Self([register; N], std::marker::PhantomData)
    }

    intrinsics! {
        fn running_total_of(register: __m256i) -> __m256i {
            let mut totals = register;
            if N == 1 {
                totals = W::plus(totals, _mm256_slli_si256::<1>(totals));
            }
            if N <= 2 {
                totals = W::plus(totals, _mm256_slli_si256::<2>(totals));
            }
            totals = W::plus(totals, _mm256_slli_si256::<4>(totals));
            totals = W::plus(totals, _mm256_slli_si256::<8>(totals));
            // Those shifts stay within each half, so the upper one still lacks the total of the lower.
            let ends = _mm256_shuffle_epi8(totals, _mm256_set1_epi32(W::LAST_WORD));
            W::plus(totals, _mm256_permute2x128_si256::<0x08>(ends, ends))
        }
        fn last_of(register: __m256i) -> __m256i {
            let ends = _mm256_shuffle_epi8(register, _mm256_set1_epi32(W::LAST_WORD));
            _mm256_permute2x128_si256::<0x11>(ends, ends)
        }
    }
}

impl<W: Avx2Word, const N: usize> SumVector for Avx2Sums<W, N> {
    type Word = W;
    type Cells = Avx2Cells;

    const CELLS: usize = 32;

    for_each_register!(plus, minus, times);

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self::of(W::splat(value))
    }

    #[inline(always)]
    fn load(words: &[W]) -> Self {
        Self(pod_read_unaligned(cast_slice(&words[..Self::CELLS])), std::marker::PhantomData)
    }

    #[inline(always)]
    fn store(self, words: &mut [W]) {
        cast_slice_mut::<W, u8>(&mut words[..Self::CELLS]).copy_from_slice(cast_slice(&self.0));
    }

    #[inline(always)]
    fn widen(bytes: Avx2Cells) -> Self {
        let mut sums = Self::of(bytes.0[0]);
        for register in 0..N {
            sums.0[register] = W::widen(bytes.0[0], register);
        }
        sums
    }

    #[inline(always)]
    fn running_total(mut self) -> Self {
        self.0[0] = Self::running_total_of(self.0[0]);
        for register in 1..N {
            self.0[register] = W::plus(Self::running_total_of(self.0[register]), Self::last_of(self.0[register - 1]));
        }
        self
    }

    #[inline(always)]
    fn last(self) -> Self {
        Self::of(Self::last_of(self.0[N - 1]))
    }

    #[inline(always)]
    fn at_most(mut self, limit: Self) -> Avx2Cells {
        for register in 0..N {
            self.0[register] = W::at_most(self.0[register], limit.0[register]);
        }
        Avx2Cells::of(W::narrow(&self.0))
    }
}

impl CellVector for Avx2Cells {
    type Sums16 = Avx2Sums<u16, 2>;
    type Sums32 = Avx2Sums<u32, 4>;

    intrinsics! {
        fn and(self, other: Self) -> Self { Self::of(_mm256_and_si256(self.0[0], other.0[0])) }
        fn or(self, other: Self) -> Self { Self::of(_mm256_or_si256(self.0[0], other.0[0])) }
        fn xor(self, other: Self) -> Self { Self::of(_mm256_xor_si256(self.0[0], other.0[0])) }
        fn without(self, other: Self) -> Self { Self::of(_mm256_andnot_si256(other.0[0], self.0[0])) }
        fn equals(self, other: Self) -> Self { Self::of(_mm256_cmpeq_epi8(self.0[0], other.0[0])) }
        fn select(self, if_set: Self, if_clear: Self) -> Self {
            Self::of(_mm256_blendv_epi8(if_clear.0[0], if_set.0[0], self.0[0]))
        }
        fn is_zero(self) -> bool { _mm256_testz_si256(self.0[0], self.0[0]) == 1 }
        fn nonzero_bits(self) -> u64 { u64::from(!_mm256_movemask_epi8(self.equals(Self::splat(0)).0[0]) as u32) }
    }
}
