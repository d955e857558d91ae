//! A strip of cells, 64 wide and of any height up to a limit.
//!
//! In memory it is a word for each row, so that a [`Block`] is a *band* of eight rows. To be stepped it is cut into as
//! many equal lengths as a register has lanes. As in a [`window`](super::window), a row's neighbours are then the same
//! lane of other registers.

use super::lanes::{Block, Lanes, Slide};

pub(crate) const STRIP_BANDS: usize = 64;
pub(super) const STRIP_ROWS: usize = 8 * STRIP_BANDS;

pub(crate) type Strip = [Block; STRIP_BANDS];

/// Fills an even number `n` of registers, so that lane `l` of register `r` holds row `nl + r`.
#[inline(always)]
pub(super) fn load_rows<R: Slide>(bands: &[Block], registers: &mut [R]) {
    let rows: &[[u64; 2]] = bytemuck::cast_slice(bands);
    let (pairs, _) = registers.as_chunks_mut::<2>();
    let stride = pairs.len();
    for pair in 0..stride {
        pairs[pair] = R::load_pairs(&rows[pair..], stride);
    }
}

/// The inverse of [`load_rows`].
#[inline(always)]
pub(super) fn store_rows<R: Slide>(registers: &[R], bands: &mut [Block]) {
    let rows: &mut [[u64; 2]] = bytemuck::cast_slice_mut(bands);
    let (pairs, _) = registers.as_chunks::<2>();
    let stride = pairs.len();
    for pair in 0..stride {
        R::store_pairs(pairs[pair], &mut rows[pair..], stride);
    }
}

/// The first eight of `bands`, as a [`window`](super::window).
#[inline(always)]
pub(crate) fn bands_to_window<V: Lanes>(bands: &[Block]) -> [V; 8] {
    let mut column = V::to_column([V::splat(0); 8]);
    load_rows(&bands[..8], column.as_mut());
    V::from_column(column)
}

#[inline(always)]
pub(crate) fn window_to_bands<V: Lanes>(window: [V; 8]) -> [Block; 8] {
    let mut bands = [Block::default(); 8];
    store_rows(V::to_column(window).as_mut(), &mut bands);
    bands
}
