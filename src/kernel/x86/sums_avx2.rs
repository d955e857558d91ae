//! Running sums in AVX2.
//!
//! As with the other vectors here, the types are private, and are reached only through a proof of their features.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, pod_read_unaligned};

use super::{HasAvx2, intrinsics};
use crate::kernel::sums::registers::WordSize::{self, Bits8, Bits16, Bits32};
use crate::kernel::sums::registers::{RegisterCells, SumRegister};
use crate::kernel::sums::vector::SumTask;

#[inline]
pub(in crate::kernel) fn run<T: SumTask>(_proof: HasAvx2, task: T) -> T::Output {
    #[target_feature(enable = "avx2,bmi1,bmi2")]
    fn compiled<T: SumTask>(task: T) -> T::Output {
        task.run::<RegisterCells<Ymm>>()
    }
    // SAFETY: the proof comes only from its `detect`, which found these features.
    unsafe { compiled(task) }
}

#[derive(Clone, Copy)]
struct Ymm(__m256i);

impl Ymm {
    intrinsics! {
        fn half(self, which: usize) -> __m128i {
            if which == 0 { _mm256_castsi256_si128(self.0) } else { _mm256_extracti128_si256::<1>(self.0) }
        }
        fn last_of_each_half(self, size: WordSize) -> __m256i {
            let last_word = match size {
                Bits8 => 0x0f0f_0f0f,
                Bits16 => 0x0f0e_0f0e,
                Bits32 => 0x0f0e_0d0c,
            };
            _mm256_shuffle_epi8(self.0, _mm256_set1_epi32(last_word))
        }
        fn words_at_most(self, limit: Self, size: WordSize) -> Self {
            Self(match size {
                Bits8 => _mm256_cmpeq_epi8(_mm256_min_epu8(self.0, limit.0), self.0),
                Bits16 => _mm256_cmpeq_epi16(_mm256_min_epu16(self.0, limit.0), self.0),
                Bits32 => _mm256_cmpeq_epi32(_mm256_min_epu32(self.0, limit.0), self.0),
            })
        }
        fn narrow(masks: &[Self], size: WordSize) -> Self {
            // Packing works within each half, so the parts come out of order.
            Self(match size {
                Bits8 => masks[0].0,
                Bits16 => _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(masks[0].0, masks[1].0)),
                Bits32 => {
                    let first = _mm256_packs_epi32(masks[0].0, masks[1].0);
                    let second = _mm256_packs_epi32(masks[2].0, masks[3].0);
                    let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
                    _mm256_permutevar8x32_epi32(_mm256_packs_epi16(first, second), order)
                }
            })
        }
    }
}

impl SumRegister for Ymm {
    const BYTES: usize = 32;

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self(pod_read_unaligned(bytes))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(bytes_of(&self.0));
    }

    #[inline(always)]
    fn at_most<const N: usize>(mut sums: [Self; N], limits: [Self; N], size: WordSize) -> Self {
        for register in 0..N {
            sums[register] = sums[register].words_at_most(limits[register], size);
        }
        Self::narrow(&sums, size)
    }

    intrinsics! {
        fn splat(value: i32, size: WordSize) -> Self {
            Self(match size {
                Bits8 => _mm256_set1_epi8(value as i8),
                Bits16 => _mm256_set1_epi16(value as i16),
                Bits32 => _mm256_set1_epi32(value),
            })
        }
        fn plus(self, other: Self, size: WordSize) -> Self {
            Self(match size {
                Bits8 => _mm256_add_epi8(self.0, other.0),
                Bits16 => _mm256_add_epi16(self.0, other.0),
                Bits32 => _mm256_add_epi32(self.0, other.0),
            })
        }
        fn minus(self, other: Self, size: WordSize) -> Self {
            Self(match size {
                Bits8 => _mm256_sub_epi8(self.0, other.0),
                Bits16 => _mm256_sub_epi16(self.0, other.0),
                Bits32 => _mm256_sub_epi32(self.0, other.0),
            })
        }
        fn times(self, other: Self, size: WordSize) -> Self {
            let [a, b] = [self.0, other.0];
            Self(match size {
                Bits8 => {
                    // There is no multiplication of bytes, so the even and the odd ones are done as 16-bit words.
                    let even_bytes = _mm256_set1_epi16(0xff);
                    let even = _mm256_and_si256(_mm256_mullo_epi16(a, b), even_bytes);
                    let odd = _mm256_mullo_epi16(_mm256_andnot_si256(even_bytes, a), _mm256_srli_epi16::<8>(b));
                    _mm256_or_si256(even, odd)
                }
                Bits16 => _mm256_mullo_epi16(a, b),
                Bits32 => _mm256_mullo_epi32(a, b),
            })
        }
        fn widen(self, register: usize, size: WordSize) -> Self {
            Self(match size {
                Bits8 => self.0,
                Bits16 => _mm256_cvtepi8_epi16(self.half(register)),
                Bits32 => {
                    let bytes = self.half(register / 2);
                    _mm256_cvtepi8_epi32(if register % 2 == 1 { _mm_srli_si128::<8>(bytes) } else { bytes })
                }
            })
        }
        fn running_total(self, size: WordSize) -> Self {
            let mut totals = self;
            if size == Bits8 {
                totals = totals.plus(Self(_mm256_slli_si256::<1>(totals.0)), size);
            }
            if size != Bits32 {
                totals = totals.plus(Self(_mm256_slli_si256::<2>(totals.0)), size);
            }
            totals = totals.plus(Self(_mm256_slli_si256::<4>(totals.0)), size);
            totals = totals.plus(Self(_mm256_slli_si256::<8>(totals.0)), size);
            // Those shifts stay within each half, so the upper one still lacks the total of the lower.
            let ends = totals.last_of_each_half(size);
            totals.plus(Self(_mm256_permute2x128_si256::<0x08>(ends, ends)), size)
        }
        fn last(self, size: WordSize) -> Self {
            let ends = self.last_of_each_half(size);
            Self(_mm256_permute2x128_si256::<0x11>(ends, ends))
        }

        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn without(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn equals(self, other: Self) -> Self { Self(_mm256_cmpeq_epi8(self.0, other.0)) }
        fn select(self, if_set: Self, if_clear: Self) -> Self { Self(_mm256_blendv_epi8(if_clear.0, if_set.0, self.0)) }
        fn is_zero(self) -> bool { _mm256_testz_si256(self.0, self.0) == 1 }
        fn nonzero_bits(self) -> u64 { u64::from(!_mm256_movemask_epi8(self.equals(Self::splat(0, Bits8)).0) as u32) }
    }
}
