//! A generation as batches of work: waking the blocks near the last changes, and then visiting them.

use std::mem;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::field::{BlockField, BlockPosition};
use super::image::{GridImage, find_images};
use super::sheet::enclosing;
use super::stepper::BlockStepper;
use super::visit::{BlockVisit, BlockWorker, VisitContext};
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::kernel::Simd;
use crate::pattern::StateLeaf;
use crate::platform::control::Control;

// Work is counted in vector instructions, of which a core does a few million in a millisecond.
/// The work for each thread between looks at the clock.
const POLL_WORK: usize = 2_000_000;
/// With less work in a generation than this, handing it out costs more than it saves.
const PARALLEL_WORK: usize = 300_000;
/// The work of waking a block, or of visiting one, apart from stepping its cells.
const BLOCK_WORK: usize = 500;
/// Several shares for each thread even out their loads.
const SHARES_PER_THREAD: usize = 8;
/// Empty blocks are freed once there have been this many visits for each block.
const VISITS_PER_SWEEP: usize = 128;

/// All that generations work on. It is apart from the pool, so that it can be borrowed by work that the pool runs.
pub(super) struct BlockSchedule {
    pub field: BlockField,
    pub budget: u64,
    name: &'static str,
    stepper: BlockStepper,
    simd: Simd,
    /// At least one, and at most one for each thread.
    workers: Vec<BlockWorker>,
    worker_bytes: u64,
    is_odd: bool,
    /// Around the cells that differ from two generations ago, as far as their neighbours are still to be woken.
    changes: Vec<Area>,
    /// The same for the generation that is under way.
    next_changes: Vec<Area>,
    /// The woken blocks that are still to be visited.
    awake: Vec<u32>,
    /// By block number.
    activity: Vec<BlockActivity>,
    /// Counts the generations, from 1.
    round: u64,
    /// The work of the visits so far in this generation, and of all those in the last.
    work: usize,
    last_work: usize,
    /// Visits until empty blocks are next freed.
    sweep_in: usize,
    visits: Vec<BlockVisit>,
    images: Vec<GridImage>,
}

#[derive(Clone, Copy, Default)]
struct BlockActivity {
    /// The cells to step, if the block is in the list of those awake.
    due: Option<Area>,
    /// The round in which it was last woken or loaded.
    woken_in: u64,
}

impl BlockSchedule {
    pub(super) fn new(name: &'static str, stepper: BlockStepper, setup: Setup<'_>) -> Result<Self> {
        let grid = setup.rule.grid();
        let side = stepper.block_side(grid);
        let mut schedule = Self {
            field: BlockField::new(grid, side),
            budget: setup.options.memory,
            name,
            simd: setup.options.simd,
            workers: vec![BlockWorker::default()],
            worker_bytes: stepper.scratch_bytes(side) as u64,
            stepper,
            is_odd: setup.is_odd,
            changes: Vec::new(),
            next_changes: Vec::new(),
            awake: Vec::new(),
            activity: Vec::new(),
            round: 1,
            work: 0,
            last_work: 0,
            sweep_in: 0,
            visits: Vec::new(),
            images: Vec::new(),
        };
        schedule.load(setup)?;
        Ok(schedule)
    }

    fn load(&mut self, setup: Setup<'_>) -> Result<()> {
        let filled_grid = self.field.grid.filter(|_| self.stepper.spread.is_none()).map(|grid| grid.area());
        let least_cells = match filled_grid {
            Some(area) => (area.width() as u64).saturating_mul(area.height() as u64),
            None => setup.tree.leaf_count().saturating_mul(size_of::<StateLeaf>() as u64),
        };
        if least_cells.saturating_mul(2).saturating_add(self.bytes()) > self.budget {
            return Err(self.out_of_memory());
        }
        for (x, y, leaf) in setup.tree.leaves()? {
            let block = self.find_or_add(self.field.position(x, y)).ok_or_else(|| self.out_of_memory())?;
            self.field.present[block as usize].add_leaf(x, y, &leaf);
            self.activity[block as usize].woken_in = self.round;
        }
        // There is no earlier generation to compare with, so every cell counts as changed in the first two.
        self.changes = match filled_grid {
            // In bands, so that making their blocks can be stopped.
            Some(area) => {
                let band = |top: i64| Area { top, bottom: area.bottom.min(top + 64), ..area };
                (area.top..area.bottom).step_by(64).map(band).collect()
            }
            None => self.field.present.iter().filter_map(|sheet| sheet.occupied).collect(),
        };
        self.next_changes = self.changes.clone();
        self.last_work = self.changes.iter().map(|&area| self.stepper.work(area)).sum();
        Ok(())
    }

    pub(super) fn bytes(&self) -> u64 {
        self.field.bytes() + self.bytes_beside_field()
    }

    fn bytes_beside_field(&self) -> u64 {
        self.workers.len() as u64 * self.worker_bytes + self.stepper.bytes() as u64
    }

    fn out_of_memory(&self) -> Error {
        budget::exceeded(format_args!("in {}, this pattern", self.name), self.budget)
    }

    /// Whether the block was stepped in the last generation or is to be in this one.
    pub(super) fn is_awake(&self, block: u32) -> bool {
        !self.has_settled() && self.activity[block as usize].woken_in + 1 >= self.round
    }

    /// Whether the two generations that the field holds follow each other for ever.
    pub(super) fn has_settled(&self) -> bool {
        self.changes.is_empty() && self.awake.is_empty() && self.next_changes.is_empty()
    }

    pub(super) fn wants_threads(&self) -> bool {
        self.last_work.max(self.work) >= PARALLEL_WORK
    }

    /// Adds workers, as far as a quarter of the free memory goes.
    pub(super) fn add_workers(&mut self, threads: usize) {
        let room = self.budget.saturating_sub(self.bytes()) / 4 / self.worker_bytes;
        let count = (room as usize).clamp(self.workers.len(), threads.max(self.workers.len()));
        self.workers.resize_with(count, BlockWorker::default);
    }

    pub(super) fn drop_extra_workers(&mut self) {
        self.workers.truncate(1);
    }

    /// Works until `left` is 0, the field has settled, the control says to stop, or `has_threads` no longer suits.
    ///
    /// With `has_threads` it must be called from a pool. `None` stands for an engine that has no threads to change to.
    pub(super) fn run(&mut self, left: &mut u64, control: &Control, has_threads: Option<bool>) -> Result<()> {
        let mut since_poll = 0;
        while *left > 0 && !self.has_settled() {
            let threads = if has_threads == Some(true) { self.workers.len() } else { 1 };
            if let Some(&change) = self.changes.last() {
                since_poll += self.wake_around(change)? * BLOCK_WORK;
                self.changes.pop();
            } else {
                since_poll += self.visit_batch(threads) / threads;
                if self.awake.is_empty() {
                    self.finish_generation();
                    *left -= 1;
                }
            }
            if since_poll >= POLL_WORK {
                since_poll = 0;
                if has_threads == Some(!self.wants_threads()) || control.should_stop() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Wakes the cells that can see a change, and says in how many blocks. After an error it can be done again.
    fn wake_around(&mut self, change: Area) -> Result<usize> {
        find_images(self.field.grid, change.grown(self.stepper.reach), &mut self.images);
        let mut count = 0;
        for image in 0..self.images.len() {
            let cells = self.images[image].source;
            let positions = self.field.positions(cells);
            for row in positions.top..positions.bottom {
                for column in positions.left..positions.right {
                    self.wake((column, row), cells)?;
                    count += 1;
                }
            }
        }
        Ok(count)
    }

    #[inline]
    fn wake(&mut self, position: BlockPosition, cells: Area) -> Result<()> {
        let block = match self.find_or_add(position) {
            Some(block) => block,
            None => {
                self.drop_extra_workers();
                self.sweep();
                self.find_or_add(position).ok_or_else(|| self.out_of_memory())?
            }
        };
        let activity = &mut self.activity[block as usize];
        if activity.due.is_none() {
            self.awake.push(block);
        }
        activity.due = enclosing(activity.due, cells.intersection(self.field.area(position)));
        activity.woken_in = self.round;
        Ok(())
    }

    /// `None` if there is no room.
    #[inline]
    fn find_or_add(&mut self, position: BlockPosition) -> Option<u32> {
        if let Some(block) = self.field.find(position) {
            return Some(block);
        }
        let block = self.field.add(position, self.budget.saturating_sub(self.bytes_beside_field()))?;
        self.activity.resize(self.field.present.len(), BlockActivity::default());
        Some(block)
    }

    /// Visits some of the awake blocks, and says how much work that was.
    fn visit_batch(&mut self, threads: usize) -> usize {
        let mut work = 0;
        while (work < threads * POLL_WORK || self.visits.len() < threads)
            && let Some(block) = self.awake.pop()
        {
            let due = self.activity[block as usize].due.take().expect("an awake block has cells to step");
            work += BLOCK_WORK + self.stepper.work(due);
            let sheet = mem::take(&mut self.field.other[block as usize]);
            self.visits.push(BlockVisit { block, due, sheet, changed: None });
        }

        let context = VisitContext { field: &self.field, stepper: &self.stepper, simd: self.simd, is_odd: self.is_odd };
        if threads > 1 && self.visits.len() > 1 {
            let share = self.visits.len().div_ceil(SHARES_PER_THREAD * threads);
            let shares = Mutex::new(self.visits.chunks_mut(share));
            let next_share = || shares.lock().next();
            self.workers.par_iter_mut().for_each(|worker| {
                while let Some(visits) = next_share() {
                    for visit in visits {
                        worker.visit(context, visit);
                    }
                }
            });
        } else {
            for visit in &mut self.visits {
                self.workers[0].visit(context, visit);
            }
        }

        self.sweep_in = self.sweep_in.saturating_sub(self.visits.len());
        for visit in self.visits.drain(..) {
            self.field.other[visit.block as usize] = visit.sheet;
            self.next_changes.extend(visit.changed);
        }
        self.work += work;
        work
    }

    fn finish_generation(&mut self) {
        self.swap_generations();
        mem::swap(&mut self.changes, &mut self.next_changes);
        self.last_work = mem::take(&mut self.work);
        self.round += 1;
        if self.sweep_in == 0 || self.has_settled() {
            self.sweep();
        }
    }

    /// Once the field has settled, this is all that a generation does.
    pub(super) fn swap_generations(&mut self) {
        mem::swap(&mut self.field.present, &mut self.field.other);
        self.is_odd = !self.is_odd;
    }

    /// Blocks that a spaceship has just left are often needed again, so they are freed only now and then.
    fn sweep(&mut self) {
        self.field.free_empty_blocks(|block| self.activity[block as usize].due.is_some());
        self.sweep_in = VISITS_PER_SWEEP * self.field.len() + self.field.present.len();
    }
}
