//! Byte cells in 16x16 chunks, which exist only where they are needed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::geometry::Area;
use crate::pattern::{Leaf, StateLeaf};
use crate::rule::{Grid, Square};

const LAST: u8 = Leaf::SIDE as u8 - 1;
/// A chunk, with its share of an index that is up to half empty and of the list of free slots.
pub(super) const CHUNK_BYTES: u64 = size_of::<ByteChunk>() as u64 + 64;

/// A cell of a chunk that exists.
#[derive(Clone, Copy)]
pub(super) struct CellPlace {
    chunk: u32,
    x: u8,
    y: u8,
}

struct ByteChunk {
    left: i64,
    top: i64,
    cells: StateLeaf,
    /// The cells that are listed to be examined.
    listed: Leaf,
    /// Whether it and the cells around it are all on the grid, so that no edge has to be resolved.
    is_clear_of_edges: bool,
}

pub(super) struct ChunkField {
    grid: Option<Grid>,
    /// The slots in `free` are empty, and not in the index.
    chunks: Vec<ByteChunk>,
    free: Vec<u32>,
    /// From a chunk's top left cell to its slot.
    index: FxHashMap<(i64, i64), u32>,
}

impl ChunkField {
    pub(super) fn with_capacity(grid: Option<Grid>, chunks: usize) -> Self {
        Self { grid, chunks: Vec::with_capacity(chunks), free: Vec::new(), index: FxHashMap::default() }
    }

    pub(super) fn chunk_count(&self) -> usize {
        self.index.len()
    }

    pub(super) fn capacity(&self) -> usize {
        self.chunks.capacity()
    }

    pub(super) fn grow_to(&mut self, capacity: usize) {
        self.chunks.reserve_exact(capacity - self.chunks.len());
    }

    /// Sets the leaf at a multiple of 16, and gives the places of its occupied cells.
    pub(super) fn add_leaf(&mut self, x: i64, y: i64, leaf: StateLeaf) -> impl Iterator<Item = CellPlace> + use<> {
        let chunk = self.place_at(x, y).chunk;
        self.chunks[chunk as usize].cells = leaf;
        leaf.cells().map(move |(x, y, _)| CellPlace { chunk, x: x as u8, y: y as u8 })
    }

    /// Each chunk's cells, with the position of the top left one.
    pub(super) fn leaves(&self) -> impl Iterator<Item = (i64, i64, &StateLeaf)> {
        self.index.values().map(|&slot| &self.chunks[slot as usize]).map(|chunk| (chunk.left, chunk.top, &chunk.cells))
    }

    pub(super) fn position(&self, place: CellPlace) -> (i64, i64) {
        let chunk = &self.chunks[place.chunk as usize];
        (chunk.left + i64::from(place.x), chunk.top + i64::from(place.y))
    }

    #[inline]
    pub(super) fn set(&mut self, place: CellPlace, state: u8) {
        self.chunks[place.chunk as usize].cells.0[usize::from(place.y)][usize::from(place.x)] = state;
    }

    /// Adds to `list` the cells that look at this one and are not listed yet. `readers` has their offsets from it.
    ///
    /// This may make up to nine chunks.
    #[inline]
    pub(super) fn list_readers(&mut self, place: CellPlace, readers: &[(i8, i8)], list: &mut Vec<CellPlace>) {
        if self.is_interior(place) {
            for &(dx, dy) in readers {
                let reader =
                    CellPlace { x: place.x.wrapping_add_signed(dx), y: place.y.wrapping_add_signed(dy), ..place };
                self.list(reader, list);
            }
            return;
        }
        // A grid's edge may join cells in reverse, so no direction can be left out.
        let (x, y) = self.position(place);
        for index in 0..9 {
            if let Some((x, y)) = self.resolve(place, x + index % 3 - 1, y + index / 3 - 1) {
                let reader = self.place_near(place, x, y);
                self.list(reader, list);
            }
        }
    }

    /// The states about a listed cell, which is then listed no longer. Those that it does not read may be left as 0.
    #[inline]
    pub(super) fn take_square(&mut self, place: CellPlace, readers: &[(i8, i8)]) -> Square {
        let is_interior = self.is_interior(place);
        let chunk = &mut self.chunks[place.chunk as usize];
        let column = usize::from(place.x);
        let row = usize::from(place.y);
        chunk.listed.0[row] &= !(1 << column);
        let mut square = [[0; 3]; 3];
        if is_interior {
            for (cells, chunk_row) in square.iter_mut().zip(&chunk.cells.0[row - 1..row + 2]) {
                cells.copy_from_slice(&chunk_row[column - 1..column + 2]);
            }
        } else {
            let (x, y) = self.position(place);
            for &(dx, dy) in readers {
                let state = self.state_near(place, x - i64::from(dx), y - i64::from(dy));
                square[(1 - dy) as usize][(1 - dx) as usize] = state;
            }
        }
        bytemuck::cast(square)
    }

    /// Frees the empty chunks, apart from those that hold one of `kept`. No cell may be listed.
    pub(super) fn free_empty_chunks(&mut self, kept: impl Iterator<Item = CellPlace>) {
        let kept: FxHashSet<u32> = kept.map(|place| place.chunk).collect();
        self.index.retain(|_, slot| {
            let is_needed = kept.contains(slot) || !self.chunks[*slot as usize].cells.is_empty();
            if !is_needed {
                self.free.push(*slot);
            }
            is_needed
        });
    }

    /// Whether all the cells around it are in its own chunk.
    #[inline]
    fn is_interior(&self, place: CellPlace) -> bool {
        (1..LAST).contains(&place.x)
            && (1..LAST).contains(&place.y)
            && self.chunks[place.chunk as usize].is_clear_of_edges
    }

    #[inline]
    fn list(&mut self, place: CellPlace, list: &mut Vec<CellPlace>) {
        let listed = &mut self.chunks[place.chunk as usize].listed.0[usize::from(place.y)];
        if *listed >> place.x & 1 == 0 {
            *listed |= 1 << place.x;
            list.push(place);
        }
    }

    /// The cell that stands at `(x, y)`, which is beside `near`.
    #[inline]
    fn resolve(&self, near: CellPlace, x: i64, y: i64) -> Option<(i64, i64)> {
        match self.grid {
            Some(grid) if !self.chunks[near.chunk as usize].is_clear_of_edges => grid.resolve(x, y),
            _ => Some((x, y)),
        }
    }

    #[inline]
    fn state_near(&self, near: CellPlace, x: i64, y: i64) -> u8 {
        let Some((x, y)) = self.resolve(near, x, y) else { return 0 };
        let Some(slot) = self.slot_near(near, x, y) else { return 0 };
        self.chunks[slot as usize].cells.0[(y & 15) as usize][(x & 15) as usize]
    }

    /// The slot of the chunk that holds a cell, which is most likely that of `near`.
    #[inline]
    fn slot_near(&self, near: CellPlace, x: i64, y: i64) -> Option<u32> {
        let corner = (x & !15, y & !15);
        let chunk = &self.chunks[near.chunk as usize];
        if (chunk.left, chunk.top) == corner { Some(near.chunk) } else { self.index.get(&corner).copied() }
    }

    #[inline]
    fn place_near(&mut self, near: CellPlace, x: i64, y: i64) -> CellPlace {
        match self.slot_near(near, x, y) {
            Some(chunk) => CellPlace { chunk, x: x as u8 & LAST, y: y as u8 & LAST },
            None => self.place_at(x, y),
        }
    }

    /// Makes the chunk that holds a cell. It must not exist yet.
    fn place_at(&mut self, x: i64, y: i64) -> CellPlace {
        let left = x & !15;
        let top = y & !15;
        let with_ring = Area::new(left - 1, top - 1, Leaf::SIDE + 2, Leaf::SIDE + 2);
        let is_clear_of_edges = self.grid.is_none_or(|grid| grid.area().intersection(with_ring) == Some(with_ring));
        let chunk = ByteChunk { left, top, cells: StateLeaf::EMPTY, listed: Leaf::EMPTY, is_clear_of_edges };
        let slot = match self.free.pop() {
            Some(slot) => {
                self.chunks[slot as usize] = chunk;
                slot
            }
            None => {
                self.chunks.push(chunk);
                self.chunks.len() as u32 - 1
            }
        };
        self.index.insert((left, top), slot);
        CellPlace { chunk: slot, x: x as u8 & LAST, y: y as u8 & LAST }
    }
}
