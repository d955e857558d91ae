//! The vector that the kernel is written in, and its portable form.

/// A vector in memory: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u64; 8]);

/// Eight lanes of 64 bits. An instruction set overrides the provided methods that it can do better.
pub(crate) trait Lanes: Copy {
    fn load(words: &[u64; 8]) -> Self;
    fn words(self) -> [u64; 8];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Wrapping, in each lane.
    fn add(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Each lane takes the one before it. The first is left with no meaning.
    fn previous_lanes(self) -> Self;
    /// Each lane takes the one after it. The last is left with no meaning.
    fn next_lanes(self) -> Self;
    fn is_zero(self) -> bool;
    /// Bit `8 * lane + byte` tells whether that byte has a bit set.
    fn nonzero_bytes(self) -> u64;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::load(&[word; 8])
    }

    /// Stores the lanes in whatever order is quickest, for [`Self::restore`].
    #[inline(always)]
    fn stash(self, block: &mut Block) {
        block.0 = self.words();
    }

    #[inline(always)]
    fn restore(block: &Block) -> Self {
        Self::load(&block.0)
    }

    /// Joins the low and high halves of the first four lanes, and then of the last four.
    #[inline(always)]
    fn from_quarters(quarters: [&[u32; 4]; 4]) -> Self {
        let mut words = [0; 8];
        for lane in 0..8 {
            let (low, high) = (quarters[lane / 4 * 2][lane % 4], quarters[lane / 4 * 2 + 1][lane % 4]);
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

    /// Replaces the first and the last lane.
    #[inline(always)]
    fn with_ends(self, first: u64, last: u64) -> Self {
        let with_first = Self::load(&[!0, 0, 0, 0, 0, 0, 0, 0]).select(Self::splat(first), self);
        Self::load(&[0, 0, 0, 0, 0, 0, 0, !0]).select(Self::splat(last), with_first)
    }

    /// Lane `a` of each vector, and lane `b` of each.
    #[inline(always)]
    fn gather(vectors: &[Self; 8], a: usize, b: usize) -> [Self; 2] {
        let mut words = [[0; 8]; 2];
        for vector in 0..8 {
            let lanes = vectors[vector].words();
            (words[0][vector], words[1][vector]) = (lanes[a], lanes[b]);
        }
        [Self::load(&words[0]), Self::load(&words[1])]
    }

    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        if bits.is_multiple_of(64) { self } else { self.shift_left(bits % 64).or(self.shift_right(64 - bits % 64)) }
    }

    /// Takes each bit from `if_set` or `if_clear`, as `self` has it.
    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_set.xor(if_clear).and(self).xor(if_clear)
    }

    /// The low bit of the sum of three.
    #[inline(always)]
    fn parity(self, b: Self, c: Self) -> Self {
        self.xor(b).xor(c)
    }

    /// The high bit of the sum of three.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        self.and(b).or(self.xor(b).and(c))
    }

    /// `(self ^ b) | (self & c)`.
    #[inline(always)]
    fn differs_or_both(self, b: Self, c: Self) -> Self {
        self.xor(b).or(self.and(c))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable([u64; 8]);

macro_rules! each_lane {
    ($lane:ident => $word:expr) => {{
        let mut words = [0; 8];
        for $lane in 0..8 {
            words[$lane] = $word;
        }
        Portable(words)
    }};
}

impl Lanes for Portable {
    #[inline(always)]
    fn load(words: &[u64; 8]) -> Self {
        Self(*words)
    }

    #[inline(always)]
    fn words(self) -> [u64; 8] {
        self.0
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane] & other.0[lane])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane] | other.0[lane])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane] ^ other.0[lane])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane].wrapping_add(other.0[lane]))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane] & !other.0[lane])
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        each_lane!(lane => self.0[lane] << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        each_lane!(lane => self.0[lane] >> bits)
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        each_lane!(lane => self.0[(lane + 7) % 8])
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        each_lane!(lane => self.0[(lane + 1) % 8])
    }

    #[inline(always)]
    fn with_ends(mut self, first: u64, last: u64) -> Self {
        (self.0[0], self.0[7]) = (first, last);
        self
    }

    #[inline(always)]
    fn nonzero_bytes(self) -> u64 {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let mut mask = 0;
        for lane in 0..8 {
            // Adding carries into the top bit of each byte that has a low bit set; the product gathers the top bits.
            let tops = (((self.0[lane] & LOW_BITS) + LOW_BITS) | self.0[lane]) & !LOW_BITS;
            mask |= tops.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * lane);
        }
        mask
    }
}
