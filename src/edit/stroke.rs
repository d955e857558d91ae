//! The cells under a moving pointer.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::base::geometry::{Point, Rect};
use crate::pattern::{Cells, Pattern, Tree};
use crate::rule::CellShape;

/// A longer step than this is a jump of the camera, since no screen is so wide.
const LONGEST_LINE: i64 = 1 << 16;

/// What a stroke leaves behind.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Ink {
    State(u8),
    /// For a stroke's first cell: `state`, or nothing if the cell is in that state already.
    Toggle {
        first: Point,
        state: u8,
    },
    /// For the rest of that stroke, whatever `Toggle` has given.
    Like {
        first: Point,
        state: u8,
    },
}

impl Ink {
    pub(super) fn state(&self, pattern: &Pattern) -> u8 {
        match self {
            Self::State(state) => *state,
            Self::Toggle { first, state } if pattern.cells.state(first) == *state => 0,
            Self::Toggle { state, .. } => *state,
            Self::Like { first, state } => {
                // A stroke that starts off the grid could toggle nothing there, and draws.
                let is_off_grid = pattern.rule.grid().is_some_and(|grid| !grid.rect().contains(first));
                if is_off_grid || pattern.cells.state(first) != 0 { *state } else { 0 }
            }
        }
    }
}

/// The rectangle that has these cells in opposite corners.
pub(crate) fn span(a: &Point, b: &Point) -> Rect {
    let one_cell = |cell: &Point| Rect::new(cell.x.clone(), cell.y.clone(), 1, 1);
    one_cell(a).union(&one_cell(b))
}

/// The outline of that rectangle.
pub(crate) fn rectangle(a: &Point, b: &Point) -> Cells {
    let Rect { left, top, width, height } = span(a, b).moved(&-a);
    let mut cells = Cells::from(Tree::filled(&Rect::new(left.clone(), top.clone(), width.clone(), height.clone())));
    if (&width).min(&height) > &BigInt::from(2) {
        cells = cells.outside(&Rect::new(left + 1, top + 1, width - 2, height - 2));
    }
    cells.moved(a)
}

/// The cells from one end to the other, each touching the next.
pub(crate) fn line(from: &Point, to: &Point, shape: CellShape) -> Cells {
    let back = from - to;
    let (dx, dy) = match (on_screen(&back.x), on_screen(&back.y)) {
        (Some(dx), Some(dy)) => (dx, dy),
        _ => (0, 0),
    };
    Cells::from_iter(line_from_origin(dx, dy, shape)).moved(to)
}

pub(super) fn line_from_origin(dx: i64, dy: i64, shape: CellShape) -> impl Iterator<Item = (i64, i64)> {
    // Hexagons do not touch toward the north-east or the south-west.
    let avoids_diagonals = shape == CellShape::Hexagon && dx * dy < 0;
    let steps = if avoids_diagonals { dx.abs() + dy.abs() } else { dx.abs().max(dy.abs()).max(1) };
    // The nearest whole number to `span * step / steps`.
    let along = move |span: i64, step: i64| Integer::div_floor(&(2 * span * step + steps), &(2 * steps));
    let cell_at = move |step: i64| {
        let x = along(dx, step);
        (x, if avoids_diagonals { dy.signum() * (step - x.abs()) } else { along(dy, step) })
    };
    (0..=steps).map(cell_at)
}

/// The distance, if a pointer can have moved so far.
fn on_screen(distance: &BigInt) -> Option<i64> {
    i64::try_from(distance).ok().filter(|distance| (-LONGEST_LINE..=LONGEST_LINE).contains(distance))
}
