//! A packed rectangle of cells with a ring of ghosts.
//!
//! Rows follow each other in one array of words, the leftmost cell in the lowest bit. The first word of each row is
//! padding whose top bit is the left ghost, and the rest is whole vectors. One row of ghosts lies above.
//! Between generations every bit outside the rectangle is 0.
//!
//! With several bit planes, each row is there once for each plane before the next row starts.

use std::ops::Range;

use rayon::prelude::*;

use super::rows::{BAND, StepRows, VECTOR_WORDS};
use crate::base::budget;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::kernel::Kernel;
use crate::pattern::{BIT_PLANES, Leaf, StateLeaf};
use crate::platform::arena::Arena;
use crate::rule::Grid;

/// A row of ghosts above and one below, and a row for the kernel's last loads to run into.
const EXTRA_ROWS: u128 = 3;

pub(super) struct PackedBoard {
    area: Area,
    planes: usize,
    /// Words in a row of one plane.
    stride: usize,
    cells: Arena<u64>,
    next: Arena<u64>,
    /// For each word of a row, the bits that are cells of the area.
    masks: Vec<u64>,
    ghosts: Vec<Ghost>,
}

/// A cell just outside the area that the grid joins to one inside it. Both are given as bits of the first plane.
struct Ghost {
    bit: usize,
    source_bit: usize,
}

/// A board's cells, lent for a generation.
#[derive(Clone, Copy)]
pub(super) struct BoardRows<'a> {
    /// From the row of ghosts above the area.
    pub cells: &'a [u64],
    /// For each word of a row of one plane, the bits that are cells of the area.
    pub masks: &'a [u64],
    /// Words from one row to the next.
    pub pitch: usize,
}

impl PackedBoard {
    /// An empty board, if it fits in `budget` beside `in_use` bytes.
    pub(super) fn new(area: Area, grid: Grid, planes: usize, budget: u64, in_use: u64) -> Result<Self> {
        if Self::bytes_for(area, planes) + u128::from(in_use) > u128::from(budget) {
            let board = format!("a packed grid of {}x{} cells", area.width(), area.height());
            return Err(budget::exceeded(board, budget));
        }
        let stride = row_words(area) as usize;
        let words = array_words(area) as usize * planes;
        let mut board = Self {
            area,
            planes,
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
    pub(super) fn bytes_for(area: Area, planes: usize) -> u128 {
        let most_ghosts = 2 * (area.width() as u128 + area.height() as u128 + 2);
        2 * array_words(area) * (planes * size_of::<u64>()) as u128 + most_ghosts * size_of::<Ghost>() as u128
    }

    fn find_ghosts(&self, grid: Grid) -> Vec<Ghost> {
        let mut ghosts = Vec::new();
        for [(x, y), (source_x, source_y)] in joins(self.area, grid) {
            ghosts.push(Ghost { bit: self.bit(x, y), source_bit: self.bit(source_x, source_y) });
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

    /// Steps one generation of a board of one plane, with a thread for each kernel.
    pub(super) fn step(&mut self, kernels: &mut [Kernel], is_odd: bool) {
        self.fill_ghosts(0);
        let stride = self.stride;
        let height = self.area.height() as usize;
        let cells = &self.cells[..];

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

    /// Steps one generation by `write_next`, which is given the present cells with the ghosts of the first
    /// `visible_planes`, and the area's rows as they were one generation earlier. It must write only the area's cells.
    pub(super) fn step_by(&mut self, visible_planes: usize, write_next: impl FnOnce(BoardRows<'_>, &mut [u64])) {
        for plane in 0..visible_planes {
            self.fill_ghosts(plane);
        }
        let pitch = self.pitch();
        let height = self.area.height() as usize;
        write_next(
            BoardRows { cells: &self.cells, masks: &self.masks, pitch },
            &mut self.next[pitch..][..pitch * height],
        );

        // These cells may be left as they are next time, so their ghosts must go.
        self.cells[..pitch].fill(0);
        self.cells[pitch * (height + 1)..][..pitch].fill(0);
        let last_word = 1 + self.area.width() as usize / 64;
        for plane in 0..visible_planes {
            for row in self.cells[plane * self.stride..].chunks_mut(pitch) {
                row[0] = 0;
                row[last_word] &= self.masks[last_word];
            }
        }
        std::mem::swap(&mut self.cells, &mut self.next);
    }

    fn fill_ghosts(&mut self, plane: usize) {
        let cells = &mut self.cells[plane * self.stride..];
        for &Ghost { bit, source_bit } in &self.ghosts {
            let state = cells[source_bit / 64] >> (source_bit % 64) & 1;
            cells[bit / 64] |= state << (bit % 64);
        }
    }

    /// How many cells are in any of `planes`.
    pub(super) fn population(&self, planes: Range<usize>) -> u64 {
        let mut population = 0;
        let mut union = Vec::new();
        for row in self.cells.chunks(self.pitch()) {
            let words = self.union(row, planes.clone(), &mut union);
            population += words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        }
        population
    }

    pub(super) fn bounds(&self) -> Option<Area> {
        let rows = (self.area.top - 1..).zip(self.cells.chunks(self.pitch()));
        let mut union = Vec::new();
        let row_bounds = |(y, row): (i64, &[u64])| {
            let row = self.union(row, 0..self.planes, &mut union);
            let first = row.iter().position(|&word| word != 0)?;
            let last = row.iter().rposition(|&word| word != 0)?;
            let left = self.area.left + 64 * (first as i64 - 1) + i64::from(row[first].trailing_zeros());
            let right = self.area.left + 64 * last as i64 - i64::from(row[last].leading_zeros());
            Some(Area { left, right, top: y, bottom: y + 1 })
        };
        rows.filter_map(row_bounds).reduce(Area::union)
    }

    /// The cells of a row that are in any of `planes`, worked out in `space` if there are several.
    fn union<'a>(&self, row: &'a [u64], planes: Range<usize>, space: &'a mut Vec<u64>) -> &'a [u64] {
        let (first, others) = row[planes.start * self.stride..planes.end * self.stride].split_at(self.stride);
        if others.is_empty() {
            return first;
        }
        first.clone_into(space);
        for plane in others.chunks(self.stride) {
            for (union, word) in space.iter_mut().zip(plane) {
                *union |= word;
            }
        }
        space
    }

    /// Adds a leaf's cells, which are all within the area, to one plane.
    pub(super) fn add_leaf(&mut self, plane: usize, x: i64, y: i64, leaf: &Leaf) {
        for (y, &row) in (y..).zip(&leaf.0) {
            // An empty row may lie outside the area.
            if row == 0 {
                continue;
            }
            let bit = self.bit(x, y);
            let word = plane * self.stride + bit / 64;
            let wide = u128::from(row) << (bit % 64);
            self.cells[word] |= wide as u64;
            self.cells[word + 1] |= (wide >> 64) as u64;
        }
    }

    /// The cells in any of `planes`, as the occupied leaves that overlap `region`, with their positions.
    pub(super) fn leaves(&self, region: Area, planes: Range<usize>) -> impl Iterator<Item = (i64, i64, Leaf)> {
        let Area { left, top, right, bottom } = region.intersection(self.area).unwrap_or(Area::new(0, 0, 0, 0));
        let leaf_starts = |from: i64, to: i64| (from - from.rem_euclid(Leaf::SIDE)..to).step_by(Leaf::SIDE as usize);
        let corners = leaf_starts(top, bottom).flat_map(move |y| leaf_starts(left, right).map(move |x| (x, y)));
        corners.filter_map(move |(x, y)| {
            let leaf = self.leaf(planes.clone(), x, y);
            (!leaf.is_empty()).then_some((x, y, leaf))
        })
    }

    /// The states of one of the [`Self::leaves`] of all planes.
    pub(super) fn state_leaf(&self, x: i64, y: i64, occupied: Leaf) -> StateLeaf {
        let mut planes = [occupied; BIT_PLANES];
        for (plane, bits) in planes[..self.planes].iter_mut().enumerate().skip(1) {
            *bits = self.leaf(plane..plane + 1, x, y);
        }
        StateLeaf::from_planes(&planes[..self.planes])
    }

    /// The 16x16 cells that start at `(x, y)` and are in any of `planes`.
    #[inline]
    fn leaf(&self, planes: Range<usize>, x: i64, y: i64) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        let top = y.max(self.area.top);
        let rows = (top - y) as usize..(self.area.bottom - y).min(Leaf::SIDE) as usize;
        let bit = self.bit(x, top);
        for plane in planes {
            let mut word = plane * self.stride + bit / 64;
            for row in &mut leaf.0[rows.clone()] {
                let two_words = u128::from(self.cells[word]) | u128::from(self.cells[word + 1]) << 64;
                *row |= (two_words >> (bit % 64)) as u16;
                word += self.pitch();
            }
        }
        leaf
    }

    /// Where a cell is kept in the first plane, for up to a word left of the area and a row above it.
    fn bit(&self, x: i64, y: i64) -> usize {
        (y - self.area.top + 1) as usize * self.pitch() * 64 + (x - self.area.left + 64) as usize
    }

    /// Words from one row to the next.
    fn pitch(&self) -> usize {
        self.stride * self.planes
    }
}

/// Each cell just outside `area` that `grid` joins to one inside it, and that one.
pub(super) fn joins(area: Area, grid: Grid) -> impl Iterator<Item = [(i64, i64); 2]> {
    let ring = area.grown(1);
    let above_and_below = (ring.left..ring.right).flat_map(move |x| [(x, ring.top), (x, area.bottom)]);
    let left_and_right = (area.top..area.bottom).flat_map(move |y| [(ring.left, y), (area.right, y)]);
    let around_grid = grid.area().grown(1);
    let beside_grid = above_and_below.chain(left_and_right).filter(move |&(x, y)| around_grid.contains(x, y));
    beside_grid.filter_map(move |(x, y)| {
        let (source_x, source_y) = grid.resolve(x, y)?;
        area.contains(source_x, source_y).then_some([(x, y), (source_x, source_y)])
    })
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
