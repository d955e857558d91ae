//! One bit plane of a tile, and how a visit takes its cells out and puts them back.

#![allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]

use std::ops::Range;

use super::layout::{CORE, CORE_COLUMNS, HALO, core_cells};
use crate::kernel::{Block, Lanes, VectorTask};
use crate::pattern::Leaf;
use crate::platform::arena::prefetch;

/// The first and the last eight of the core's columns.
const SIDE_COLUMNS: u64 = 0x00ff_0000_0000_ff00;

/// The steps to the eight neighbours. A *direction* is an index into it.
pub(super) const DIRECTIONS: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub(super) const fn opposite(direction: usize) -> usize {
    DIRECTIONS.len() - 1 - direction
}

/// A set of the window's 8x8 blocks, with bit `8 * row + column` for each.
pub(super) type Blocks = u64;
const CORE_BLOCKS: Blocks = 0x007e_7e7e_7e7e_7e00;
/// The blocks of the core that lie in each neighbour's halo.
pub(super) const SEEN_FROM: [Blocks; 8] = {
    let north = 0x7e << 8;
    let south = 0x7e << 48;
    let west = 0x0002_0202_0202_0200;
    let east = 0x0040_4040_4040_4000;
    [north & west, north, north & east, west, east, south & west, south, south & east]
};

/// 64x64 cells laid out for [`crate::kernel::Logic::advance`]: row `y` is lane `y / 8` of vector `y % 8`, so lanes 1 to 6 hold the
/// core. Between visits only the core has meaning.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct TileWindow([Block; 8]);

/// The outer eight cells of a core, packed into four cache lines.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Rim {
    /// For even vectors `v` and for odd ones: the two side bytes of each lane, rotated by [`rotation`] to interleave.
    sides: [Block; 2],
    /// Eight whole rows of the window.
    north: Block,
    south: Block,
}

/// Puts a vector's west byte in an odd byte and its east byte in an even one, clear of three other vectors'.
const fn rotation(vector: usize) -> u32 {
    vector as u32 / 2 * 16
}

impl Rim {
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.sides[0]);
        prefetch(&self.sides[1]);
        prefetch(&self.north);
        prefetch(&self.south);
    }
}

impl TileWindow {
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        for block in &self.0 {
            prefetch(block);
        }
    }

    /// The cells that are in any of `planes`, of which there is at least one.
    #[inline(always)]
    pub(super) fn union(planes: &[Self]) -> Self {
        let mut union = planes[0];
        for plane in &planes[1..] {
            for v in 0..8 {
                for lane in 0..8 {
                    union.0[v].0[lane] |= plane.0[v].0[lane];
                }
            }
        }
        union
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|block| block.0[1..7].iter().fold(0, |any, row| any | row) & CORE_COLUMNS == 0)
    }

    /// Row `y` of the core, with its first cell in bit 0.
    #[inline(always)]
    fn core_row(&self, y: usize) -> u64 {
        (self.0[y % 8].0[y / 8 + 1] & CORE_COLUMNS) >> HALO
    }

    /// The core as nine leaves, in reading order.
    #[inline]
    pub(super) fn leaves(&self) -> [Leaf; 9] {
        let mut leaves = [Leaf::EMPTY; 9];
        for y in 0..CORE as usize {
            for column in 0..3 {
                leaves[y / 16 * 3 + column].0[y % 16] = (self.core_row(y) >> (16 * column)) as u16;
            }
        }
        leaves
    }

    /// Brings a leaf's cells to life, `(x, y)` into the core.
    pub(super) fn add_leaf(&mut self, x: usize, y: usize, leaf: &Leaf) {
        for (y, &row) in (y..).zip(&leaf.0) {
            self.0[y % 8].0[y / 8 + 1] |= u64::from(row) << (x + HALO as usize);
        }
    }

    /// The blocks of the core that have live cells.
    pub(super) fn occupied(&self) -> Blocks {
        let mut blocks = 0;
        for lane in 0..8 {
            let any_row = self.0.iter().fold(0, |any, block| any | block.0[lane]);
            for (column, cells) in any_row.to_le_bytes().into_iter().enumerate() {
                blocks |= u64::from(cells != 0) << (8 * lane + column);
            }
        }
        blocks & CORE_BLOCKS
    }

    pub(super) fn rim(&self) -> Rim {
        let packed = |v: usize, lane: usize| (self.0[v].0[lane] & SIDE_COLUMNS).rotate_left(rotation(v));
        let side =
            |first: usize| Block(std::array::from_fn(|lane| (first..8).step_by(2).map(|v| packed(v, lane)).sum()));
        let band = |lane: usize| Block(self.0.map(|block| block.0[lane]));
        Rim { sides: [side(0), side(1)], north: band(1), south: band(6) }
    }

    /// The core, with nothing around it.
    #[inline(always)]
    pub(super) fn core<V: Lanes>(&self) -> [V; 8] {
        let mut cells = V::from_blocks(&self.0);
        for v in 0..8 {
            cells[v] = cells[v].and(core_cells());
        }
        cells
    }

    /// The core, within a halo from its neighbours' rims.
    #[inline(always)]
    pub(super) fn with_halo<V: Lanes>(&self, [nw, n, ne, w, e, sw, s, se]: [&Rim; 8]) -> [V; 8] {
        // The west neighbours' east bytes belong six bytes lower, and the east neighbours' west bytes six higher.
        let mut sides = [V::splat(0); 2];
        for half in 0..2 {
            let west = V::load(&w.sides[half].0).with_ends(nw.sides[half].0[6], sw.sides[half].0[1]);
            let east = V::load(&e.sides[half].0).with_ends(ne.sides[half].0[6], se.sides[half].0[1]);
            sides[half] = V::splat(0x00ff_00ff_00ff_00ff).select(west.rotate_left(16), east.rotate_left(48));
        }
        // The core, between the north and south rims, and then between those sides.
        let mut cells = [sides[0]; 8];
        for v in 0..8 {
            let middle = V::load(&self.0[v].0).with_ends(n.south.0[v], s.north.0[v]);
            cells[v] = V::splat(CORE_COLUMNS).select(middle, sides[v % 2].rotate_left(64 - rotation(v)));
        }
        cells
    }

    /// Takes the core of `cells`, and returns the blocks that changed.
    #[inline(always)]
    pub(super) fn replace<V: Lanes>(&mut self, cells: &[V; 8]) -> Blocks {
        let mut changes = V::splat(0);
        for v in 0..8 {
            changes = changes.or(cells[v].xor(V::load(&self.0[v].0)));
            self.0[v].0 = cells[v].words();
        }
        changes.nonzero_bytes() & CORE_BLOCKS
    }

    /// As [`Self::replace`], and also writes the new rim. One loop does both, so that each vector is fetched once.
    #[inline(always)]
    pub(super) fn replace_with_rim<V: Lanes>(&mut self, cells: &[V; 8], rim: &mut Rim) -> Blocks {
        let mut changes = V::splat(0);
        let mut sides = [changes; 2];
        for v in 0..8 {
            changes = changes.or(cells[v].xor(V::load(&self.0[v].0)));
            let place = V::splat(SIDE_COLUMNS.rotate_left(rotation(v)));
            sides[v % 2] = if v < 2 { cells[v] } else { place.select(cells[v].rotate_left(rotation(v)), sides[v % 2]) };
            self.0[v].0 = cells[v].words();
        }
        let [north, south] = V::gather(cells, 1, 6);
        *rim = Rim {
            sides: [Block(sides[0].words()), Block(sides[1].words())],
            north: Block(north.words()),
            south: Block(south.words()),
        };
        changes.nonzero_bytes() & CORE_BLOCKS
    }
}

/// Counts the cells in some planes of each tile, as a task so that it gets the processor's own bit count.
pub(super) struct CountCells<'a> {
    pub windows: &'a [TileWindow],
    pub planes_per_tile: usize,
    pub counted: Range<usize>,
}

impl VectorTask for CountCells<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Lanes>(self) -> u64 {
        let mut count = 0;
        for planes in self.windows.chunks_exact(self.planes_per_tile) {
            let window = TileWindow::union(&planes[self.counted.clone()]);
            for y in 0..CORE as usize {
                count += u64::from(window.core_row(y).count_ones());
            }
        }
        count
    }
}
