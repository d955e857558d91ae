//! Cells in up to 32 states as vectors, so that a rule with many cases can be written in terms of its states.
//!
//! States must be constants. The compiler then reduces each test and each change to a few gates, and shares them.

use super::neighbors::BitPlane;
use crate::kernel::lanes::Lanes;

/// The live cells, and five bits.
pub(super) const STATE_PLANES: usize = 6;

/// One vector from each plane. `ODD_LIVE` says whether the first has every odd state, or only state 1.
#[derive(Clone, Copy)]
pub(super) struct StateVector<V, const ODD_LIVE: bool>(pub [V; STATE_PLANES]);

impl<V: Lanes, const ODD_LIVE: bool> StateVector<V, ODD_LIVE> {
    #[inline(always)]
    pub(super) fn load<const N: usize>(planes: &[BitPlane<N>], block: usize) -> Self {
        let mut vectors = [V::splat(0); STATE_PLANES];
        for plane in 0..STATE_PLANES {
            vectors[plane] = V::load(&planes[plane][block].0);
        }
        Self(vectors)
    }

    #[inline(always)]
    pub(super) fn store<const N: usize>(self, planes: &mut [BitPlane<N>], block: usize) {
        for plane in 0..STATE_PLANES {
            planes[plane][block].0 = self.0[plane].words();
        }
    }

    #[inline(always)]
    pub(super) fn alive(&self) -> V {
        self.0[0]
    }

    /// The cells in `state`.
    #[inline(always)]
    pub(super) fn is(&self, state: u8) -> V {
        let mut cells = V::splat(!0);
        // From the top, since states that are near each other then share their first gates.
        for from_top in 1..=STATE_PLANES {
            let plane = STATE_PLANES - from_top;
            cells = if Self::has_bit(state, plane) { cells.and(self.0[plane]) } else { cells.without(self.0[plane]) };
        }
        cells
    }

    #[inline(always)]
    pub(super) fn is_any<const COUNT: usize>(&self, states: [u8; COUNT]) -> V {
        let mut cells = V::splat(0);
        for index in 0..COUNT {
            cells = cells.or(self.is(states[index]));
        }
        cells
    }

    /// Puts `cells` in `state`.
    #[inline(always)]
    pub(super) fn set(&mut self, cells: V, state: u8) {
        for plane in 0..STATE_PLANES {
            let bits = self.0[plane];
            self.0[plane] = if Self::has_bit(state, plane) { bits.or(cells) } else { bits.without(cells) };
        }
    }

    /// Takes `cells`, which are all in the state `from`, to the state `to`. It is cheaper than [`Self::set`].
    #[inline(always)]
    pub(super) fn change(&mut self, cells: V, from: u8, to: u8) {
        for plane in 0..STATE_PLANES {
            if Self::has_bit(from, plane) != Self::has_bit(to, plane) {
                self.0[plane] = self.0[plane].xor(cells);
            }
        }
    }

    #[inline(always)]
    fn has_bit(state: u8, plane: usize) -> bool {
        match plane {
            0 if ODD_LIVE => state % 2 == 1,
            0 => state == 1,
            _ => state.saturating_sub(1) >> (plane - 1) & 1 == 1,
        }
    }
}
