//! What windows become in a round, by the ids of their cores. The [memo](super::memo) decides what goes in.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::layout::{BandChanges, opposite};
use super::pool::CoreIds;
use crate::base::hash::folded_product;

/// The ids of a tile's core and of the sides that it sees, with the generation's parity.
#[derive(Clone, Copy, PartialEq, Eq)]
struct WindowKey {
    sides: [u64; 2],
    core_and_parity: u32,
}

impl WindowKey {
    #[inline(always)]
    fn new(ids: &[CoreIds], tile: u32, neighbors: &[u32; 8], is_odd: bool) -> Self {
        let mut sides = [0; 2];
        for (direction, &neighbor) in neighbors.iter().enumerate() {
            let side = ids[neighbor as usize].sides[opposite(direction)];
            sides[direction / 4] |= u64::from(side) << (16 * (direction % 4));
        }
        Self { sides, core_and_parity: u32::from(ids[tile as usize].core) << 1 | u32::from(is_odd) }
    }
}

impl Hash for WindowKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [first, last] = self.sides;
        let core = u64::from(self.core_and_parity).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hasher.write_u64(folded_product(first ^ core, last ^ 0xa076_1d64_78bd_642f));
    }
}

/// A tile's core a whole round later.
#[derive(Clone, Copy)]
pub(super) struct WindowOutcome {
    pub ids: CoreIds,
    pub changes: BandChanges,
}

#[derive(Default)]
pub(super) struct WindowTable {
    outcomes: FxHashMap<WindowKey, WindowOutcome>,
}

impl WindowTable {
    pub(super) fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.outcomes.is_empty()
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.outcomes.capacity() * (size_of::<(WindowKey, WindowOutcome)>() + 8)) as u64
    }

    #[inline(always)]
    pub(super) fn recall(
        &self,
        ids: &[CoreIds],
        tile: u32,
        neighbors: &[u32; 8],
        is_odd: bool,
    ) -> Option<&WindowOutcome> {
        if !ids[tile as usize].is_known() {
            return None;
        }
        self.outcomes.get(&WindowKey::new(ids, tile, neighbors, is_odd))
    }

    /// For a tile whose core and neighbours are all in the pool.
    pub(super) fn insert(
        &mut self,
        ids: &[CoreIds],
        tile: u32,
        neighbors: &[u32; 8],
        is_odd: bool,
        outcome: WindowOutcome,
    ) {
        self.outcomes.insert(WindowKey::new(ids, tile, neighbors, is_odd), outcome);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_cells_are_another_window_at_an_odd_generation() {
        let key = |is_odd| WindowKey::new(&[CoreIds::EMPTY], 0, &[0; 8], is_odd);
        assert!(key(false) == key(false) && key(false) != key(true));
    }
}
