//! The vector that the kernel is written in.

use super::gates::Gates;

/// A vector in memory: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u64; 8]);

/// A vector whose lanes have an order.
pub(crate) trait Slide: Gates {
    const LANES: usize;

    /// Lane `l` of the two vectors takes the two words of `pairs[l * stride]`.
    fn load_pairs(pairs: &[[u64; 2]], stride: usize) -> [Self; 2];
    /// The inverse of [`Self::load_pairs`].
    fn store_pairs(vectors: [Self; 2], pairs: &mut [[u64; 2]], stride: usize);
    /// Each lane takes the one before it. The first lane's value is unspecified.
    fn previous_lanes(self) -> Self;
    /// Each lane takes the one after it. The last lane's value is unspecified.
    fn next_lanes(self) -> Self;
}

/// Eight lanes of 64 bits. An instruction set overrides the provided methods that it can do better.
pub(crate) trait Lanes: Gates {
    /// As many lanes as the processor takes at once.
    type Register: Slide;
    /// A [`window`](super::window) in `n` registers, where lane `l` of register `r` holds row `nl + r`.
    type Column: Copy + AsMut<[Self::Register]>;

    fn to_column(window: [Self; 8]) -> Self::Column;
    fn from_column(column: Self::Column) -> [Self; 8];
    fn load(words: &[u64; 8]) -> Self;
    fn words(self) -> [u64; 8];
    fn is_zero(self) -> bool;
    /// Bit `8 * lane + byte` tells whether that byte has a bit set.
    fn nonzero_bytes(self) -> u64;

    #[inline(always)]
    fn from_blocks(blocks: &[Block; 8]) -> [Self; 8] {
        let mut window = [Self::splat(0); 8];
        for vector in 0..8 {
            window[vector] = Self::load(&blocks[vector].0);
        }
        window
    }

    #[inline(always)]
    fn to_blocks(window: [Self; 8]) -> [Block; 8] {
        let mut blocks = [Block([0; 8]); 8];
        for vector in 0..8 {
            blocks[vector].0 = window[vector].words();
        }
        blocks
    }

    /// The quarters are the low halves of the first four lanes, their high halves, and the same for the last four.
    #[inline(always)]
    fn from_quarters(quarters: [&[u32; 4]; 4]) -> Self {
        let mut words = [0; 8];
        for lane in 0..8 {
            let low = quarters[lane / 4 * 2][lane % 4];
            let high = quarters[lane / 4 * 2 + 1][lane % 4];
            words[lane] = u64::from(low) | u64::from(high) << 32;
        }
        Self::load(&words)
    }

    /// The middle 32 bits of the middle four lanes.
    #[inline(always)]
    fn middle(self) -> [u32; 4] {
        let words = self.shift_right(16).words();
        [words[2] as u32, words[3] as u32, words[4] as u32, words[5] as u32]
    }
}
