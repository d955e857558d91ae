//! Arrays with a byte for each cell: 1 alive, 0 dead, row after row.
//!
//! The neighbours of cell `i` are at `i ± 1`, `i ± stride` and `i ± stride ± 1`, wherever it is, provided that the
//! array has a margin. So the loops run straight through the ends of rows, with no branch, and the compiler is free
//! to do sixteen cells at a time.

use crate::rule::Totalistic;

/// Writes the number of live neighbours of each cell from `start` on.
pub(super) fn count_neighbors(cells: &[u8], stride: usize, start: usize, counts: &mut [u8]) {
    let length = counts.len();
    let [a, b, c, d, e, f, g, h] = neighbors_of(start, stride).map(|first| &cells[first..][..length]);
    for i in 0..length {
        counts[i] = a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i];
    }
}

#[inline]
pub(super) fn neighbors_of(cell: usize, stride: usize) -> [usize; 8] {
    let above = cell - stride;
    let below = cell + stride;
    [above - 1, above, above + 1, cell - 1, cell + 1, below - 1, below, below + 1]
}

/// A rule as the list of [`situation`]s that leave a cell alive. Life has three.
pub(super) struct ByteRule(Vec<u8>);

impl ByteRule {
    pub(super) fn new(rule: Totalistic) -> Self {
        let mut living = Vec::new();
        for cell in 0..=1 {
            for count in 0..=8 {
                if rule.next(cell == 1, count.into()) {
                    living.push(situation(cell, count));
                }
            }
        }
        Self(living)
    }

    /// Replaces each cell's neighbour count with its next state.
    pub(super) fn apply(&self, cells: &[u8], counts: &mut [u8]) {
        let (blocks, rest) = counts.as_chunks_mut::<64>();
        let (cell_blocks, cell_rest) = cells.as_chunks::<64>();
        for (counts, cells) in blocks.iter_mut().zip(cell_blocks) {
            let situations: [u8; 64] = std::array::from_fn(|i| situation(cells[i], counts[i]));
            let mut next = [0; 64];
            for &living in &self.0 {
                for (next, &situation) in next.iter_mut().zip(&situations) {
                    *next |= u8::from(situation == living);
                }
            }
            *counts = next;
        }
        for (count, &cell) in rest.iter_mut().zip(cell_rest) {
            *count = self.0.iter().any(|&living| living == situation(cell, *count)).into();
        }
    }
}

/// A cell's state and its number of live neighbours, in one byte.
#[inline]
fn situation(cell: u8, count: u8) -> u8 {
    2 * count + cell
}

/// Up to 64 cells as bits, the first lowest.
#[inline]
pub(super) fn pack(cells: &[u8]) -> u64 {
    let (eights, rest) = cells.as_chunks::<8>();
    let rest = rest.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell));
    eights.iter().rev().fold(rest, |bits, bytes| bits << 8 | pack_eight(u64::from_le_bytes(*bytes)))
}

/// Eight cells, a byte each, as eight bits. The multiplication lines up their low bits in its top byte.
#[inline]
pub(super) fn pack_eight(cells: u64) -> u64 {
    cells.wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// Reports the live cells of a row that starts at `(x, y)`, as [`super::driver::Algorithm::runs`] does.
pub(super) fn row_runs(row: &[u8], x: i64, y: i64, visit: &mut impl FnMut(i64, i64, u64)) {
    for (x, cells) in (x..).step_by(64).zip(row.chunks(64)) {
        let bits = pack(cells);
        if bits != 0 {
            visit(x, y, bits);
        }
    }
}
