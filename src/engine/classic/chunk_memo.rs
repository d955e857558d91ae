//! `chunk-memo`: the dynamic array, and a memo from a chunk with its one-cell border to its next state.
//!
//! Those cells decide the next state wherever and whenever they occur, so each such combination is worked out once. A
//! hit hands back the remembered chunk itself: no cell is counted or even copied, and the cost follows the number of
//! chunks. It wins on what repeats in space or time. In chaos every chunk is new, and the memo is pure cost.
//!
//! HashLife is this idea again at every scale.

use std::hash::BuildHasher;
use std::mem;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::chunk::Chunk;
use super::driver::{self, Algorithm, Poller, Unfinished};
use super::memory::MemoryLimit;
use super::plane::ChunkPlane;
use super::tally::CellTally;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::engine::kind::{Capabilities, EngineKind};
use crate::engine::stats::{Figure, Stats, Work};
use crate::platform::task::{Task, Tasks};
use crate::rule::Totalistic;
use crate::view::{Canvas, MarkKind};

pub(crate) const KIND: EngineKind = driver::kind::<ChunkMemo>(
    '6',
    "Remembers what each chunk and its border became, and skips the work when it meets them again.",
);

/// Larger chunks are fewer, and smaller ones repeat more often. `docs/engines.md` has the measurements.
const DEFAULT_SIDE: u32 = 64;
/// Rough times, for the [`Poller`]. A hit also has to compare the border.
const HIT_NANOSECONDS: usize = 100;
const FORGET_NANOSECONDS: usize = 200;

struct ChunkMemo {
    plane: ChunkPlane,
    memo: MemoTable,
    this_step: HitCounts,
    last_step: HitCounts,
}

#[derive(Clone, Copy, Default)]
struct HitCounts {
    hits: u64,
    misses: u64,
}

impl Algorithm for ChunkMemo {
    const NAME: &'static str = "chunk-memo";
    const CAPABILITIES: Capabilities = Capabilities { has_cache: true, ..Capabilities::DEFAULT };

    fn load(setup: Setup<'_>, rule: Totalistic, budget: MemoryLimit) -> Result<Self> {
        let side = setup.options.chunk.unwrap_or(DEFAULT_SIDE);
        let plane = ChunkPlane::load(setup.tree.occupied(), side, rule, budget)?;
        Ok(Self { plane, memo: MemoTable::new(side), this_step: HitCounts::default(), last_step: HitCounts::default() })
    }

    fn step(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished> {
        let Self { plane, memo, this_step, .. } = self;
        loop {
            // The memo shrinks first, so memory runs out only when the pattern itself does not fit.
            while !memo.fits_beside(plane) && memo.entries > 0 {
                let forgotten = memo.forget_some();
                poller.count_work(forgotten * FORGET_NANOSECONDS)?;
            }
            let may_remember = memo.fits_beside(plane);
            let Some(job) = plane.next_job(poller)? else { break };
            let hash = FxBuildHasher.hash_one((job.chunk.hash(), &plane.border));
            if let Some(next) = memo.recall(hash, &job.chunk, &plane.border) {
                plane.put(&job, next, MarkKind::Hit);
                this_step.hits += 1;
                poller.count_work(HIT_NANOSECONDS + plane.border.len() / 4)?;
            } else {
                let next = plane.compute(&job);
                plane.put(&job, Arc::clone(&next), MarkKind::Miss);
                if may_remember {
                    memo.remember(hash, MemoEntry { chunk: job.chunk, border: plane.border[..].into(), next });
                }
                this_step.misses += 1;
                poller.count_work(2 * plane.compute_nanoseconds())?;
            }
        }
        self.last_step = mem::take(this_step);
        Ok(())
    }

    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.plane.runs(area, visit);
    }

    fn tally(&self) -> CellTally {
        self.plane.tally()
    }

    fn mark(&self, canvas: &mut Canvas) {
        self.plane.mark_jobs(canvas);
    }

    fn stats(&self) -> Stats {
        let HitCounts { hits, misses } = self.last_step;
        let mut figures = self.plane.figures();
        figures.push(("hit rate", Figure::share(hits, hits + misses)));
        figures.push(("memo entries", Figure::Count(self.memo.entries)));
        let work = Work { cells: Some(self.plane.cells_in(misses) as f64), ..Work::of_cache(hits, misses, 1.0) };
        Stats { memory: self.plane.bytes() + self.memo.bytes(), figures, work, ..Stats::default() }
    }

    fn set_budget(&mut self, bytes: u64) {
        self.plane.budget.bytes = bytes;
    }

    fn trim_cache(&mut self) {
        while !self.memo.fits_beside(&self.plane) && self.memo.entries > 0 {
            self.memo.forget_some();
        }
    }

    fn spare_bytes(&self) -> u64 {
        self.plane.spare_bytes()
    }

    /// The memo holds for any cells, so it is kept unless they need its room.
    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        let fits = self.plane.replace(setup.tree.occupied(), self.memo.bytes()).is_ok();
        if fits {
            self.this_step = HitCounts::default();
            self.last_step = HitCounts::default();
        }
        Ok(fits)
    }
}

struct MemoEntry {
    chunk: Arc<Chunk>,
    border: Box<[u8]>,
    next: Arc<Chunk>,
}

/// Entries by their hash, in many shards, so that growing or emptying one is never a long pause.
struct MemoTable {
    shards: Vec<FxHashMap<u64, MemoEntry>>,
    entries: u64,
    /// An entry's border and its slot. The plane counts the chunks.
    entry_bytes: u64,
    last_emptied: usize,
}

impl MemoTable {
    const SHARDS: usize = 256;
    /// With more entries than this, it is freed in the background.
    const MANY_ENTRIES: u64 = 10_000;

    fn new(side: u32) -> Self {
        // Four sides, four corners, and 16 bytes for the allocator.
        let border_bytes = 4 * u64::from(side) + 4 + 16;
        // A slot has a control byte, and a table that has just grown is only 7/16 full.
        let slot_bytes = (size_of::<(u64, MemoEntry)>() as u64 + 1) * 16 / 7;
        Self {
            shards: (0..Self::SHARDS).map(|_| FxHashMap::default()).collect(),
            entries: 0,
            entry_bytes: border_bytes + slot_bytes,
            last_emptied: 0,
        }
    }

    /// The hash only finds the entry. It is a hit if every cell of the chunk and the border is the same.
    fn recall(&self, hash: u64, chunk: &Chunk, border: &[u8]) -> Option<Arc<Chunk>> {
        let entry = self.shards[hash as usize % Self::SHARDS].get(&hash)?;
        (*entry.chunk == *chunk && *entry.border == *border).then(|| Arc::clone(&entry.next))
    }

    fn remember(&mut self, hash: u64, entry: MemoEntry) {
        let replaced = self.shards[hash as usize % Self::SHARDS].insert(hash, entry);
        if replaced.is_none() {
            self.entries += 1;
        }
    }

    /// Empties the next shard in turn, and says how many entries it held. What still matters soon comes back.
    fn forget_some(&mut self) -> usize {
        self.last_emptied = (self.last_emptied + 1) % Self::SHARDS;
        let forgotten = mem::take(&mut self.shards[self.last_emptied]).len();
        self.entries -= forgotten as u64;
        forgotten
    }

    fn bytes(&self) -> u64 {
        self.entries * self.entry_bytes
    }

    /// Whether there is room for another job and its entry.
    fn fits_beside(&self, plane: &ChunkPlane) -> bool {
        plane.bytes_after_a_job() + self.bytes() + self.entry_bytes <= plane.budget.bytes
    }
}

/// Freeing gigabytes of entries takes a second or so, which a switch of engines should not wait for.
impl Drop for MemoTable {
    fn drop(&mut self) {
        if self.entries > Self::MANY_ENTRIES {
            let shards = mem::take(&mut self.shards);
            // Nobody waits for the task. If it gets no thread, the shards are freed here.
            let _task: Task<()> = Tasks::new(Arc::new(|| {})).spawn(move |_| {
                drop(shards);
                Ok(())
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::chunk::ChunkStepper;
    use super::*;

    #[test]
    fn an_equal_hash_is_not_a_hit() {
        let stepper = ChunkStepper::new(4, Totalistic::LIFE);
        let with_cell = |x| {
            let mut cells = stepper.dead_cells();
            cells[stepper.index(x, 1)] = 1;
            stepper.make(cells)
        };
        let mut memo = MemoTable::new(4);
        memo.remember(7, MemoEntry { chunk: with_cell(1), border: [0; 20].into(), next: with_cell(0) });
        assert!(memo.recall(7, &with_cell(1), &[0; 20]) == Some(with_cell(0)));
        assert!(memo.recall(7, &with_cell(2), &[0; 20]).is_none());
        assert!(memo.recall(7, &with_cell(1), &[1; 20]).is_none());
    }
}
