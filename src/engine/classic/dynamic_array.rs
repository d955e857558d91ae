//! `dynamic-array`: small square arrays, called chunks, in a hash map.
//!
//! A chunk is made when the pattern reaches it and dropped when it is empty, so the plane is unbounded and the cost
//! follows the area that is occupied. Inside a chunk it is as quick as the single array. It pays for each chunk's
//! eight lookups and its border, and for the dead cells of chunks that hold only a few live ones.

use super::budget::Budget;
use super::census::Census;
use super::driver::{self, Algorithm, Halt, Pace};
use super::plane::Plane;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::engine::kind::EngineKind;
use crate::engine::stats::Stats;
use crate::rule::Totalistic;
use crate::view::{Canvas, MarkKind};

pub(crate) const KIND: EngineKind = driver::kind::<DynamicArray>(
    '4',
    "Scans square chunks of cells, which are made as the pattern reaches them and dropped when empty.",
);

const DEFAULT_SIDE: u32 = 70;

struct DynamicArray {
    plane: Plane,
}

impl Algorithm for DynamicArray {
    const NAME: &'static str = "dynamic-array";

    fn load(setup: Setup<'_>, rule: Totalistic, budget: Budget) -> Result<Self> {
        Ok(Self { plane: Plane::load(setup.tree, setup.options.chunk.unwrap_or(DEFAULT_SIDE), rule, budget)? })
    }

    fn step(&mut self, pace: &mut Pace<'_>) -> Result<(), Halt> {
        while let Some(job) = self.plane.next_job(pace)? {
            let next = self.plane.compute(&job);
            self.plane.put(&job, next, MarkKind::Chunk);
            pace.spend(self.plane.compute_nanoseconds())?;
        }
        Ok(())
    }

    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.plane.runs(area, visit);
    }

    fn census(&self) -> Census {
        self.plane.census()
    }

    fn mark(&self, canvas: &mut Canvas) {
        let kept = self.plane.outcomes().filter(|&(_, is_occupied, _)| is_occupied);
        kept.for_each(|(area, _, how)| canvas.mark(area, how));
    }

    fn stats(&self) -> Stats {
        Stats { memory: self.plane.bytes(), figures: self.plane.figures(), ..Stats::default() }
    }
}
