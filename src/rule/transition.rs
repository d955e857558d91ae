//! What a rule does, apart from how it is spelled.

/// The next state for each 3x3 neighbourhood. Neighbourhoods are numbered as in MAP rules, by summing:
///
/// ```text
/// 256 128  64
///  32  16   8
///   4   2   1
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transition([u64; 8]);

impl Transition {
    pub(crate) const NEIGHBORHOODS: usize = 512;
    pub(crate) const CENTER: usize = 16;

    pub(crate) fn from_fn(mut next: impl FnMut(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for cells in 0..Self::NEIGHBORHOODS {
            words[cells / 64] |= u64::from(next(cells)) << (cells % 64);
        }
        Self(words)
    }

    pub(crate) fn next(&self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 == 1
    }

    /// The same rule as counts, if only the number of live neighbours matters.
    pub(crate) fn totalistic(&self) -> Option<Totalistic> {
        let candidate = Totalistic { birth: self.sample_counts(0), survival: self.sample_counts(Self::CENTER) };
        (Self::from(candidate) == *self).then_some(candidate)
    }

    /// The numbers of neighbours that give a live cell, judged by one arrangement of each. `center` is 0 or `CENTER`.
    fn sample_counts(&self, center: usize) -> u16 {
        let mut counts = 0;
        for count in 0..=8 {
            // The lowest `count` bits, passing over that of the centre.
            let ones = (1 << count) - 1;
            let neighbors = (ones & 0x0f) | (ones & 0xf0) << 1;
            counts |= u16::from(self.next(neighbors | center)) << count;
        }
        counts
    }
}

/// A B/S rule over eight neighbours. Bit n of each set stands for n live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Totalistic {
    pub birth: u16,
    pub survival: u16,
}

impl Totalistic {
    pub(crate) const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    #[inline]
    pub(crate) fn next(self, alive: bool, neighbors: u32) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        counts >> neighbors & 1 == 1
    }
}

impl From<Totalistic> for Transition {
    fn from(rule: Totalistic) -> Self {
        Self::from_fn(|cells| rule.next(cells & Self::CENTER != 0, (cells & !Self::CENTER).count_ones()))
    }
}
