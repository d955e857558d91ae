//! A mutable set of cells, stored as leaves.

use rustc_hash::FxHashMap;

use super::cell_rule::Cell;
use crate::base::error::Result;
use crate::pattern::{Leaf, Tree};

#[derive(Clone, Default)]
pub(super) struct Bitmap {
    /// By column and row.
    leaves: FxHashMap<(i64, i64), Leaf>,
}

impl Bitmap {
    pub(super) fn of(tree: &Tree) -> Result<Self> {
        let mut bitmap = Self::default();
        bitmap.add(tree)?;
        Ok(bitmap)
    }

    pub(super) fn add(&mut self, tree: &Tree) -> Result<()> {
        for (x, y, added) in tree.leaves()? {
            let leaf = self.leaves.entry(leaf_key((x, y))).or_default();
            for (row, added_row) in leaf.0.iter_mut().zip(added.0) {
                *row |= added_row;
            }
        }
        Ok(())
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        let (row, bit) = row_and_bit(cell);
        self.leaves.get(&leaf_key(cell)).is_some_and(|leaf| leaf.0[row] & bit != 0)
    }

    /// Returns whether the cell was there.
    pub(super) fn remove(&mut self, cell: Cell) -> bool {
        let Some(leaf) = self.leaves.get_mut(&leaf_key(cell)) else { return false };
        let (row, bit) = row_and_bit(cell);
        let was_there = leaf.0[row] & bit != 0;
        leaf.0[row] &= !bit;
        was_there
    }
}

fn leaf_key((x, y): Cell) -> (i64, i64) {
    (x >> Leaf::LEVEL, y >> Leaf::LEVEL)
}

fn row_and_bit((x, y): Cell) -> (usize, u16) {
    const WITHIN_LEAF: i64 = (1 << Leaf::LEVEL) - 1;
    ((y & WITHIN_LEAF) as usize, 1 << (x & WITHIN_LEAF))
}
