//! The part of a round that one thread takes at a time.

use super::cells::{CellReader, CellWriter};
use super::layout::BandSet;
use super::memo::WindowMemo;
use super::torus::{EdgeTile, TileTorus};

/// What every batch of a round reads.
#[derive(Clone, Copy)]
pub(super) struct RoundInputs<'a> {
    pub cells: CellReader<'a>,
    pub links: &'a [[u32; 8]],
    pub torus: Option<&'a TileTorus>,
    /// It holds only rounds of the full length.
    pub memo: Option<&'a WindowMemo>,
    pub generations: u32,
    pub is_odd: bool,
}

impl<'a> RoundInputs<'a> {
    #[inline(always)]
    pub(super) fn edge(&self, tile: u32) -> Option<&'a EdgeTile> {
        self.torus?.edge(tile)
    }
}

/// The awake tiles in a range of tile numbers, with that part of each array that a round writes.
pub(super) struct TileBatch<'a> {
    pub inputs: RoundInputs<'a>,
    /// In ascending order.
    pub awake: &'a [u32],
    /// The number of the first tile in the range.
    pub first: usize,
    pub next: CellWriter<'a>,
    /// The bands that are still to be stepped.
    pub pending: &'a mut [BandSet],
}

impl TileBatch<'_> {
    /// The batches before this index and from it on. They share no tile, so two threads can take them.
    pub(super) fn split_at(self, index: usize) -> (Self, Self) {
        let Self { inputs, awake, first, next, pending } = self;
        let (awake, later_awake) = awake.split_at(index);
        let tiles = later_awake.first().map_or(next.ids.len(), |&tile| tile as usize - first);
        let (cores, later_cores) = next.cores.split_at_mut(tiles * inputs.cells.planes);
        let (ids, later_ids) = next.ids.split_at_mut(tiles);
        let (pending, later_pending) = pending.split_at_mut(tiles);
        let later = Self {
            inputs,
            awake: later_awake,
            first: first + tiles,
            next: CellWriter { cores: later_cores, ids: later_ids },
            pending: later_pending,
        };
        (Self { inputs, awake, first, next: CellWriter { cores, ids }, pending }, later)
    }

    /// The pending bands of any tile. One outside the batch has none.
    #[inline(always)]
    pub(super) fn pending_in(&self, tile: u32) -> BandSet {
        self.pending.get((tile as usize).wrapping_sub(self.first)).copied().unwrap_or(0)
    }
}
