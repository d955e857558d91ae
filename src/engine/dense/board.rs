//! A packed rectangle of cells with a ring of ghosts.
//!
//! Rows follow each other in one array of words, the leftmost cell in the lowest bit. The first word of each row is
//! padding whose top bit is the left ghost, and the rest is whole vectors. One row of ghosts lies above.
//! Between generations every bit outside the rectangle is 0.

use rayon::prelude::*;

use crate::base::budget;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::kernel::{Kernel, KernelTask, Lanes, Logic};
use crate::pattern::Leaf;
use crate::platform::arena::Arena;
use crate::rule::Grid;

/// Rows that the kernel steps at once.
const BAND: usize = 8;
/// Bands that are stepped down one column before the next, so that their rows stay in the first-level cache.
const BANDS_AT_ONCE: usize = 4;
/// The words in one of the kernel's vectors.
const VECTOR_WORDS: usize = 8;
/// A row of ghosts above and one below, and a row for the kernel's last loads to run into.
const EXTRA_ROWS: u128 = 3;

pub(super) struct PackedBoard {
    area: Area,
    /// Words in a row.
    stride: usize,
    cells: Arena<u64>,
    next: Arena<u64>,
    /// For each word of a row, the bits that are cells of the area.
    masks: Vec<u64>,
    ghosts: Vec<Ghost>,
}

/// A cell just outside the area that the grid joins to one inside it. Both are given as bits of the array.
struct Ghost {
    bit: usize,
    source_bit: usize,
}

impl PackedBoard {
    /// An empty board, if it fits in `budget` beside `in_use` bytes.
    pub(super) fn new(area: Area, grid: Grid, budget: u64, in_use: u64) -> Result<Self> {
        if Self::bytes_for(area) + u128::from(in_use) > u128::from(budget) {
            let board = format!("a packed grid of {}x{} cells", area.width(), area.height());
            return Err(budget::exceeded(board, budget));
        }
        let stride = row_words(area) as usize;
        let words = array_words(area) as usize;
        let mut board = Self {
            area,
            stride,
            cells: Arena::new(words)?,
            next: Arena::new(words)?,
            masks: row_masks(area.width() as usize, stride),
            ghosts: Vec::new(),
        };
        board.ghosts = board.find_ghosts(grid);
        Ok(board)
    }

    /// The most that a board of this area takes.
    pub(super) fn bytes_for(area: Area) -> u128 {
        let most_ghosts = 2 * (area.width() as u128 + area.height() as u128 + 2);
        2 * array_words(area) * size_of::<u64>() as u128 + most_ghosts * size_of::<Ghost>() as u128
    }

    fn find_ghosts(&self, grid: Grid) -> Vec<Ghost> {
        let area = self.area;
        let ring = area.grown(1);
        let above_and_below = (ring.left..ring.right).flat_map(|x| [(x, ring.top), (x, area.bottom)]);
        let left_and_right = (area.top..area.bottom).flat_map(|y| [(ring.left, y), (area.right, y)]);
        let around_grid = grid.area().grown(1);
        let mut ghosts = Vec::new();
        for (x, y) in above_and_below.chain(left_and_right) {
            if around_grid.contains(x, y)
                && let Some((source_x, source_y)) = grid.resolve(x, y)
                && area.contains(source_x, source_y)
            {
                ghosts.push(Ghost { bit: self.bit(x, y), source_bit: self.bit(source_x, source_y) });
            }
        }
        // Scattered, so that consecutive copies do not wait on each other's writes to one word.
        ghosts.sort_by_key(|ghost| ghost.bit % 64);
        ghosts
    }

    pub(super) fn area(&self) -> Area {
        self.area
    }

    pub(super) fn bytes(&self) -> u64 {
        (2 * size_of_val(&*self.cells) + size_of_val(&*self.ghosts)) as u64
    }

    /// The cells that a generation computes, padding included.
    pub(super) fn stepped_cells(&self) -> u64 {
        self.cells.len() as u64 * 64
    }

    /// Steps one generation, with a thread for each kernel.
    pub(super) fn step(&mut self, kernels: &mut [Kernel], is_odd: bool) {
        let stride = self.stride;
        let height = self.area.height() as usize;
        let cells = &mut self.cells[..];
        for &Ghost { bit, source_bit } in &self.ghosts {
            let state = cells[source_bit / 64] >> (source_bit % 64) & 1;
            cells[bit / 64] |= state << (bit % 64);
        }

        let words_per_thread = stride * height.div_ceil(kernels.len()).next_multiple_of(BAND);
        let next = &mut self.next[stride..][..stride * height.next_multiple_of(BAND)];
        let step_part = |part: usize, next: &mut [u64], kernel: &mut Kernel| {
            kernel.run(StepRows { cells: &cells[part * words_per_thread..], next, masks: &self.masks, is_odd });
        };
        if let [kernel] = kernels {
            step_part(0, next, kernel);
        } else {
            let parts = next.par_chunks_mut(words_per_thread).zip(kernels).enumerate();
            parts.for_each(|(part, (next, kernel))| step_part(part, next, kernel));
        }

        // Only cells of the area may stay: clear the old ghosts, and the rows that filled up the last band.
        self.next[..stride].fill(0);
        self.next[stride * (height + 1)..].fill(0);
        std::mem::swap(&mut self.cells, &mut self.next);
    }

    pub(super) fn population(&self) -> u64 {
        self.cells.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub(super) fn bounds(&self) -> Option<Area> {
        let rows = (self.area.top - 1..).zip(self.cells.chunks(self.stride));
        let row_bounds = |(y, row): (i64, &[u64])| {
            let first = row.iter().position(|&word| word != 0)?;
            let last = row.iter().rposition(|&word| word != 0)?;
            let left = self.area.left + 64 * (first as i64 - 1) + i64::from(row[first].trailing_zeros());
            let right = self.area.left + 64 * last as i64 - i64::from(row[last].leading_zeros());
            Some(Area { left, right, top: y, bottom: y + 1 })
        };
        rows.filter_map(row_bounds).reduce(Area::union)
    }

    /// Brings to life a leaf's cells, which are all within the area.
    pub(super) fn add_leaf(&mut self, x: i64, y: i64, leaf: &Leaf) {
        for (y, &row) in (y..).zip(&leaf.0) {
            // An empty row may lie outside the area.
            if row == 0 {
                continue;
            }
            let bit = self.bit(x, y);
            let wide = u128::from(row) << (bit % 64);
            self.cells[bit / 64] |= wide as u64;
            self.cells[bit / 64 + 1] |= (wide >> 64) as u64;
        }
    }

    /// The occupied leaves that overlap `region`, with their positions.
    pub(super) fn leaves(&self, region: Area) -> impl Iterator<Item = (i64, i64, Leaf)> {
        let Area { left, top, right, bottom } = region.intersection(self.area).unwrap_or(Area::new(0, 0, 0, 0));
        let leaf_starts = |from: i64, to: i64| (from - from.rem_euclid(Leaf::SIDE)..to).step_by(Leaf::SIDE as usize);
        let corners = leaf_starts(top, bottom).flat_map(move |y| leaf_starts(left, right).map(move |x| (x, y)));
        corners.filter_map(|(x, y)| {
            let leaf = Leaf(std::array::from_fn(|row| self.leaf_row(x, y + row as i64)));
            (!leaf.is_empty()).then_some((x, y, leaf))
        })
    }

    /// The 16 cells that start at `(x, y)`.
    #[inline]
    fn leaf_row(&self, x: i64, y: i64) -> u16 {
        if !(self.area.top..self.area.bottom).contains(&y) {
            return 0;
        }
        let bit = self.bit(x, y);
        let two_words = u128::from(self.cells[bit / 64]) | u128::from(self.cells[bit / 64 + 1]) << 64;
        (two_words >> (bit % 64)) as u16
    }

    /// Where a cell is kept, for up to a word left of the area and a row above it.
    fn bit(&self, x: i64, y: i64) -> usize {
        (y - self.area.top + 1) as usize * self.stride * 64 + (x - self.area.left + 64) as usize
    }
}

/// A word of padding, and whole vectors for the cells and the right ghost.
fn row_words(area: Area) -> u128 {
    1 + (area.width() as u128 + 1).div_ceil(64).next_multiple_of(VECTOR_WORDS as u128)
}

fn array_words(area: Area) -> u128 {
    row_words(area) * ((area.height() as u128).next_multiple_of(BAND as u128) + EXTRA_ROWS)
}

/// For each word of a row, the bits that are among its `width` cells.
fn row_masks(width: usize, stride: usize) -> Vec<u64> {
    let mut masks = vec![0; stride];
    for (word, mask) in masks[1..].iter_mut().enumerate() {
        let cells = width.saturating_sub(64 * word).min(64);
        *mask = u64::MAX.unbounded_shr(64 - cells as u32);
    }
    masks
}

/// Computes the whole bands of `next` from `cells`, which starts one row higher.
struct StepRows<'a> {
    cells: &'a [u64],
    next: &'a mut [u64],
    masks: &'a [u64],
    is_odd: bool,
}

impl KernelTask for StepRows<'_> {
    type Output = ();

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let stride = self.masks.len();
        for (group, next) in self.next.chunks_mut(BANDS_AT_ONCE * BAND * stride).enumerate() {
            let cells = &self.cells[group * BANDS_AT_ONCE * BAND * stride..];
            for word in (1..stride).step_by(VECTOR_WORDS) {
                let mask = load::<V>(self.masks, word);
                // A band with a row on either side. Its last two rows are the next band's first two.
                let mut rows = [digest::<V, L>(cells, word); BAND + 2];
                rows[BAND + 1] = digest::<V, L>(cells, stride + word);
                for first in (0..next.len() / stride).step_by(BAND) {
                    rows[0] = rows[BAND];
                    rows[1] = rows[BAND + 1];
                    for row in 2..BAND + 2 {
                        rows[row] = digest::<V, L>(cells, (first + row) * stride + word);
                    }
                    let stepped = logic.next(&rows, self.is_odd);
                    for row in 0..BAND {
                        let vector = &mut next[(first + row) * stride + word..][..VECTOR_WORDS];
                        vector.copy_from_slice(&stepped[row].and(mask).words());
                    }
                }
            }
            // Clears the left ghosts of two generations ago.
            for row in next.chunks_mut(stride) {
                row[0] = 0;
            }
        }
    }
}

#[inline(always)]
fn load<V: Lanes>(words: &[u64], at: usize) -> V {
    V::load(words[at..].first_chunk().expect("the board ends in a spare row"))
}

/// The vector at word `at`, with its cells' west and east neighbours, in the form that the rule's logic takes.
#[inline(always)]
fn digest<V: Lanes, L: Logic>(cells: &[u64], at: usize) -> [V; 3] {
    let cells = &cells[at - 1..][..VECTOR_WORDS + 2];
    let center = load::<V>(cells, 1);
    let west = center.shift_left(1).or(load::<V>(cells, 0).shift_right(63));
    let east = center.shift_right(1).or(load::<V>(cells, 2).shift_left(63));
    L::digest(west, center, east)
}
