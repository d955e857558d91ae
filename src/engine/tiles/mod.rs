//! `tiles`: the plane as a sparse set of bit-packed tiles, of which only the parts that change are stepped.
//!
//! A tile owns a *core* of 48x48 cells, in six *bands* of eight rows. With a halo of 8 cells from its neighbours, that
//! makes a 64x64 *window*, which is all that can affect the core in a *round* of eight generations.
//!
//! ```text
//! +--+--------+--+
//! |  | halo   |  |    A band that comes back unchanged goes to sleep, which covers periods 1, 2, 4 and 8.
//! +--+--------+--+    A change wakes the bands within 8 cells of it, and makes their tiles if need be.
//! |  | band 0 |  |    A missing tile is an empty one asleep.
//! |  | ...    |  |
//! |  | band 5 |  |    It wins on chaos, where its cost follows the changing area. It loses to HashLife on
//! +--+--------+--+    anything regular, since it has to visit every repetition.
//! +--+--------+--+
//! ```
//!
//! An awake tile is recalled from the [`memo`] if its window is a familiar one, and otherwise stepped in a [`strip`].
//! Under Generations, History and their like, a tile has a core for each [bit plane](PlaneLayout).

mod batch;
mod cells;
mod core;
mod field;
mod findings;
mod layout;
mod memo;
mod pool;
mod round;
mod stepper;
mod strip;
#[cfg(test)]
mod tests;
mod torus;
mod wakes;
mod window_table;

use std::ops::Range;

use num_bigint::BigUint;

use self::core::TileCore;
use super::dense;
use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, Role};
use super::snapshot;
use super::stats::{Figure, Stats, Work};
use crate::base::error::Result;
use crate::base::geometry::{Area, Rect};
use crate::base::number::saturating_u64;
use crate::kernel::{Lanes, PlaneKernel, PlaneLayout, Simd, VectorTask};
use crate::pattern::{BIT_PLANES, Leaf, StateLeaf, StateTree};
use crate::platform::control::Control;
use crate::platform::threads::LazyPool;
use crate::rule::{Grid, Rule};
use crate::view::{Canvas, MarkKind};
use field::TileField;
use layout::{CORE, HALO};
use stepper::TileStepper;
use torus::TileTorus;

pub(super) const KIND: EngineKind = EngineKind {
    name: "tiles",
    key: Some('7'),
    summary: "Steps 48x48 tiles eight generations at a time, 512 cells an instruction, and lets settled tiles sleep.",
    runs: PlaneLayout::runs,
    capabilities: Capabilities { role: Role::Fast, delegates, ..Capabilities::DEFAULT },
    build,
};

/// Only on a torus can cells past the edge be stepped for a whole round as if they were the grid's own.
fn delegates(rule: &Rule) -> bool {
    rule.grid().is_some_and(|grid| !TileTorus::holds(grid))
}

fn build(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    let layout = PlaneLayout::new(setup.rule, setup.tree)?;
    let is_too_tight = |grid| fits_only_packed(grid, layout.planes(), setup.options.memory);
    if delegates(setup.rule) || setup.rule.grid().is_some_and(is_too_tight) {
        return dense::stand_in(setup);
    }
    Ok(Box::new(Tiles::new(setup, layout)?))
}

/// Whether the budget would hold the whole grid as `dense` packs it, but perhaps not as tiles.
fn fits_only_packed(grid: Grid, planes: usize, budget: u64) -> bool {
    let [columns, rows] = [grid.area().width(), grid.area().height()].map(|side| (side / CORE + 2) as u128);
    let edge_tiles = 2 * (columns + rows);
    // An edge tile takes twice as much again as another.
    let as_tiles = (columns * rows + 2 * edge_tiles).saturating_mul(field::tile_bytes(planes).into());
    dense::whole_grid_bytes(grid, planes) <= budget.into() && as_tiles > budget.into()
}

struct Tiles {
    stepper: TileStepper,
    layout: PlaneLayout,
    simd: Simd,
    pool: LazyPool,
}

impl Tiles {
    fn new(setup: Setup<'_>, layout: PlaneLayout) -> Result<Self> {
        let Setup { rule, is_odd, options, .. } = setup;
        let field = TileField::new(setup, layout)?;
        let kernel = PlaneKernel::new(layout, options.simd);
        let stepper = TileStepper::new(field, &kernel, options.threads, is_odd, rule.alternates());
        Ok(Self { stepper, layout, simd: options.simd, pool: LazyPool::new(options.threads) })
    }
}

/// Counts the cells in some planes of each tile, as a task so that it gets the processor's own bit count.
struct CountCells<'a> {
    field: &'a TileField,
    planes: Range<usize>,
}

impl VectorTask for CountCells<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Lanes>(self) -> u64 {
        let mut count = 0;
        for tile in 0..self.field.number_bound() as u32 {
            count += match &self.field.planes(tile)[self.planes.clone()] {
                [plane] => plane.population(),
                planes => TileCore::union(planes).population(),
            };
        }
        count
    }
}

fn paint_states(field: &TileField, tile: u32, canvas: &mut Canvas) {
    let planes = field.planes(tile);
    let mut leaves = [[Leaf::EMPTY; BIT_PLANES]; 9];
    for (plane, core) in planes.iter().enumerate().skip(1) {
        for (leaf, bits) in leaves.iter_mut().zip(core.leaves()) {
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
        self.snapshot_unless_stopped(&Control::default())
    }

    fn snapshot_unless_stopped(&mut self, control: &Control) -> Result<StateTree> {
        let field = &self.stepper.field;
        let occupied = || field.tiles().filter(|&tile| !field.is_empty(tile));
        let leaves = |planes: Range<usize>| occupied().flat_map(move |tile| field.leaves(tile, planes.clone()));
        snapshot::join_planes(&self.layout, leaves, control)
    }

    fn population(&mut self) -> Result<BigUint> {
        let count = CountCells { field: &self.stepper.field, planes: self.layout.counted_planes() };
        Ok(self.simd.run_vectors(count).into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let field = &self.stepper.field;
        let mut bounds: Option<Area> = None;
        for tile in field.tiles() {
            let core = field.core(tile);
            if bounds.is_some_and(|bounds| bounds.union(core) == bounds) {
                continue;
            }
            for live in field.planes(tile).iter().filter_map(|plane| plane.bounds(core.left, core.top)) {
                bounds = Some(bounds.map_or(live, |bounds| bounds.union(live)));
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
        self.stepper.field.budget = bytes;
    }

    fn trim_cache(&mut self) -> Result<bool> {
        self.stepper.trim_memo()?;
        Ok(true)
    }

    /// The tiles that have been freed, and those that the next sweep would free.
    fn spare_bytes(&self) -> u64 {
        let field = &self.stepper.field;
        let in_use = field.tiles().filter(|&tile| !field.is_empty(tile) || self.stepper.is_awake(tile));
        field.bytes() - field.bytes_of(in_use.count())
    }

    fn stats(&self) -> Stats {
        let tiles = self.stepper.field.len() as u64;
        let awake = self.stepper.awake_count() as u64;
        let last_round = self.stepper.last_round;
        let figures = vec![
            ("tiles", Figure::Count(tiles)),
            ("awake", Figure::Count(awake)),
            ("asleep", Figure::share(tiles - awake, tiles)),
            ("recalled", Figure::share(last_round.recalled, last_round.recalled + last_round.stepped)),
        ];
        let stepped_bands = if awake == 0 { 0 } else { last_round.stepped_bands };
        let work = Work::of_cells(stepped_bands * u64::from(HALO) * CORE as u64);
        Stats { memory: self.stepper.bytes(), figures, work, ..Stats::default() }
    }
}
