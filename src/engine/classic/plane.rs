//! What `dynamic-array` and `chunk-memo` share: an unbounded plane of chunks, in a hash map.
//!
//! A generation is a series of [`Job`]s: one for each chunk, and one for each vacant place that a live cell touches.
//! Several chunks may touch the same vacant place, which is then the job of the first of them in reading order. A
//! chunk that comes out empty is dropped.

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::budget::{Budget, list_bytes, table_bytes};
use super::bytes::row_runs;
use super::census::Census;
use super::chunk::{Chunk, Workshop, gather_border};
use super::driver::{Halt, Pace};
use super::{AROUND, Position};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::stats::Figure;
use crate::pattern::{Leaf, Tree};
use crate::rule::Totalistic;
use crate::view::MarkKind;

/// A chunk whose next state is wanted. Its border is in [`Plane::border`].
pub(super) struct Job {
    at: Position,
    pub chunk: Arc<Chunk>,
}

/// A job's outcome.
struct Place {
    at: Position,
    /// `None` if it came out empty.
    chunk: Option<Arc<Chunk>>,
    how: MarkKind,
}

pub(super) struct Plane {
    pub budget: Budget,
    pub border: Vec<u8>,
    workshop: Workshop,
    /// Stands in at every vacant place.
    vacant: Arc<Chunk>,
    places: Vec<Place>,
    occupied: u64,
    /// Finds a place's index. Filled anew in each generation at its final size, so it never rehashes.
    map: FxHashMap<Position, usize>,
    work: Work,
    next: Vec<Place>,
    /// The generation before, freed a chunk at a time as the next one is made, which reuses its memory.
    stale: Vec<Place>,
}

/// How far the generation in hand has got.
#[derive(Default)]
struct Work {
    places_done: usize,
    /// Vacant places that are still to be handed out.
    reached: Vec<Position>,
    occupied: u64,
}

impl Plane {
    pub(super) fn load(tree: &Tree, side: u32, rule: Totalistic, budget: Budget) -> Result<Self> {
        let workshop = Workshop::new(side as usize, rule);
        let vacant = workshop.make(workshop.dead_cells());
        let (border, places, map, work, next, stale) = Default::default();
        let mut plane = Self { budget, border, workshop, vacant, places, occupied: 0, map, work, next, stale };
        plane.replace(tree, 0)?;
        Ok(plane)
    }

    /// Swaps in other cells, if two generations of them fit beside all that is held now and `other_bytes` more.
    pub(super) fn replace(&mut self, tree: &Tree, other_bytes: u64) -> Result<()> {
        let (held, side) = (self.bytes() + other_bytes, self.workshop.side as i64);
        let each = 2 * (self.workshop.chunk_bytes() + 2 * size_of::<Place>() as u64);
        let admit = |chunks: u64| self.budget.admit(chunks.saturating_mul(each).saturating_add(held));
        let most_leaves_a_chunk = (side / Leaf::SIDE + 2).pow(2) as u64;
        admit((tree.leaf_count() / most_leaves_a_chunk).max(tree.root().population() / side.pow(2) as u64))?;

        let mut arrays = FxHashMap::default();
        let mut live = tree.cells()?.peekable();
        while let Some(&(x, y)) = live.peek() {
            let at = (x.div_euclid(side), y.div_euclid(side));
            let (area, cells) = (self.area(at), arrays.entry(at).or_insert_with(|| self.workshop.dead_cells()));
            while let Some((x, y)) = live.next_if(|&(x, y)| area.contains(x, y)) {
                cells[self.workshop.index((x - area.left) as usize, (y - area.top) as usize)] = 1;
            }
            admit(arrays.len() as u64)?;
        }
        let place = |(at, cells)| Place { at, chunk: Some(self.workshop.make(cells)), how: MarkKind::Chunk };
        self.places = arrays.into_iter().map(place).collect();
        // Neighbours that are stepped one after the other find each other in the processor's cache.
        self.places.sort_unstable_by_key(|place| place.at);
        self.occupied = self.places.len() as u64;
        (self.map, self.work, self.next, self.stale) = Default::default();
        Ok(())
    }

    /// The next job, to be answered with [`Self::put`]; or `None` once the generation is whole, and the present one.
    pub(super) fn next_job(&mut self, pace: &mut Pace<'_>) -> Result<Option<Job>, Halt> {
        if self.map.is_empty() {
            self.map.reserve(self.places.len());
        }
        while let Some(place) = self.places.get(self.map.len()) {
            self.map.insert(place.at, self.map.len());
            pace.spend(20)?;
        }
        self.stale.pop();
        self.budget.allow(self.bytes_after_a_job())?;
        if let Some(at) = self.work.reached.pop() {
            return Ok(Some(self.job(at)));
        }
        while let Some(place) = self.places.get(self.work.places_done) {
            self.work.places_done += 1;
            if place.chunk.is_some() {
                return Ok(Some(self.job(place.at)));
            }
        }
        while self.stale.pop().is_some() {
            pace.spend(50)?;
        }
        mem::swap(&mut self.stale, &mut self.places);
        mem::swap(&mut self.places, &mut self.next);
        (self.map, self.work.places_done) = Default::default();
        self.occupied = mem::take(&mut self.work.occupied);
        Ok(None)
    }

    /// Works a job out cell by cell.
    pub(super) fn compute(&mut self, job: &Job) -> Arc<Chunk> {
        self.workshop.step(&job.chunk, &self.border)
    }

    /// A rough time for [`Self::compute`], for the [`Pace`].
    pub(super) fn compute_nanoseconds(&self) -> usize {
        300 + self.workshop.side.pow(2) / 6
    }

    /// Records a job's result, and how it was come by.
    pub(super) fn put(&mut self, job: &Job, next: Arc<Chunk>, how: MarkKind) {
        self.work.occupied += u64::from(!next.is_empty());
        self.next.push(Place { at: job.at, chunk: (!next.is_empty()).then_some(next), how });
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

    pub(super) fn census(&self) -> Census {
        let mut census = Census::default();
        for (area, chunk) in self.places.iter().filter_map(|place| Some((self.area(place.at), place.chunk.as_ref()?))) {
            census.add(area.left, area.top, chunk.census());
        }
        census
    }

    /// Each job of the last step: its cells, whether any is alive now, and how that was found.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = (Area, bool, MarkKind)> {
        self.places.iter().map(|place| (self.area(place.at), place.chunk.is_some(), place.how))
    }

    pub(super) fn figures(&self) -> Vec<(&'static str, Figure)> {
        let side = self.workshop.side;
        vec![("chunks", Figure::Count(self.occupied)), ("chunk size", Figure::Text(format!("{side} x {side}")))]
    }

    /// Counts every chunk that was made here and still exists, whoever holds it.
    pub(super) fn bytes(&self) -> u64 {
        let lists = list_bytes(&self.places) + list_bytes(&self.next) + list_bytes(&self.stale);
        self.workshop.bytes() + lists + table_bytes::<(Position, usize)>(self.places.len().max(self.next.len() + 1))
    }

    pub(super) fn bytes_after_a_job(&self) -> u64 {
        let longer_list = if self.next.len() == self.next.capacity() { list_bytes(&self.next).max(256) } else { 0 };
        self.bytes() + self.workshop.chunk_bytes() + longer_list
    }

    /// Gathers a place's border, and queues the vacant places that fall to it.
    fn job(&mut self, at: Position) -> Job {
        let (mut border, mut reached) = (mem::take(&mut self.border), mem::take(&mut self.work.reached));
        let mut around = [&self.vacant; 9];
        for (chunk, offset) in around.iter_mut().zip(AROUND) {
            *chunk = self.chunk(at, offset);
        }
        gather_border(around, &mut border);
        for (direction, (dx, dy)) in AROUND.into_iter().enumerate() {
            if around[4].reaches[direction] && around[direction].is_empty() {
                let vacancy = (at.0 + dx, at.1 + dy);
                let mut rivals = AROUND[..8 - direction].iter().enumerate();
                if !rivals.any(|(n, &offset)| self.chunk(vacancy, offset).reaches[8 - n]) {
                    reached.push(vacancy);
                }
            }
        }
        let chunk = Arc::clone(around[4]);
        (self.border, self.work.reached) = (border, reached);
        Job { at, chunk }
    }

    #[inline]
    fn chunk(&self, (column, row): Position, (dx, dy): Position) -> &Arc<Chunk> {
        let place = self.map.get(&(column + dx, row + dy)).map(|&index| &self.places[index]);
        place.and_then(|place| place.chunk.as_ref()).unwrap_or(&self.vacant)
    }

    fn area(&self, (column, row): Position) -> Area {
        let side = self.workshop.side as i64;
        Area::new(column * side, row * side, side, side)
    }
}
