//! The cells under a moving pointer.

use num_integer::Integer;

use crate::base::geometry::{Point, Rect};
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
        let is_off_grid =
            |cell: &Point| pattern.rule.grid().is_some_and(|grid| !Rect::from(grid.area()).contains(cell));
        match self {
            Self::Like(first) if pattern.cells.is_alive(first) || is_off_grid(first) => Blend::Or,
            _ => Blend::Subtract,
        }
    }
}

/// The cells from one end to the other, each touching the next.
pub(super) fn line(from: &Point, to: &Point) -> Cells {
    let back = from - to;
    let [dx, dy] = match [&back.x, &back.y].map(i64::try_from) {
        [Ok(dx), Ok(dy)] if [dx, dy].iter().all(|part| (-LONGEST_LINE..=LONGEST_LINE).contains(part)) => [dx, dy],
        _ => [0, 0],
    };
    let steps = dx.abs().max(dy.abs()).max(1);
    let along = |span: i64, step: i64| Integer::div_floor(&(2 * span * step + steps), &(2 * steps));
    Cells { tree: (0..=steps).map(|step| (along(dx, step), along(dy, step))).collect(), anchor: to.clone() }
}
