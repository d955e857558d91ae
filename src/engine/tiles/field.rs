//! Where the tiles are kept, and how they find each other.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::CORE;
use super::set::TileSet;
use super::tile::{DIRECTIONS, Rim, SEEN_FROM, TileWindow, opposite};
use crate::base::budget;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::kernel::PlaneLayout;
use crate::pattern::{Leaf, StateTree};
use crate::platform::arena::Arena;

const LEAVES_PER_TILE: u64 = (CORE / Leaf::SIDE).pow(2) as u64;
/// Tile numbers are 32 bits, and one is [`MISSING`].
const MOST_TILES: u64 = u32::MAX as u64 - 1;
/// Stands for every missing tile: it is empty, and never stepped.
pub(super) const MISSING: u32 = 0;

/// A tile's column and row.
type TilePosition = (i64, i64);

/// How many windows and rims each tile has. Planes that cannot affect other cells come last, and need no rims.
#[derive(Clone, Copy)]
pub(super) struct TileDepth {
    pub windows: usize,
    pub rims: usize,
}

impl TileDepth {
    pub(super) const ONE_PLANE: Self = Self { windows: 1, rims: 1 };

    /// What a tile takes, with its links, its place and its share of the index.
    pub(super) const fn tile_bytes(self) -> u64 {
        (self.windows * size_of::<TileWindow>() + 2 * self.rims * size_of::<Rim>() + 128) as u64
    }
}

/// Parallel arrays, indexed by tile number. The hash map is touched only to make or free a tile.
pub(super) struct TileField {
    pub depth: TileDepth,
    /// A tile's planes follow each other, here and among the rims.
    windows: Arena<TileWindow>,
    /// The rims that a round reads, and those that it writes. A sleeping tile's two are the same.
    rims: Arena<Rim>,
    next_rims: Arena<Rim>,
    /// The neighbour in each direction.
    links: Vec<[u32; 8]>,
    /// `None` for a free number.
    places: Vec<Option<TilePosition>>,
    index: FxHashMap<TilePosition, u32>,
    free: Vec<u32>,
    pub budget: u64,
}

/// The field's arrays, borrowed for a round.
pub(super) struct RoundArrays<'a> {
    pub depth: TileDepth,
    pub windows: &'a mut [TileWindow],
    pub rims: &'a [Rim],
    pub next_rims: &'a mut [Rim],
    pub links: &'a [[u32; 8]],
}

impl TileField {
    pub(super) fn new(tree: &StateTree, layout: &PlaneLayout, budget: u64) -> Result<Self> {
        let depth = TileDepth { windows: layout.planes(), rims: layout.influential_planes() };
        let least_tiles = tree.leaf_count() / LEAVES_PER_TILE;
        if least_tiles > budget / depth.tile_bytes() {
            return Err(budget::exceeded("the pattern is too large for tiles (try hashlife): it", budget));
        }
        let room = least_tiles as usize + 64;
        let mut field = Self {
            depth,
            windows: Arena::new(room * depth.windows)?,
            rims: Arena::new(room * depth.rims)?,
            next_rims: Arena::new(room * depth.rims)?,
            links: vec![[MISSING; 8]],
            places: vec![None],
            index: FxHashMap::default(),
            free: Vec::new(),
            budget,
        };
        for (plane, cells) in layout.split(tree).iter().enumerate() {
            for (x, y, leaf) in cells.leaves()? {
                let tile = field.tile_at((x.div_euclid(CORE), y.div_euclid(CORE)))?;
                let window = &mut field.windows[tile as usize * depth.windows + plane];
                window.add_leaf(x.rem_euclid(CORE) as usize, y.rem_euclid(CORE) as usize, leaf);
            }
        }
        for tile in 0..field.places.len() {
            for plane in 0..depth.rims {
                let rim = field.windows[tile * depth.windows + plane].rim();
                field.rims[tile * depth.rims + plane] = rim;
                field.next_rims[tile * depth.rims + plane] = rim;
            }
        }
        Ok(field)
    }

    /// The number of tiles.
    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    /// Every tile's number is below this.
    pub(super) fn numbers(&self) -> usize {
        self.places.len()
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.numbers() - 1) as u64 * self.depth.tile_bytes()
    }

    pub(super) fn has_room_for(&self, tiles: usize) -> bool {
        let tiles = (self.len() + tiles) as u64;
        tiles <= MOST_TILES && tiles * self.depth.tile_bytes() <= self.budget
    }

    /// The tiles in ascending order.
    pub(super) fn tiles(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.places).filter_map(|(tile, place)| place.is_some().then_some(tile))
    }

    /// The tiles that overlap `area`, at a cost that follows the smaller of the area and the field.
    pub(super) fn tiles_in(&self, area: Area) -> Vec<u32> {
        let columns = area.left.div_euclid(CORE)..=(area.right - 1).div_euclid(CORE);
        let rows = area.top.div_euclid(CORE)..=(area.bottom - 1).div_euclid(CORE);
        let most_places = (area.width() / CORE + 2).saturating_mul(area.height() / CORE + 2);
        // Looking up a place costs about as much as testing four tiles.
        if most_places < self.len() as i64 / 4 {
            let places = rows.flat_map(|row| columns.clone().map(move |column| (column, row)));
            return places.filter_map(|place| self.index.get(&place).copied()).collect();
        }
        self.tiles().filter(|&tile| self.core(tile).intersection(area).is_some()).collect()
    }

    pub(super) fn is_empty(&self, tile: u32) -> bool {
        self.planes(tile).iter().all(TileWindow::is_empty)
    }

    pub(super) fn core(&self, tile: u32) -> Area {
        let (column, row) = self.places[tile as usize].unwrap_or_default();
        Area::new(column * CORE, row * CORE, CORE, CORE)
    }

    /// The cells of a tile that are in any of `planes`, as nine leaves with their positions.
    pub(super) fn leaves(&self, tile: u32, planes: Range<usize>) -> impl Iterator<Item = (i64, i64, Leaf)> + use<> {
        let Area { left, top, .. } = self.core(tile);
        let leaves = match &self.planes(tile)[planes] {
            [plane] => plane.leaves(),
            planes => TileWindow::union(planes).leaves(),
        };
        let leaves = (0..).zip(leaves);
        leaves.map(move |(index, leaf)| (left + index % 3 * Leaf::SIDE, top + index / 3 * Leaf::SIDE, leaf))
    }

    /// Every window. Those of free numbers have empty cores.
    pub(super) fn windows(&self) -> &[TileWindow] {
        &self.windows[..self.numbers() * self.depth.windows]
    }

    pub(super) fn planes(&self, tile: u32) -> &[TileWindow] {
        &self.windows[tile as usize * self.depth.windows..][..self.depth.windows]
    }

    /// Lends the arrays for a round, after which the rims that it wrote are the ones to read.
    pub(super) fn with_arrays(&mut self, round: impl FnOnce(RoundArrays<'_>)) {
        round(RoundArrays {
            depth: self.depth,
            windows: &mut self.windows,
            rims: &self.rims,
            next_rims: &mut self.next_rims,
            links: &self.links,
        });
        std::mem::swap(&mut self.rims, &mut self.next_rims);
    }

    /// A tile's neighbour, made if it is missing.
    pub(super) fn neighbor(&mut self, tile: u32, direction: usize) -> Result<u32> {
        match (self.links[tile as usize][direction], self.places[tile as usize]) {
            (MISSING, Some(place)) => self.tile_at(beside(place, direction)),
            (neighbor, _) => Ok(neighbor),
        }
    }

    /// Makes every tile that has a cell in its halo that could affect it.
    pub(super) fn surround_live_cells(&mut self) -> Result<()> {
        for tile in 0..self.numbers() {
            if self.links[tile].contains(&MISSING) {
                let planes = &self.planes(tile as u32)[..self.depth.rims];
                let occupied = planes.iter().fold(0, |blocks, plane| blocks | plane.occupied());
                for direction in (0..8).filter(|&direction| occupied & SEEN_FROM[direction] != 0) {
                    self.neighbor(tile as u32, direction)?;
                }
            }
        }
        Ok(())
    }

    /// Frees the tiles that are empty and asleep. Their cores and rims are blank, so they are reused as they are.
    pub(super) fn free_empty_tiles(&mut self, awake: &TileSet) {
        // Downward, so that the lowest numbers are reused first.
        for tile in (0..self.numbers() as u32).rev() {
            let Some(place) = self.places[tile as usize] else { continue };
            if !awake.contains(tile) && self.is_empty(tile) {
                let neighbors = std::mem::replace(&mut self.links[tile as usize], [MISSING; 8]);
                for (direction, neighbor) in neighbors.into_iter().enumerate() {
                    self.links[neighbor as usize][opposite(direction)] = MISSING;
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
        if !self.has_room_for(1) {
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
        Ok(tile)
    }

    fn new_number(&mut self) -> Result<u32> {
        let number = self.numbers();
        let TileDepth { windows, rims } = self.depth;
        if number * windows == self.windows.len() {
            // The windows grow last, so that a failure part way is retried.
            self.rims.grow(2 * number * rims)?;
            self.next_rims.grow(2 * number * rims)?;
            self.windows.grow(2 * number * windows)?;
        }
        self.links.push([MISSING; 8]);
        self.places.push(None);
        Ok(number as u32)
    }
}

fn beside((column, row): TilePosition, direction: usize) -> TilePosition {
    let (dx, dy) = DIRECTIONS[direction];
    (column + dx, row + dy)
}
