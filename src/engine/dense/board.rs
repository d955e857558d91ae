//! A packed rectangle of cells with a ring of ghosts.
//!
//! Rows follow each other in one array of words, the leftmost cell in the lowest bit. The first word of each row is
//! padding whose top bit is the left ghost, and the rest is whole vectors. One row of ghosts lies above.
//! Between generations every bit outside the rectangle is 0.

use rayon::prelude::*;

use crate::base::budget;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::kernel::{Kernel, Lanes, Logic, Task};
use crate::pattern::Leaf;
use crate::platform::arena::Arena;
use crate::rule::Grid;

/// Rows that the kernel steps at once.
const BAND: usize = 8;
/// Bands that are stepped down one column before the next, so that their rows stay in the first-level cache.
const BANDS_AT_ONCE: usize = 4;

pub(super) struct Board {
    area: Area,
    /// Words in a row.
    stride: usize,
    cells: Arena<u64>,
    next: Arena<u64>,
    /// For each word of a row, the bits that are cells of the area.
    masks: Vec<u64>,
    /// The bit of each ghost that stands for a cell of the area, and that cell's bit.
    ghosts: Vec<[usize; 2]>,
}

impl Board {
    /// An empty board, if it fits in `budget` beside `in_use` bytes.
    pub(super) fn new(area: Area, grid: Grid, budget: u64, in_use: u64) -> Result<Self> {
        let (width, height) = (area.width() as u128, area.height() as u128);
        let stride = 1 + (width + 1).div_ceil(64).next_multiple_of(8);
        let words = stride * (height.next_multiple_of(BAND as u128) + 3);
        if 16 * words + 32 * (width + height + 2) + u128::from(in_use) > u128::from(budget) {
            return Err(budget::exceeded(format!("a packed grid of {width}x{height} cells"), budget));
        }
        let (stride, words, width) = (stride as usize, words as usize, width as usize);
        let mask = |word: usize| u64::MAX.unbounded_shr((64 * word).saturating_sub(width).min(64) as u32);
        let masks = (0..stride).map(|word| if word == 0 { 0 } else { mask(word) }).collect();
        let mut board =
            Self { area, stride, cells: Arena::new(words)?, next: Arena::new(words)?, masks, ghosts: Vec::new() };

        let (ring, around_grid) = (area.grown(1), grid.area().grown(1));
        let rows = (ring.left..ring.right).flat_map(|x| [(x, ring.top), (x, area.bottom)]);
        let columns = (area.top..area.bottom).flat_map(|y| [(ring.left, y), (area.right, y)]);
        // Scattered, so that consecutive copies do not wait on each other's writes to one word.
        let mut ghosts: Vec<_> = (rows.chain(columns).filter(|&(x, y)| around_grid.contains(x, y)))
            .filter_map(|(x, y)| {
                let (source_x, source_y) = grid.resolve(x, y).filter(|&(x, y)| area.contains(x, y))?;
                Some([board.bit(x, y), board.bit(source_x, source_y)])
            })
            .collect();
        ghosts.sort_by_key(|[ghost, _]| ghost % 64);
        board.ghosts = ghosts;
        Ok(board)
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
        let (cells, stride, height) = (&mut self.cells[..], self.stride, self.area.height() as usize);
        for &[ghost, source] in &self.ghosts {
            cells[ghost / 64] |= (cells[source / 64] >> (source % 64) & 1) << (ghost % 64);
        }

        let rows_each = height.div_ceil(kernels.len()).next_multiple_of(BAND);
        let next = &mut self.next[stride..][..stride * height.next_multiple_of(BAND)];
        let step = |(index, (next, kernel)): (usize, (&mut [u64], &mut Kernel))| {
            kernel.run(Rows { cells: &cells[index * rows_each * stride..], next, masks: &self.masks, is_odd });
        };
        match kernels {
            [kernel] => step((0, (next, kernel))),
            _ => next.par_chunks_mut(rows_each * stride).zip(kernels).enumerate().for_each(step),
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
            let (first, last) = (row.iter().position(|&word| word != 0)?, row.iter().rposition(|&word| word != 0)?);
            let left = self.area.left + 64 * (first as i64 - 1) + i64::from(row[first].trailing_zeros());
            let right = self.area.left + 64 * last as i64 - i64::from(row[last].leading_zeros());
            Some(Area { left, right, top: y, bottom: y + 1 })
        };
        rows.filter_map(row_bounds).reduce(Area::union)
    }

    /// Brings to life a leaf's cells, which are all within the area.
    pub(super) fn add_leaf(&mut self, x: i64, y: i64, leaf: &Leaf) {
        for (y, &row) in (y..).zip(&leaf.0).filter(|&(_, &row)| row != 0) {
            let bit = self.bit(x, y);
            let wide = u128::from(row) << (bit % 64);
            self.cells[bit / 64] |= wide as u64;
            self.cells[bit / 64 + 1] |= (wide >> 64) as u64;
        }
    }

    /// The occupied leaves that overlap `region`, with their positions.
    pub(super) fn leaves(&self, region: Area) -> impl Iterator<Item = (i64, i64, Leaf)> {
        let Area { left, top, right, bottom } = region.intersection(self.area).unwrap_or(Area::new(0, 0, 0, 0));
        let corners =
            (top & !15..bottom).step_by(16).flat_map(move |y| (left & !15..right).step_by(16).map(move |x| (x, y)));
        let row = |x: i64, y: i64| {
            if !(self.area.top..self.area.bottom).contains(&y) {
                return 0;
            }
            let bit = self.bit(x, y);
            ((u128::from(self.cells[bit / 64]) | u128::from(self.cells[bit / 64 + 1]) << 64) >> (bit % 64)) as u16
        };
        let leaves = corners.map(move |(x, y)| (x, y, Leaf(std::array::from_fn(|index| row(x, y + index as i64)))));
        leaves.filter(|(.., leaf)| !leaf.is_empty())
    }

    /// Where a cell is kept, for up to a word left of the area and a row above it.
    fn bit(&self, x: i64, y: i64) -> usize {
        (y - self.area.top + 1) as usize * self.stride * 64 + (x - self.area.left + 64) as usize
    }
}

/// Computes the whole bands of `next` from `cells`, which starts one row higher.
struct Rows<'a> {
    cells: &'a [u64],
    next: &'a mut [u64],
    masks: &'a [u64],
    is_odd: bool,
}

impl Task for Rows<'_> {
    type Output = ();

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let stride = self.masks.len();
        for (group, next) in self.next.chunks_mut(BANDS_AT_ONCE * BAND * stride).enumerate() {
            let cells = &self.cells[group * BANDS_AT_ONCE * BAND * stride..];
            for word in (1..stride).step_by(8) {
                let mask = load::<V>(self.masks, word);
                let mut rows = [digest::<V, L>(cells, word); 10];
                rows[9] = digest::<V, L>(cells, stride + word);
                for first in (0..next.len() / stride).step_by(BAND) {
                    (rows[0], rows[1]) = (rows[8], rows[9]);
                    for row in 2..10 {
                        rows[row] = digest::<V, L>(cells, (first + row) * stride + word);
                    }
                    let stepped = logic.next(&rows, self.is_odd);
                    for row in 0..BAND {
                        next[(first + row) * stride + word..][..8].copy_from_slice(&stepped[row].and(mask).words());
                    }
                }
            }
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

#[inline(always)]
fn digest<V: Lanes, L: Logic>(cells: &[u64], at: usize) -> [V; 3] {
    let cells = &cells[at - 1..][..10];
    let center = load::<V>(cells, 1);
    let west = center.shift_left(1).or(load::<V>(cells, 0).shift_right(63));
    let east = center.shift_right(1).or(load::<V>(cells, 2).shift_left(63));
    L::digest(west, center, east)
}
