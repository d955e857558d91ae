//! Stepping 64x64 cells without leaving the registers.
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

use super::{Lanes, Logic};

/// Steps a window. Each generation leaves one more ring of cells, from the outside in, with no meaning.
#[inline(always)]
pub(crate) fn advance<V: Lanes, L: Logic>(logic: &mut L, mut cells: [V; 8], generations: u32, is_odd: bool) -> [V; 8] {
    for generation in 0..generations {
        let mut rows = [[cells[0]; 3]; 10];
        for vector in 0..8 {
            rows[vector + 1] = L::digest(cells[vector].shift_left(1), cells[vector], cells[vector].shift_right(1));
        }
        for part in 0..3 {
            rows[0][part] = rows[8][part].previous_lanes();
            rows[9][part] = rows[1][part].next_lanes();
        }
        cells = logic.next(&rows, is_odd ^ (generation % 2 == 1));
    }
    cells
}
