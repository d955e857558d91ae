//! Which cells each tile owns, and which tiles are its neighbours. The shaders know nothing of a grid's shape but
//! what this works out for them.
//!
//! Cores lie at multiples of [`CORE`] on every grid, so a tile at the edge of a bounded one owns only part of its
//! core. Its halo is then the cells around that part, which on a narrow torus may be many copies of its own.

use super::layout::{CORE, HALO, OnGrid, window_position};
use crate::base::geometry::Area;
use crate::rule::{Grid, Topology};

/// A tile's place on the plane, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TileKey {
    row: i64,
    column: i64,
}

impl TileKey {
    pub(super) fn containing(x: i64, y: i64) -> Self {
        Self { row: y.div_euclid(CORE), column: x.div_euclid(CORE) }
    }

    pub(super) fn core(self) -> Area {
        Area::new(self.column * CORE, self.row * CORE, CORE, CORE)
    }
}

/// A rectangle of one tile's cells that is in the halo of `receiver`.
pub(super) struct HaloBorder {
    pub receiver: TileKey,
    pub source: [u16; 2],
    pub destination: [u16; 2],
    pub size: [u16; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Tiling {
    across: AxisTiling,
    down: AxisTiling,
}

impl Tiling {
    /// `grid` is a plane or an unshifted torus.
    pub(super) fn new(grid: Option<Grid>) -> Self {
        let grid = grid.unwrap_or(Grid { width: 0, height: 0, topology: Topology::Plane });
        let area = grid.area();
        let axis = |side: u32, start, end| {
            let ends = if side == 0 {
                AxisEnds::Open
            } else if grid.topology == Topology::Plane {
                AxisEnds::Walled
            } else {
                AxisEnds::Joined
            };
            AxisTiling { start, end, ends }
        };
        Self { across: axis(grid.width, area.left, area.right), down: axis(grid.height, area.top, area.bottom) }
    }

    /// Whether there are cells that must be kept dead.
    pub(super) fn has_walls(&self) -> bool {
        self.across.ends == AxisEnds::Walled || self.down.ends == AxisEnds::Walled
    }

    pub(super) fn owned(&self, key: TileKey) -> Area {
        let (left, right) = self.across.owned(key.column);
        let (top, bottom) = self.down.owned(key.row);
        Area { left, top, right, bottom }
    }

    pub(super) fn on_grid(&self, key: TileKey) -> OnGrid {
        let core = key.core();
        let edges = [
            self.across.start - core.left,
            self.down.start - core.top,
            self.across.end - core.left,
            self.down.end - core.top,
        ];
        edges.map(|edge| edge.clamp(-HALO, CORE + HALO) as i32)
    }

    /// The tiles that own a cell within [`CORE`] cells of this tile's, itself included.
    pub(super) fn surroundings(&self, key: TileKey) -> impl Iterator<Item = TileKey> + use<> {
        let columns = self.across.near(key.column);
        let rows = self.down.near(key.row);
        let across = columns.len();
        (0..across * rows.len())
            .map(move |index| TileKey { row: rows[index / across], column: columns[index % across] })
    }

    /// Every part of a tile that is in some tile's halo.
    pub(super) fn borders(&self, key: TileKey) -> Vec<HaloBorder> {
        let mut borders = Vec::new();
        for y in self.down.overlaps(key.row) {
            for x in self.across.overlaps(key.column) {
                if x.is_identity && y.is_identity {
                    continue;
                }
                borders.push(HaloBorder {
                    receiver: TileKey { row: y.tile, column: x.tile },
                    source: window_position(x.source, y.source),
                    destination: window_position(x.destination, y.destination),
                    size: [x.length as u16, y.length as u16],
                });
            }
        }
        borders
    }

    /// The most borders that any tile has, and at least 1.
    pub(super) fn most_borders(&self) -> usize {
        (self.across.most_overlaps() * self.down.most_overlaps() - 1).max(1)
    }
}

/// The tiling along one axis.
#[derive(Clone, Copy)]
struct AxisTiling {
    start: i64,
    end: i64,
    ends: AxisEnds,
}

#[derive(Clone, Copy, PartialEq)]
enum AxisEnds {
    Open,
    Walled,
    Joined,
}

/// A run of one tile's cells that `tile` has in its core or halo. Each position is from its own tile's core.
struct AxisOverlap {
    tile: i64,
    source: i64,
    destination: i64,
    length: i64,
    /// The run is the tile's own core, and not a copy of it across a join.
    is_identity: bool,
}

impl AxisTiling {
    /// The start and end of the part of a tile's core that is on the grid.
    fn owned(self, tile: i64) -> (i64, i64) {
        ((tile * CORE).max(self.start), ((tile + 1) * CORE).min(self.end))
    }

    /// The tiles within `margin` cells of one, each with the distance by which joined ends have moved it there.
    fn images(self, tile: i64, margin: i64) -> impl Iterator<Item = (i64, i64)> {
        let (start, end) = self.owned(tile);
        let mut at = start - margin;
        let mut stop = end + margin;
        if self.ends != AxisEnds::Joined {
            at = at.max(self.start);
            stop = stop.min(self.end);
        }
        std::iter::from_fn(move || {
            if at >= stop {
                return None;
            }
            let length = self.end - self.start;
            let moved = (at - self.start).div_euclid(length) * length;
            let tile = (at - moved).div_euclid(CORE);
            let (_, tile_end) = self.owned(tile);
            at = tile_end + moved;
            Some((tile, moved))
        })
    }

    fn near(self, tile: i64) -> Vec<i64> {
        let mut tiles: Vec<_> = self.images(tile, CORE).map(|(tile, _)| tile).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    fn overlaps(self, own: i64) -> impl Iterator<Item = AxisOverlap> {
        let (own_start, own_end) = self.owned(own);
        self.images(own, HALO).map(move |(tile, moved)| {
            let (start, end) = self.owned(tile);
            let start = (start + moved - HALO).max(own_start);
            let end = (end + moved + HALO).min(own_end);
            AxisOverlap {
                tile,
                source: start - own * CORE,
                destination: start - moved - tile * CORE,
                length: end - start,
                is_identity: tile == own && moved == 0,
            }
        })
    }

    /// The two tiles at each end can have more than the rest.
    fn most_overlaps(self) -> usize {
        let first = self.start.div_euclid(CORE);
        let last = (self.end - 1).div_euclid(CORE);
        let mut most = 1;
        for tile in [first, first + 1, last - 1, last] {
            most = most.max(self.images(tile.clamp(first, last), HALO).count());
        }
        most
    }
}
