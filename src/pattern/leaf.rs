//! The bit-packed square at the bottom of every tree.

use num_bigint::BigInt;

use crate::base::geometry::Area;

/// 16x16 cells: rows from the top, with the leftmost cell of each in bit 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
#[repr(C, align(8))]
pub(crate) struct Leaf(pub [u16; 16]);

impl Leaf {
    pub(crate) const LEVEL: u32 = 4;
    pub(crate) const SIDE: i64 = 16;
    pub(crate) const EMPTY: Self = Self([0; 16]);

    /// The cells, four rows to a word.
    #[inline(always)]
    pub(crate) fn words(&self) -> [u64; 4] {
        bytemuck::cast(*self)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(crate) fn population(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// The live cells as `(column, row)`, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = (i64, i64)> {
        (0..).zip(self.0).flat_map(|(y, mut row)| {
            std::iter::from_fn(move || {
                if row == 0 {
                    return None;
                }
                let x = row.trailing_zeros();
                row &= row - 1;
                Some((i64::from(x), y))
            })
        })
    }

    /// The smallest area around the live cells of a leaf whose top left cell is at `(x, y)`.
    pub(crate) fn bounds(&self, x: i64, y: i64) -> Option<Area> {
        let columns = self.0.iter().fold(0, |any, row| any | row);
        Some(Area {
            top: y + self.0.iter().position(|&row| row != 0)? as i64,
            bottom: y + self.0.iter().rposition(|&row| row != 0)? as i64 + 1,
            left: x + i64::from(columns.trailing_zeros()),
            right: x + Self::SIDE - i64::from(columns.leading_zeros()),
        })
    }

    /// The 16x16 cells that start `(x, y)` into a square of four leaves.
    #[inline(always)]
    pub(crate) fn window(quadrants: [&Self; 4], x: usize, y: usize) -> Self {
        Self(std::array::from_fn(|row| {
            let source_row = row + y;
            let west_quadrant = source_row / 16 * 2;
            let west = u32::from(quadrants[west_quadrant].0[source_row % 16]);
            let east = u32::from(quadrants[west_quadrant + 1].0[source_row % 16]);
            ((west | east << 16) >> x) as u16
        }))
    }
}

/// The column or row of its leaf that a coordinate falls in. It must not be negative.
pub(super) fn offset_in_leaf(coordinate: &BigInt) -> usize {
    let lowest_digit = coordinate.iter_u32_digits().next().unwrap_or(0);
    lowest_digit as usize % Leaf::SIDE as usize
}
