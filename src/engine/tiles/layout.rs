//! The sizes of a tile.

use crate::kernel::Lanes;

/// The halo's depth, and so the most generations in a visit.
pub(super) const HALO: u32 = 8;
/// Cells along the core's side.
pub(super) const CORE: i64 = 48;
/// The core's columns in a row of the window.
pub(super) const CORE_COLUMNS: u64 = 0x00ff_ffff_ffff_ff00;

/// The core's cells in any vector of the window.
#[inline(always)]
pub(super) fn core_cells<V: Lanes>() -> V {
    V::load(&[0, !0, !0, !0, !0, !0, !0, 0]).and(V::splat(CORE_COLUMNS))
}
