//! Visiting the awake tiles, on one thread or many. Each is recalled if the memo has its window, and otherwise stepped.

use parking_lot::Mutex;

use super::batch::TileBatch;
use super::findings::RoundFindings;
use super::layout::{FIRST_BAND, LAST_BAND, NORTH, SOUTH};
use super::memo::WindowMemo;
use super::strip::{StripStepper, StripVisit};
use crate::kernel::PlaneKernel;

/// The least tiles that are worth handing to another thread.
const LEAST_BATCH: usize = 48;
/// Several batches for each thread even out their loads.
const BATCHES_PER_THREAD: usize = 8;

/// What one thread needs for a round.
#[repr(align(128))]
pub(super) struct TileWorker {
    pub findings: RoundFindings,
    stepper: StripStepper,
    visits: Vec<StripVisit>,
}

impl TileWorker {
    pub(super) fn new(kernel: PlaneKernel<8>) -> Self {
        Self { findings: RoundFindings::default(), stepper: StripStepper::new(kernel), visits: Vec::new() }
    }

    pub(super) fn visit(&mut self, mut batch: TileBatch<'_>) {
        let recalled = recall(&mut batch, &mut self.findings);
        self.findings.counts.recalled += recalled as u64;
        if recalled < batch.awake.len() {
            order_by_columns(&mut batch, &mut self.visits);
            self.stepper.step(batch, &mut self.visits, &mut self.findings);
        }
    }
}

/// Call it from a pool with a thread for each worker.
pub(super) fn visit_in_parallel(batch: TileBatch<'_>, workers: &[Mutex<TileWorker>]) {
    let grain = (batch.awake.len() / (BATCHES_PER_THREAD * workers.len())).max(LEAST_BATCH);
    divide(batch, workers, grain);
}

fn divide(batch: TileBatch<'_>, workers: &[Mutex<TileWorker>], grain: usize) {
    let tiles = batch.awake.len();
    if tiles < 2 * grain {
        return workers[rayon::current_thread_index().unwrap_or(0)].lock().visit(batch);
    }
    let (early, late) = batch.split_at(tiles / 2);
    rayon::join(|| divide(early, workers, grain), || divide(late, workers, grain));
}

/// Finishes the tiles whose windows the memo has, and returns how many.
fn recall(batch: &mut TileBatch<'_>, findings: &mut RoundFindings) -> usize {
    let inputs = batch.inputs;
    let Some(table) = inputs.memo.map(WindowMemo::table).filter(|table| !table.is_empty()) else { return 0 };
    let mut recalled = 0;
    for &tile in batch.awake {
        let neighbors = &inputs.links[tile as usize];
        if inputs.edge(tile).is_none()
            && let Some(outcome) = table.recall(inputs.cells.ids, tile, neighbors, inputs.is_odd)
        {
            batch.next.ids[tile as usize - batch.first] = outcome.ids;
            batch.pending[tile as usize - batch.first] = 0;
            findings.wake(tile, neighbors, outcome.changes);
            recalled += 1;
        }
    }
    recalled
}

/// Takes the pending bands out of the batch, in an order in which those that touch vertically follow each other.
fn order_by_columns(batch: &mut TileBatch<'_>, visits: &mut Vec<StripVisit>) {
    let links = batch.inputs.links;
    visits.clear();
    for &top in batch.awake {
        let mut bands = batch.pending_in(top);
        let is_reached_from_north =
            bands & FIRST_BAND != 0 && batch.pending_in(links[top as usize][NORTH]) & LAST_BAND != 0;
        if bands == 0 || is_reached_from_north {
            continue;
        }
        let mut tile = top;
        loop {
            batch.pending[tile as usize - batch.first] = 0;
            visits.push(StripVisit::new(tile, bands, tile != top));
            let south = links[tile as usize][SOUTH];
            if bands & LAST_BAND == 0 || batch.pending_in(south) & FIRST_BAND == 0 {
                break;
            }
            tile = south;
            bands = batch.pending_in(south);
        }
    }
}
