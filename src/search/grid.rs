//! A square of cells, laid out so that the kernel's window can be loaded from any multiple of eight cells.
//!
//! A word is 64 cells of a row, leftmost in bit 0, and a *strip* is a column of words. The kernel wants rows 8 apart in
//! one vector, so a strip keeps those rows together, in eight *combs*:
//!
//! ```text
//! comb 0: rows 0, 8, 16, ...    comb 1: rows 1, 9, 17, ...    ...    comb 7: rows 7, 15, 23, ...
//! ```
//!
//! A vector of a window is then eight consecutive words of two neighbouring strips, shifted together.

use std::ops::RangeInclusive;

use crate::base::geometry::Area;
use crate::kernel::Lanes;

pub(super) const SIDE: i64 = 2048;
/// Cells are kept this far inside the square, so that a row or a window around any of them can be read.
pub(super) const USABLE: Area = Area::new(64, 64, SIDE - 128, SIDE - 128);

/// Eight spare words keep the combs from competing for the same lines of the cache.
const COMB_WORDS: usize = SIDE as usize / 8 + 8;
const STRIP_WORDS: usize = 8 * COMB_WORDS;
/// From the first word of a window to past its last.
const WINDOW_WORDS: usize = STRIP_WORDS + 7 * COMB_WORDS + 8;

pub(super) type Cell = (i64, i64);

pub(super) struct BitGrid {
    words: Box<[u64]>,
}

impl BitGrid {
    pub(super) fn new() -> Self {
        Self { words: vec![0; (SIDE as usize / 64 + 1) * STRIP_WORDS].into() }
    }

    /// The 64 cells from `(x, y)` rightward.
    #[inline(always)]
    pub(super) fn row(&self, x: i64, y: i64) -> u64 {
        let at = index(x as usize / 64, y);
        let both = u128::from(self.words[at + STRIP_WORDS]) << 64 | u128::from(self.words[at]);
        (both >> (x as u32 % 64)) as u64
    }

    #[inline(always)]
    pub(super) fn flip_row(&mut self, x: i64, y: i64, cells: u64) {
        let at = index(x as usize / 64, y);
        let both = u128::from(cells) << (x as u32 % 64);
        self.words[at + STRIP_WORDS] ^= (both >> 64) as u64;
        self.words[at] ^= both as u64;
    }

    #[inline(always)]
    pub(super) fn word(&self, strip: usize, y: i64) -> u64 {
        self.words[index(strip, y)]
    }

    /// Whether the eight words from row `8 * block_row` down are all empty.
    #[inline(always)]
    pub(super) fn is_band_empty(&self, strip: usize, block_row: usize) -> bool {
        let words = &self.words[strip * STRIP_WORDS + block_row..][..=7 * COMB_WORDS];
        (0..8).fold(0, |any, comb| any | words[comb * COMB_WORDS]) == 0
    }

    #[inline]
    pub(super) fn is_empty_in(&self, area: Area) -> bool {
        let mut found = 0;
        let mut x = area.left;
        while x < area.right {
            let columns = !u64::MAX.unbounded_shl((area.right - x) as u32);
            for y in area.top..area.bottom {
                found |= self.row(x, y) & columns;
            }
            x += 64;
        }
        found == 0
    }

    /// The live cells in `area`, and maybe some beside it.
    pub(super) fn cells_around(&self, area: Area) -> Vec<Cell> {
        let mut cells = Vec::new();
        for strip in strips_of(area) {
            for y in area.top..area.bottom {
                let mut word = self.word(strip, y);
                while word != 0 {
                    cells.push((64 * strip as i64 + i64::from(word.trailing_zeros()), y));
                    word &= word - 1;
                }
            }
        }
        cells
    }

    /// Clears `area`, and maybe some cells beside it.
    pub(super) fn clear_around(&mut self, area: Area) {
        for words in comb_parts(area) {
            self.words[words].fill(0);
        }
    }

    /// Copies `area`, and maybe some cells beside it.
    pub(super) fn copy_around(&mut self, source: &Self, area: Area) {
        for words in comb_parts(area) {
            self.words[words.clone()].copy_from_slice(&source.words[words]);
        }
    }

    /// The window whose top left block of 8x8 cells is in that column and row.
    #[inline(always)]
    pub(super) fn load<V: Lanes>(&self, column: i32, row: i32) -> [V; 8] {
        let words = &self.words[column as usize / 8 * STRIP_WORDS + row as usize..][..WINDOW_WORDS];
        let shift = column as u32 % 8 * 8;
        let mut window = [V::splat(0); 8];
        for (comb, vector) in window.iter_mut().enumerate() {
            let left = load_eight::<V>(words, comb * COMB_WORDS);
            let right = load_eight::<V>(words, comb * COMB_WORDS + STRIP_WORDS);
            *vector = left.shift_right(shift).or(right.shift_left(64 - shift));
        }
        window
    }

    /// Writes the cells of a window that `mask` picks in each of its vectors.
    #[inline(always)]
    pub(super) fn store<V: Lanes>(&mut self, column: i32, row: i32, window: [V; 8], mask: V) {
        let words = &mut self.words[column as usize / 8 * STRIP_WORDS + row as usize..][..WINDOW_WORDS];
        let shift = column as u32 % 8 * 8;
        let left_mask = mask.shift_left(shift);
        let right_mask = mask.shift_right(64 - shift);
        for (comb, vector) in window.into_iter().enumerate() {
            blend_eight(words, comb * COMB_WORDS, vector.shift_left(shift), left_mask);
            blend_eight(words, comb * COMB_WORDS + STRIP_WORDS, vector.shift_right(64 - shift), right_mask);
        }
    }
}

#[inline(always)]
fn index(strip: usize, y: i64) -> usize {
    strip * STRIP_WORDS + y as usize % 8 * COMB_WORDS + y as usize / 8
}

#[inline(always)]
pub(super) fn strips_of(area: Area) -> RangeInclusive<usize> {
    area.left as usize / 64..=(area.right - 1) as usize / 64
}

/// The words of each comb that hold any of the area.
fn comb_parts(area: Area) -> impl Iterator<Item = RangeInclusive<usize>> {
    let combs = strips_of(area).flat_map(|strip| (0..8).map(move |comb| strip * STRIP_WORDS + comb * COMB_WORDS));
    combs.map(move |first| first + area.top as usize / 8..=first + (area.bottom - 1) as usize / 8)
}

#[inline(always)]
fn load_eight<V: Lanes>(words: &[u64], at: usize) -> V {
    let mut eight = [0; 8];
    eight.copy_from_slice(&words[at..at + 8]);
    V::load(&eight)
}

#[inline(always)]
fn blend_eight<V: Lanes>(words: &mut [u64], at: usize, cells: V, mask: V) {
    let blended = mask.select(cells, load_eight(words, at));
    words[at..at + 8].copy_from_slice(&blended.words());
}
