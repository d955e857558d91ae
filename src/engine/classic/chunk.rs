//! A square array of cells, and how its next state follows from it and its one-cell border.
//!
//! ```text
//! c N N N c
//! W o o o E     o  the chunk, a byte a cell, in a frame of dead cells
//! W o o o E     The border is the facing sides of four neighbours, in the order N, S, W, E,
//! W o o o E     and then a corner cell (c) from each of the other four.
//! c S S S c
//! ```

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;

use super::bytes::{ByteRule, count_neighbors, row_runs};
use super::census::Census;
use crate::rule::Totalistic;

const NORTH: usize = 0;
const SOUTH: usize = 1;
const WEST: usize = 2;
const EAST: usize = 3;

/// Never changed once made, so that places and the memo can share it.
pub(super) struct Chunk {
    framed: Vec<u8>,
    /// A copy of the outermost cells of each side, ready for the neighbours' borders.
    sides: Vec<u8>,
    /// For each place of [`super::AROUND`], whether a live cell touches it; in the middle, whether there is any.
    pub reaches: [bool; 9],
    hash: OnceLock<u64>,
    census: OnceLock<Census>,
    _counted: Arc<()>,
}

impl Chunk {
    pub(super) fn is_empty(&self) -> bool {
        !self.reaches[4]
    }

    /// A hash of the cells, worked out once.
    pub(super) fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| FxBuildHasher.hash_one(&self.framed))
    }

    /// Worked out once too, so that counting a plane of shared chunks costs no more than stepping it.
    pub(super) fn census(&self) -> Census {
        *self.census.get_or_init(|| {
            let mut census = Census::default();
            for y in 0..self.sides.len() / 4 {
                row_runs(self.row(y), 0, y as i64, &mut |x, y, bits| census.add_run(x, y, bits));
            }
            census
        })
    }

    pub(super) fn row(&self, y: usize) -> &[u8] {
        let side = self.sides.len() / 4;
        &self.framed[(y + 1) * (side + 2) + 1..][..side]
    }

    fn side(&self, which: usize) -> &[u8] {
        let side = self.sides.len() / 4;
        &self.sides[which * side..][..side]
    }
}

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.framed == other.framed
    }
}

/// Fills `border` for the middle one of nine chunks.
pub(super) fn gather_border([nw, north, ne, west, _, east, sw, south, se]: [&Arc<Chunk>; 9], border: &mut Vec<u8>) {
    border.clear();
    for facing in [north.side(SOUTH), south.side(NORTH), west.side(EAST), east.side(WEST)] {
        border.extend_from_slice(facing);
    }
    border.extend([nw.reaches[8], ne.reaches[6], sw.reaches[2], se.reaches[0]].map(u8::from));
}

/// Makes and steps chunks of one size, and knows how many exist.
pub(super) struct Workshop {
    pub side: usize,
    rule: ByteRule,
    bordered: Vec<u8>,
    /// Every chunk holds a clone, so its count is theirs, however they are shared.
    counter: Arc<()>,
}

impl Workshop {
    pub(super) fn new(side: usize, rule: Totalistic) -> Self {
        Self { side, rule: ByteRule::new(rule), bordered: Vec::new(), counter: Arc::default() }
    }

    /// Dead cells in a frame, to fill by [`Self::index`] and hand to [`Self::make`].
    pub(super) fn dead_cells(&self) -> Vec<u8> {
        vec![0; (self.side + 2).pow(2)]
    }

    pub(super) fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * (self.side + 2) + x + 1
    }

    pub(super) fn make(&self, framed: Vec<u8>) -> Arc<Chunk> {
        let (side, last) = (self.side, self.side - 1);
        let mut sides = Vec::with_capacity(4 * side);
        for y in [0, last] {
            sides.extend_from_slice(&framed[self.index(0, y)..][..side]);
        }
        for x in [0, last] {
            sides.extend((0..side).map(|y| framed[self.index(x, y)]));
        }
        let [north, south, west, east] = [NORTH, SOUTH, WEST, EAST].map(|n| sides[n * side..][..side].contains(&1));
        let [nw, ne, sw, se] = [0, last, side, side + last].map(|corner| sides[corner] == 1);
        let any = north || south || west || east || framed.contains(&1);
        let reaches = [nw, north, ne, west, any, east, sw, south, se];
        Arc::new(Chunk {
            framed,
            sides,
            reaches,
            hash: OnceLock::new(),
            census: OnceLock::new(),
            _counted: Arc::clone(&self.counter),
        })
    }

    /// The chunk a generation later: the single array's scan, over a copy with the border in its frame.
    pub(super) fn step(&mut self, chunk: &Chunk, border: &[u8]) -> Arc<Chunk> {
        let (side, stride) = (self.side, self.side + 2);
        let mut next = self.dead_cells();
        let cells = &mut self.bordered;
        cells.clone_from(&chunk.framed);
        let bottom = (side + 1) * stride;
        cells[1..][..side].copy_from_slice(&border[NORTH * side..][..side]);
        cells[bottom + 1..][..side].copy_from_slice(&border[SOUTH * side..][..side]);
        for (y, row) in cells[stride..bottom].chunks_exact_mut(stride).enumerate() {
            (row[0], row[side + 1]) = (border[WEST * side + y], border[EAST * side + y]);
        }
        for (corner, &cell) in [0, side + 1, bottom, bottom + side + 1].into_iter().zip(&border[4 * side..]) {
            cells[corner] = cell;
        }

        let inside = stride + 1..bottom - 1;
        count_neighbors(cells, stride, inside.start, &mut next[inside.clone()]);
        self.rule.apply(&cells[inside.clone()], &mut next[inside]);
        // The scan ran through the frame at the ends of the rows.
        next.chunks_exact_mut(stride).for_each(|row| (row[0], row[side + 1]) = (0, 0));
        self.make(next)
    }

    /// The memory of one chunk, with the allocator's share of its three allocations.
    pub(super) fn chunk_bytes(&self) -> u64 {
        ((self.side + 2).pow(2) + 4 * self.side + size_of::<Chunk>() + 64) as u64
    }

    /// The memory of every chunk that exists. The workshop's own reference stands for its working copy.
    pub(super) fn bytes(&self) -> u64 {
        Arc::strong_count(&self.counter) as u64 * self.chunk_bytes()
    }
}
