//! Which part of the plane a fitted view shows.

use num_bigint::BigInt;

use crate::base::geometry::Rect;
use crate::rule::Rule;

/// What "fit" shows: the live cells, with the whole of a bounded grid unless it is far larger than they are.
pub(crate) fn fit_target(bounds: Option<Rect>, rule: &Rule) -> Rect {
    let finite_grid = rule.grid().filter(|grid| grid.width > 0 && grid.height > 0);
    match (bounds, finite_grid.map(|grid| Rect::from(grid.area()))) {
        (Some(bounds), Some(grid)) if *longer_side(&grid) > longer_side(&bounds) * 4 + 200 => bounds,
        (_, Some(grid)) => grid,
        (Some(bounds), None) => bounds,
        (None, None) => Rect::new(-24, -16, 48, 32),
    }
}

fn longer_side(rect: &Rect) -> &BigInt {
    (&rect.width).max(&rect.height)
}
