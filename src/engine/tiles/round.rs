//! One round: a visit to each awake tile, on one thread or many.

use parking_lot::Mutex;

use super::field::{MISSING, RoundArrays, TileDepth, TileField};
use super::layout::HALO;
use super::memo::WindowMemo;
use super::set::TileSet;
use super::tile::{Blocks, Rim, SEEN_FROM};
use crate::base::error::Result;
use crate::kernel::{KernelTask, Lanes, Logic, PlaneKernel, VectorTask, WindowShape};

/// The least tiles that are worth handing to another thread.
const LEAST_BATCH: usize = 48;
/// Several batches for each thread even out their loads.
const BATCHES_PER_THREAD: usize = 8;
/// A field of up to this many windows is in the cache already, and needs no prefetching.
const CACHED_WINDOWS: usize = 512;

/// What one thread needs for a round, and what it finds out about the next.
#[repr(align(128))]
pub(super) struct TileWorker {
    pub kernel: PlaneKernel<8>,
    pub memo: WindowMemo,
    pub woken: TileSet,
    /// Tiles that changed in sight of a missing neighbour, with the blocks that changed.
    beside_missing: Vec<(u32, Blocks)>,
}

impl TileWorker {
    pub(super) fn new(kernel: PlaneKernel<8>, memo: WindowMemo) -> Self {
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
        let Self { arrays, first, awake, generations, is_odd } = self;
        let RoundArrays { depth, windows, rims, next_rims, links } = arrays;
        let (awake, later) = awake.split_at(awake.len() / 2);
        let middle = later[0] as usize;
        let (windows, later_windows) = windows.split_at_mut((middle - first) * depth.windows);
        let (next_rims, later_rims) = next_rims.split_at_mut((middle - first) * depth.rims);
        let batch = |windows, next_rims, first, awake| TileBatch {
            arrays: RoundArrays { depth, windows, rims, next_rims, links },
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
        let depth = self.arrays.depth;
        let visits = Visits { batch: self, memo, woken, beside_missing };
        if depth.windows == 1 {
            kernel.base.run(visits);
        } else {
            kernel.simd().run_vectors(PlaneVisits { visits, kernel });
        }
    }
}

/// The inner loop for tiles of one plane, which stays in registers. The kernel compiles it for each instruction set.
struct Visits<'a> {
    batch: TileBatch<'a>,
    memo: &'a mut WindowMemo,
    woken: &'a mut TileSet,
    beside_missing: &'a mut Vec<(u32, Blocks)>,
}

impl Visits<'_> {
    /// Starts loading the tile whose turn comes after this one.
    #[inline(always)]
    fn look_ahead(&self, turn: usize, depth: TileDepth) {
        let TileBatch { arrays: RoundArrays { windows, rims, next_rims, links, .. }, first, awake, .. } = &self.batch;
        if links.len() * depth.windows > CACHED_WINDOWS
            && let Some(&coming) = awake.get(turn + 1)
        {
            let at = coming as usize - first;
            for plane in 0..depth.windows {
                windows[at * depth.windows + plane].prefetch();
            }
            // Tiles come roughly in reading order, so the rims to the north and west have just been read.
            let [.., east, _, south, south_east] = links[coming as usize];
            for plane in 0..depth.rims {
                next_rims[at * depth.rims + plane].prefetch();
                for neighbor in [east, south, south_east] {
                    rims[neighbor as usize * depth.rims + plane].prefetch();
                }
            }
        }
    }

    /// Call once for each visit. The memo holds only whole rounds.
    #[inline(always)]
    fn takes_memo(&mut self) -> bool {
        self.batch.generations == HALO && self.memo.count_visit()
    }

    /// Wakes a tile that has changed, and the neighbours that can see where.
    #[inline(always)]
    fn wake(&mut self, tile: u32, neighbors: &[u32; 8], changed: Blocks) {
        if changed == 0 {
            return;
        }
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

/// The neighbours' rims in one plane.
#[inline(always)]
fn halo<'a>(rims: &'a [Rim], neighbors: &[u32; 8], depth: TileDepth, plane: usize) -> [&'a Rim; 8] {
    let mut halo = [&rims[MISSING as usize]; 8];
    for (rim, &neighbor) in halo.iter_mut().zip(neighbors) {
        *rim = &rims[neighbor as usize * depth.rims + plane];
    }
    halo
}

impl KernelTask for Visits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(mut self, logic: &mut L) {
        let TileBatch { arrays: RoundArrays { rims, links, .. }, first, awake, generations, is_odd } = self.batch;
        for (turn, &tile) in awake.iter().enumerate() {
            self.look_ahead(turn, TileDepth::ONE_PLANE);
            let neighbors = &links[tile as usize];
            let halo = halo(rims, neighbors, TileDepth::ONE_PLANE, 0);
            let takes_memo = self.takes_memo();
            let window = &mut self.batch.arrays.windows[tile as usize - first];
            let rim = &mut self.batch.arrays.next_rims[tile as usize - first];

            let cells = window.with_halo::<V>(halo);
            let cells = if takes_memo {
                self.memo.advance(logic, cells, is_odd)
            } else {
                logic.advance(cells, generations, is_odd)
            };
            let changed = window.replace_with_rim(&cells, rim);
            self.wake(tile, neighbors, changed);
        }
    }
}

/// The same for tiles of several planes, which are stepped in the kernel's own space.
struct PlaneVisits<'a> {
    visits: Visits<'a>,
    kernel: &'a mut PlaneKernel<8>,
}

impl VectorTask for PlaneVisits<'_> {
    type Output = ();

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]
    fn run<V: Lanes>(self) {
        let Self { mut visits, kernel } = self;
        let TileBatch { arrays: RoundArrays { depth, rims, links, .. }, first, awake, generations, .. } = visits.batch;
        for (turn, &tile) in awake.iter().enumerate() {
            visits.look_ahead(turn, depth);
            let neighbors = &links[tile as usize];
            let takes_memo = visits.takes_memo();
            let at = tile as usize - first;
            let windows = &mut visits.batch.arrays.windows[at * depth.windows..][..depth.windows];
            let next_rims = &mut visits.batch.arrays.next_rims[at * depth.rims..][..depth.rims];

            for plane in 0..depth.rims {
                kernel.planes[plane] = V::to_blocks(windows[plane].with_halo(halo(rims, neighbors, depth, plane)));
            }
            for plane in depth.rims..depth.windows {
                kernel.planes[plane] = V::to_blocks(windows[plane].core());
            }
            if takes_memo {
                visits.memo.advance_planes::<V>(kernel);
            } else {
                kernel.advance(WindowShape, generations);
            }
            let mut changed = 0;
            for plane in 0..depth.rims {
                let cells = V::from_blocks(&kernel.planes[plane]);
                changed |= windows[plane].replace_with_rim(&cells, &mut next_rims[plane]);
            }
            for plane in depth.rims..depth.windows {
                changed |= windows[plane].replace(&V::from_blocks(&kernel.planes[plane]));
            }
            visits.wake(tile, neighbors, changed);
        }
    }
}
