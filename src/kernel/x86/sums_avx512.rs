//! Running sums in AVX-512.
//!
//! As with the other vectors here, the types are private, and are reached only through a proof of their features.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::{HasAvx512, for_each_register, intrinsics};
use crate::kernel::sums::vector::{CellVector, SumTask, SumVector, SumWord};

#[inline]
pub(in crate::kernel) fn run<T: SumTask>(_proof: HasAvx512, task: T) -> T::Output {
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2")]
    fn compiled<T: SumTask>(task: T) -> T::Output {
        task.run::<Avx512Cells>()
    }
    // SAFETY: the proof comes only from its `detect`, which found these features.
    unsafe { compiled(task) }
}

/// The instructions for one size of word.
trait Avx512Word: SumWord {
    /// For a byte shuffle that copies the last word of each quarter of a register all over that quarter.
    const LAST_WORD: i64;

    fn splat(value: i32) -> __m512i;
    fn plus(a: __m512i, b: __m512i) -> __m512i;
    fn minus(a: __m512i, b: __m512i) -> __m512i;
    fn times(a: __m512i, b: __m512i) -> __m512i;
    /// A bit for each word.
    fn at_most(a: __m512i, b: __m512i) -> u64;
    /// The bytes that belong in one of a vector's registers, widened.
    fn widen(bytes: __m512i, register: usize) -> __m512i;
}

impl Avx512Word for u8 {
    const LAST_WORD: i64 = 0x0f0f_0f0f_0f0f_0f0f;

    intrinsics! {
        fn splat(value: i32) -> __m512i { _mm512_set1_epi8(value as i8) }
        fn plus(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi8(a, b) }
        fn minus(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi8(a, b) }
        fn times(a: __m512i, b: __m512i) -> __m512i {
            // There is no multiplication of bytes, so the even and the odd ones are done as 16-bit words.
            const ODD_BYTES: u64 = 0xaaaa_aaaa_aaaa_aaaa;
            let odd = _mm512_mullo_epi16(_mm512_maskz_mov_epi8(ODD_BYTES, a), _mm512_srli_epi16::<8>(b));
            _mm512_mask_blend_epi8(ODD_BYTES, _mm512_mullo_epi16(a, b), odd)
        }
        fn at_most(a: __m512i, b: __m512i) -> u64 { _mm512_cmple_epu8_mask(a, b) }
    }

    #[inline(always)]
    fn widen(bytes: __m512i, _register: usize) -> __m512i {
        bytes
    }
}

impl Avx512Word for u16 {
    const LAST_WORD: i64 = 0x0f0e_0f0e_0f0e_0f0e;

    intrinsics! {
        fn splat(value: i32) -> __m512i { _mm512_set1_epi16(value as i16) }
        fn plus(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi16(a, b) }
        fn minus(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi16(a, b) }
        fn times(a: __m512i, b: __m512i) -> __m512i { _mm512_mullo_epi16(a, b) }
        fn at_most(a: __m512i, b: __m512i) -> u64 { _mm512_cmple_epu16_mask(a, b).into() }
        fn widen(bytes: __m512i, register: usize) -> __m512i {
            _mm512_cvtepi8_epi16(std::mem::transmute::<__m512i, [__m256i; 2]>(bytes)[register])
        }
    }
}

impl Avx512Word for u32 {
    const LAST_WORD: i64 = 0x0f0e_0d0c_0f0e_0d0c;

    intrinsics! {
        fn splat(value: i32) -> __m512i { _mm512_set1_epi32(value) }
        fn plus(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn minus(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi32(a, b) }
        fn times(a: __m512i, b: __m512i) -> __m512i { _mm512_mullo_epi32(a, b) }
        fn at_most(a: __m512i, b: __m512i) -> u64 { _mm512_cmple_epu32_mask(a, b).into() }
        fn widen(bytes: __m512i, register: usize) -> __m512i {
            _mm512_cvtepi8_epi32(std::mem::transmute::<__m512i, [__m128i; 4]>(bytes)[register])
        }
    }
}

/// `N` is the bytes in a word, and so the registers for 64 of them.
#[derive(Clone, Copy)]
struct Avx512Sums<W, const N: usize>([__m512i; N], PhantomData<W>);

type Avx512Cells = Avx512Sums<u8, 1>;

impl<W: Avx512Word, const N: usize> Avx512Sums<W, N> {
    /// The words in a register.
    const WORDS: usize = 64 / N;

    #[inline(always)]
    fn of(register: __m512i) -> Self {
        Self([register; N], PhantomData)
    }

    intrinsics! {
        fn from_bytes(bytes: [u8; 64]) -> __m512i { std::mem::transmute::<[u8; 64], __m512i>(bytes) }
        fn to_bytes(register: __m512i) -> [u8; 64] { std::mem::transmute::<__m512i, [u8; 64]>(register) }
        fn mask_of(bits: u64) -> Avx512Cells { Avx512Cells::of(_mm512_movm_epi8(bits)) }
        fn running_total_of(register: __m512i) -> __m512i {
            // First within each eighth, by shifts, which do not compete with the shuffles for their one port.
            let mut totals = register;
            if N == 1 {
                totals = W::plus(totals, _mm512_slli_epi64::<8>(totals));
            }
            if N <= 2 {
                totals = W::plus(totals, _mm512_slli_epi64::<16>(totals));
            }
            totals = W::plus(totals, _mm512_slli_epi64::<32>(totals));

            // Then within each quarter. A negative index picks 0.
            let middle_word = W::LAST_WORD - 0x0808_0808_0808_0808;
            let from_first_half = _mm512_set4_epi64(middle_word, -1, middle_word, -1);
            totals = W::plus(totals, _mm512_shuffle_epi8(totals, from_first_half));

            // Last, each quarter gets the totals of those before it.
            let ends = _mm512_shuffle_epi8(totals, _mm512_set1_epi64(W::LAST_WORD));
            let zero = _mm512_setzero_si512();
            let one_before = _mm512_alignr_epi64::<6>(ends, zero);
            let two_before = _mm512_alignr_epi64::<4>(W::plus(ends, one_before), zero);
            W::plus(W::plus(totals, one_before), two_before)
        }
        fn last_of(register: __m512i) -> __m512i {
            let ends = _mm512_shuffle_epi8(register, _mm512_set1_epi64(W::LAST_WORD));
            _mm512_shuffle_i64x2::<0xff>(ends, ends)
        }
    }
}

impl<W: Avx512Word, const N: usize> SumVector for Avx512Sums<W, N> {
    type Word = W;
    type Cells = Avx512Cells;

    const CELLS: usize = 64;

    for_each_register!(plus, minus, times);

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self::of(W::splat(value))
    }

    #[inline(always)]
    fn load(words: &[W]) -> Self {
        let (registers, _) = bytemuck::cast_slice::<W, u8>(&words[..Self::CELLS]).as_chunks();
        let mut sums = Self::of(Self::from_bytes(registers[0]));
        for register in 1..N {
            sums.0[register] = Self::from_bytes(registers[register]);
        }
        sums
    }

    #[inline(always)]
    fn store(self, words: &mut [W]) {
        let (registers, _) = bytemuck::cast_slice_mut::<W, u8>(&mut words[..Self::CELLS]).as_chunks_mut();
        for register in 0..N {
            registers[register] = Self::to_bytes(self.0[register]);
        }
    }

    #[inline(always)]
    fn widen(bytes: Avx512Cells) -> Self {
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
    fn at_most(self, limit: Self) -> Avx512Cells {
        let mut bits = 0;
        for register in 0..N {
            bits |= W::at_most(self.0[register], limit.0[register]) << (register * Self::WORDS);
        }
        Self::mask_of(bits)
    }
}

impl CellVector for Avx512Cells {
    type Sums16 = Avx512Sums<u16, 2>;
    type Sums32 = Avx512Sums<u32, 4>;

    intrinsics! {
        fn and(self, other: Self) -> Self { Self::of(_mm512_and_si512(self.0[0], other.0[0])) }
        fn or(self, other: Self) -> Self { Self::of(_mm512_or_si512(self.0[0], other.0[0])) }
        fn xor(self, other: Self) -> Self { Self::of(_mm512_xor_si512(self.0[0], other.0[0])) }
        fn without(self, other: Self) -> Self { Self::of(_mm512_andnot_si512(other.0[0], self.0[0])) }
        fn equals(self, other: Self) -> Self { Self::mask_of(_mm512_cmpeq_epi8_mask(self.0[0], other.0[0])) }
        fn select(self, if_set: Self, if_clear: Self) -> Self {
            Self::of(_mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0[0]), if_clear.0[0], if_set.0[0]))
        }
        fn nonzero_bits(self) -> u64 { _mm512_test_epi8_mask(self.0[0], self.0[0]) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.nonzero_bits() == 0
    }
}
