//! `chunk-memo`: the dynamic array, and a memo from a chunk with its one-cell border to its next state.
//!
//! Those cells decide the next state wherever and whenever they occur, so each such question is worked out once. A
//! hit hands back the remembered chunk itself: no cell is counted or even copied, and the cost follows the number of
//! chunks. It wins on what repeats in space or time. In chaos every question is new, and the memo is pure cost.
//!
//! HashLife is this idea again at every scale.

use std::hash::BuildHasher;
use std::mem;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::Budget;
use super::census::Census;
use super::chunk::Chunk;
use super::driver::{self, Algorithm, Halt, Pace};
use super::plane::Plane;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::engine::kind::{Capabilities, EngineKind};
use crate::engine::stats::{Figure, Stats};
use crate::rule::Totalistic;
use crate::view::{Canvas, MarkKind};

pub(crate) const KIND: EngineKind = driver::kind::<ChunkMemo>(
    '6',
    "Remembers what each chunk and its border became, and skips the work when it meets them again.",
);

/// Larger chunks are fewer, and smaller ones repeat more often. `docs/engines.md` has the measurements.
const DEFAULT_SIDE: u32 = 64;

struct ChunkMemo {
    plane: Plane,
    memo: Memo,
    this_step: Score,
    last_step: Score,
}

#[derive(Clone, Copy, Default)]
struct Score {
    hits: u64,
    misses: u64,
}

impl Algorithm for ChunkMemo {
    const NAME: &'static str = "chunk-memo";
    const CAPABILITIES: Capabilities = Capabilities { has_cache: true, ..Capabilities::DEFAULT };

    fn load(setup: Setup<'_>, rule: Totalistic, budget: Budget) -> Result<Self> {
        let side = setup.options.chunk.unwrap_or(DEFAULT_SIDE);
        let plane = Plane::load(setup.tree, side, rule, budget)?;
        Ok(Self { plane, memo: Memo::new(side), this_step: Score::default(), last_step: Score::default() })
    }

    fn step(&mut self, pace: &mut Pace<'_>) -> Result<(), Halt> {
        let Self { plane, memo, this_step, .. } = self;
        loop {
            // The memo gives way, so memory runs out only when the pattern itself does not fit.
            while !memo.fits_beside(plane) && memo.entries > 0 {
                pace.spend(200 * memo.forget_some())?;
            }
            let may_remember = memo.fits_beside(plane);
            let Some(job) = plane.next_job(pace)? else { break };
            let hash = FxBuildHasher.hash_one((job.chunk.hash(), &plane.border));
            if let Some(next) = memo.recall(hash, &job.chunk, &plane.border) {
                plane.put(&job, next, MarkKind::Hit);
                this_step.hits += 1;
                pace.spend(100 + plane.border.len() / 4)?;
            } else {
                let next = plane.compute(&job);
                plane.put(&job, Arc::clone(&next), MarkKind::Miss);
                if may_remember {
                    memo.remember(hash, Entry { chunk: job.chunk, border: plane.border[..].into(), next });
                }
                this_step.misses += 1;
                pace.spend(2 * plane.compute_nanoseconds())?;
            }
        }
        self.last_step = mem::take(this_step);
        Ok(())
    }

    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.plane.runs(area, visit);
    }

    fn census(&self) -> Census {
        self.plane.census()
    }

    fn mark(&self, canvas: &mut Canvas) {
        self.plane.outcomes().for_each(|(area, _, how)| canvas.mark(area, how));
    }

    fn stats(&self) -> Stats {
        let Score { hits, misses } = self.last_step;
        let mut figures = self.plane.figures();
        figures.push(("hit rate", Figure::share(hits, hits + misses)));
        figures.push(("memo entries", Figure::Count(self.memo.entries)));
        Stats { memory: self.plane.bytes() + self.memo.bytes(), figures, ..Stats::default() }
    }

    /// The memo holds for any cells, so it is kept unless they need its room.
    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        let fits = self.plane.replace(setup.tree, self.memo.bytes()).is_ok();
        if fits {
            (self.this_step, self.last_step) = Default::default();
        }
        Ok(fits)
    }
}

struct Entry {
    chunk: Arc<Chunk>,
    border: Box<[u8]>,
    next: Arc<Chunk>,
}

/// Entries by their hash, on many shelves, so that growing or emptying one is never a long pause.
struct Memo {
    shelves: Vec<FxHashMap<u64, Entry>>,
    entries: u64,
    /// An entry's border and its slot in a table at its emptiest. The plane counts the chunks.
    entry_bytes: u64,
    last_emptied: usize,
}

impl Memo {
    const SHELVES: usize = 256;

    fn new(side: u32) -> Self {
        let entry_bytes = 4 * u64::from(side) + 20 + (size_of::<(u64, Entry)>() as u64 + 1) * 16 / 7;
        Self {
            shelves: (0..Self::SHELVES).map(|_| FxHashMap::default()).collect(),
            entries: 0,
            entry_bytes,
            last_emptied: 0,
        }
    }

    /// The hash only finds the entry. It is a hit if every cell of the chunk and the border is the same.
    fn recall(&self, hash: u64, chunk: &Chunk, border: &[u8]) -> Option<Arc<Chunk>> {
        let entry = self.shelves[hash as usize % Self::SHELVES].get(&hash)?;
        (*entry.chunk == *chunk && *entry.border == *border).then(|| Arc::clone(&entry.next))
    }

    fn remember(&mut self, hash: u64, entry: Entry) {
        self.entries += u64::from(self.shelves[hash as usize % Self::SHELVES].insert(hash, entry).is_none());
    }

    /// Empties the next shelf in turn, and says how many entries it held. What still matters soon comes back.
    fn forget_some(&mut self) -> usize {
        self.last_emptied = (self.last_emptied + 1) % Self::SHELVES;
        let forgotten = mem::take(&mut self.shelves[self.last_emptied]).len();
        self.entries -= forgotten as u64;
        forgotten
    }

    fn bytes(&self) -> u64 {
        self.entries * self.entry_bytes
    }

    /// Whether there is room for another job and its entry.
    fn fits_beside(&self, plane: &Plane) -> bool {
        plane.bytes_after_a_job() + self.bytes() + self.entry_bytes <= plane.budget.bytes
    }
}

/// Freeing gigabytes of entries takes a second or so, which a switch of engines should not wait for.
impl Drop for Memo {
    fn drop(&mut self) {
        if self.entries > 10_000 {
            let shelves = mem::take(&mut self.shelves);
            // If no thread can be had, the shelves are freed here.
            drop(std::thread::Builder::new().spawn(move || drop(shelves)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::chunk::Workshop;
    use super::*;

    #[test]
    fn an_equal_hash_is_not_a_hit() {
        let workshop = Workshop::new(4, Totalistic::LIFE);
        let with_cell = |x| {
            let mut cells = workshop.dead_cells();
            cells[workshop.index(x, 1)] = 1;
            workshop.make(cells)
        };
        let mut memo = Memo::new(4);
        memo.remember(7, Entry { chunk: with_cell(1), border: [0; 20].into(), next: with_cell(0) });
        assert!(memo.recall(7, &with_cell(1), &[0; 20]) == Some(with_cell(0)));
        assert!(memo.recall(7, &with_cell(2), &[0; 20]).is_none());
        assert!(memo.recall(7, &with_cell(1), &[1; 20]).is_none());
    }
}
