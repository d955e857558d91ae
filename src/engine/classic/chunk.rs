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
use super::position::{MIDDLE, NORTH_EAST, NORTH_WEST, SOUTH_EAST, SOUTH_WEST};
use super::tally::CellTally;
use crate::rule::Totalistic;

// The order of the sides in a chunk and in a border.
const NORTH: usize = 0;
const SOUTH: usize = 1;
const WEST: usize = 2;
const EAST: usize = 3;

/// What the allocator adds to a chunk's three allocations.
const ALLOCATOR_BYTES: usize = 64;

/// Never changed once made, so that the plane and the memo can share it.
pub(super) struct Chunk {
    framed: Vec<u8>,
    /// A copy of the outermost cells of each side, ready for the neighbours' borders.
    sides: Vec<u8>,
    /// For each direction, whether a live cell touches the neighbouring chunk. [`MIDDLE`] is whether any is alive.
    pub reaches: [bool; 9],
    hash: OnceLock<u64>,
    tally: OnceLock<CellTally>,
    /// See [`ChunkStepper::counter`].
    _counted: Arc<()>,
}

impl Chunk {
    pub(super) fn is_empty(&self) -> bool {
        !self.reaches[MIDDLE]
    }

    /// A hash of the cells, worked out once.
    pub(super) fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| FxBuildHasher.hash_one(&self.framed))
    }

    /// Worked out once too, so that counting a plane of shared chunks costs no more than stepping it.
    pub(super) fn tally(&self) -> CellTally {
        *self.tally.get_or_init(|| {
            let mut tally = CellTally::default();
            for y in 0..self.width() {
                row_runs(self.row(y), 0, y as i64, &mut |x, y, bits| tally.add_run(x, y, bits));
            }
            tally
        })
    }

    pub(super) fn row(&self, y: usize) -> &[u8] {
        let side = self.width();
        &self.framed[(y + 1) * (side + 2) + 1..][..side]
    }

    fn width(&self) -> usize {
        self.sides.len() / 4
    }

    fn side(&self, which: usize) -> &[u8] {
        let side = self.width();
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
    let corners = [nw.reaches[SOUTH_EAST], ne.reaches[SOUTH_WEST], sw.reaches[NORTH_EAST], se.reaches[NORTH_WEST]];
    border.extend(corners.map(u8::from));
}

/// Makes and steps chunks of one size, and knows how many exist.
pub(super) struct ChunkStepper {
    pub side: usize,
    rule: ByteRule,
    /// A working copy of the chunk that is being stepped, with its border in the frame.
    bordered: Vec<u8>,
    /// Every chunk holds a clone, so the reference count is the number of chunks, however they are shared.
    counter: Arc<()>,
}

impl ChunkStepper {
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
        let side = self.side;
        let last = side - 1;
        let mut sides = Vec::with_capacity(4 * side);
        for y in [0, last] {
            sides.extend_from_slice(&framed[self.index(0, y)..][..side]);
        }
        for x in [0, last] {
            sides.extend((0..side).map(|y| framed[self.index(x, y)]));
        }
        let has_life = |which: usize| sides[which * side..][..side].contains(&1);
        let north = has_life(NORTH);
        let south = has_life(SOUTH);
        let west = has_life(WEST);
        let east = has_life(EAST);
        let any = north || south || west || east || framed.contains(&1);
        let is_alive = |which: usize, x: usize| sides[which * side + x] == 1;
        #[rustfmt::skip]
        let reaches = [
            is_alive(NORTH, 0), north, is_alive(NORTH, last),
            west,               any,   east,
            is_alive(SOUTH, 0), south, is_alive(SOUTH, last),
        ];
        Arc::new(Chunk {
            framed,
            sides,
            reaches,
            hash: OnceLock::new(),
            tally: OnceLock::new(),
            _counted: Arc::clone(&self.counter),
        })
    }

    /// The chunk a generation later: the single array's scan, over a copy with the border in its frame.
    pub(super) fn step(&mut self, chunk: &Chunk, border: &[u8]) -> Arc<Chunk> {
        let side = self.side;
        let stride = side + 2;
        let mut next = self.dead_cells();
        let cells = &mut self.bordered;
        cells.clone_from(&chunk.framed);
        let bottom = (side + 1) * stride;
        cells[1..][..side].copy_from_slice(&border[NORTH * side..][..side]);
        cells[bottom + 1..][..side].copy_from_slice(&border[SOUTH * side..][..side]);
        for (y, row) in cells[stride..bottom].chunks_exact_mut(stride).enumerate() {
            row[0] = border[WEST * side + y];
            row[side + 1] = border[EAST * side + y];
        }
        for (corner, &cell) in [0, side + 1, bottom, bottom + side + 1].into_iter().zip(&border[4 * side..]) {
            cells[corner] = cell;
        }

        let inside = stride + 1..bottom - 1;
        count_neighbors(cells, stride, inside.start, &mut next[inside.clone()]);
        self.rule.apply(&cells[inside.clone()], &mut next[inside]);
        // The scan ran through the frame at the ends of the rows.
        for row in next.chunks_exact_mut(stride) {
            row[0] = 0;
            row[side + 1] = 0;
        }
        self.make(next)
    }

    /// The memory of one chunk.
    pub(super) fn chunk_bytes(&self) -> u64 {
        ((self.side + 2).pow(2) + 4 * self.side + size_of::<Chunk>() + ALLOCATOR_BYTES) as u64
    }

    /// The memory of every chunk that exists. The stepper's own reference stands for its working copy.
    pub(super) fn bytes(&self) -> u64 {
        Arc::strong_count(&self.counter) as u64 * self.chunk_bytes()
    }
}
