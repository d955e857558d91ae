//! The cells under a moving pointer.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::base::geometry::Point;
use crate::pattern::{Blend, Cells, Pattern};

/// A longer step than this is a jump of the camera, since no screen is so wide.
const LONGEST_LINE: i64 = 1 << 16;

/// What a stroke leaves behind.
#[derive(Clone, Debug)]
pub(crate) enum Ink {
    /// The state of this cell, which the stroke toggled first: so a stroke that starts on a live cell erases.
    Like(Point),
    Dead,
}

impl Ink {
    pub(super) fn blend(&self, pattern: &Pattern) -> Blend {
        let Self::Like(first) = self else { return Blend::Subtract };
        // A stroke that starts off the grid could toggle nothing there, and draws.
        let is_off_grid = pattern.rule.grid().is_some_and(|grid| !grid.rect().contains(first));
        if is_off_grid || pattern.cells.state(first) != 0 { Blend::Or } else { Blend::Subtract }
    }
}

/// The cells from one end to the other, each touching the next.
pub(super) fn line(from: &Point, to: &Point) -> Cells {
    let back = from - to;
    let (dx, dy) = match (on_screen(&back.x), on_screen(&back.y)) {
        (Some(dx), Some(dy)) => (dx, dy),
        _ => (0, 0),
    };
    let steps = dx.abs().max(dy.abs()).max(1);
    // The nearest whole number to `span * step / steps`.
    let along = |span: i64, step: i64| Integer::div_floor(&(2 * span * step + steps), &(2 * steps));
    Cells::from_iter((0..=steps).map(|step| (along(dx, step), along(dy, step)))).moved(to)
}

/// The distance, if a pointer can have moved so far.
fn on_screen(distance: &BigInt) -> Option<i64> {
    i64::try_from(distance).ok().filter(|distance| (-LONGEST_LINE..=LONGEST_LINE).contains(distance))
}
