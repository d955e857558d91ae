//! One round: a visit to each awake tile, on one thread or many.

use parking_lot::Mutex;

use super::field::{MISSING, RoundArrays, TileField};
use super::layout::HALO;
use super::memo::WindowMemo;
use super::set::TileSet;
use super::tile::{Blocks, SEEN_FROM};
use crate::base::error::Result;
use crate::kernel::{Kernel, KernelTask, Lanes, Logic};

/// The least tiles that are worth handing to another thread.
const LEAST_BATCH: usize = 48;
/// Several batches for each thread even out their loads.
const BATCHES_PER_THREAD: usize = 8;
/// A field of up to this many tiles is in the cache already, and needs no prefetching.
const CACHED_TILES: usize = 512;

/// What one thread needs for a round, and what it finds out about the next.
#[repr(align(128))]
pub(super) struct TileWorker {
    pub kernel: Kernel,
    pub memo: WindowMemo,
    pub woken: TileSet,
    /// Tiles that changed in sight of a missing neighbour, with the blocks that changed.
    beside_missing: Vec<(u32, Blocks)>,
}

impl TileWorker {
    pub(super) fn new(kernel: Kernel, memo: WindowMemo) -> Self {
        Self { kernel, memo, woken: TileSet::default(), beside_missing: Vec::new() }
    }

    pub(super) fn absorb(&mut self, other: &mut Self) {
        self.woken.absorb(&mut other.woken);
        self.beside_missing.append(&mut other.beside_missing);
    }

    /// The most tiles that [`Self::make_missing`] will make.
    pub(super) fn most_missing(&self) -> usize {
        8 * self.beside_missing.len()
    }

    /// Makes and wakes the missing tiles whose halos changed.
    pub(super) fn make_missing(&mut self, field: &mut TileField) -> Result<()> {
        for (tile, changed) in self.beside_missing.drain(..) {
            for direction in (0..8).filter(|&direction| changed & SEEN_FROM[direction] != 0) {
                let neighbor = field.neighbor(tile, direction)?;
                self.woken.reserve(field.numbers());
                self.woken.insert_if(neighbor, true);
            }
        }
        Ok(())
    }
}

/// Steps the `awake` tiles. A parallel round must be called from a pool with a thread for each worker.
pub(super) fn step(
    field: &mut TileField,
    awake: &[u32],
    workers: &mut [Mutex<TileWorker>],
    generations: u32,
    is_odd: bool,
    is_parallel: bool,
) {
    let numbers = field.numbers();
    let busy = if is_parallel { workers.len() } else { 1 };
    for worker in &mut workers[..busy] {
        worker.get_mut().woken.reserve(numbers);
    }
    field.with_arrays(|arrays| {
        let batch = TileBatch { arrays, first: 0, awake, generations, is_odd };
        if is_parallel {
            batch.divide(workers, (awake.len() / (BATCHES_PER_THREAD * workers.len())).max(LEAST_BATCH));
        } else {
            batch.visit(workers[0].get_mut());
        }
    });
}

/// Some awake tiles, with the part of the written arrays that starts at tile `first` and holds them.
struct TileBatch<'a> {
    arrays: RoundArrays<'a>,
    first: usize,
    awake: &'a [u32],
    generations: u32,
    is_odd: bool,
}

impl TileBatch<'_> {
    /// The awake list is sorted, so halving it halves the arrays too, and no two threads write the same tile.
    fn divide(self, workers: &[Mutex<TileWorker>], grain: usize) {
        if self.awake.len() < 2 * grain {
            return self.visit(&mut workers[rayon::current_thread_index().unwrap_or(0)].lock());
        }
        let Self { arrays: RoundArrays { windows, rims, next_rims, links }, first, awake, generations, is_odd } = self;
        let (awake, later) = awake.split_at(awake.len() / 2);
        let middle = later[0] as usize;
        let (windows, later_windows) = windows.split_at_mut(middle - first);
        let (next_rims, later_rims) = next_rims.split_at_mut(middle - first);
        let batch = |windows, next_rims, first, awake| TileBatch {
            arrays: RoundArrays { windows, rims, next_rims, links },
            first,
            awake,
            generations,
            is_odd,
        };
        let early = batch(windows, next_rims, first, awake);
        let late = batch(later_windows, later_rims, middle, later);
        rayon::join(|| early.divide(workers, grain), || late.divide(workers, grain));
    }

    fn visit(self, TileWorker { kernel, memo, woken, beside_missing }: &mut TileWorker) {
        kernel.run(Visits { batch: self, memo, woken, beside_missing });
    }
}

/// The inner loop, which the kernel compiles for each instruction set.
struct Visits<'a> {
    batch: TileBatch<'a>,
    memo: &'a mut WindowMemo,
    woken: &'a mut TileSet,
    beside_missing: &'a mut Vec<(u32, Blocks)>,
}

impl KernelTask for Visits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let TileBatch { arrays: RoundArrays { windows, rims, next_rims, links }, first, awake, generations, is_odd } =
            self.batch;
        let looks_ahead = links.len() > CACHED_TILES;
        for (turn, &tile) in awake.iter().enumerate() {
            if looks_ahead && let Some(&coming) = awake.get(turn + 1) {
                let coming = coming as usize;
                windows[coming - first].prefetch();
                next_rims[coming - first].prefetch();
                // Tiles come roughly in reading order, so the rims to the north and west have just been read.
                let [.., east, _, south, south_east] = links[coming];
                for neighbor in [east, south, south_east] {
                    rims[neighbor as usize].prefetch();
                }
            }

            let neighbors = &links[tile as usize];
            let mut halo = [&rims[MISSING as usize]; 8];
            for (rim, &neighbor) in halo.iter_mut().zip(neighbors) {
                *rim = &rims[neighbor as usize];
            }
            let at = tile as usize - first;
            // The memo holds only whole rounds.
            let uses_memo = if generations == HALO { self.memo.count_visit() } else { false };
            let memo = if uses_memo { Some(&mut *self.memo) } else { None };
            let changed = windows[at].visit::<V, L>(logic, memo, halo, &mut next_rims[at], generations, is_odd);

            if changed != 0 {
                self.woken.insert_if(tile, true);
                let mut lacks_neighbor = false;
                for (&neighbor, seen) in neighbors.iter().zip(SEEN_FROM) {
                    let wakes = changed & seen != 0;
                    self.woken.insert_if(neighbor, wakes & (neighbor != MISSING));
                    lacks_neighbor |= wakes & (neighbor == MISSING);
                }
                if lacks_neighbor {
                    self.beside_missing.push((tile, changed));
                }
            }
        }
    }
}
