//! The cells under a moving pointer.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::base::geometry::Point;
use crate::pattern::{Cells, Pattern};
use crate::rule::CellShape;

/// A longer step than this is a jump of the camera, since no screen is so wide.
const LONGEST_LINE: i64 = 1 << 16;

/// What a stroke leaves behind.
#[derive(Clone, Debug)]
pub(crate) enum Ink {
    /// `state` if the stroke's first cell has been toggled to it, and otherwise nothing: so a stroke that starts on a
    /// cell in that state erases.
    Like {
        first: Point,
        state: u8,
    },
    Dead,
}

impl Ink {
    pub(super) fn state(&self, pattern: &Pattern) -> u8 {
        let Self::Like { first, state } = self else { return 0 };
        // A stroke that starts off the grid could toggle nothing there, and draws.
        let is_off_grid = pattern.rule.grid().is_some_and(|grid| !grid.rect().contains(first));
        if is_off_grid || pattern.cells.state(first) != 0 { *state } else { 0 }
    }
}

/// The cells from one end to the other, each touching the next.
pub(super) fn line(from: &Point, to: &Point, shape: CellShape) -> Cells {
    let back = from - to;
    let (dx, dy) = match (on_screen(&back.x), on_screen(&back.y)) {
        (Some(dx), Some(dy)) => (dx, dy),
        _ => (0, 0),
    };
    // Hexagons do not touch toward the north-east or the south-west.
    let avoids_diagonals = shape == CellShape::Hexagon && dx * dy < 0;
    let steps = if avoids_diagonals { dx.abs() + dy.abs() } else { dx.abs().max(dy.abs()).max(1) };
    // The nearest whole number to `span * step / steps`.
    let along = |span: i64, step: i64| Integer::div_floor(&(2 * span * step + steps), &(2 * steps));
    let cell_at = |step: i64| {
        let x = along(dx, step);
        (x, if avoids_diagonals { dy.signum() * (step - x.abs()) } else { along(dy, step) })
    };
    Cells::from_iter((0..=steps).map(cell_at)).moved(to)
}

/// The distance, if a pointer can have moved so far.
fn on_screen(distance: &BigInt) -> Option<i64> {
    i64::try_from(distance).ok().filter(|distance| (-LONGEST_LINE..=LONGEST_LINE).contains(distance))
}
