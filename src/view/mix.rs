//! Which states a square of cells holds.

use rustc_hash::FxHashMap;

use crate::pattern::{Leaf, StateLeaf, StateQuadtree};

/// One frame remembers this many nodes. Past that, it takes one leaf of each further node to stand for all of it.
const MOST_MIXED_NODES: usize = 1 << 19;
const LOW_STATES: u32 = (1 << StateMix::LISTED) - 1;

/// The states in a square, apart from 0: each of the first 24, and the highest of all.
///
/// It has no counts, so one live cell in a vast envelope is not lost, and the order of painting does not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StateMix(u32);

impl StateMix {
    pub(crate) const EMPTY: Self = Self(0);
    /// The states up to this one have a bit each.
    const LISTED: u32 = 24;

    /// Bit n of `low_states` is for state n + 1.
    #[cfg(feature = "graphics")]
    pub(crate) fn new(low_states: u32, highest: u8) -> Self {
        Self(u32::from(highest) << Self::LISTED | low_states & LOW_STATES)
    }

    pub(crate) fn of(state: u8) -> Self {
        Self::OF_STATE[usize::from(state)]
    }

    const OF_STATE: [Self; 256] = {
        let mut mixes = [Self::EMPTY; 256];
        let mut state = 1;
        while state < 256 {
            let bit = if state <= Self::LISTED { 1 << (state - 1) } else { 0 };
            mixes[state as usize] = Self(state << Self::LISTED | bit);
            state += 1;
        }
        mixes
    };

    pub(crate) fn with(self, other: Self) -> Self {
        Self((self.0 | other.0) & LOW_STATES | self.0.max(other.0) & !LOW_STATES)
    }

    /// The bits of states 1 to 8, 9 to 16 and 17 to 24, and then the highest state.
    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub(crate) fn bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    pub(super) fn of_leaf(leaf: &StateLeaf) -> Self {
        let occupied_rows = leaf.0.iter().filter(|&row| *row != [0; 16]);
        occupied_rows.flatten().fold(Self::EMPTY, |mix, &state| mix.with(Self::of(state)))
    }
}

/// Adds a leaf's blocks of side 2^level to the mixes in rows that are `stride` apart.
pub(super) fn mix_blocks(leaf: &StateLeaf, level: u32, out: &mut [StateMix], stride: usize) {
    for (y, row) in leaf.0.iter().enumerate().filter(|&(_, row)| *row != [0; 16]) {
        let blocks = &mut out[(y >> level) * stride..];
        for (x, &state) in row.iter().enumerate() {
            blocks[x >> level] = blocks[x >> level].with(StateMix::of(state));
        }
    }
}

/// Finds the mixes of a tree's nodes, looking into each distinct node once.
#[derive(Default)]
pub(super) struct NodeMixer {
    /// By id and level.
    known: FxHashMap<(usize, u32), StateMix>,
}

impl NodeMixer {
    /// `node` is occupied.
    pub(super) fn mix<T: StateQuadtree>(&mut self, tree: &T, node: T::Node, level: u32) -> StateMix {
        let key = (tree.id(node), level);
        if let Some(&mix) = self.known.get(&key) {
            return mix;
        }
        let has_room = self.known.len() < MOST_MIXED_NODES;
        let mut mix = StateMix::EMPTY;
        if level == Leaf::LEVEL {
            mix = StateMix::of_leaf(&tree.state_leaf(node));
        } else {
            let occupied = tree.children(node).into_iter().filter(|&child| tree.id(child) != 0);
            for child in occupied.take(if has_room { 4 } else { 1 }) {
                mix = mix.with(self.mix(tree, child, level - 1));
            }
        }
        if has_room {
            self.known.insert(key, mix);
        }
        mix
    }
}
