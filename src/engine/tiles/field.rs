//! Which tiles there are, and how they find each other.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cells::{BufferRole, TileCells};
use super::core::TileCore;
use super::layout::{ALL_BANDS, BandChanges, BandSet, CORE, DIRECTIONS, TilePosition, core_area, opposite, places_in};
use super::torus::{EdgeTile, TileTorus};
use super::wakes::WakeSet;
use crate::base::budget;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::Setup;
use crate::kernel::PlaneLayout;
use crate::pattern::Leaf;
use crate::platform::control::SparsePoll;

const LEAVES_PER_TILE: u64 = (CORE / Leaf::SIDE).pow(2) as u64;
/// Tile numbers are 32 bits, and one is [`MISSING`].
const MOST_TILES: u64 = u32::MAX as u64 - 1;
/// Stands for every missing tile: it is empty, and never stepped.
pub(super) const MISSING: u32 = 0;

/// A tile's links, its place and its share of the index and the lists.
const BOOKKEEPING_BYTES: u64 = 128;
/// Room at the start for the tiles that the first rounds add.
const SPARE_TILES: usize = 12;
/// Leaves come in Z order, so most are in one of the last few tiles.
const RECENT_TILES: usize = 4;

pub(super) const fn tile_bytes(planes: usize) -> u64 {
    TileCells::bytes_per_tile(planes) + BOOKKEEPING_BYTES
}

/// Parallel arrays, indexed by tile number. On the plane, the hash map is touched only to make or free a tile.
pub(super) struct TileField {
    pub cells: TileCells,
    /// The neighbour in each direction.
    pub links: Vec<[u32; 8]>,
    pub torus: Option<TileTorus>,
    /// `None` for a free number.
    places: Vec<Option<TilePosition>>,
    index: FxHashMap<TilePosition, u32>,
    free: Vec<u32>,
    layout: PlaneLayout,
    pub budget: u64,
}

impl TileField {
    /// The rule's grid, if any, is one that [`TileTorus`] holds. Call [`Self::surround_live_cells`] before the first round.
    pub(super) fn new(setup: Setup<'_>, layout: PlaneLayout) -> Result<Self> {
        let tree = setup.tree;
        let budget = setup.options.memory;
        let least_tiles = tree.leaf_count() / LEAVES_PER_TILE;
        if least_tiles > budget / tile_bytes(layout.planes()) {
            return Err(budget::exceeded("the pattern is too large for tiles (try hashlife): it", budget));
        }
        let mut field = Self {
            cells: TileCells::new(layout.planes(), layout.influential_planes(), least_tiles as usize + SPARE_TILES)?,
            links: Vec::new(),
            torus: setup.rule.grid().map(|grid| TileTorus::new(grid, layout.planes())),
            places: Vec::new(),
            index: FxHashMap::default(),
            free: Vec::new(),
            layout,
            budget,
        };
        field.new_number()?;

        let mut poll = SparsePoll::new(setup.control);
        // Rounds go down columns, so the tiles of a column get consecutive numbers.
        let mut places: Vec<_> = Vec::new();
        for (x, y, _) in tree.occupied().leaves()? {
            poll.check()?;
            let place = place_of(x, y);
            let is_listed = places.iter().rev().take(RECENT_TILES).any(|&recent| recent == place);
            if !is_listed {
                places.push(place);
            }
        }
        places.sort_unstable();
        for place in places {
            poll.check()?;
            field.tile_at(place)?;
        }
        for (plane, cells) in layout.split(tree).iter().enumerate() {
            for (x, y, leaf) in cells.leaves()? {
                poll.check()?;
                let tile = field.tile_at(place_of(x, y))?;
                let core = &mut field.cells.planes_to_fill(tile)[plane];
                core.add_leaf(x.rem_euclid(CORE) as usize, y.rem_euclid(CORE) as usize, leaf);
            }
        }
        Ok(field)
    }

    /// The number of tiles.
    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    /// Every tile's number is below this.
    pub(super) fn number_bound(&self) -> usize {
        self.places.len()
    }

    /// Without the pool, which belongs to the memo's share.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes_of(self.number_bound() - 1)
    }

    pub(super) fn bytes_of(&self, tiles: usize) -> u64 {
        tiles as u64 * tile_bytes(self.layout.planes()) + self.torus.as_ref().map_or(0, TileTorus::bytes)
    }

    /// The bytes of the budget that would be left with this many more tiles, if they fit.
    pub(super) fn room_after(&self, more_tiles: usize) -> Option<u64> {
        let tiles = self.len() + more_tiles;
        self.budget.checked_sub(self.bytes_of(tiles)).filter(|_| tiles as u64 <= MOST_TILES)
    }

    /// The tiles in ascending order.
    pub(super) fn tiles(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.places).filter_map(|(tile, place)| place.is_some().then_some(tile))
    }

    /// The tiles that overlap `area`, at a cost that follows the smaller of the area and the field.
    pub(super) fn tiles_in(&self, area: Area) -> Vec<u32> {
        let most_places = (area.width() / CORE + 2).saturating_mul(area.height() / CORE + 2);
        // Looking up a place costs about as much as testing four tiles.
        if most_places < self.len() as i64 / 4 {
            return places_in(area).filter_map(|place| self.index.get(&place).copied()).collect();
        }
        self.tiles().filter(|&tile| self.core(tile).intersection(area).is_some()).collect()
    }

    /// Whether a missing tile could stand for it.
    pub(super) fn is_empty(&self, tile: u32) -> bool {
        self.planes(tile).iter().all(TileCore::is_empty) && !self.edge(tile).is_some_and(EdgeTile::has_live_ghosts)
    }

    pub(super) fn core(&self, tile: u32) -> Area {
        core_area(self.places[tile as usize].unwrap_or_default())
    }

    /// The cells of a tile that are in any of `planes`, as nine leaves with their positions.
    pub(super) fn leaves(&self, tile: u32, planes: Range<usize>) -> impl Iterator<Item = (i64, i64, Leaf)> + use<> {
        let Area { left, top, .. } = self.core(tile);
        let leaves = match &self.planes(tile)[planes] {
            [plane] => plane.leaves(),
            planes => TileCore::union(planes).leaves(),
        };
        let leaves = (0..).zip(leaves);
        leaves.map(move |(index, leaf)| (left + index % 3 * Leaf::SIDE, top + index / 3 * Leaf::SIDE, leaf))
    }

    /// A tile's present cells. A free number has empty ones.
    #[inline(always)]
    pub(super) fn planes(&self, tile: u32) -> &[TileCore] {
        self.cells.reader(BufferRole::Present).of(tile)
    }

    pub(super) fn edge(&self, tile: u32) -> Option<&EdgeTile> {
        self.torus.as_ref()?.edge(tile)
    }

    /// Makes the missing neighbours that `changes` in a tile can reach, and wakes every one that they reach.
    pub(super) fn make_neighbors(&mut self, tile: u32, changes: BandChanges, woken: &mut WakeSet) -> Result<()> {
        let Some(place) = self.places[tile as usize] else { return Ok(()) };
        for (direction, bands) in changes.reach_in_neighbors().into_iter().enumerate() {
            if bands == 0 {
                continue;
            }
            let mut neighbor = self.links[tile as usize][direction];
            if neighbor == MISSING {
                let place = beside(place, direction);
                if self.torus.as_ref().is_some_and(|torus| !torus.has_place(place)) {
                    continue;
                }
                neighbor = self.tile_at(place)?;
                woken.reserve(self.number_bound());
            }
            woken.wake(neighbor, bands);
        }
        Ok(())
    }

    /// Copies some bands of an edge tile to where they are ghosts, and makes and wakes the tiles that then see a change.
    pub(super) fn copy_ghosts(&mut self, tile: u32, bands: BandSet, woken: &mut WakeSet) -> Result<()> {
        for index in 0..self.edge(tile).map_or(0, |edge| edge.copies.len()) {
            let Some(copy) = self.edge(tile).and_then(|edge| edge.copies[index].within(bands)) else { continue };
            let target = match self.index.get(&copy.target) {
                Some(&target) => target,
                None if copy.has_live_cells(self.planes(tile)) => self.tile_at(copy.target)?,
                None => continue,
            };
            let edge = self.torus.as_mut().and_then(|torus| torus.edge_mut(target)).expect("it sees past the edge");
            let reached = copy.apply(self.cells.reader(BufferRole::Present).of(tile), edge);
            woken.reserve(self.number_bound());
            woken.wake(target, reached);
        }
        Ok(())
    }

    /// Makes every tile that has a cell in its halo that could affect it, and brings all ghosts up to date.
    pub(super) fn surround_live_cells(&mut self, woken: &mut WakeSet) -> Result<()> {
        woken.reserve(self.number_bound());
        for tile in 0..self.number_bound() as u32 {
            if self.links[tile as usize].contains(&MISSING) {
                let influential = TileCore::union(&self.planes(tile)[..self.layout.influential_planes()]);
                self.make_neighbors(tile, influential.occupied_bands(), woken)?;
            }
            self.copy_ghosts(tile, ALL_BANDS, woken)?;
        }
        Ok(())
    }

    /// Frees the tiles that are empty and asleep.
    pub(super) fn free_empty_tiles(&mut self, awake: &WakeSet) {
        // Downward, so that the lowest numbers are reused first.
        for tile in (0..self.number_bound() as u32).rev() {
            let Some(place) = self.places[tile as usize] else { continue };
            if !awake.contains(tile) && self.is_empty(tile) {
                let neighbors = std::mem::replace(&mut self.links[tile as usize], [MISSING; 8]);
                for (direction, neighbor) in neighbors.into_iter().enumerate() {
                    self.links[neighbor as usize][opposite(direction)] = MISSING;
                }
                self.cells.clear(tile);
                if let Some(torus) = &mut self.torus {
                    torus.remove(tile);
                }
                self.index.remove(&place);
                self.places[tile as usize] = None;
                self.free.push(tile);
            }
        }
    }

    /// The tile at `place`, made if it is missing.
    fn tile_at(&mut self, place: TilePosition) -> Result<u32> {
        if let Some(&tile) = self.index.get(&place) {
            return Ok(tile);
        }
        if self.room_after(1).is_none() {
            return Err(budget::exceeded("the pattern, in tiles,", self.budget));
        }
        let tile = match self.free.pop() {
            Some(tile) => tile,
            None => self.new_number()?,
        };
        for direction in 0..8 {
            if let Some(&neighbor) = self.index.get(&beside(place, direction)) {
                self.links[tile as usize][direction] = neighbor;
                self.links[neighbor as usize][opposite(direction)] = tile;
            }
        }
        self.places[tile as usize] = Some(place);
        self.index.insert(place, tile);
        if let Some(torus) = &mut self.torus {
            torus.add(tile, place);
        }
        Ok(tile)
    }

    fn new_number(&mut self) -> Result<u32> {
        self.cells.push()?;
        self.links.push([MISSING; 8]);
        self.places.push(None);
        Ok(self.number_bound() as u32 - 1)
    }
}

fn place_of(x: i64, y: i64) -> TilePosition {
    (x.div_euclid(CORE), y.div_euclid(CORE))
}

fn beside((column, row): TilePosition, direction: usize) -> TilePosition {
    let (dx, dy) = DIRECTIONS[direction];
    (column + dx, row + dy)
}
