//! Seeded random bits. A seed names the same soup in every release, so the generator is fixed here.

/// Steele, Lea and Flood's SplitMix64.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A word in which each bit is set with probability `density`, rounded to a 256th.
    pub(crate) fn bits_with_density(&mut self, density: f64) -> u64 {
        let share = (density.clamp(0.0, 1.0) * 256.0).round() as u32;
        if share == 256 {
            return u64::MAX;
        }
        // Each binary digit of the share, lowest first, averages the probability so far with 0 or 1.
        let mut word = 0;
        for digit in share.trailing_zeros()..8 {
            if share >> digit & 1 == 1 {
                word |= self.bits();
            } else {
                word &= self.bits();
            }
        }
        word
    }

    /// A number below `bound`.
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        self.bits() % bound
    }
}
