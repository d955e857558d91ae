//! The sizes of a tile.

/// The halo's depth, and so the most generations in a visit.
pub(super) const HALO: u32 = 8;
/// Cells along the core's side.
pub(super) const CORE: i64 = 48;
/// The core's columns in a row of the window.
pub(super) const CORE_COLUMNS: u64 = 0x00ff_ffff_ffff_ff00;
