//! How a tile lies in device memory, and the records that the shaders read and write.
//!
//! A tile's *window* is 256x256 cells: a *core* of 224x224 inside a *halo* of 16, which copies its neighbours' edges.
//! A row is a ring of eight words, with the leftmost cell of each in bit 0. Both sides of the halo share the last
//! word, which keeps the core's words aligned with the plane's:
//!
//! ```text
//!             column 0   1   2   3   4   5   6      7
//!           +----------------------------------+------+------+
//!   16 rows |            halo above            |      |      |
//!           +----------------------------------+ halo | halo |
//!  224 rows |               core               | to   | to   |
//!           +----------------------------------+ the  | the  |
//!   16 rows |            halo below            | right| left |
//!           +----------------------------------+------+------+
//! ```
//!
//! Memory holds column after column, and each has its even rows and then its odd rows. That is one *plane*. As in a
//! pattern, the first has the occupied cells, and in a Generations rule further ones follow with the bits of their ages.

use bytemuck::{Pod, Zeroable};

/// Cells along the core's side.
pub(super) const CORE: i64 = 224;
/// Cells across the halo, and so the most generations in a round.
pub(super) const HALO: i64 = 16;
const WINDOW: usize = (CORE + 2 * HALO) as usize;
/// Words in a row.
const COLUMNS: usize = WINDOW / 32;
pub(super) const PLANE_WORDS: usize = COLUMNS * WINDOW;
pub(super) const PLANE_BYTES: usize = PLANE_WORDS * size_of::<u32>();
pub(super) const SCHEDULE_THREADS: u32 = 128;

/// The most rounds in a batch. It ends while a pattern that grows at light speed is still a halo away from the nearest
/// missing tile.
pub(super) const MOST_ROUNDS: usize = (CORE / HALO - 1) as usize;
/// Each round's counter of awake tiles is bound by itself, so they are as far apart as any device needs.
pub(super) const COUNTER_WORDS: usize = 64;
pub(super) const COUNTERS_BYTES: usize = MOST_ROUNDS * COUNTER_WORDS * size_of::<u32>();

/// The flags in a tile's state. An empty tile with an empty halo needs none, so fresh memory is ready for use.
pub(super) mod state {
    /// A flag for each kind of round, which is clear if the window as it stands is known to come through such a round
    /// with the same core.
    pub const DUE: u32 = (1 << super::HALO) - 1;
    /// The last round stepped the tile.
    pub const AWAKE: u32 = 1 << 16;
    /// Its last step changed the core.
    pub const CHANGED: u32 = 1 << 17;
    pub const OCCUPIED: u32 = 1 << 18;
    /// Its [`super::TileSummary`] is out of date.
    pub const UNSURVEYED: u32 = 1 << 19;
}

/// The constants that the shaders take from here.
pub(super) const CONSTANTS: &[(&str, u32)] = &[
    ("CORE", CORE as u32),
    ("HALO", HALO as u32),
    ("COLUMNS", COLUMNS as u32),
    ("WINDOW", WINDOW as u32),
    ("SCHEDULE_THREADS", SCHEDULE_THREADS),
    ("DUE", state::DUE),
    ("AWAKE", state::AWAKE),
    ("CHANGED", state::CHANGED),
    ("OCCUPIED", state::OCCUPIED),
    ("UNSURVEYED", state::UNSURVEYED),
];

/// The word of a plane that holds cell `(x, y)` of its core.
pub(super) fn word_index(x: usize, y: usize) -> usize {
    let row = y + HALO as usize;
    x / 32 * WINDOW + row % 2 * (WINDOW / 2) + row / 2
}

/// A cell of the window, counted from the core's corner, as a [`HaloLink`] gives it.
pub(super) fn window_position(x: i64, y: i64) -> [u16; 2] {
    [x.rem_euclid(WINDOW as i64) as u16, (y + HALO) as u16]
}

// The shaders describe the fields of these records.

#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RoundParams {
    pub stride: u32,
    pub first: u32,
    pub due: u32,
    pub has_live_background: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ShardRoute {
    pub shard: u32,
    pub is_local: u32,
    pub links_per_tile: u32,
    pub padding: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct HaloLink {
    pub receiver: [u16; 2],
    pub source: [u16; 2],
    pub destination: [u16; 2],
    pub size: [u16; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TileSummary {
    pub population: u32,
    pub extents: [u8; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TexelGrid {
    pub size: [u32; 2],
    pub shift: u32,
    pub padding: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TilePlacement {
    pub texel: [i32; 2],
    pub phase: [u32; 2],
    pub slot: u32,
    pub padding: u32,
}

/// The part of a tile's window that is on the grid: left, top, right and bottom, from the core's corner.
pub(super) type OnGrid = [i32; 4];
