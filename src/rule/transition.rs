//! What a rule does, apart from how it is spelled.

/// The next state for each 3x3 neighbourhood. Neighbourhoods are numbered as in MAP rules, by summing:
///
/// ```text
/// 256 128  64
///  32  16   8
///   4   2   1
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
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

    /// What to apply to the stored cells to leave an even generation, and an odd one.
    ///
    /// Under B0 the background comes alive, so the stored cells are those that differ from it, as in Golly. Either
    /// way both transitions leave empty space empty, which is all that an engine needs to know.
    pub(crate) fn phases(self) -> [Self; 2] {
        const ALL: usize = Transition::NEIGHBORHOODS - 1;
        if !self.next(0) {
            return [self; 2];
        }
        let background_stays_alive = self.next(ALL);
        if background_stays_alive {
            return [Self::from_fn(|cells| !self.next(cells ^ ALL)); 2];
        }
        let from_dead_background = Self::from_fn(|cells| !self.next(cells));
        let from_live_background = Self::from_fn(|cells| self.next(cells ^ ALL));
        [from_dead_background, from_live_background]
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
        // Every engine's start comes through here, so it goes by counts and not by neighbourhoods.
        let mut words = [0; 8];
        for (counts, by_count) in [rule.birth, rule.survival].into_iter().zip(&NEIGHBORHOODS_BY_COUNT) {
            for (_, neighborhoods) in by_count.iter().enumerate().filter(|(count, _)| counts >> count & 1 == 1) {
                for (word, bits) in words.iter_mut().zip(neighborhoods) {
                    *word |= bits;
                }
            }
        }
        Self(words)
    }
}

/// For a dead and for a live centre, and for each number of live neighbours, those neighbourhoods as a set.
static NEIGHBORHOODS_BY_COUNT: [[[u64; 8]; 9]; 2] = {
    let mut sets = [[[0; 8]; 9]; 2];
    let mut cells = 0;
    while cells < Transition::NEIGHBORHOODS {
        let is_alive = cells & Transition::CENTER != 0;
        let count = (cells & !Transition::CENTER).count_ones();
        sets[is_alive as usize][count as usize][cells / 64] |= 1 << (cells % 64);
        cells += 1;
    }
    sets
};
