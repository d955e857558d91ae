//! One generation of one block.

use crate::base::geometry::Area;
use crate::kernel::sums::{Patch, RowBuffer};
use crate::pattern::{Leaf, StateLeaf};

const LEAF_SIDE: usize = Leaf::SIDE as usize;

/// A square of cells with a byte each, in rows from the top.
#[derive(Default)]
pub(super) struct Sheet {
    cells: RowBuffer,
    stride: usize,
    /// The position of its top left cell, in multiples of a leaf's side.
    left: i64,
    top: i64,
    /// Around the occupied cells, if there may be any.
    pub occupied: Option<Area>,
    /// Whether `occupied` may be larger than it need be.
    pub is_loose: bool,
}

impl Sheet {
    pub(super) fn new(side: usize) -> Self {
        Self { cells: RowBuffer::zeroed(Self::bytes(side)), stride: Patch::stride_for(side), ..Self::default() }
    }

    pub(super) fn bytes(side: usize) -> usize {
        Patch::length_for(Patch::stride_for(side), side)
    }

    /// It must be empty.
    pub(super) fn move_to(&mut self, area: Area) {
        (self.left, self.top) = (area.left, area.top);
    }

    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    /// Its memory from one cell on.
    #[inline]
    pub(super) fn cells_from(&self, x: i64, y: i64) -> &[u8] {
        &self.cells.words()[self.index(x, y)..]
    }

    #[inline]
    pub(super) fn cells_from_mut(&mut self, x: i64, y: i64) -> &mut [u8] {
        let index = self.index(x, y);
        &mut self.cells.words_mut()[index..]
    }

    #[inline]
    fn index(&self, x: i64, y: i64) -> usize {
        (y - self.top) as usize * self.stride + (x - self.left) as usize
    }

    pub(super) fn add_leaf(&mut self, x: i64, y: i64, leaf: &StateLeaf) {
        for (y, row) in (y..).zip(&leaf.0) {
            self.cells_from_mut(x, y)[..LEAF_SIDE].copy_from_slice(row);
        }
        self.occupied = enclosing(self.occupied, leaf.occupied().bounds(x, y));
    }

    /// The occupied leaves that overlap `view`, with the positions of their top left cells.
    pub(super) fn leaves(&self, view: Area) -> impl Iterator<Item = (i64, i64, StateLeaf)> {
        let area = self.occupied.and_then(|occupied| occupied.intersection(view)).unwrap_or(Area::new(0, 0, 0, 0));
        let starts = |first: i64, end: i64| (first & !(Leaf::SIDE - 1)..end).step_by(LEAF_SIDE);
        let corners =
            starts(area.top, area.bottom).flat_map(move |y| starts(area.left, area.right).map(move |x| (x, y)));
        corners.map(|(x, y)| (x, y, self.leaf(x, y))).filter(|(_, _, leaf)| !leaf.is_empty())
    }

    fn leaf(&self, x: i64, y: i64) -> StateLeaf {
        let mut leaf = StateLeaf::EMPTY;
        for (row, cells) in leaf.0.iter_mut().zip(self.cells_from(x, y).chunks(self.stride)) {
            row.copy_from_slice(&cells[..LEAF_SIDE]);
        }
        leaf
    }

    /// Shrinks `occupied` to fit.
    pub(super) fn tighten(&mut self) {
        if let Some(loose) = self.occupied
            && self.is_loose
        {
            self.occupied =
                self.leaves(loose).filter_map(|(x, y, leaf)| leaf.occupied().bounds(x, y)).reduce(Area::union);
        }
        self.is_loose = false;
    }
}

/// The least area around those that are there.
#[inline]
pub(super) fn enclosing(a: Option<Area>, b: Option<Area>) -> Option<Area> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.union(b)),
        _ => a.or(b),
    }
}
