//! A small group of cells, apart from where it is.

use super::grid::BitGrid;
use crate::analysis::StateCell;
use crate::base::geometry::Area;
use crate::kernel::{Block, Kernel, KernelTask, Lanes, Logic};

/// The most cells across and down. With two more on each side, a row fills a word.
pub(super) const LARGEST_SHAPE: usize = 60;
/// To be stepped two generations in the kernel's window, a shape needs four cells on each side.
const LARGEST_SHIP: i64 = 56;
/// A group that grows to over twice its size, plus this many cells, is not followed to see whether it is a ship.
const SPARE_SPREAD: i64 = 2;

/// Cells as a word for each row, pushed against the top and the left. The rows are the key by which a shape is known.
#[derive(Clone)]
pub(super) struct ClusterShape {
    rows: [u64; LARGEST_SHAPE],
    /// Where the cells came from. It has no width or height if there are none.
    pub area: Area,
}

impl ClusterShape {
    pub(super) fn new() -> Self {
        Self { rows: [0; LARGEST_SHAPE], area: Area::new(0, 0, 0, 0) }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> &[u64] {
        &self.rows[..self.area.height() as usize]
    }

    /// Its width or its height, whichever is more.
    #[inline(always)]
    pub(super) fn size(&self) -> i64 {
        self.area.width().max(self.area.height())
    }

    /// Becomes the cells of `rows`, whose first bit is at `(left, top)`.
    #[inline(always)]
    pub(super) fn set(&mut self, left: i64, top: i64, rows: &[u64]) {
        let mut columns = 0;
        let mut occupied = 0u64;
        for (y, &row) in rows.iter().enumerate() {
            columns |= row;
            occupied |= u64::from(row != 0) << y;
        }
        if columns == 0 {
            self.area = Area::new(left, top, 0, 0);
            return;
        }
        let (first_column, first_row) = (columns.trailing_zeros(), occupied.trailing_zeros());
        let (column_end, row_end) = (64 - columns.leading_zeros(), 64 - occupied.leading_zeros());
        for (own, row) in self.rows.iter_mut().zip(&rows[first_row as usize..row_end as usize]) {
            *own = row >> first_column;
        }
        self.area = Area {
            left: left + i64::from(first_column),
            top: top + i64::from(first_row),
            right: left + i64::from(column_end),
            bottom: top + i64::from(row_end),
        };
    }

    /// Becomes the cells of a grid in `area`, which is no larger than a shape.
    #[inline]
    pub(super) fn read(&mut self, grid: &BitGrid, area: Area) {
        let mut rows = [0; LARGEST_SHAPE];
        let rows = &mut rows[..area.height() as usize];
        for (y, row) in (area.top..).zip(rows.iter_mut()) {
            *row = grid.row(area.left, y) & ((1 << area.width()) - 1);
        }
        self.set(area.left, area.top, rows);
    }

    /// Flips its cells in a grid, in the place that they came from.
    #[inline]
    pub(super) fn flip_in(&self, grid: &mut BitGrid) {
        for (y, &row) in (self.area.top..).zip(self.rows()) {
            grid.flip_row(self.area.left, y, row);
        }
    }

    /// Relative to its top left corner.
    pub(super) fn cells(&self) -> Vec<StateCell> {
        let mut cells = Vec::new();
        for (y, &row) in (0..).zip(self.rows()) {
            cells.extend((0..self.area.width()).filter(|x| row >> x & 1 == 1).map(|x| ((x, y), 1)));
        }
        cells
    }

    /// Whether, alone and from an even generation, it returns in another place within `longest_period` generations.
    ///
    /// This is far quicker than the analysis, which matters because nearly all that is asked about is junk.
    pub(super) fn is_ship(&self, longest_period: u64, kernel: &mut Kernel) -> bool {
        let largest = (2 * self.size() + SPARE_SPREAD).min(LARGEST_SHIP);
        let (mut present, mut before) = (&mut self.clone(), &mut self.clone());
        // What turns into another ship or an oscillator comes back to this, which moves on at each power of two.
        let mut landmark = self.clone();
        // Looking only at even generations finds an odd period too, in twice the time.
        for step in 1..=longest_period / 2 {
            if present.rows().is_empty() || present.size() > largest {
                return false;
            }
            std::mem::swap(&mut present, &mut before);
            kernel.run(StepShapeTwice { before, after: present });
            if present.rows() == self.rows() {
                return present.area != self.area;
            }
            if present.rows() == before.rows() || present.rows() == landmark.rows() {
                return false;
            }
            if step.is_power_of_two() {
                landmark.clone_from(present);
            }
        }
        false
    }
}

struct StepShapeTwice<'a> {
    before: &'a ClusterShape,
    after: &'a mut ClusterShape,
}

impl KernelTask for StepShapeTwice<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let mut blocks = [Block::default(); 8];
        for (y, &row) in (4..).zip(self.before.rows()) {
            blocks[y % 8].0[y / 8] = row << 4;
        }
        let blocks = V::to_blocks(logic.advance(V::from_blocks(&blocks), 2, false));

        let mut rows = [0; LARGEST_SHAPE];
        let rows = &mut rows[..self.before.rows().len() + 4];
        for (y, row) in (2..).zip(rows.iter_mut()) {
            // The two columns at each side of the window are unspecified.
            *row = blocks[y % 8].0[y / 8] << 2 >> 4;
        }
        self.after.set(self.before.area.left - 2, self.before.area.top - 2, rows);
    }
}
