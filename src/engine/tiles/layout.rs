//! The sizes of a tile, and which of its cells its neighbours can see.

use std::ops::Range;

use crate::base::geometry::Area;

/// The halo's depth, which is also the most generations in a round and the rows in a band.
pub(super) const HALO: u32 = 8;
/// Cells along the core's side.
pub(super) const CORE: i64 = 48;
/// The bands of a core. A window has one more above and one below.
pub(super) const BANDS: usize = 6;

/// The core's columns in a row of the window, and the first and last eight of them.
pub(super) const CORE_COLUMNS: u64 = 0x00ff_ffff_ffff_ff00;
pub(super) const WEST_COLUMNS: u64 = 0x0000_0000_0000_ff00;
pub(super) const EAST_COLUMNS: u64 = 0x00ff_0000_0000_0000;

/// A tile's column and row.
pub(super) type TilePosition = (i64, i64);

pub(super) fn core_area((column, row): TilePosition) -> Area {
    Area::new(column * CORE, row * CORE, CORE, CORE)
}

/// The places of the tiles that would overlap `area`.
pub(super) fn places_in(area: Area) -> impl Iterator<Item = TilePosition> {
    let columns = area.left.div_euclid(CORE)..=(area.right - 1).div_euclid(CORE);
    let rows = area.top.div_euclid(CORE)..=(area.bottom - 1).div_euclid(CORE);
    rows.flat_map(move |row| columns.clone().map(move |column| (column, row)))
}

/// The steps to the eight neighbours. A *direction* is an index into it.
pub(super) const DIRECTIONS: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
pub(super) const NORTH: usize = 1;
pub(super) const SOUTH: usize = 6;

pub(super) const fn opposite(direction: usize) -> usize {
    DIRECTIONS.len() - 1 - direction
}

/// Some of a core's bands, with the top one in bit 0.
pub(super) type BandSet = u8;
pub(super) const ALL_BANDS: BandSet = (1 << BANDS) - 1;
pub(super) const FIRST_BAND: BandSet = 1;
pub(super) const LAST_BAND: BandSet = 1 << (BANDS - 1);

/// The bands from the first of a set that is not empty to its last.
#[inline(always)]
pub(super) fn span(bands: BandSet) -> Range<usize> {
    bands.trailing_zeros() as usize..(BandSet::BITS - bands.leading_zeros()) as usize
}

/// The bands of a core that have changed: anywhere, and within a halo's depth of each side.
#[derive(Clone, Copy, Default)]
pub(super) struct BandChanges {
    pub anywhere: BandSet,
    pub west: BandSet,
    pub east: BandSet,
}

impl BandChanges {
    /// The core's own bands that the changes can reach in a round.
    #[inline(always)]
    pub(super) fn reach(self) -> BandSet {
        with_adjacent(self.anywhere)
    }

    /// The same for the neighbour in each direction.
    #[inline(always)]
    pub(super) fn reach_in_neighbors(self) -> [BandSet; 8] {
        let Self { anywhere, west, east } = self;
        let above = |bands: BandSet| (bands & FIRST_BAND) * LAST_BAND;
        let below = |bands: BandSet| bands / LAST_BAND;
        let [beside_west, beside_east] = [with_adjacent(west), with_adjacent(east)];
        [above(west), above(anywhere), above(east), beside_west, beside_east, below(west), below(anywhere), below(east)]
    }
}

#[inline(always)]
fn with_adjacent(bands: BandSet) -> BandSet {
    (bands | bands << 1 | bands >> 1) & ALL_BANDS
}
