//! The 64x64 cells that the kernel steps at once, which fit in the registers of AVX-512.
//!
//! Lane `l` of vector `v` holds row `8l + v`, with the leftmost cell in bit 0. A row's neighbours above and below are
//! then the same lane of other vectors, and only the first and last vector need their lanes moved.
//!
//! ```text
//!            lane 0   lane 1   ...   lane 7
//! vector 0   row 0    row 8          row 56
//! vector 1   row 1    row 9          row 57
//!   ...
//! vector 7   row 7    row 15         row 63
//! ```

use super::gates::Gates;
use super::lanes::Slide;
use super::logic::{Digest, Logic};

/// Each word is a whole row, so a cell's left and right neighbours are a shift away.
#[inline(always)]
pub(super) fn digest<G: Gates, L: Logic>(rows: G) -> Digest<G> {
    L::digest(rows.shift_left(1), rows, rows.shift_right(1))
}

/// The rows above the first vector's, and those below the last's.
#[inline(always)]
pub(super) fn outer_rows<V: Slide>(first: Digest<V>, last: Digest<V>) -> [Digest<V>; 2] {
    [
        [last[0].previous_lanes(), last[1].previous_lanes(), last[2].previous_lanes()],
        [first[0].next_lanes(), first[1].next_lanes(), first[2].next_lanes()],
    ]
}
