//! Cutting a grid into clusters: cells that are linked by steps of at most two cells across and down.
//!
//! Cells of different clusters have no neighbour in common.

use super::grid::{BitGrid, strips_of};
use super::shape::{ClusterShape, LARGEST_SHAPE};
use crate::base::error::Result;
use crate::base::geometry::Area;

/// A cluster with a cell in these columns of a word may go on beyond it.
const LEFT_RIM: u64 = 0b11;
const RIGHT_RIM: u64 = 0b11 << 62;

/// Removes each cluster in `area` from the grid, and hands it to `accept`.
///
/// Returns false, with the rest still in the grid, at one that is not accepted or is larger than a shape.
pub(super) fn take_clusters(
    grid: &mut BitGrid,
    area: Area,
    mut accept: impl FnMut(&ClusterShape) -> Result<bool>,
) -> Result<bool> {
    let mut cluster = ClusterShape::new();
    for block_row in area.top / 8..(area.bottom + 7) / 8 {
        let mut strips = 0u64;
        for strip in strips_of(area) {
            strips |= u64::from(!grid.is_band_empty(strip, block_row as usize)) << strip;
        }
        // Row by row, so that each cluster is first met in its top row.
        for y in 8 * block_row..8 * block_row + 8 {
            let mut strips_left = strips;
            while strips_left != 0 {
                let strip = strips_left.trailing_zeros() as usize;
                let word = grid.word(strip, y);
                if word == 0 {
                    strips_left &= strips_left - 1;
                    continue;
                }
                let x = 64 * strip as i64 + i64::from(word.trailing_zeros());
                if !find_cluster(grid, x, y, &mut cluster) {
                    return Ok(false);
                }
                cluster.flip_in(grid);
                if !accept(&cluster)? {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}

/// Finds the cluster of a cell in its top row. Returns false if it is too large.
#[inline(always)]
fn find_cluster(grid: &BitGrid, x: i64, y: i64, cluster: &mut ClusterShape) -> bool {
    let mut left = x - 32;
    // A wide cluster may fit in a word only if that is moved to one side.
    for _ in 0..2 {
        let Some(columns) = flood(grid, left, y, 1 << (x - left), cluster) else { return false };
        match (columns & LEFT_RIM != 0, columns & RIGHT_RIM != 0) {
            (false, false) => return true,
            (true, false) => left -= i64::from(columns.leading_zeros()) - 2,
            (false, true) => left += i64::from(columns.trailing_zeros()) - 2,
            (true, true) => return false,
        }
    }
    false
}

/// Spreads from `seed` through the 64 columns from `left` and the rows from `top` down. Returns the columns that it
/// filled, or `None` if it went too far down.
#[inline(always)]
fn flood(grid: &BitGrid, left: i64, top: i64, seed: u64, cluster: &mut ClusterShape) -> Option<u64> {
    // Two empty rows lie above the first, and there is room to look beyond the last.
    let mut filled = [0; 2 + LARGEST_SHAPE + 4];
    filled[2] = seed;
    let mut height = 1;
    let mut columns = 0;
    loop {
        let mut added = 0;
        let mut others = 0;
        let mut y = 0;
        while y < height + 2 {
            let live = grid.row(left, top + y as i64);
            let near = filled[y] | filled[y + 1] | filled[y + 2] | filled[y + 3] | filled[y + 4];
            let row = live & widened(near | live & widened(near));
            added |= row ^ filled[y + 2];
            others |= live ^ row;
            columns |= row;
            filled[y + 2] = row;
            y += 1;
            height = height.max(if row == 0 { 0 } else { y });
            if height > LARGEST_SHAPE {
                return None;
            }
        }
        if added == 0 || others & widened(columns) == 0 {
            cluster.set(left, top, &filled[2..2 + height]);
            return Some(columns);
        }
    }
}

/// With two more cells on each side of every cell.
#[inline(always)]
fn widened(row: u64) -> u64 {
    let by_one = row | row << 1 | row >> 1;
    by_one | by_one << 1 | by_one >> 1
}
