//! One round: a visit to each awake tile, on one thread or many.

use parking_lot::Mutex;

use super::field::{Arrays, Field, MISSING};
use super::memo::Memo;
use super::set::TileSet;
use super::tile::{Blocks, HALO, SEEN_FROM};
use crate::base::error::Result;
use crate::kernel::{Kernel, Lanes, Logic, Task};

/// The least tiles that are worth handing to another thread.
const LEAST_SHARE: usize = 48;

/// What one thread needs for a round, and what it finds out about the next.
#[repr(align(128))]
pub(super) struct Worker {
    pub kernel: Kernel,
    pub memo: Memo,
    pub woken: TileSet,
    /// Tiles that changed in sight of a missing neighbour, with the blocks that changed.
    beside_missing: Vec<(u32, Blocks)>,
}

impl Worker {
    pub(super) fn new(kernel: Kernel, memo: Memo) -> Self {
        Self { kernel, memo, woken: TileSet::default(), beside_missing: Vec::new() }
    }

    pub(super) fn absorb(&mut self, other: &mut Self) {
        self.woken.absorb(&mut other.woken);
        self.beside_missing.append(&mut other.beside_missing);
    }

    /// The most tiles that [`Self::make_missing`] will make.
    pub(super) fn missing_count(&self) -> usize {
        8 * self.beside_missing.len()
    }

    /// Makes and wakes the missing tiles whose halos changed.
    pub(super) fn make_missing(&mut self, field: &mut Field) -> Result<()> {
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
    field: &mut Field,
    awake: &[u32],
    workers: &mut [Mutex<Worker>],
    generations: u32,
    is_odd: bool,
    is_parallel: bool,
) {
    let numbers = field.numbers();
    let busy = if is_parallel { workers.len() } else { 1 };
    workers[..busy].iter_mut().for_each(|worker| worker.get_mut().woken.reserve(numbers));
    field.with_arrays(|arrays| {
        let share = Share { arrays, first: 0, awake, generations, is_odd };
        if is_parallel {
            share.divide(workers, (awake.len() / (8 * workers.len())).max(LEAST_SHARE));
        } else {
            share.visit(workers[0].get_mut());
        }
    });
}

/// Some awake tiles, with the part of the written arrays that starts at tile `first` and holds them.
struct Share<'a> {
    arrays: Arrays<'a>,
    first: usize,
    awake: &'a [u32],
    generations: u32,
    is_odd: bool,
}

impl Share<'_> {
    /// The awake list is sorted, so halving it halves the arrays too, and no two threads write the same tile.
    fn divide(self, workers: &[Mutex<Worker>], grain: usize) {
        if self.awake.len() < 2 * grain {
            return self.visit(&mut workers[rayon::current_thread_index().unwrap_or(0)].lock());
        }
        let Self { arrays: Arrays { windows, rims, next_rims, links }, first, awake, generations, is_odd } = self;
        let (awake, later) = awake.split_at(awake.len() / 2);
        let middle = later[0] as usize;
        let (windows, later_windows) = windows.split_at_mut(middle - first);
        let (next_rims, later_rims) = next_rims.split_at_mut(middle - first);
        let share = |windows, next_rims, first, awake| Share {
            arrays: Arrays { windows, rims, next_rims, links },
            first,
            awake,
            generations,
            is_odd,
        };
        let (early, late) = (share(windows, next_rims, first, awake), share(later_windows, later_rims, middle, later));
        rayon::join(|| early.divide(workers, grain), || late.divide(workers, grain));
    }

    fn visit(self, Worker { kernel, memo, woken, beside_missing }: &mut Worker) {
        kernel.run(Visits { share: self, memo, woken, beside_missing });
    }
}

struct Visits<'a> {
    share: Share<'a>,
    memo: &'a mut Memo,
    woken: &'a mut TileSet,
    beside_missing: &'a mut Vec<(u32, Blocks)>,
}

impl Task for Visits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let Share { arrays: Arrays { windows, rims, next_rims, links }, first, awake, generations, is_odd } =
            self.share;
        // A small field is in the cache already.
        let looks_ahead = links.len() > 512;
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
            let memo = if generations == HALO && self.memo.is_worth_asking() { Some(&mut *self.memo) } else { None };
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
