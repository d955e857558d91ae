//! The quick way through a soup: running it on a grid until it is proved to have settled, and counting what is left.
//!
//! The proof has two parts. Every lifted ship has escaped, and the grid falls into clusters that each return when run
//! alone. If nothing is pending, the grid has period 2 and its present cells give the clusters. Otherwise, once the
//! stepped windows seem to repeat, the grid is *watched* for that long, and every cell that lived meanwhile gives them.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHasher};

use super::catalog::ObjectCatalog;
use super::clusters::take_clusters;
use super::grid::{BitGrid, SIDE};
use super::round::{ActiveGrid, BoardOverflow, ROUND_GENERATIONS};
use super::shape::{ClusterShape, LARGEST_SHAPE};
use super::ships::{Fleet, SMALL_SHAPE, ShipRecognizer};
use super::soup::{SoupRow, cells_of};
use crate::base::error::{Error, Result};
use crate::base::geometry::Area;
use crate::kernel::Kernel;
use crate::pattern::Cells;
use crate::platform::control::Control;

/// Where a soup's origin is put.
const MIDDLE: i64 = SIDE / 2;
const MOST_ROUNDS: u64 = 1 << 13;
const MOST_SHIPS: usize = 512;
/// A window's pending blocks are looked at in every round for a small ship, if they span no more cells than this.
const SMALL_SHIP_SPAN: i64 = 16;
/// Larger ships and flotillas are looked for only this often, and this far from the middle, since little else is there.
const LARGE_SHIP_ROUNDS: u64 = 32;
const LARGE_SHIP_DISTANCE: i64 = 96;
/// The least number of rounds for which a round is remembered, to see whether it comes again.
const LEAST_CYCLE_WAIT: u64 = 16;

pub(super) enum BoardOutcome {
    /// It had settled by this generation.
    Settled { generation: u64 },
    /// It must be carried on from here by other means.
    Hard { generation: u64, cells: Cells },
}

/// Why a soup leaves the board before it has settled.
enum BoardExit {
    TooHard,
    Failed(Error),
}

impl From<BoardOverflow> for BoardExit {
    fn from(_: BoardOverflow) -> Self {
        Self::TooHard
    }
}

impl From<Error> for BoardExit {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A round to compare later ones with. The hashes are only a hint that watching is worth while.
#[derive(Default)]
struct RememberedRound {
    round: u64,
    /// Of the pending blocks and of the stepped cells, unless watching has already failed.
    hashes: Option<(u64, u64)>,
}

pub(super) struct SoupBoard {
    kernel: Kernel,
    recognizer: ShipRecognizer,
    /// Its cells are empty between soups.
    grid: ActiveGrid,
    fleet: Fleet,
    round: u64,
    /// Scratch space: the cells at the start of a watch, and all that lived during it.
    watched: BitGrid,
    envelope: BitGrid,
    /// Scratch space: a shape, and the rows that counting has taken off the grid.
    shape: ClusterShape,
    taken: Vec<(i64, i64, u64)>,
}

impl SoupBoard {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            recognizer: ShipRecognizer::new(),
            grid: ActiveGrid::new(),
            fleet: Fleet::default(),
            round: 0,
            watched: BitGrid::new(),
            envelope: BitGrid::new(),
            shape: ClusterShape::new(),
            taken: Vec::new(),
        }
    }

    /// If the soup settles, `catalog.found` becomes its objects.
    pub(super) fn run(
        &mut self,
        soup: &[SoupRow],
        catalog: &mut ObjectCatalog,
        control: &Control,
    ) -> Result<BoardOutcome> {
        if self.place(soup).is_err() {
            return Ok(BoardOutcome::Hard { generation: 0, cells: cells_of(soup) });
        }
        let exit = self.settle(catalog, control).err();
        let generation = self.round * ROUND_GENERATIONS;
        let outcome = match exit {
            None => return Ok(BoardOutcome::Settled { generation }),
            Some(BoardExit::TooHard) => Ok(BoardOutcome::Hard { generation, cells: self.present_cells() }),
            Some(BoardExit::Failed(error)) => Err(error),
        };
        self.grid.cells.clear_around(self.grid.extent);
        outcome
    }

    fn place(&mut self, soup: &[SoupRow]) -> Result<(), BoardOverflow> {
        self.round = 0;
        self.fleet.clear();
        self.grid.pending.clear();
        self.grid.extent = Area::new(MIDDLE, MIDDLE, 8, 8);
        let row_areas = soup.iter().map(|row| Area::new(MIDDLE + row.x, MIDDLE + row.y, 16, 1));
        self.grid.wake(row_areas.fold(self.grid.extent, Area::union))?;
        for row in soup {
            let (x, y) = (MIDDLE + row.x, MIDDLE + row.y);
            self.grid.cells.flip_row(x, y, u64::from(row.cells) & !self.grid.cells.row(x, y));
        }
        Ok(())
    }

    fn present_cells(&self) -> Cells {
        let on_grid = self.grid.cells.cells_around(self.grid.extent);
        on_grid.into_iter().chain(self.fleet.cells(self.round)).map(|(x, y)| (x - MIDDLE, y - MIDDLE)).collect()
    }

    /// On success the grid is left empty.
    fn settle(&mut self, catalog: &mut ObjectCatalog, control: &Control) -> Result<(), BoardExit> {
        let mut remembered = RememberedRound::default();
        loop {
            self.fleet.land_endangered(self.round, &mut self.grid)?;
            self.grid.step(&mut self.kernel, None)?;
            self.round += 1;
            self.lift_ships(catalog, control)?;

            if self.grid.pending.is_empty() {
                if self.fleet.has_escaped(self.round, self.grid.extent) {
                    // Only a cluster that is too large for a shape fails both.
                    let is_counted = self.count_period_two(catalog, control)? || self.watch(1, catalog, control)?;
                    return if is_counted { Ok(()) } else { Err(BoardExit::TooHard) };
                }
            } else if self.has_returned(&remembered) && self.fleet.has_escaped(self.round, self.grid.extent) {
                if self.watch(self.round - remembered.round, catalog, control)? {
                    return Ok(());
                }
                remembered = RememberedRound { round: self.round, hashes: None };
            }

            if self.round >= remembered.round + LEAST_CYCLE_WAIT.max(remembered.round / 4) {
                control.check()?;
                if self.round >= MOST_ROUNDS || self.fleet.len() > MOST_SHIPS {
                    return Err(BoardExit::TooHard);
                }
                remembered =
                    RememberedRound { round: self.round, hashes: Some((self.pending_hash(), self.cells_hash())) };
            }
        }
    }

    fn has_returned(&self, remembered: &RememberedRound) -> bool {
        remembered.hashes.is_some_and(|(pending, cells)| pending == self.pending_hash() && cells == self.cells_hash())
    }

    fn pending_hash(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for patch in self.grid.pending.patches() {
            hasher.write_u64(patch.blocks ^ (patch.column << 16 | patch.row) as u64);
        }
        hasher.finish()
    }

    fn cells_hash(&self) -> u64 {
        self.grid.stepped_words().fold(0, |hash, words| hash.wrapping_add(FxBuildHasher.hash_one(words)))
    }

    /// Lifts each ship that has a window to itself.
    #[inline]
    fn lift_ships(&mut self, catalog: &mut ObjectCatalog, control: &Control) -> Result<()> {
        let looks_for_large = self.round.is_multiple_of(LARGE_SHIP_ROUNDS);
        let mut index = 0;
        while let Some(patch) = self.grid.pending.patches().get(index) {
            if !looks_for_large && !patch.may_be_small() {
                index += 1;
                continue;
            }
            let woken = patch.bounds();
            let largest = if looks_for_large && is_far_out(woken) {
                LARGEST_SHAPE as i64
            } else if woken.width().max(woken.height()) <= SMALL_SHIP_SPAN {
                SMALL_SHAPE
            } else {
                index += 1;
                continue;
            };
            // Success removes the patch, and the next takes its place.
            if !self.lift_ship(woken, largest, catalog, control)? {
                index += 1;
            }
        }
        Ok(())
    }

    /// Puts the pending blocks in `woken` to sleep, if all that lives around them is one ship, no larger than `largest`,
    /// or nothing. Returns whether it did.
    fn lift_ship(&mut self, woken: Area, largest: i64, catalog: &mut ObjectCatalog, control: &Control) -> Result<bool> {
        let surroundings = woken.grown(2);
        if surroundings.width().max(surroundings.height()) > LARGEST_SHAPE as i64 {
            return Ok(false);
        }
        self.shape.read(&self.grid.cells, surroundings);
        if self.shape.rows().is_empty() {
            self.grid.pending.remove_area(woken);
            return Ok(true);
        }
        if self.shape.size() > largest {
            return Ok(false);
        }
        match self.recognizer.recognize(&self.shape, &mut self.kernel, catalog, control)? {
            Some(kind) => Ok(self.fleet.lift(kind, &self.shape, woken, self.round, &mut self.grid)),
            None => Ok(false),
        }
    }

    /// Empties the grid into `catalog.found` if each cluster of its present cells returns alone, and otherwise leaves it be.
    ///
    /// The clusters step to the next generation as they would alone, and the grid is known to return after that.
    fn count_period_two(&mut self, catalog: &mut ObjectCatalog, control: &Control) -> Result<bool> {
        let Self { grid, taken, .. } = self;
        catalog.found.clear();
        taken.clear();
        let is_counted = take_clusters(&mut grid.cells, grid.extent, |cluster| {
            taken.extend((cluster.area.top..).zip(cluster.rows()).map(|(y, &row)| (cluster.area.left, y, row)));
            catalog.add_stationary(cluster, 2, control)
        })?;
        if is_counted {
            self.fleet.add_objects(&mut catalog.found);
        } else {
            for &(x, y, row) in taken.iter() {
                grid.cells.flip_row(x, y, row);
            }
        }
        Ok(is_counted)
    }

    /// Runs on for some rounds, and empties the grid into `catalog.found` if each cluster of the envelope returns in that time.
    fn watch(&mut self, rounds: u64, catalog: &mut ObjectCatalog, control: &Control) -> Result<bool, BoardExit> {
        let outcome = self.watch_in_scratch_space(rounds, catalog, control);
        self.watched.clear_around(self.grid.extent);
        self.envelope.clear_around(self.grid.extent);
        if let Ok(true) = outcome {
            self.grid.cells.clear_around(self.grid.extent);
        }
        outcome
    }

    fn watch_in_scratch_space(
        &mut self,
        rounds: u64,
        catalog: &mut ObjectCatalog,
        control: &Control,
    ) -> Result<bool, BoardExit> {
        self.watched.copy_around(&self.grid.cells, self.grid.extent);
        // One round of all the ash puts its odd generation in the envelope.
        self.grid.wake_all(&self.kernel);
        let ships = self.fleet.len();
        for _ in 0..rounds {
            control.check()?;
            self.fleet.land_endangered(self.round, &mut self.grid)?;
            self.grid.step(&mut self.kernel, Some(&mut self.envelope))?;
            self.round += 1;
        }
        if self.fleet.len() != ships {
            return Ok(false);
        }

        let Self { grid, watched, shape, .. } = self;
        catalog.found.clear();
        let mut ash = None;
        let is_counted = take_clusters(&mut self.envelope, grid.extent, |envelope| {
            let area = envelope.area;
            ash = Some(ash.map_or(area, |ash: Area| ash.union(area)));
            let mut rows = [0; LARGEST_SHAPE];
            for (y, (row, lived)) in (area.top..).zip(rows.iter_mut().zip(envelope.rows())) {
                *row = watched.row(area.left, y) & lived;
            }
            shape.set(area.left, area.top, &rows[..envelope.rows().len()]);
            catalog.add_stationary(shape, rounds * ROUND_GENERATIONS, control)
        })?;
        self.fleet.add_objects(&mut catalog.found);
        Ok(is_counted && ash.is_none_or(|ash| self.fleet.has_escaped(self.round, ash)))
    }
}

fn is_far_out(area: Area) -> bool {
    area.intersection(Area::new(MIDDLE, MIDDLE, 0, 0).grown(LARGE_SHIP_DISTANCE)).is_none()
}
