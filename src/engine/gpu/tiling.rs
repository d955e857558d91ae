//! Which cells each tile owns, and which tiles are its neighbours. The shaders know nothing of a grid's shape but
//! what this works out for them.
//!
//! Cores lie at multiples of [`CORE`] on every grid, so a tile at the edge of a bounded one owns only part of its
//! core. Its halo is then the cells around that part, which on a narrow torus may be many copies of its own.

use super::layout::{CORE, HALO, OnGrid, window_position};
use crate::base::geometry::Area;
use crate::rule::{Grid, Topology};

/// A tile's place on the plane, ordered as text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    row: i64,
    column: i64,
}

impl Key {
    pub(super) fn containing(x: i64, y: i64) -> Self {
        Self { row: y.div_euclid(CORE), column: x.div_euclid(CORE) }
    }

    pub(super) fn core(self) -> Area {
        Area::new(self.column * CORE, self.row * CORE, CORE, CORE)
    }
}

/// A rectangle of one tile's cells that is in the halo of `receiver`.
pub(super) struct Border {
    pub receiver: Key,
    pub source: [u16; 2],
    pub destination: [u16; 2],
    pub size: [u16; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Tiling {
    across: Line,
    down: Line,
}

impl Tiling {
    /// `grid` is a plane or an unshifted torus.
    pub(super) fn new(grid: Option<Grid>) -> Self {
        let grid = grid.unwrap_or(Grid { width: 0, height: 0, topology: Topology::Plane });
        let area = grid.area();
        let line = |side: u32, start, end| {
            let ends = match grid.topology {
                _ if side == 0 => Ends::Open,
                Topology::Plane => Ends::Walled,
                _ => Ends::Joined,
            };
            Line { start, end, ends }
        };
        Self { across: line(grid.width, area.left, area.right), down: line(grid.height, area.top, area.bottom) }
    }

    /// Whether there are cells that must be kept dead.
    pub(super) fn has_walls(&self) -> bool {
        self.across.ends == Ends::Walled || self.down.ends == Ends::Walled
    }

    pub(super) fn owned(&self, key: Key) -> Area {
        let ((left, right), (top, bottom)) = (self.across.owned(key.column), self.down.owned(key.row));
        Area { left, top, right, bottom }
    }

    pub(super) fn on_grid(&self, key: Key) -> OnGrid {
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
    pub(super) fn surroundings(&self, key: Key) -> impl Iterator<Item = Key> + use<> {
        let (columns, rows) = (self.across.near(key.column), self.down.near(key.row));
        let across = columns.len();
        (0..across * rows.len()).map(move |index| Key { row: rows[index / across], column: columns[index % across] })
    }

    /// Every part of a tile that is in some tile's halo.
    pub(super) fn borders(&self, key: Key) -> Vec<Border> {
        let mut borders = Vec::new();
        for y in self.down.overlaps(key.row) {
            for x in self.across.overlaps(key.column).filter(|x| !(x.is_identity && y.is_identity)) {
                borders.push(Border {
                    receiver: Key { row: y.tile, column: x.tile },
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
struct Line {
    start: i64,
    end: i64,
    ends: Ends,
}

#[derive(Clone, Copy, PartialEq)]
enum Ends {
    Open,
    Walled,
    Joined,
}

/// A run of one tile's cells that `tile` has in its core or halo. Each position is from its own tile's core.
struct Overlap {
    tile: i64,
    source: i64,
    destination: i64,
    length: i64,
    is_identity: bool,
}

impl Line {
    fn owned(self, tile: i64) -> (i64, i64) {
        ((tile * CORE).max(self.start), ((tile + 1) * CORE).min(self.end))
    }

    /// The tiles within `margin` cells of one, each with the distance by which joined ends have moved it there.
    fn images(self, tile: i64, margin: i64) -> impl Iterator<Item = (i64, i64)> {
        let (start, end) = self.owned(tile);
        let (mut at, mut stop) = (start - margin, end + margin);
        if self.ends != Ends::Joined {
            (at, stop) = (at.max(self.start), stop.min(self.end));
        }
        std::iter::from_fn(move || {
            (at < stop).then(|| {
                let moved = at - self.start - (at - self.start).rem_euclid(self.end - self.start);
                let tile = (at - moved).div_euclid(CORE);
                at = self.owned(tile).1 + moved;
                (tile, moved)
            })
        })
    }

    fn near(self, tile: i64) -> Vec<i64> {
        let mut tiles: Vec<_> = self.images(tile, CORE).map(|(tile, _)| tile).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    fn overlaps(self, own: i64) -> impl Iterator<Item = Overlap> {
        let (own_start, own_end) = self.owned(own);
        self.images(own, HALO).map(move |(tile, moved)| {
            let (start, end) = self.owned(tile);
            let (start, end) = ((start + moved - HALO).max(own_start), (end + moved + HALO).min(own_end));
            Overlap {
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
        let (first, last) = (self.start.div_euclid(CORE), (self.end - 1).div_euclid(CORE));
        let tiles = [first, first + 1, last - 1, last].map(|tile| tile.clamp(first, last));
        tiles.into_iter().map(|tile| self.images(tile, HALO).count()).fold(1, usize::max)
    }
}
