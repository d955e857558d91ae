//! `dynamic-array`: small square arrays, called chunks, in a hash map.
//!
//! A chunk is made when the pattern reaches it and dropped when it is empty, so the plane is unbounded and the cost
//! follows the area that is occupied. Inside a chunk it is as quick as the single array. It pays for each chunk's
//! eight lookups and its border, and for the dead cells of chunks that hold only a few live ones.

use super::driver::{self, Algorithm, Poller, Unfinished};
use super::memory::MemoryLimit;
use super::plane::ChunkPlane;
use super::tally::CellTally;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::engine::kind::EngineKind;
use crate::engine::stats::{Stats, Work};
use crate::rule::Totalistic;
use crate::view::{Canvas, MarkKind};

pub(crate) const KIND: EngineKind = driver::kind::<DynamicArray>(
    '4',
    "Scans square chunks of cells, which are made as the pattern reaches them and dropped when empty.",
);

const DEFAULT_SIDE: u32 = 70;

struct DynamicArray {
    plane: ChunkPlane,
}

impl Algorithm for DynamicArray {
    const NAME: &'static str = "dynamic-array";

    fn load(setup: Setup<'_>, rule: Totalistic, budget: MemoryLimit) -> Result<Self> {
        Ok(Self {
            plane: ChunkPlane::load(setup.tree.occupied(), setup.options.chunk.unwrap_or(DEFAULT_SIDE), rule, budget)?,
        })
    }

    fn step(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished> {
        while let Some(job) = self.plane.next_job(poller)? {
            let next = self.plane.compute(&job);
            self.plane.put(&job, next, MarkKind::Chunk);
            poller.count_work(self.plane.compute_nanoseconds())?;
        }
        Ok(())
    }

    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.plane.runs(area, visit);
    }

    fn tally(&self) -> CellTally {
        self.plane.tally()
    }

    fn mark(&self, canvas: &mut Canvas) {
        self.plane.mark_occupied(canvas);
    }

    fn stats(&self) -> Stats {
        let work = Work::of_cells(self.plane.cells_in(self.plane.last_jobs()));
        Stats { memory: self.plane.bytes(), figures: self.plane.figures(), work, ..Stats::default() }
    }

    fn set_budget(&mut self, bytes: u64) {
        self.plane.budget.bytes = bytes;
    }

    fn spare_bytes(&self) -> u64 {
        self.plane.spare_bytes()
    }
}
