//! Sets of up to 256 states.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct StateMask([u64; 4]);

impl StateMask {
    pub(super) fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    pub(super) fn insert(&mut self, state: u8) {
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub(super) fn is_subset_of(self, other: Self) -> bool {
        self.without(other) == Self::default()
    }
}

impl FromIterator<u8> for StateMask {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut mask = Self::default();
        for state in states {
            mask.insert(state);
        }
        mask
    }
}

/// The states of a rule that has `count` of them.
pub(super) fn all_states(count: u16) -> impl Iterator<Item = u8> {
    (0..count).map(|state| state as u8)
}
