//! Round after round: which bands are awake, and the work between rounds.

use std::mem;

use parking_lot::Mutex;

use super::batch::{RoundInputs, TileBatch};
use super::field::TileField;
use super::layout::{ALL_BANDS, BandSet, HALO};
use super::memo::{VisitCounts, WindowMemo};
use super::round::{self, TileWorker};
use crate::base::error::Result;
use crate::kernel::PlaneKernel;
use crate::platform::control::Control;

/// With fewer tiles to step than this, handing out a round costs more than it saves.
const PARALLEL_TILES: usize = 192;
/// This many recalls take as long as stepping a tile.
const RECALLS_PER_STEP: usize = 8;
/// The least tile visits between looks at the clock, and the most on each thread. A longer round is done in portions.
const POLL_VISITS: usize = 512;
const PORTION_VISITS: usize = 4096;
/// Empty tiles are freed once there have been this many visits for each tile.
const VISITS_PER_SWEEP: usize = 32;

/// All that rounds work on. It is apart from the thread pool, so that it can be borrowed by work that the pool runs.
pub(super) struct TileStepper {
    pub field: TileField,
    pub memo: WindowMemo,
    pub last_round: VisitCounts,
    /// One for each thread.
    workers: Vec<Mutex<TileWorker>>,
    /// The tiles of the next round, in ascending order.
    awake: Vec<u32>,
    /// How many of them have been visited. The present generation stays whole until all have been.
    visited: usize,
    /// By tile number, the bands that are still to be stepped in that round.
    pending: Vec<BandSet>,
    /// The generations in the last round. Sleep holds only for multiples of it, and with `None` no tile is asleep.
    stride: Option<u32>,
    is_odd: bool,
    /// Whether even and odd generations follow different rules.
    alternates: bool,
    /// Visits until empty tiles are next freed.
    sweep_in: usize,
}

impl TileStepper {
    pub(super) fn new(
        field: TileField,
        kernel: &PlaneKernel<8>,
        threads: usize,
        is_odd: bool,
        alternates: bool,
    ) -> Self {
        Self {
            field,
            memo: WindowMemo::new(),
            last_round: VisitCounts::default(),
            workers: (0..threads).map(|_| Mutex::new(TileWorker::new(kernel.clone()))).collect(),
            awake: Vec::new(),
            visited: 0,
            pending: Vec::new(),
            stride: None,
            is_odd,
            alternates,
            sweep_in: 0,
        }
    }

    /// Runs rounds until `left` is 0, all tiles sleep, the control says to stop, or `is_parallel` no longer suits.
    /// In parallel, it must be called from a pool with a thread for each worker.
    pub(super) fn run(&mut self, left: &mut u64, control: &Control, is_parallel: bool) -> Result<()> {
        let mut visits = 0;
        while *left > 0 {
            let stride = self.prepare((*left).min(HALO.into()) as u32)?;
            if self.is_all_asleep() {
                break;
            }
            visits += self.visit_portion(stride, is_parallel);
            if self.visited == self.awake.len() {
                *left -= u64::from(stride);
                let prepared = self.finish_round(stride);
                // Without room for the next round's tiles, the last round still stands. A later call tries again.
                if *left > 0 {
                    prepared?;
                }
            }
            if visits >= POLL_VISITS {
                visits = 0;
                let suits = if is_parallel { self.likely_work() >= PARALLEL_TILES / 2 } else { !self.wants_threads() };
                if !suits || control.should_stop() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether any number of whole rounds would change nothing.
    pub(super) fn is_all_asleep(&self) -> bool {
        self.stride == Some(HALO) && self.awake.is_empty()
    }

    pub(super) fn is_awake(&self, tile: u32) -> bool {
        self.stride.is_none() || self.awake.binary_search(&tile).is_ok()
    }

    pub(super) fn awake_count(&self) -> usize {
        if self.stride.is_none() { self.field.len() } else { self.awake.len() }
    }

    pub(super) fn wants_threads(&self) -> bool {
        self.workers.len() > 1 && self.likely_work() >= PARALLEL_TILES
    }

    /// The likely work of the next round, in stepped tiles.
    fn likely_work(&self) -> usize {
        let recalled = self.awake.len().min(self.last_round.recalled as usize);
        self.awake.len() - recalled + recalled / RECALLS_PER_STEP
    }

    /// Gets ready for a round of at most `most` generations, and returns its stride.
    fn prepare(&mut self, most: u32) -> Result<u32> {
        if self.visited > 0 {
            if let Some(stride) = self.stride.filter(|&stride| stride <= most) {
                return Ok(stride);
            }
            self.visited = 0;
            self.stride = None;
            for worker in &mut self.workers {
                worker.get_mut().findings.discard();
            }
        }
        let sleep_holds = self.stride.is_some_and(|last| {
            let rule_has_changed = self.alternates && last % 2 == 1;
            most.is_multiple_of(last) && !rule_has_changed
        });
        if !sleep_holds {
            self.wake_all()?;
        }
        self.stride = Some(most);
        Ok(most)
    }

    fn wake_all(&mut self) -> Result<()> {
        // So that a failure here is retried.
        self.stride = None;
        let woken = &mut self.workers[0].get_mut().findings.woken;
        self.field.surround_live_cells(woken)?;
        for tile in self.field.tiles() {
            woken.wake(tile, ALL_BANDS);
        }
        woken.drain_into(&mut self.awake, &mut self.pending);
        Ok(())
    }

    /// Visits the next tiles of the round, and returns how many.
    fn visit_portion(&mut self, stride: u32, is_parallel: bool) -> usize {
        let threads = if is_parallel { self.workers.len() } else { 1 };
        for worker in &mut self.workers[..threads] {
            worker.get_mut().findings.woken.reserve(self.field.number_bound());
        }
        let TileField { cells, links, torus, .. } = &mut self.field;
        let (cells, next) = cells.reader_and_writer();
        let memo = (stride == HALO).then_some(&self.memo);
        let is_odd = self.is_odd && self.alternates;
        let inputs = RoundInputs { cells, links, torus: torus.as_ref(), memo, generations: stride, is_odd };
        let whole = TileBatch { inputs, awake: &self.awake, first: 0, next, pending: &mut self.pending };

        let visits = (self.awake.len() - self.visited).min(PORTION_VISITS * threads);
        let (_, unvisited) = whole.split_at(self.visited);
        let (portion, _) = unvisited.split_at(visits);
        if is_parallel {
            round::visit_in_parallel(portion, &self.workers);
        } else {
            self.workers[0].get_mut().visit(portion);
        }
        self.visited += visits;
        visits
    }

    /// Shows the generation that the round has written, and gathers the next round's bands from the workers.
    fn finish_round(&mut self, stride: u32) -> Result<()> {
        let was_odd = self.is_odd && self.alternates;
        self.field.cells.swap();
        self.is_odd ^= stride % 2 == 1;
        self.visited = 0;

        let (first, others) = self.workers.split_first_mut().expect("there is at least one thread");
        let findings = &mut first.get_mut().findings;
        for other in others {
            findings.absorb(&mut other.get_mut().findings);
        }
        self.last_round = mem::take(&mut findings.counts);
        // Each of the steps below is taken even if an earlier one has failed.
        let mut outcome = Ok(());
        if stride == HALO {
            outcome = self.memo.learn(&mut self.field, &mut findings.sightings, self.last_round, was_odd);
            findings.sightings.clear();
        }

        // Tiles that a glider has just left are often needed again, so they are freed in occasional sweeps.
        self.sweep_in = self.sweep_in.saturating_sub(self.awake.len());
        let has_just_settled = findings.woken.is_untouched() && !self.awake.is_empty();
        let room = self.field.room_after(findings.most_missing());
        if self.sweep_in == 0 || has_just_settled || room.is_none() {
            self.field.free_empty_tiles(&findings.woken);
            self.sweep_in = VISITS_PER_SWEEP * self.field.len() + self.field.number_bound();
        }
        outcome = outcome.and(findings.spread(&mut self.field));
        findings.woken.drain_into(&mut self.awake, &mut self.pending);
        outcome = outcome.and(self.trim_memo());
        if outcome.is_err() {
            // The list may be incomplete, so the next round must wake every tile.
            self.stride = None;
        }
        outcome
    }

    /// Forgets the memo if the tiles need its room.
    pub(super) fn trim_memo(&mut self) -> Result<()> {
        if self.bytes() > self.field.budget {
            self.memo.forget(&mut self.field)?;
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> u64 {
        self.field.bytes() + self.memo.bytes(&self.field)
    }
}
