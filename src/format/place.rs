//! Where a pattern goes on a bounded grid.

use num_bigint::BigInt;

use super::notes::Notes;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::number::short;
use crate::pattern::Cells;
use crate::rule::{Grid, Rule};

pub(super) fn is_on_grid(cells: &Cells, rule: &Rule) -> bool {
    rule.grid().is_none_or(|grid| grid.contains(cells.bounds().as_ref()))
}

/// The grid's top left cell, with 0 in an unbounded direction.
pub(super) fn corner(grid: Grid) -> Point {
    Point::new(-i64::from(grid.width / 2), -i64::from(grid.height / 2))
}

/// The top left cell of a box in the middle of the grid, if it fits.
pub(super) fn centered_corner(width: &BigInt, height: &BigInt, grid: Grid) -> Option<Point> {
    let centered = Rect::new(-(width / 2u8), -(height / 2u8), width.clone(), height.clone());
    Rect::from(grid.area()).encloses(&centered).then(|| centered.top_left())
}

/// Moves cells so that `frame`, or else their bounds, lies in the middle of the rule's grid, if it has one.
pub(crate) fn centered_on_grid(cells: &Cells, frame: Option<Rect>, rule: &Rule) -> Result<Cells> {
    let Some(grid) = rule.grid() else { return Ok(cells.clone()) };
    let Some(frame) = frame.or_else(|| cells.bounds()) else { return Ok(Cells::default()) };
    let corner = centered_corner(&frame.width, &frame.height, grid).ok_or_else(|| {
        let (width, height) = (short(&frame.width), short(&frame.height));
        Error::invalid(format!("the pattern is {width} by {height} cells, which does not fit on the grid of {rule}"))
    })?;
    Ok(cells.moved(&(&corner - &frame.top_left())))
}

/// Drops, as Golly does, the cells that a file puts outside its own grid.
pub(super) fn clipped_to_grid(cells: Cells, rule: &Rule, notes: &mut Notes) -> Cells {
    let Some(grid) = rule.grid().filter(|_| !is_on_grid(&cells, rule)) else { return cells };
    let inside = cells.inside(&grid.area().into());
    let dropped = short(cells.population() - inside.population());
    notes.warn(format!("live cells outside the grid of {rule} were dropped ({dropped} of them)"));
    inside
}
