//! Running sums in AVX-512.
//!
//! As with the other vectors here, the types are private, and are reached only through a proof of their features.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{HasAvx512, intrinsics};
use crate::kernel::sums::registers::WordSize::{self, Bits8, Bits16, Bits32};
use crate::kernel::sums::registers::{RegisterCells, SumRegister};
use crate::kernel::sums::vector::SumTask;

#[inline]
pub(in crate::kernel) fn run<T: SumTask>(_proof: HasAvx512, task: T) -> T::Output {
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2")]
    fn compiled<T: SumTask>(task: T) -> T::Output {
        task.run::<RegisterCells<Zmm>>()
    }
    // SAFETY: the proof comes only from its `detect`, which found these features.
    unsafe { compiled(task) }
}

/// For a byte shuffle that copies the last word of each quarter of a register all over that quarter.
#[inline(always)]
fn last_word(size: WordSize) -> i64 {
    match size {
        Bits8 => 0x0f0f_0f0f_0f0f_0f0f,
        Bits16 => 0x0f0e_0f0e_0f0e_0f0e,
        Bits32 => 0x0f0e_0d0c_0f0e_0d0c,
    }
}

#[derive(Clone, Copy)]
struct Zmm(__m512i);

impl Zmm {
    intrinsics! {
        fn mask_of(bits: u64) -> Self { Self(_mm512_movm_epi8(bits)) }
        fn last_of_each_quarter(self, size: WordSize) -> Self {
            Self(_mm512_shuffle_epi8(self.0, _mm512_set1_epi64(last_word(size))))
        }
        fn bits_at_most(self, limit: Self, size: WordSize) -> u64 {
            match size {
                Bits8 => _mm512_cmple_epu8_mask(self.0, limit.0),
                Bits16 => _mm512_cmple_epu16_mask(self.0, limit.0).into(),
                Bits32 => _mm512_cmple_epu32_mask(self.0, limit.0).into(),
            }
        }
    }
}

impl SumRegister for Zmm {
    const BYTES: usize = 64;

    #[inline(always)]
    fn at_most<const N: usize>(sums: [Self; N], limits: [Self; N], size: WordSize) -> Self {
        let mut bits = 0;
        for register in 0..N {
            bits |= sums[register].bits_at_most(limits[register], size) << (register * Self::BYTES / N);
        }
        Self::mask_of(bits)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.nonzero_bits() == 0
    }

    intrinsics! {
        fn load(bytes: &[u8]) -> Self { Self(transmute::<[u8; 64], __m512i>(bytes.as_chunks().0[0])) }
        fn store(self, bytes: &mut [u8]) { bytes.copy_from_slice(&transmute::<__m512i, [u8; 64]>(self.0)) }

        fn splat(value: i32, size: WordSize) -> Self {
            Self(match size {
                Bits8 => _mm512_set1_epi8(value as i8),
                Bits16 => _mm512_set1_epi16(value as i16),
                Bits32 => _mm512_set1_epi32(value),
            })
        }
        fn plus(self, other: Self, size: WordSize) -> Self {
            Self(match size {
                Bits8 => _mm512_add_epi8(self.0, other.0),
                Bits16 => _mm512_add_epi16(self.0, other.0),
                Bits32 => _mm512_add_epi32(self.0, other.0),
            })
        }
        fn minus(self, other: Self, size: WordSize) -> Self {
            Self(match size {
                Bits8 => _mm512_sub_epi8(self.0, other.0),
                Bits16 => _mm512_sub_epi16(self.0, other.0),
                Bits32 => _mm512_sub_epi32(self.0, other.0),
            })
        }
        fn times(self, other: Self, size: WordSize) -> Self {
            let [a, b] = [self.0, other.0];
            Self(match size {
                Bits8 => {
                    // There is no multiplication of bytes, so the even and the odd ones are done as 16-bit words.
                    const ODD_BYTES: u64 = 0xaaaa_aaaa_aaaa_aaaa;
                    let odd = _mm512_mullo_epi16(_mm512_maskz_mov_epi8(ODD_BYTES, a), _mm512_srli_epi16::<8>(b));
                    _mm512_mask_blend_epi8(ODD_BYTES, _mm512_mullo_epi16(a, b), odd)
                }
                Bits16 => _mm512_mullo_epi16(a, b),
                Bits32 => _mm512_mullo_epi32(a, b),
            })
        }
        fn widen(self, register: usize, size: WordSize) -> Self {
            Self(match size {
                Bits8 => self.0,
                Bits16 => _mm512_cvtepi8_epi16(transmute::<__m512i, [__m256i; 2]>(self.0)[register]),
                Bits32 => _mm512_cvtepi8_epi32(transmute::<__m512i, [__m128i; 4]>(self.0)[register]),
            })
        }
        fn running_total(self, size: WordSize) -> Self {
            // First within each eighth, by shifts, which do not compete with the shuffles for their one port.
            let mut totals = self;
            if size == Bits8 {
                totals = totals.plus(Self(_mm512_slli_epi64::<8>(totals.0)), size);
            }
            if size != Bits32 {
                totals = totals.plus(Self(_mm512_slli_epi64::<16>(totals.0)), size);
            }
            totals = totals.plus(Self(_mm512_slli_epi64::<32>(totals.0)), size);

            // Then within each quarter. A negative index picks 0.
            let middle_word = last_word(size) - 0x0808_0808_0808_0808;
            let from_first_half = _mm512_set4_epi64(middle_word, -1, middle_word, -1);
            totals = totals.plus(Self(_mm512_shuffle_epi8(totals.0, from_first_half)), size);

            // Last, each quarter gets the totals of those before it.
            let ends = totals.last_of_each_quarter(size);
            let zero = _mm512_setzero_si512();
            let one_before = Self(_mm512_alignr_epi64::<6>(ends.0, zero));
            let two_before = Self(_mm512_alignr_epi64::<4>(ends.plus(one_before, size).0, zero));
            totals.plus(one_before, size).plus(two_before, size)
        }
        fn last(self, size: WordSize) -> Self {
            let Self(ends) = self.last_of_each_quarter(size);
            Self(_mm512_shuffle_i64x2::<0xff>(ends, ends))
        }

        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn equals(self, other: Self) -> Self { Self::mask_of(_mm512_cmpeq_epi8_mask(self.0, other.0)) }
        fn select(self, if_set: Self, if_clear: Self) -> Self {
            Self(_mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), if_clear.0, if_set.0))
        }
        fn nonzero_bits(self) -> u64 { _mm512_test_epi8_mask(self.0, self.0) }
    }
}
