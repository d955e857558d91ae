//! Vectors of byte cells in AVX2 and AVX-512.
//!
//! As with the other vectors here, the types are private, and are reached only through a proof of their features.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{HasAvx2, HasAvx512, HasVbmi, intrinsics};
use crate::kernel::bytes::vector::{ByteTable, ByteTask, ByteVector, VECTOR_CELLS};

#[inline]
pub(in crate::kernel) fn run_in_avx2(_proof: HasAvx2, task: impl ByteTask) {
    #[target_feature(enable = "avx2")]
    fn compiled(task: impl ByteTask) {
        task.run::<Avx2Bytes>();
    }
    // SAFETY: the proof comes only from its `detect`, which found this feature.
    unsafe { compiled(task) }
}

#[inline]
pub(in crate::kernel) fn run_in_avx512(_proof: HasAvx512, task: impl ByteTask) {
    #[target_feature(enable = "avx512f,avx512bw")]
    fn compiled(task: impl ByteTask) {
        task.run::<Avx512Bytes<false>>();
    }
    // SAFETY: the proof comes only from its `detect`, which found these features.
    unsafe { compiled(task) }
}

#[inline]
pub(in crate::kernel) fn run_in_vbmi(_proof: HasVbmi, task: impl ByteTask) {
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    fn compiled(task: impl ByteTask) {
        task.run::<Avx512Bytes<true>>();
    }
    // SAFETY: the proof comes only from its `detect`, which found these features.
    unsafe { compiled(task) }
}

/// A vector that can look up its bytes in 16 entries at a time.
trait ShuffleVector: ByteVector {
    fn xor(self, other: Self) -> Self;
    /// Gives 0 for a negative index, and otherwise goes by its low four bits.
    fn shuffle(self, row: &[u8; 16]) -> Self;
    /// Takes 16 from each byte, stopping at -128.
    fn less_one_row(self) -> Self;
}

#[inline(always)]
fn look_up_by_shuffles<V: ShuffleVector, const N: usize>(mut indices: [V; N], table: &ByteTable) -> [V; N] {
    let [low_half, high_half] = &table.differences;
    if table.rows == 1 {
        return cascade(indices, &low_half[..1]);
    }
    let mut found = cascade(indices, &low_half[..table.rows.min(8)]);
    if table.rows > 8 {
        for v in 0..N {
            indices[v] = indices[v].xor(V::load(&[128; VECTOR_CELLS]));
        }
        let high = cascade(indices, &high_half[..table.rows - 8]);
        for v in 0..N {
            found[v] = found[v].xor(high[v]);
        }
    }
    found
}

/// Looks up the indices below 128, and gives 0 for the others.
///
/// As an index goes down by 16 for each row, it picks from its own row and all before it, whose differences add up to
/// its entry.
#[inline(always)]
fn cascade<V: ShuffleVector, const N: usize>(mut indices: [V; N], differences: &[[u8; 16]]) -> [V; N] {
    let mut found = indices;
    for v in 0..N {
        found[v] = indices[v].shuffle(&differences[0]);
    }
    for row in &differences[1..] {
        for v in 0..N {
            indices[v] = indices[v].less_one_row();
            found[v] = found[v].xor(indices[v].shuffle(row));
        }
    }
    found
}

#[derive(Clone, Copy)]
struct Avx2Bytes([__m256i; 2]);

impl ShuffleVector for Avx2Bytes {
    intrinsics! {
        fn xor(self, other: Self) -> Self {
            Self([_mm256_xor_si256(self.0[0], other.0[0]), _mm256_xor_si256(self.0[1], other.0[1])])
        }
        fn shuffle(self, row: &[u8; 16]) -> Self {
            let row = _mm256_broadcastsi128_si256(cast(*row));
            Self([_mm256_shuffle_epi8(row, self.0[0]), _mm256_shuffle_epi8(row, self.0[1])])
        }
        fn less_one_row(self) -> Self {
            let row = _mm256_set1_epi8(16);
            Self([_mm256_subs_epi8(self.0[0], row), _mm256_subs_epi8(self.0[1], row)])
        }
    }
}

impl ByteVector for Avx2Bytes {
    #[inline(always)]
    fn load(bytes: &[u8; VECTOR_CELLS]) -> Self {
        Self(cast(*bytes))
    }

    #[inline(always)]
    fn bytes(self) -> [u8; VECTOR_CELLS] {
        cast(self.0)
    }

    intrinsics! {
        fn add(self, other: Self) -> Self {
            Self([_mm256_add_epi8(self.0[0], other.0[0]), _mm256_add_epi8(self.0[1], other.0[1])])
        }
        fn scale(self, factor: u8) -> Self {
            let factor = _mm256_set1_epi16(factor.into());
            Self([_mm256_mullo_epi16(self.0[0], factor), _mm256_mullo_epi16(self.0[1], factor)])
        }
    }

    #[inline(always)]
    fn look_up<const N: usize>(indices: [Self; N], table: &ByteTable) -> [Self; N] {
        look_up_by_shuffles(indices, table)
    }
}

/// With `HAS_PERMUTES`, it is reached only through [`HasVbmi`].
#[derive(Clone, Copy)]
struct Avx512Bytes<const HAS_PERMUTES: bool>(__m512i);

impl<const HAS_PERMUTES: bool> Avx512Bytes<HAS_PERMUTES> {
    intrinsics! {
        fn permute(self, first: Self, second: Self) -> Self {
            assert!(HAS_PERMUTES);
            Self(_mm512_permutex2var_epi8(first.0, self.0, second.0))
        }
        fn select_by_top_bit(self, if_set: Self, if_clear: Self) -> Self {
            Self(_mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), if_clear.0, if_set.0))
        }
    }

    /// A permute looks up the low seven bits of each index in two vectors.
    #[inline(always)]
    fn look_up_by_permutes<const N: usize>(indices: [Self; N], table: &ByteTable) -> [Self; N] {
        let (quarters, _) = table.entries.as_chunks();
        let mut found = indices;
        for v in 0..N {
            found[v] = indices[v].permute(Self::load(&quarters[0]), Self::load(&quarters[1]));
        }
        if table.rows > 8 {
            for v in 0..N {
                let high = indices[v].permute(Self::load(&quarters[2]), Self::load(&quarters[3]));
                found[v] = indices[v].select_by_top_bit(high, found[v]);
            }
        }
        found
    }
}

impl<const HAS_PERMUTES: bool> ShuffleVector for Avx512Bytes<HAS_PERMUTES> {
    intrinsics! {
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn shuffle(self, row: &[u8; 16]) -> Self {
            Self(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(cast(*row)), self.0))
        }
        fn less_one_row(self) -> Self { Self(_mm512_subs_epi8(self.0, _mm512_set1_epi8(16))) }
    }
}

impl<const HAS_PERMUTES: bool> ByteVector for Avx512Bytes<HAS_PERMUTES> {
    intrinsics! {
        fn load(bytes: &[u8; VECTOR_CELLS]) -> Self { Self(std::mem::transmute::<[u8; 64], __m512i>(*bytes)) }
        fn bytes(self) -> [u8; VECTOR_CELLS] { std::mem::transmute::<__m512i, [u8; 64]>(self.0) }
        fn add(self, other: Self) -> Self { Self(_mm512_add_epi8(self.0, other.0)) }
        fn scale(self, factor: u8) -> Self { Self(_mm512_mullo_epi16(self.0, _mm512_set1_epi16(factor.into()))) }
    }

    #[inline(always)]
    fn look_up<const N: usize>(indices: [Self; N], table: &ByteTable) -> [Self; N] {
        if HAS_PERMUTES { Self::look_up_by_permutes(indices, table) } else { look_up_by_shuffles(indices, table) }
    }
}
