//! Sums over the whole square, which most range rules use.
//!
//! Going down a row, each column's sum gains the cell that enters the square and loses the one that leaves it. A running
//! total of those along the row then gives each cell's sum by one subtraction. Cells outside the window count as empty,
//! so it need cover only the occupied ones.

use num_traits::AsPrimitive;

use super::outcome::Outcomes;
use super::patch::{Patch, RowBuffer};
use super::vector::{CellVector, SumVector, WIDEST_STRIP};

/// Totals are kept for a band of rows that takes about this much, so that it stays in the nearest cache.
const BAND_BYTES: usize = 16 << 10;
const LEAST_BAND_ROWS: usize = 4;

/// The most scratch memory that patches of up to `side` cells across need.
pub(super) fn scratch_bytes(side: usize, reach: usize, word_bytes: usize) -> usize {
    let row_bytes = Patch::stride_for(side + 3 * reach + 5 * WIDEST_STRIP) * word_bytes;
    row_bytes + BAND_BYTES.max(LEAST_BAND_ROWS * row_bytes)
}

/// The window may reach at most `reach` cells beyond the patch.
#[inline(always)]
pub(super) fn step<S: SumVector, const IS_SIMPLE: bool>(
    patch: Patch<'_>,
    reach: usize,
    outcomes: &Outcomes,
    scratch: &mut RowBuffer,
    results: &mut [u8],
) {
    let Patch { window, stride, left, top, width, height, .. } = patch;
    assert!(window.len() >= S::CELLS);
    let side = 2 * reach + 1;
    // A row of totals starts just left of the first cell's square, and ends with the last cell's.
    let window_start = reach + 1 - left;
    let window_end = window_start + stride;
    let totals_end = width.next_multiple_of(S::CELLS) + side;
    let totals_stride = Patch::stride_for(window_end.max(totals_end + S::CELLS));
    let band_rows = (BAND_BYTES / (totals_stride * size_of::<S::Word>())).max(LEAST_BAND_ROWS).min(height);
    let (columns, totals) = scratch.scratch::<S::Word>(stride + band_rows * totals_stride).split_at_mut(stride);

    for x in (0..stride).step_by(S::CELLS) {
        let mut sums = S::splat(0);
        for row in window.chunks_exact(stride).take(top + reach) {
            sums = sums.minus(S::widen(S::Cells::load(&row[x..]).equals(S::Cells::splat(1))));
        }
        sums.store(&mut columns[x..]);
    }
    for x in (0..window_start).step_by(S::CELLS) {
        for row in totals.chunks_exact_mut(totals_stride) {
            S::splat(0).store(&mut row[x..]);
        }
    }

    let outcomes = outcomes.vectors::<S>();
    let result_stride = patch.result_stride();
    for first_row in (0..height).step_by(band_rows) {
        let totals = &mut totals[..band_rows.min(height - first_row) * totals_stride];
        let first_cell = (top + first_row) * stride;

        for x in (0..stride).step_by(S::CELLS) {
            let mut sums = S::load(&columns[x..]);
            let mut entering = first_cell + reach * stride + x;
            for row in totals.chunks_exact_mut(totals_stride) {
                let leaving = entering.wrapping_sub(side * stride);
                sums = sums.plus(S::widen(live_mask::<S::Cells>(window, leaving).minus(live_mask(window, entering))));
                entering += stride;
                let row = &mut row[window_start + x - 1..][..1 + S::CELLS];
                sums.running_total().plus(splat_word(row[0])).store(&mut row[1..]);
            }
            sums.store(&mut columns[x..]);
        }
        for x in (window_end..totals_end).step_by(S::CELLS) {
            for row in totals.chunks_exact_mut(totals_stride) {
                splat_word::<S>(row[window_end - 1]).store(&mut row[x..]);
            }
        }

        for x in (0..width).step_by(S::CELLS) {
            let states = window[first_cell + left..].chunks_exact(stride);
            let results = results[first_row * result_stride..].chunks_exact_mut(result_stride);
            for ((totals, states), results) in totals.chunks_exact(totals_stride).zip(states).zip(results) {
                let sums = S::load(&totals[x + side..]).minus(S::load(&totals[x..]));
                outcomes.next_states::<IS_SIMPLE>(S::Cells::load(&states[x..]), sums).store(&mut results[x..]);
            }
        }
    }
}

#[inline(always)]
fn splat_word<S: SumVector>(word: S::Word) -> S {
    let value: u32 = word.as_();
    S::splat(value as i32)
}

/// The cells in state 1, from `start` on. As a number, a mask is -1 for each.
///
/// A start before the window or after it stands for the zeros at its end.
#[inline(always)]
fn live_mask<C: CellVector>(window: &[u8], start: usize) -> C {
    C::load(&window[start.min(window.len() - C::CELLS)..]).equals(C::splat(1))
}
