//! The cells of every tile, in two generations.

use std::mem;

use super::core::TileCore;
use super::pool::{CoreIds, CorePool};
use crate::base::error::Result;
use crate::platform::arena::Arena;

/// Between rounds, the generation that is shown or the one that the last round started from.
#[derive(Clone, Copy)]
pub(super) enum BufferRole {
    Present,
    Previous,
}

/// One generation, by tile number. A tile's cells are in the pool if it has ids, and otherwise in `cores`.
struct CellBuffer {
    /// A tile's planes follow each other.
    cores: Arena<TileCore>,
    ids: Vec<CoreIds>,
}

/// A round reads one buffer and writes its awake tiles to the other. A sleeping tile has the same cells in both.
pub(super) struct TileCells {
    planes: usize,
    buffers: [CellBuffer; 2],
    pool: CorePool,
}

/// One generation, to read.
#[derive(Clone, Copy)]
pub(super) struct CellReader<'a> {
    pub planes: usize,
    pub ids: &'a [CoreIds],
    cores: &'a [TileCore],
    pooled: &'a [TileCore],
}

/// The next generation of a range of tile numbers, to write.
pub(super) struct CellWriter<'a> {
    pub cores: &'a mut [TileCore],
    pub ids: &'a mut [CoreIds],
}

impl<'a> CellReader<'a> {
    /// A tile's planes.
    #[inline(always)]
    pub(super) fn of(&self, tile: u32) -> &'a [TileCore] {
        let ids = &self.ids[tile as usize];
        let (cores, index) =
            if ids.is_known() { (self.pooled, usize::from(ids.core)) } else { (self.cores, tile as usize) };
        &cores[index * self.planes..][..self.planes]
    }

    /// The same reader. A constant here lets the compiler drop the loops over planes.
    #[inline(always)]
    pub(super) fn with_planes(self, planes: usize) -> Self {
        debug_assert_eq!(planes, self.planes);
        Self { planes, ..self }
    }
}

impl CellBuffer {
    fn reader<'a>(&'a self, pool: &'a CorePool, planes: usize) -> CellReader<'a> {
        CellReader { planes, ids: &self.ids, cores: &self.cores, pooled: pool.cores() }
    }
}

impl TileCells {
    /// With no tiles, but room for some.
    pub(super) fn new(planes: usize, influential_planes: usize, room: usize) -> Result<Self> {
        let buffer = || Arena::new(room * planes).map(|cores| CellBuffer { cores, ids: Vec::new() });
        Ok(Self { planes, buffers: [buffer()?, buffer()?], pool: CorePool::new(planes, influential_planes)? })
    }

    pub(super) const fn bytes_per_tile(planes: usize) -> u64 {
        2 * (planes * size_of::<TileCore>() + size_of::<CoreIds>()) as u64
    }

    pub(super) fn pool(&self) -> &CorePool {
        &self.pool
    }

    #[inline(always)]
    pub(super) fn reader(&self, role: BufferRole) -> CellReader<'_> {
        self.buffers[role as usize].reader(&self.pool, self.planes)
    }

    /// The present generation, and the place for the next.
    pub(super) fn reader_and_writer(&mut self) -> (CellReader<'_>, CellWriter<'_>) {
        let [present, next] = &mut self.buffers;
        let cores = &mut next.cores[..next.ids.len() * self.planes];
        (present.reader(&self.pool, self.planes), CellWriter { cores, ids: &mut next.ids })
    }

    /// Makes the generation that has been written the present one.
    pub(super) fn swap(&mut self) {
        let [present, next] = &mut self.buffers;
        mem::swap(present, next);
    }

    /// Adds an empty tile, with the next number.
    pub(super) fn push(&mut self) -> Result<()> {
        let start = self.buffers[0].ids.len() * self.planes;
        for buffer in &mut self.buffers {
            if start == buffer.cores.len() {
                buffer.cores.grow(2 * start)?;
            }
        }
        for buffer in &mut self.buffers {
            buffer.ids.push(CoreIds::EMPTY);
        }
        Ok(())
    }

    pub(super) fn clear(&mut self, tile: u32) {
        for buffer in &mut self.buffers {
            buffer.ids[tile as usize] = CoreIds::EMPTY;
        }
    }

    /// The planes of a tile that has never been stepped, to fill.
    pub(super) fn planes_to_fill(&mut self, tile: u32) -> &mut [TileCore] {
        let present = &mut self.buffers[BufferRole::Present as usize];
        present.ids[tile as usize] = CoreIds::UNKNOWN;
        &mut present.cores[tile as usize * self.planes..][..self.planes]
    }

    /// Moves one generation of a tile into the pool, which must have room.
    pub(super) fn intern(&mut self, tile: u32, role: BufferRole) -> Result<()> {
        let CellBuffer { cores, ids } = &mut self.buffers[role as usize];
        if !ids[tile as usize].is_known() {
            ids[tile as usize] = self.pool.intern(&cores[tile as usize * self.planes..][..self.planes])?;
        }
        Ok(())
    }

    /// Gives every tile its own cells back, and empties the pool.
    pub(super) fn empty_pool(&mut self) -> Result<()> {
        let emptied = self.pool.emptied()?;
        for CellBuffer { cores, ids } in &mut self.buffers {
            for (ids, planes) in ids.iter_mut().zip(cores.chunks_exact_mut(self.planes)) {
                if ids.is_known() && ids.core != CoreIds::EMPTY.core {
                    planes.copy_from_slice(&self.pool.cores()[usize::from(ids.core) * self.planes..][..self.planes]);
                    *ids = CoreIds::UNKNOWN;
                }
            }
        }
        self.pool = emptied;
        Ok(())
    }
}
