//! Ships in 64x64 cells: which way they go, on which lanes, and which cells belong to them.
//!
//! A *ship* here is anything that has moved by one of the [`AXES`], or its opposite, after four generations. That covers
//! Life's glider and its three standard spaceships.

#![allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]

use crate::engine::hashlife::bit_leaf::BitSquare;
use crate::kernel::{KernelTask, Lanes, Logic};

pub(super) const PERIOD: u32 = 4;
/// How far a ship goes *forward* in a period.
pub(super) const AXES: [(i32, i32); 4] = [(1, 1), (1, -1), (2, 0), (0, 2)];

/// A *course* is a direction along an axis. These are the bits for going forward and backward along each.
pub(super) const FORWARD: u8 = 0x0f;
pub(super) const BACKWARD: u8 = 0xf0;

/// A lane is this many cells wide. There are 32 of them, after which they repeat.
pub(super) const LANE_WIDTH: i32 = 8;
/// Two cells with a neighbour in common are at most twice this far apart across any axis.
const LANE_MARGIN: i32 = 2;

/// From the top, with the leftmost cell in bit 0.
pub(super) type SquareRows = [u64; 64];

/// A coordinate that does not change along an axis.
pub(super) fn across(axis: usize, x: i32, y: i32) -> i32 {
    [x - y, x + y, y, x][axis]
}

/// The courses that all the cells follow, as far as they can be known a period later.
#[inline(always)]
pub(super) fn courses(start: &SquareRows, later: &SquareRows) -> u8 {
    let margin = PERIOD as usize;
    let follows = |dx: i32, dy: i32| {
        let difference = |y: usize| later[y] ^ shifted(start[(y as i32 - dy) as usize], dx);
        (margin..64 - margin).all(|y| difference(y) & columns_inside(margin) == 0)
    };
    let mut courses = 0;
    for (axis, (dx, dy)) in AXES.into_iter().enumerate() {
        courses |= u8::from(follows(dx, dy)) << axis | u8::from(follows(-dx, -dy)) << (axis + AXES.len());
    }
    courses
}

/// The lanes that the cells touch or come near in one period. `after` gives them some generations on.
pub(super) fn lanes(axis: usize, mut after: impl FnMut(u32) -> SquareRows) -> u32 {
    let mut lanes = 0u32;
    for generations in 0..PERIOD {
        let rows = after(generations);
        let margin = generations as usize;
        for y in margin..64 - margin {
            let mut cells = rows[y] & columns_inside(margin);
            while cells != 0 {
                let position = across(axis, cells.trailing_zeros() as i32, y as i32);
                for edge in [position - LANE_MARGIN, position + LANE_MARGIN] {
                    lanes |= 1 << edge.div_euclid(LANE_WIDTH).rem_euclid(32);
                }
                cells &= cells - 1;
            }
        }
    }
    lanes
}

/// Gives the cells of four squares a period or less later.
pub(super) struct RowsAfter<'a> {
    pub quadrants: [&'a BitSquare; 4],
    pub generations: u32,
}

impl KernelTask for RowsAfter<'_> {
    type Output = SquareRows;

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) -> SquareRows {
        rows_of(logic.advance(BitSquare::window::<V>(self.quadrants), self.generations, false))
    }
}

/// Steps both halves of a square together, and sorts the cells of its middle into halves again.
pub(super) struct SortedStep<'a> {
    /// `None` for an empty half.
    pub rest: Option<[&'a BitSquare; 4]>,
    pub ships: Option<[&'a BitSquare; 4]>,
    /// A power of two, up to 16.
    pub generations: u32,
    pub result: &'a mut [BitSquare; 2],
}

impl KernelTask for SortedStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let mut start = [V::splat(0); 8];
        for quadrants in [self.rest, self.ships].into_iter().flatten() {
            let cells = BitSquare::window::<V>(quadrants);
            for v in 0..8 {
                start[v] = start[v].or(cells[v]);
            }
        }
        let later = logic.advance(start, PERIOD, false);
        let (from, generations) = match self.generations.checked_sub(PERIOD) {
            Some(left) => (later, left),
            None => (start, self.generations),
        };
        let end = rows_of(logic.advance(from, generations, false));
        let (start, later) = (rows_of(start), rows_of(later));

        // Halves that are advanced apart count on staying where they are.
        let ships = match (self.rest, self.ships) {
            (_, None) if courses(&start, &later) & BACKWARD != 0 => [0; 64],
            (None, _) if courses(&start, &later) & FORWARD != 0 => [!0; 64],
            _ => forward_ships(&start, &later, self.generations),
        };
        for y in 0..32 {
            self.result[0].set_row(y, ((end[y + 16] & !ships[y + 16]) >> 16) as u32);
            self.result[1].set_row(y, ((end[y + 16] & ships[y + 16]) >> 16) as u32);
        }
    }
}

/// Covers the ships that are going forward, as they will be after `generations`, in the middle 32x32 cells.
///
/// A cell is judged only by what is near it, so two squares that share a ship agree about it.
#[inline(always)]
fn forward_ships(start: &SquareRows, later: &SquareRows, generations: u32) -> SquareRows {
    let mut ships = [0; 64];
    let periods_left = (generations / PERIOD) as i32 - 1;
    for (dx, dy) in AXES {
        let moving = moving_cells(start, later, dx, dy);
        let source = &moving[(14 - dy * periods_left) as usize..][..36];
        for y in 0..36 {
            ships[14 + y] |= shifted(source[y], dx * periods_left);
        }
    }
    // In mid-period a ship has another shape, close to the one that it had.
    if generations < PERIOD { grown(&grown(&ships, 1), 1) } else { ships }
}

/// The cells of `later` that have moved by `(dx, dy)`, as has everything within four cells of them.
#[inline(always)]
pub(super) fn moving_cells(start: &SquareRows, later: &SquareRows, dx: i32, dy: i32) -> SquareRows {
    let source = &start[(4 - dy) as usize..][..56];
    let mut others = [0; 64];
    for y in 0..56 {
        others[4 + y] = later[4 + y] ^ shifted(source[y], dx);
    }
    let mut cells = grown(&grown(&others, 1), 3);
    for y in 0..64 {
        cells[y] = later[y] & !cells[y];
    }
    cells
}

/// With copies of itself, `distance` away in all eight directions. The top and bottom four rows are left empty.
#[inline(always)]
fn grown(rows: &SquareRows, distance: usize) -> SquareRows {
    let mut grown = [0; 64];
    for y in 4..60 {
        let row = rows[y - distance] | rows[y] | rows[y + distance];
        grown[y] = row << distance | row | row >> distance;
    }
    grown
}

#[inline(always)]
fn shifted(row: u64, dx: i32) -> u64 {
    row << dx.max(0) >> (-dx).max(0)
}

#[inline(always)]
fn columns_inside(margin: usize) -> u64 {
    u64::MAX << margin & u64::MAX >> margin
}

#[inline(always)]
fn rows_of<V: Lanes>(window: [V; 8]) -> SquareRows {
    let mut rows = [0; 64];
    for v in 0..8 {
        let words = window[v].words();
        for lane in 0..8 {
            rows[8 * lane + v] = words[lane];
        }
    }
    rows
}
