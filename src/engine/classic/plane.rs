//! What `dynamic-array` and `chunk-memo` share: an unbounded plane of chunks, in a hash map.
//!
//! A generation is a series of [`ChunkJob`]s: one for each chunk, and one for each vacant place that a live cell touches.
//! Several chunks may touch the same vacant place, which is then the job of the first of them in reading order. A
//! chunk that comes out empty is dropped.

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bytes::row_runs;
use super::chunk::{Chunk, ChunkStepper, gather_border};
use super::driver::{Poller, Unfinished};
use super::memory::{MemoryLimit, list_bytes, table_bytes};
use super::position::{AROUND, MIDDLE, Position, opposite};
use super::tally::CellTally;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::stats::Figure;
use crate::pattern::{Leaf, Tree};
use crate::rule::Totalistic;
use crate::view::{Canvas, MarkKind};

/// Rough times, for the [`Poller`].
const INSERT_NANOSECONDS: usize = 20;
const FREE_NANOSECONDS: usize = 50;

/// A chunk whose next state is wanted. Its border is in [`ChunkPlane::border`].
pub(super) struct ChunkJob {
    at: Position,
    pub chunk: Arc<Chunk>,
}

/// A job's outcome.
struct PlacedChunk {
    at: Position,
    /// `None` if it came out empty.
    chunk: Option<Arc<Chunk>>,
    /// How the overlay shows it.
    mark: MarkKind,
}

pub(super) struct ChunkPlane {
    pub budget: MemoryLimit,
    /// The border of the last job that was handed out.
    pub border: Vec<u8>,
    stepper: ChunkStepper,
    /// Stands in at every vacant place.
    vacant: Arc<Chunk>,
    places: Vec<PlacedChunk>,
    /// How many of `places` have a chunk.
    occupied: u64,
    /// Finds a place's index. Filled anew in each generation at its final size, so it never rehashes.
    map: FxHashMap<Position, usize>,
    progress: PlaneProgress,
    next: Vec<PlacedChunk>,
    /// The generation before, freed a chunk at a time as the next one is made, which reuses its memory.
    stale: Vec<PlacedChunk>,
}

/// How far the unfinished generation has got.
#[derive(Default)]
struct PlaneProgress {
    places_done: usize,
    /// Vacant places that are still to be handed out.
    reached: Vec<Position>,
    occupied: u64,
}

impl ChunkPlane {
    pub(super) fn load(tree: &Tree, side: u32, rule: Totalistic, budget: MemoryLimit) -> Result<Self> {
        let stepper = ChunkStepper::new(side as usize, rule);
        let vacant = stepper.make(stepper.dead_cells());
        let mut plane = Self {
            budget,
            border: Vec::new(),
            stepper,
            vacant,
            places: Vec::new(),
            occupied: 0,
            map: FxHashMap::default(),
            progress: PlaneProgress::default(),
            next: Vec::new(),
            stale: Vec::new(),
        };
        plane.replace(tree, 0)?;
        Ok(plane)
    }

    /// Swaps in other cells, if two generations of them fit beside all that is held now and `other_bytes` more.
    pub(super) fn replace(&mut self, tree: &Tree, other_bytes: u64) -> Result<()> {
        let arrays = self.split_into_arrays(tree, self.bytes() + other_bytes)?;
        let place = |(at, cells)| PlacedChunk { at, chunk: Some(self.stepper.make(cells)), mark: MarkKind::Chunk };
        self.places = arrays.into_iter().map(place).collect();
        // Neighbours that are stepped one after the other find each other in the processor's cache.
        self.places.sort_unstable_by_key(|place| place.at);
        self.occupied = self.places.len() as u64;
        self.map = FxHashMap::default();
        self.progress = PlaneProgress::default();
        self.next = Vec::new();
        self.stale = Vec::new();
        Ok(())
    }

    /// The cells of each occupied chunk. Fails as soon as two generations of them would not fit beside `held` bytes.
    fn split_into_arrays(&self, tree: &Tree, held: u64) -> Result<FxHashMap<Position, Vec<u8>>> {
        let side = self.stepper.side as i64;
        let bytes_per_chunk = 2 * (self.stepper.chunk_bytes() + 2 * size_of::<PlacedChunk>() as u64);
        let check_fits =
            |chunks: u64| self.budget.check_load(chunks.saturating_mul(bytes_per_chunk).saturating_add(held));

        // Two lower bounds on the number of chunks refuse a vast pattern before it is expanded.
        let most_leaves_per_chunk = (side / Leaf::SIDE + 2).pow(2) as u64;
        check_fits(tree.leaf_count() / most_leaves_per_chunk)?;
        check_fits(tree.root().population() / side.pow(2) as u64)?;

        let mut arrays = FxHashMap::default();
        let mut live = tree.cells()?.peekable();
        while let Some(&(x, y)) = live.peek() {
            let at = (x.div_euclid(side), y.div_euclid(side));
            let area = self.area(at);
            let cells = arrays.entry(at).or_insert_with(|| self.stepper.dead_cells());
            while let Some((x, y)) = live.next_if(|&(x, y)| area.contains(x, y)) {
                cells[self.stepper.index((x - area.left) as usize, (y - area.top) as usize)] = 1;
            }
            check_fits(arrays.len() as u64)?;
        }
        Ok(arrays)
    }

    /// The next job, to be answered with [`Self::put`]. `None` once the generation is whole, and has become the present.
    pub(super) fn next_job(&mut self, poller: &mut Poller<'_>) -> Result<Option<ChunkJob>, Unfinished> {
        self.fill_map(poller)?;
        self.stale.pop();
        self.budget.check_step(self.bytes_after_a_job())?;
        if let Some(at) = self.progress.reached.pop() {
            return Ok(Some(self.job(at)));
        }
        while let Some(place) = self.places.get(self.progress.places_done) {
            self.progress.places_done += 1;
            if place.chunk.is_some() {
                return Ok(Some(self.job(place.at)));
            }
        }
        self.finish_generation(poller)?;
        Ok(None)
    }

    /// Does nothing once the map is full. Its size says where a paused filling left off.
    #[inline]
    fn fill_map(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished> {
        if self.map.is_empty() {
            self.map.reserve(self.places.len());
        }
        while let Some(place) = self.places.get(self.map.len()) {
            self.map.insert(place.at, self.map.len());
            poller.count_work(INSERT_NANOSECONDS)?;
        }
        Ok(())
    }

    fn finish_generation(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished> {
        while let Some(place) = self.stale.pop() {
            drop(place);
            poller.count_work(FREE_NANOSECONDS)?;
        }
        // The present becomes stale, the next becomes the present, and the emptied list is reused for the next.
        mem::swap(&mut self.stale, &mut self.places);
        mem::swap(&mut self.places, &mut self.next);
        self.map = FxHashMap::default();
        self.occupied = self.progress.occupied;
        self.progress.occupied = 0;
        self.progress.places_done = 0;
        Ok(())
    }

    /// Works a job out cell by cell.
    pub(super) fn compute(&mut self, job: &ChunkJob) -> Arc<Chunk> {
        self.stepper.step(&job.chunk, &self.border)
    }

    /// A rough time for [`Self::compute`], for the [`Poller`].
    pub(super) fn compute_nanoseconds(&self) -> usize {
        300 + self.stepper.side.pow(2) / 6
    }

    /// Records a job's result.
    pub(super) fn put(&mut self, job: &ChunkJob, next: Arc<Chunk>, mark: MarkKind) {
        let chunk = if next.is_empty() { None } else { Some(next) };
        self.progress.occupied += u64::from(chunk.is_some());
        self.next.push(PlacedChunk { at: job.at, chunk, mark });
    }

    pub(super) fn runs(&self, area: Area, mut visit: impl FnMut(i64, i64, u64)) {
        for place in &self.places {
            let whole = self.area(place.at);
            if let (Some(chunk), Some(seen)) = (&place.chunk, whole.intersection(area)) {
                for y in seen.top..seen.bottom {
                    row_runs(chunk.row((y - whole.top) as usize), whole.left, y, &mut visit);
                }
            }
        }
    }

    pub(super) fn tally(&self) -> CellTally {
        let mut tally = CellTally::default();
        for place in &self.places {
            if let Some(chunk) = &place.chunk {
                let area = self.area(place.at);
                tally.add(area.left, area.top, chunk.tally());
            }
        }
        tally
    }

    /// Marks the chunks that exist.
    pub(super) fn mark_occupied(&self, canvas: &mut Canvas) {
        for place in &self.places {
            if place.chunk.is_some() {
                canvas.mark(self.area(place.at), place.mark);
            }
        }
    }

    /// Marks every job of the last step, also those that came out empty.
    pub(super) fn mark_jobs(&self, canvas: &mut Canvas) {
        for place in &self.places {
            canvas.mark(self.area(place.at), place.mark);
        }
    }

    /// The cells in this many chunks.
    pub(super) fn cells_in(&self, chunks: u64) -> u64 {
        chunks * self.stepper.side.pow(2) as u64
    }

    /// How many chunks the last step worked on, with those that came out empty.
    pub(super) fn last_jobs(&self) -> u64 {
        self.places.len() as u64
    }

    pub(super) fn figures(&self) -> Vec<(&'static str, Figure)> {
        let side = self.stepper.side;
        vec![("chunks", Figure::Count(self.occupied)), ("chunk size", Figure::Text(format!("{side} x {side}")))]
    }

    /// Counts every chunk that was made here and still exists, whoever holds it.
    pub(super) fn bytes(&self) -> u64 {
        let map = table_bytes::<(Position, usize)>(self.places.len().max(self.next.len() + 1));
        self.stepper.bytes() + self.all_list_bytes() + map
    }

    /// What the three lists hold beyond the present number of places.
    pub(super) fn spare_bytes(&self) -> u64 {
        self.all_list_bytes().saturating_sub(3 * size_of_val(&self.places[..]) as u64)
    }

    fn all_list_bytes(&self) -> u64 {
        list_bytes(&self.places) + list_bytes(&self.next) + list_bytes(&self.stale)
    }

    pub(super) fn bytes_after_a_job(&self) -> u64 {
        // A full list doubles.
        let longer_list = if self.next.len() == self.next.capacity() { list_bytes(&self.next).max(256) } else { 0 };
        self.bytes() + self.stepper.chunk_bytes() + longer_list
    }

    /// Gathers a place's border, and queues the vacant places that it is the first to touch.
    fn job(&mut self, at: Position) -> ChunkJob {
        // Moved out while `around` borrows the plane.
        let mut border = mem::take(&mut self.border);
        let mut reached = mem::take(&mut self.progress.reached);

        let mut around = [&self.vacant; 9];
        for (chunk, offset) in around.iter_mut().zip(AROUND) {
            *chunk = self.chunk(at, offset);
        }
        gather_border(around, &mut border);
        for (direction, (dx, dy)) in AROUND.into_iter().enumerate() {
            if around[MIDDLE].reaches[direction] && around[direction].is_empty() {
                let vacancy = (at.0 + dx, at.1 + dy);
                if !self.is_touched_before(vacancy, opposite(direction)) {
                    reached.push(vacancy);
                }
            }
        }
        let chunk = Arc::clone(around[MIDDLE]);

        self.border = border;
        self.progress.reached = reached;
        ChunkJob { at, chunk }
    }

    /// Whether a live cell touches `vacancy` from a neighbour that comes before `direction` in reading order.
    fn is_touched_before(&self, vacancy: Position, direction: usize) -> bool {
        (0..direction).any(|earlier| self.chunk(vacancy, AROUND[earlier]).reaches[opposite(earlier)])
    }

    #[inline]
    fn chunk(&self, (column, row): Position, (dx, dy): Position) -> &Arc<Chunk> {
        let place = self.map.get(&(column + dx, row + dy)).map(|&index| &self.places[index]);
        place.and_then(|place| place.chunk.as_ref()).unwrap_or(&self.vacant)
    }

    fn area(&self, (column, row): Position) -> Area {
        let side = self.stepper.side as i64;
        Area::new(column * side, row * side, side, side)
    }
}
