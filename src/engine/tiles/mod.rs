//! `tiles`: the plane as a sparse set of bit-packed tiles, of which only those that change are stepped.
//!
//! A tile is a 64x64 window around a 48x48 core. In one *round*, each awake tile fills its 8-cell halo from its
//! neighbours, runs eight generations in registers, and publishes the rim of its core for the next round.
//!
//! ```text
//! +--+--------+--+
//! |  | halo   |  |    A tile whose core comes back unchanged goes to sleep, which covers periods 1, 2, 4 and 8.
//! +--+--------+--+    A change within 8 cells of a side wakes the tile on that side, and makes it if need be.
//! |  | core   |  |    A missing tile is an empty one asleep.
//! |  | 48x48  |  |
//! +--+--------+--+    It wins on chaos, where its cost follows the changing area. It loses to HashLife on
//! +--+--------+--+    anything regular, since it has to visit every repetition.
//! ```
//!
//! Under Generations, History and their like, a tile has a window for each [bit plane](PlaneLayout).

mod field;
mod layout;
mod memo;
mod round;
mod set;
#[cfg(test)]
mod tests;
mod tile;

use std::ops::Range;

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::dense;
use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, Role};
use super::stats::{Figure, Stats, Work};
use crate::base::error::Result;
use crate::base::geometry::{Area, Rect};
use crate::base::number::saturating_u64;
use crate::kernel::{PlaneKernel, PlaneLayout};
use crate::pattern::{BIT_PLANES, Leaf, StateLeaf, StateTree, Tree};
use crate::platform::control::Control;
use crate::platform::threads::LazyPool;
use crate::view::{Canvas, MarkKind};
use field::TileField;
use layout::HALO;
use memo::WindowMemo;
use round::TileWorker;

pub(super) const KIND: EngineKind = EngineKind {
    name: "tiles",
    key: Some('7'),
    summary: "Steps 48x48 tiles eight generations at a time, 512 cells an instruction, and lets settled tiles sleep.",
    runs: PlaneLayout::runs,
    capabilities: Capabilities { role: Role::Fast, delegates_grids: true, ..Capabilities::DEFAULT },
    build: |setup| if setup.rule.grid().is_some() { dense::stand_in(setup) } else { Ok(Box::new(Tiles::new(setup)?)) },
};

/// With fewer awake tiles than this, handing out a round costs more than it saves.
const PARALLEL_TILES: usize = 192;
/// Tile visits between looks at the clock.
const POLL_VISITS: usize = 512;
/// Empty tiles are freed once there have been this many visits for each tile.
const VISITS_PER_SWEEP: usize = 32;
/// The workers get memos if the budget is this many times their size, and keep them down to the second figure.
const BUDGET_TO_GAIN_MEMOS: u64 = 8;
const BUDGET_TO_KEEP_MEMOS: u64 = 2;

struct Tiles {
    stepper: TileStepper,
    layout: PlaneLayout,
    /// The part of the budget that is set aside for the workers' memos.
    memo_bytes: u64,
    pool: LazyPool,
}

/// All that rounds work on. It is apart from the pool, so that it can be borrowed by work that the pool runs.
struct TileStepper {
    field: TileField,
    /// One for each thread.
    workers: Vec<Mutex<TileWorker>>,
    /// The tiles to step in the next round, in ascending order.
    awake: Vec<u32>,
    /// The generations in the last round. Sleep holds only for multiples of it, and with `None` no tile is asleep.
    stride: Option<u32>,
    is_odd: bool,
    /// Whether even and odd generations follow different rules.
    alternates: bool,
    /// Visits until empty tiles are next freed.
    sweep_in: usize,
}

impl Tiles {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let layout = PlaneLayout::new(setup.rule, setup.tree)?;
        let kernel = PlaneKernel::new(layout, setup.options.simd);
        let all_memos = memo::BYTES * setup.options.threads as u64;
        let has_memos = BUDGET_TO_GAIN_MEMOS * all_memos <= setup.options.memory;
        let memo_bytes = if has_memos { all_memos } else { 0 };
        let new_worker = || Mutex::new(TileWorker::new(kernel.clone(), WindowMemo::new(has_memos)));
        let stepper = TileStepper {
            field: TileField::new(setup.tree, &layout, setup.options.memory - memo_bytes)?,
            workers: std::iter::repeat_with(new_worker).take(setup.options.threads).collect(),
            awake: Vec::new(),
            stride: None,
            is_odd: setup.is_odd,
            alternates: setup.rule.alternates(),
            sweep_in: 0,
        };
        Ok(Self { stepper, layout, memo_bytes, pool: LazyPool::new(setup.options.threads) })
    }

    /// Gives the workers memos, or takes them away, to suit a new budget.
    fn fit_memos(&mut self, budget: u64) {
        let all_memos = memo::BYTES * self.stepper.workers.len() as u64;
        let had_memos = self.memo_bytes > 0;
        let factor = if had_memos { BUDGET_TO_KEEP_MEMOS } else { BUDGET_TO_GAIN_MEMOS };
        let has_memos = factor * all_memos <= budget && self.stepper.field.bytes() + all_memos <= budget;
        if has_memos != had_memos {
            self.memo_bytes = if has_memos { all_memos } else { 0 };
            for worker in &mut self.stepper.workers {
                worker.get_mut().memo = WindowMemo::new(has_memos);
            }
        }
    }
}

impl TileStepper {
    /// Runs rounds until `left` is 0, all tiles sleep, the control says to stop, or `is_parallel` no longer suits.
    fn run(&mut self, left: &mut u64, control: &Control, is_parallel: bool) -> Result<()> {
        let mut visits = 0;
        while *left > 0 {
            let stride = (*left).min(HALO.into()) as u32;
            self.prepare(stride)?;
            if self.is_all_asleep() {
                break;
            }
            visits += self.awake.len();
            self.sweep_in = self.sweep_in.saturating_sub(self.awake.len());
            round::step(&mut self.field, &self.awake, &mut self.workers, stride, self.is_odd, is_parallel);
            *left -= u64::from(stride);
            self.is_odd ^= stride % 2 == 1;

            let woken = self.collect_wakes();
            // Without room for the next round's tiles, the last round still stands. A later call tries again.
            if *left > 0 {
                woken?;
            }

            if visits >= POLL_VISITS {
                visits = 0;
                let suits = if is_parallel { self.awake.len() >= PARALLEL_TILES / 2 } else { !self.wants_threads() };
                if !suits || control.should_stop() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether any number of whole rounds would change nothing.
    fn is_all_asleep(&self) -> bool {
        self.stride == Some(HALO) && self.awake.is_empty()
    }

    fn is_awake(&self, tile: u32) -> bool {
        self.stride.is_none() || self.awake.binary_search(&tile).is_ok()
    }

    fn wants_threads(&self) -> bool {
        self.workers.len() > 1 && self.awake.len() >= PARALLEL_TILES
    }

    /// Wakes every tile if their sleep says nothing about a round of `stride` generations.
    fn prepare(&mut self, stride: u32) -> Result<()> {
        let sleep_holds = self.stride.is_some_and(|last| {
            let rule_has_changed = self.alternates && last % 2 == 1;
            stride.is_multiple_of(last) && !rule_has_changed
        });
        if !sleep_holds {
            // So that a failure here is retried.
            self.stride = None;
            self.field.surround_live_cells()?;
            self.awake = self.field.tiles().collect();
        }
        self.stride = Some(stride);
        Ok(())
    }

    /// Gathers the next round's tiles from the workers, making those that are missing.
    fn collect_wakes(&mut self) -> Result<()> {
        let (first, others) = self.workers.split_first_mut().expect("there is at least one thread");
        let first = first.get_mut();
        for other in others {
            first.absorb(other.get_mut());
        }

        // Tiles that a glider has just left are often needed again, so they are freed in occasional sweeps.
        let has_just_settled = first.woken.is_empty() && !self.awake.is_empty();
        if self.sweep_in == 0 || has_just_settled || !self.field.has_room_for(first.most_missing()) {
            self.field.free_empty_tiles(&first.woken);
            self.sweep_in = VISITS_PER_SWEEP * self.field.len() + self.field.numbers();
        }
        let made = first.make_missing(&mut self.field);
        first.woken.drain_into(&mut self.awake);
        if made.is_err() {
            // The list is incomplete, so the next round must wake every tile.
            self.stride = None;
        }
        made
    }
}

fn paint_states(field: &TileField, tile: u32, canvas: &mut Canvas) {
    let planes = field.planes(tile);
    let mut leaves = [[Leaf::EMPTY; BIT_PLANES]; 9];
    for (plane, window) in planes.iter().enumerate().skip(1) {
        for (leaf, bits) in leaves.iter_mut().zip(window.leaves()) {
            leaf[plane] = bits;
        }
    }
    for ((x, y, occupied), leaf) in field.leaves(tile, 0..planes.len()).zip(&mut leaves) {
        if !occupied.is_empty() {
            leaf[0] = occupied;
            canvas.add_state_leaf(x, y, &StateLeaf::from_planes(&leaf[..planes.len()]));
        }
    }
}

impl Engine for Tiles {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let stepper = &mut self.stepper;
        let asked = saturating_u64(generations);
        let mut left = asked;
        loop {
            if stepper.is_all_asleep() {
                let rest = generations - (asked - left);
                if rest >= HALO.into() {
                    // Only the generations beyond the last whole round need stepping.
                    let mut remainder = saturating_u64(&(rest % HALO));
                    let error = stepper.run(&mut remainder, control, false).err();
                    return Progress { generations: generations - remainder, error };
                }
            }
            let pool = if stepper.wants_threads() { self.pool.get() } else { None };
            let outcome = match pool {
                Some(pool) => pool.install(|| stepper.run(&mut left, control, true)),
                None => stepper.run(&mut left, control, false),
            };
            if outcome.is_err() || left == 0 || control.should_stop() {
                return Progress { generations: (asked - left).into(), error: outcome.err() };
            }
        }
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        let field = &self.stepper.field;
        let leaves = |planes: Range<usize>| field.tiles().flat_map(move |tile| field.leaves(tile, planes.clone()));
        Ok(self.layout.join(|planes| Tree::from_leaves(leaves(planes))))
    }

    fn population(&mut self) -> Result<BigUint> {
        let simd = self.stepper.workers[0].get_mut().kernel.simd();
        let count = tile::CountCells {
            windows: self.stepper.field.windows(),
            planes_per_tile: self.layout.planes(),
            counted: self.layout.counted_planes(),
        };
        Ok(simd.run_vectors(count).into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let field = &self.stepper.field;
        let mut bounds: Option<Area> = None;
        for tile in field.tiles() {
            let is_inside = bounds.is_some_and(|bounds| bounds.union(field.core(tile)) == bounds);
            if is_inside {
                continue;
            }
            for (x, y, leaf) in field.leaves(tile, 0..self.layout.planes()) {
                if let Some(live) = leaf.bounds(x, y) {
                    bounds = Some(bounds.map_or(live, |bounds| bounds.union(live)));
                }
            }
        }
        Ok(bounds.map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        let field = &self.stepper.field;
        for tile in field.tiles_in(canvas.cells()) {
            if self.layout.has_states() {
                paint_states(field, tile, canvas);
            } else {
                for (x, y, leaf) in field.leaves(tile, 0..1) {
                    canvas.add_leaf(x, y, &leaf);
                }
            }
            if canvas.wants_marks() {
                let kind = if self.stepper.is_awake(tile) { MarkKind::Awake } else { MarkKind::Asleep };
                canvas.mark(field.core(tile), kind);
            }
        }
        Ok(())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.fit_memos(bytes);
        self.stepper.field.budget = bytes.saturating_sub(self.memo_bytes);
    }

    /// The tiles that have been freed, and those that the next sweep would free.
    fn spare_bytes(&self) -> u64 {
        let field = &self.stepper.field;
        let in_use = field.tiles().filter(|&tile| !field.is_empty(tile) || self.stepper.is_awake(tile));
        field.bytes() - in_use.count() as u64 * field.depth.tile_bytes()
    }

    fn stats(&self) -> Stats {
        let TileStepper { field, awake, stride, .. } = &self.stepper;
        let awake = if stride.is_none() { field.len() } else { awake.len() } as u64;
        let figures = vec![
            ("tiles", Figure::Count(field.len() as u64)),
            ("awake", Figure::Count(awake)),
            ("asleep", Figure::share(field.len() as u64 - awake, field.len() as u64)),
        ];
        let memos: u64 = self.stepper.workers.iter().map(|worker| worker.lock().memo.bytes()).sum();
        let work = Work::of_cells(awake * layout::CORE.pow(2) as u64);
        Stats { memory: field.bytes() + memos, figures, work, ..Stats::default() }
    }
}
