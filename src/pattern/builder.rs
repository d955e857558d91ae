//! Making a tree from single cells.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::tree::Tree;

/// Collects cells in any order, within machine coordinates.
#[derive(Default)]
pub(crate) struct TreeBuilder {
    /// Each with the position of its top left cell.
    leaves: Vec<(i64, i64, Leaf)>,
    /// From that position to the place in `leaves`.
    index: FxHashMap<(i64, i64), usize>,
    /// The leaf used last, since cells mostly come beside each other.
    recent: usize,
}

impl TreeBuilder {
    pub(crate) fn set(&mut self, x: i64, y: i64) {
        self.set_bits(x, y, 1);
    }

    /// Brings to life the cell at `(x + n, y)` for each bit n that is set.
    pub(crate) fn set_bits(&mut self, x: i64, y: i64, bits: u64) {
        let mut left = x & !15;
        let mut bits = u128::from(bits) << (x & 15);
        while bits != 0 {
            let row = bits as u16;
            if row != 0 {
                self.leaf_at(left, y & !15).0[(y & 15) as usize] |= row;
            }
            left += Leaf::SIDE;
            bits >>= 16;
        }
    }

    /// The occupied leaves so far, for checking against a limit.
    pub(crate) fn leaf_count(&self) -> u64 {
        self.leaves.len() as u64
    }

    pub(crate) fn finish(self) -> Tree {
        drop(self.index);
        Tree::from_leaves(self.leaves)
    }

    fn leaf_at(&mut self, left: i64, top: i64) -> &mut Leaf {
        let is_recent = self.leaves.get(self.recent).is_some_and(|&(x, y, _)| x == left && y == top);
        if !is_recent {
            let new_index = self.leaves.len();
            self.recent = *self.index.entry((left, top)).or_insert(new_index);
            if self.recent == new_index {
                self.leaves.push((left, top, Leaf::EMPTY));
            }
        }
        let (_, _, leaf) = &mut self.leaves[self.recent];
        leaf
    }
}

impl FromIterator<(i64, i64)> for Tree {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Self {
        let mut builder = TreeBuilder::default();
        for (x, y) in cells {
            builder.set(x, y);
        }
        builder.finish()
    }
}
