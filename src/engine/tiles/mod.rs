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

mod field;
mod memo;
mod round;
mod set;
#[cfg(test)]
mod tests;
mod tile;

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::dense;
use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, Role};
use super::rule_support;
use super::stats::{Figure, Stats};
use crate::base::error::Result;
use crate::base::geometry::{Area, Rect};
use crate::base::number::saturating_u64;
use crate::kernel::Kernel;
use crate::pattern::Tree;
use crate::platform::control::Control;
use crate::platform::threads::LazyPool;
use crate::view::{Canvas, MarkKind};
use field::Field;
use memo::Memo;
use round::Worker;
use tile::HALO;

pub(super) use field::TILE_BYTES;

pub(super) const KIND: EngineKind = EngineKind {
    name: "tiles",
    key: Some('7'),
    summary: "Steps 48x48 tiles eight generations at a time, 512 cells an instruction, and lets settled tiles sleep.",
    runs: rule_support::any_grid,
    capabilities: Capabilities { role: Role::Fast, delegates_grids: true, ..Capabilities::DEFAULT },
    build: |setup| if setup.rule.grid().is_some() { dense::stand_in(setup) } else { Ok(Box::new(Tiles::new(setup)?)) },
};

/// With fewer awake tiles than this, handing out a round costs more than it saves.
const PARALLEL_TILES: usize = 192;
/// Tile visits between looks at the clock.
const POLL_VISITS: usize = 512;

struct Tiles {
    state: State,
    /// The part of the budget that is set aside for the workers' memos.
    memo_bytes: u64,
    pool: LazyPool,
}

struct State {
    field: Field,
    /// One for each thread.
    workers: Vec<Mutex<Worker>>,
    /// The tiles to step in the next round, in ascending order.
    awake: Vec<u32>,
    /// The generations in the last round. Sleep holds only for multiples of it, and 0 wakes every tile.
    stride: u32,
    is_odd: bool,
    /// Whether even and odd generations follow different rules.
    alternates: bool,
    /// Visits until empty tiles are next freed.
    sweep_in: usize,
}

impl Tiles {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let kernel = Kernel::new(setup.rule, setup.options.simd);
        let [even, odd] = setup.rule.phases();
        let memo_bytes = Some(memo::BYTES * setup.options.threads as u64)
            .filter(|bytes| 8 * bytes <= setup.options.memory)
            .unwrap_or(0);
        let state = State {
            field: Field::new(setup.tree, setup.options.memory - memo_bytes)?,
            workers: (0..setup.options.threads)
                .map(|_| Mutex::new(Worker::new(kernel.clone(), Memo::new(memo_bytes > 0))))
                .collect(),
            awake: Vec::new(),
            stride: 0,
            is_odd: setup.is_odd,
            alternates: even != odd,
            sweep_in: 0,
        };
        Ok(Self { state, memo_bytes, pool: LazyPool::new(setup.options.threads) })
    }
}

impl State {
    /// Runs rounds until `left` is 0, the control says to stop, or the other side of `is_parallel` would do better.
    fn run(&mut self, left: &mut u64, control: &Control, is_parallel: bool) -> Result<()> {
        let mut visits = 0;
        while *left > 0 {
            let stride = (*left).min(HALO.into()) as u32;
            self.prepare(stride)?;
            if self.awake.is_empty() && stride == HALO {
                break;
            }
            visits += self.awake.len();
            self.sweep_in = self.sweep_in.saturating_sub(self.awake.len());
            round::step(&mut self.field, &self.awake, &mut self.workers, stride, self.is_odd, is_parallel);
            *left -= u64::from(stride);
            self.is_odd ^= stride % 2 == 1;
            // Without room for the next round's tiles, the last round still stands. A later call tries again.
            self.collect_wakes().or_else(|error| if *left == 0 { Ok(()) } else { Err(error) })?;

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

    fn wants_threads(&self) -> bool {
        self.workers.len() > 1 && self.awake.len() >= PARALLEL_TILES
    }

    /// Wakes every tile if their sleep says nothing about a round of `stride` generations.
    fn prepare(&mut self, stride: u32) -> Result<()> {
        let sleep_holds =
            self.stride != 0 && stride.is_multiple_of(self.stride) && !(self.alternates && self.stride % 2 == 1);
        if !sleep_holds {
            self.stride = 0;
            self.field.surround_live_cells()?;
            self.awake = self.field.tiles().collect();
        }
        self.stride = stride;
        Ok(())
    }

    /// Gathers the next round's tiles from the workers, making those that are missing.
    fn collect_wakes(&mut self) -> Result<()> {
        let (first, others) = self.workers.split_first_mut().expect("there is at least one thread");
        let first = first.get_mut();
        others.iter_mut().for_each(|other| first.absorb(other.get_mut()));

        // Tiles that a glider has just left are often needed again, so they are freed in occasional sweeps.
        let is_due = self.sweep_in == 0 || (first.woken.is_empty() && !self.awake.is_empty());
        if is_due || !self.field.has_room_for(first.missing_count()) {
            self.field.free_empty_tiles(&first.woken);
            self.sweep_in = 32 * self.field.len() + self.field.numbers();
        }
        let made = first.make_missing(&mut self.field);
        first.woken.drain_into(&mut self.awake);
        made.inspect_err(|_| self.stride = 0)
    }
}

impl Engine for Tiles {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let asked = saturating_u64(generations);
        let mut left = asked;
        loop {
            let state = &mut self.state;
            if state.stride == HALO && state.awake.is_empty() && generations - (asked - left) >= HALO.into() {
                // All is asleep, so any number of whole rounds changes nothing.
                let rest = generations - (asked - left);
                let mut remainder = saturating_u64(&(&rest % HALO));
                let error = state.run(&mut remainder, control, false).err();
                return Progress { generations: generations - remainder, error };
            }
            let outcome = match state.wants_threads().then(|| self.pool.get()).flatten() {
                Some(pool) => pool.install(|| state.run(&mut left, control, true)),
                None => state.run(&mut left, control, false),
            };
            if outcome.is_err() || left == 0 || control.should_stop() {
                return Progress { generations: (asked - left).into(), error: outcome.err() };
            }
        }
    }

    fn snapshot(&mut self) -> Result<Tree> {
        let field = &self.state.field;
        Ok(Tree::from_leaves(field.tiles().flat_map(|tile| field.leaves(tile))))
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.state.workers[0].get_mut().kernel.run(tile::Population(self.state.field.windows())).into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let field = &self.state.field;
        let mut bounds: Option<Area> = None;
        for tile in field.tiles() {
            let core = field.core(tile);
            if bounds.is_none_or(|bounds| bounds.union(core) != bounds) {
                bounds =
                    field.leaves(tile).filter_map(|(x, y, leaf)| leaf.bounds(x, y)).chain(bounds).reduce(Area::union);
            }
        }
        Ok(bounds.map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        let State { field, awake, stride, .. } = &self.state;
        for tile in field.tiles_in(canvas.cells()) {
            field.leaves(tile).for_each(|(x, y, leaf)| canvas.add_leaf(x, y, &leaf));
            if canvas.wants_marks() {
                let is_awake = *stride == 0 || awake.binary_search(&tile).is_ok();
                canvas.mark(field.core(tile), if is_awake { MarkKind::Awake } else { MarkKind::Asleep });
            }
        }
        Ok(())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.state.field.budget = bytes.saturating_sub(self.memo_bytes);
    }

    fn stats(&self) -> Stats {
        let State { field, awake, stride, .. } = &self.state;
        let awake = if *stride == 0 { field.len() } else { awake.len() } as u64;
        let figures = vec![
            ("tiles", Figure::Count(field.len() as u64)),
            ("awake", Figure::Count(awake)),
            ("asleep", Figure::share(field.len() as u64 - awake, field.len() as u64)),
        ];
        let memos: u64 = self.state.workers.iter().map(|worker| worker.lock().memo.bytes()).sum();
        Stats { memory: field.bytes() + memos, figures, ..Stats::default() }
    }
}
