//! Sums over any shape, as a few *taps* into a table of running totals.
//!
//! Taking differences along a direction leaves only those edges of a shape that cross it, and running totals along the
//! same direction undo that. Enough directions leave only the corners. So the cells are totalled along each direction in
//! turn, and a cell's sum is then a tap at each corner, with the weight that the differences left there.
//!
//! ```text
//!   . . . . .      along rows      . . . . .     and columns      + . . - .
//!   . 1 1 1 .     ----------->     - . . + .     ----------->     . . . . .
//!   . 1 1 1 .                      - . . + .                      - . . + .
//! ```
//!
//! A diamond comes to 8 taps at any range, and the Gaussian to 9. A circle keeps two for each column. The directions are
//! picked by trying each likely set on the weights, so custom shapes gain from whatever regularity they have.

use std::collections::BTreeMap;

use num_traits::WrappingAdd;

use super::outcome::Outcomes;
use super::patch::{Patch, RowBuffer};
use super::vector::{CellVector, SumVector, WIDEST_STRIP};
use super::weights::WeightSquare;

/// Taps lie up to this much further out than the shape.
pub(super) const TAP_MARGIN: usize = 3;

/// Rows that are summed together. Those past the end of a patch read the margin below it.
const MOST_ROWS: usize = TAP_MARGIN + 1;

/// A step across and down.
type TotalDirection = (isize, isize);

const ROW: TotalDirection = (1, 0);
const COLUMN: TotalDirection = (0, 1);
const DIAGONAL: TotalDirection = (1, 1);
const ANTIDIAGONAL: TotalDirection = (-1, 1);

/// Each with the shapes that it suits.
const DIRECTION_SETS: [&[TotalDirection]; 9] = [
    &[],                                    // small or irregular ones
    &[COLUMN],                              // circles
    &[ROW, COLUMN],                         // crosses and hashes
    &[DIAGONAL, ANTIDIAGONAL],              // diamonds and saltires
    &[ROW, COLUMN, DIAGONAL],               // hexagons, asterisks and tripods
    &[ROW, DIAGONAL, ANTIDIAGONAL],         // triangles
    &[ROW, COLUMN, DIAGONAL, ANTIDIAGONAL], // stars
    &[ROW, ROW, COLUMN, COLUMN],            // the Gaussian
    &[(2, 0), (0, 2)],                      // checkerboards
];

/// How to compute the sums.
pub(super) struct TapPlan {
    directions: &'static [TotalDirection],
    /// The shape's taps, and on triangles those of the shape upside down.
    shapes: Vec<Vec<TapGroup>>,
    /// The value of each state less that of state 0, as a signed byte. `None` counts state 1 alone.
    state_values: Option<Box<[u8; 256]>>,
}

/// The taps that have one weight.
struct TapGroup {
    weight: i32,
    /// Across and down from the cell.
    places: Vec<(i16, i16)>,
}

impl TapPlan {
    pub(super) fn new(square: &WeightSquare, is_triangular: bool, state_values: Option<Box<[u8; 256]>>) -> Self {
        let margin = square.reach + TAP_MARGIN;
        let stride = 2 * margin + 1;
        let padded = |is_flipped: bool| {
            let mut weights = vec![0; stride * stride];
            for (y, row) in square.weights.chunks(square.side()).enumerate() {
                let y = if is_flipped { square.side() - 1 - y } else { y };
                weights[(y + TAP_MARGIN) * stride + TAP_MARGIN..][..row.len()].copy_from_slice(row);
            }
            weights
        };
        let upright = padded(false);
        let cost = |directions: &&[TotalDirection]| {
            let taps = differences(&upright, stride, directions).iter().filter(|&&weight| weight != 0).count();
            taps + totalling_cost(directions)
        };
        let directions = DIRECTION_SETS.into_iter().min_by_key(cost).unwrap_or_default();

        let mut shapes = vec![group_taps(&differences(&upright, stride, directions), margin)];
        if is_triangular {
            shapes.push(group_taps(&differences(&padded(true), stride, directions), margin));
        }
        Self { directions, shapes, state_values }
    }

    pub(super) fn tap_count(&self) -> usize {
        self.shapes.iter().flatten().map(|group| group.places.len()).sum()
    }

    /// The work for each cell of the window, counted in taps.
    pub(super) fn table_cost(&self) -> usize {
        3 + totalling_cost(self.directions)
    }

    /// The window must reach the shape's range and [`TAP_MARGIN`] beyond the patch.
    #[inline(always)]
    pub(super) fn step<S: SumVector, const IS_SIMPLE: bool>(
        &self,
        patch: Patch<'_>,
        outcomes: &Outcomes,
        scratch: &mut RowBuffer,
        results: &mut [u8],
    ) {
        let Patch { window, stride, left, top, width, height, .. } = patch;
        let table = scratch.scratch::<S::Word>(window.len());
        self.fill_values::<S>(window, table);
        for &(across, down) in self.directions {
            total_along::<S>(table, (down * stride as isize + across) as usize);
        }

        let outcomes = outcomes.vectors::<S>();
        let every_other: [u8; WIDEST_STRIP + 1] = std::array::from_fn(|x| if x % 2 == 1 { u8::MAX } else { 0 });
        let result_stride = patch.result_stride();
        for first_row in (0..height).step_by(rows_at_once::<S>()) {
            for x in (0..width).step_by(S::CELLS) {
                let first_cell = (top + first_row) * stride + left + x;
                for (flips, shape) in self.shapes.iter().enumerate() {
                    let sums = sum_taps::<S>(shape, table, first_cell, stride);
                    for row in 0..rows_at_once::<S>() {
                        let y = first_row + row;
                        if y == height {
                            break;
                        }
                        let states = S::Cells::load(&window[first_cell + row * stride..]);
                        let results = &mut results[y * result_stride + x..];
                        let mut next = outcomes.next_states::<IS_SIMPLE>(states, sums[row]);
                        if flips == 1 {
                            let is_flipped =
                                S::Cells::load(&every_other[(y + usize::from(patch.starts_flipped)) % 2..]);
                            next = is_flipped.select(next, S::Cells::load(results));
                        }
                        next.store(results);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn fill_values<S: SumVector>(&self, window: &[u8], table: &mut [S::Word]) {
        let one = S::Cells::splat(1);
        for (states, words) in window.chunks_exact(S::CELLS).zip(table.chunks_exact_mut(S::CELLS)) {
            let values = match &self.state_values {
                Some(values) => {
                    let mut bytes = [0; WIDEST_STRIP];
                    for (byte, &state) in bytes.iter_mut().zip(states) {
                        *byte = values[usize::from(state)];
                    }
                    S::Cells::load(&bytes)
                }
                None => S::Cells::load(states).equals(one).and(one),
            };
            S::widen(values).store(words);
        }
    }
}

/// Counted in taps. It allows for the window being larger than the patch.
fn totalling_cost(directions: &[TotalDirection]) -> usize {
    let cost = |direction: &TotalDirection| match direction {
        &ROW => 6,
        (_, 0) => 40,
        _ => 3,
    };
    directions.iter().map(cost).sum()
}

/// Along each direction in turn, each weight less the next.
fn differences(weights: &[i32], stride: usize, directions: &[TotalDirection]) -> Vec<i32> {
    let mut weights = weights.to_vec();
    for &(across, down) in directions {
        let step = (down * stride as isize + across) as usize;
        for index in 0..weights.len() - step {
            weights[index] -= weights[index + step];
        }
    }
    weights
}

/// `weights` is a square that reaches `margin` from its centre.
fn group_taps(weights: &[i32], margin: usize) -> Vec<TapGroup> {
    let stride = 2 * margin + 1;
    let from_center = |position: usize| position as i16 - margin as i16;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight != 0) {
        groups.entry(weight).or_default().push((from_center(index % stride), from_center(index / stride)));
    }
    groups.into_iter().map(|(weight, places)| TapGroup { weight, places }).collect()
}

/// Adds to each word the total that lies `step` before it. Rows run on into each other, which the taps cancel.
#[inline(always)]
fn total_along<S: SumVector>(table: &mut [S::Word], step: usize) {
    if step == 1 {
        let mut carried = S::splat(0);
        for words in table.chunks_exact_mut(S::CELLS) {
            let totals = S::load(words).running_total();
            totals.plus(carried).store(words);
            carried = carried.plus(totals.last());
        }
    } else if step < S::CELLS {
        for index in step..table.len() {
            table[index] = table[index].wrapping_add(&table[index - step]);
        }
    } else {
        // What is left over at the end lies past the last row.
        for index in (step..=table.len() - S::CELLS).step_by(S::CELLS) {
            S::load(&table[index..]).plus(S::load(&table[index - step..])).store(&mut table[index..]);
        }
    }
}

/// As many as keep their sums in half of the registers.
const fn rows_at_once<S: SumVector>() -> usize {
    if size_of::<S::Word>() == 4 { MOST_ROWS / 2 } else { MOST_ROWS }
}

/// The sums for the vector that starts at `cell`, and for those below it, which share the work of finding each tap.
#[inline(always)]
fn sum_taps<S: SumVector>(groups: &[TapGroup], table: &[S::Word], cell: usize, stride: usize) -> [S; MOST_ROWS] {
    // Of one length, so that one check of a tap's bounds does for all.
    let length = table.len() - (MOST_ROWS - 1) * stride;
    let mut tables = [table; MOST_ROWS];
    for row in 0..MOST_ROWS {
        tables[row] = &table[row * stride..][..length];
    }
    let mut sums = [S::splat(0); MOST_ROWS];
    for group in groups {
        let mut group_sums = [S::splat(0); MOST_ROWS];
        for &(across, down) in &group.places {
            let tap = cell.wrapping_add_signed(isize::from(down) * stride as isize + isize::from(across));
            for row in 0..rows_at_once::<S>() {
                group_sums[row] = group_sums[row].plus(S::load(&tables[row][tap..]));
            }
        }
        for row in 0..rows_at_once::<S>() {
            sums[row] = match group.weight {
                1 => sums[row].plus(group_sums[row]),
                -1 => sums[row].minus(group_sums[row]),
                weight => sums[row].plus(group_sums[row].times(S::splat(weight))),
            };
        }
    }
    sums
}
