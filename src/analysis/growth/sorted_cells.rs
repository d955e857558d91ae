//! Cells with states, in a form that is quick to move, compare and take differences of.

use crate::analysis::cell_rule::{Cell, area_of};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::pattern::StateTree;

/// Cells in any state but 0, by column and then by row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct SortedCells(Vec<(Cell, u8)>);

impl SortedCells {
    pub(super) fn of(tree: &StateTree) -> Result<Self> {
        Ok(Self::xor_of(tree.cells()?.map(|(x, y, state)| ((x, y), state))))
    }

    /// A cell that is given more than once takes the exclusive or of its states.
    pub(super) fn xor_of(cells: impl IntoIterator<Item = (Cell, u8)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        // The stable sort merges runs that are already in order in linear time.
        cells.sort_by_key(|&(cell, _)| cell);
        cells.dedup_by(|later, kept| {
            let is_same_cell = later.0 == kept.0;
            if is_same_cell {
                kept.1 ^= later.1;
            }
            is_same_cell
        });
        cells.retain(|&(_, state)| state != 0);
        Self(cells)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Cell, u8)> {
        self.0.iter().copied()
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = Cell> {
        self.iter().map(|(cell, _)| cell)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn area(&self) -> Option<Area> {
        area_of(self.positions())
    }

    pub(super) fn moved(&self, (dx, dy): Cell) -> Self {
        Self(self.iter().map(|((x, y), state)| ((x + dx, y + dy), state)).collect())
    }

    pub(super) fn moved_back(&self, (dx, dy): Cell) -> Self {
        self.moved((-dx, -dy))
    }

    /// The cells in which the two differ, each with the exclusive or of its two states.
    pub(super) fn xor(&self, other: &Self) -> Self {
        Self::xor_of(self.iter().chain(other.iter()))
    }

    pub(super) fn inside(&self, area: Area) -> Self {
        let start = self.0.partition_point(|&((x, _), _)| x < area.left);
        let end = self.0.partition_point(|&((x, _), _)| x < area.right);
        Self(self.0[start..end].iter().copied().filter(|&((x, y), _)| area.contains(x, y)).collect())
    }
}
