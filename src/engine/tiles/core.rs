//! One bit plane of a tile's own cells.

use std::ops::Range;

use super::layout::{BANDS, BandChanges, CORE, CORE_COLUMNS, DIRECTIONS, EAST_COLUMNS, HALO, WEST_COLUMNS};
use crate::base::geometry::Area;
use crate::kernel::Block;
use crate::pattern::Leaf;

/// A word for each row and so a cache line for each band. The cells are in [`CORE_COLUMNS`], and all else is 0.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct TileCore(pub [Block; BANDS]);

/// Some columns of some rows of a core.
#[derive(Clone)]
pub(super) struct CorePart {
    pub rows: Range<usize>,
    pub columns: u64,
}

impl CorePart {
    pub(super) const WHOLE: Self = Self { rows: 0..CORE as usize, columns: CORE_COLUMNS };

    /// The cells that lie in the halo of the neighbour in `direction`.
    pub(super) fn seen_from(direction: usize) -> Self {
        let (dx, dy) = DIRECTIONS[direction];
        let rows = match dy {
            -1 => 0..HALO as usize,
            1 => CORE as usize - HALO as usize..CORE as usize,
            _ => Self::WHOLE.rows,
        };
        Self { rows, columns: [WEST_COLUMNS, CORE_COLUMNS, EAST_COLUMNS][(dx + 1) as usize] }
    }
}

impl TileCore {
    pub(super) const EMPTY: Self = Self([Block([0; 8]); BANDS]);
    pub(super) const FULL: Self = Self([Block([CORE_COLUMNS; 8]); BANDS]);

    #[inline(always)]
    pub(super) fn rows(&self) -> &[u64; CORE as usize] {
        bytemuck::cast_ref(self)
    }

    pub(super) fn rows_mut(&mut self) -> &mut [u64; CORE as usize] {
        bytemuck::cast_mut(self)
    }

    /// The cells that are in any of `planes`, of which there is at least one.
    #[inline(always)]
    pub(super) fn union(planes: &[Self]) -> Self {
        let mut union = planes[0];
        for plane in &planes[1..] {
            for (row, cells) in union.rows_mut().iter_mut().zip(plane.rows()) {
                *row |= cells;
            }
        }
        union
    }

    #[inline(always)]
    pub(super) fn population(&self) -> u64 {
        let mut count = 0;
        for row in self.rows() {
            count += u64::from(row.count_ones());
        }
        count
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|band| band.0.iter().fold(0, |any, row| any | row) == 0)
    }

    /// The smallest area around its cells, if its top left cell is at `(x, y)`.
    pub(super) fn bounds(&self, x: i64, y: i64) -> Option<Area> {
        let rows = self.rows();
        let columns = rows.iter().fold(0, |any, row| any | row) >> HALO;
        if columns == 0 {
            return None;
        }
        Some(Area {
            top: y + rows.iter().position(|&row| row != 0)? as i64,
            bottom: y + rows.iter().rposition(|&row| row != 0)? as i64 + 1,
            left: x + i64::from(columns.trailing_zeros()),
            right: x + i64::from(columns.ilog2()) + 1,
        })
    }

    /// As nine leaves, in reading order.
    #[inline]
    pub(super) fn leaves(&self) -> [Leaf; 9] {
        let mut leaves = [Leaf::EMPTY; 9];
        for (y, row) in self.rows().iter().enumerate() {
            for column in 0..3 {
                leaves[y / 16 * 3 + column].0[y % 16] = (row >> HALO >> (16 * column)) as u16;
            }
        }
        leaves
    }

    /// Brings a leaf's cells to life, `(x, y)` into the core.
    pub(super) fn add_leaf(&mut self, x: usize, y: usize, leaf: &Leaf) {
        for (row, &cells) in self.rows_mut()[y..].iter_mut().zip(&leaf.0) {
            *row |= u64::from(cells) << (x + HALO as usize);
        }
    }

    /// How it differs from an empty core.
    pub(super) fn occupied_bands(&self) -> BandChanges {
        let mut occupied = BandChanges::default();
        for (band, rows) in self.0.iter().enumerate() {
            let columns = rows.0.iter().fold(0, |any, row| any | row);
            occupied.anywhere |= u8::from(columns != 0) << band;
            occupied.west |= u8::from(columns & WEST_COLUMNS != 0) << band;
            occupied.east |= u8::from(columns & EAST_COLUMNS != 0) << band;
        }
        occupied
    }
}
