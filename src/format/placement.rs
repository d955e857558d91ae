//! Where a pattern goes on a bounded grid.

use num_bigint::BigInt;

use super::parsing::info::FileInfo;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::number;
use crate::pattern::Cells;
use crate::rule::{Grid, Rule};

pub(super) fn is_on_grid(cells: &Cells, rule: &Rule) -> bool {
    rule.grid().is_none_or(|grid| grid.contains(cells.bounds().as_ref()))
}

/// The grid's top left cell, with 0 in an unbounded direction.
pub(super) fn grid_corner(grid: Grid) -> Point {
    Point::new(-i64::from(grid.width / 2), -i64::from(grid.height / 2))
}

/// The top left cell of a box in the middle of the grid, if it fits.
pub(super) fn centered_corner(width: &BigInt, height: &BigInt, grid: Grid) -> Option<Point> {
    let centered = Rect::new(-(width / 2u8), -(height / 2u8), width.clone(), height.clone());
    grid.rect().encloses(&centered).then(|| centered.top_left())
}

/// Moves cells so that `frame`, or else their bounds, lies in the middle of the rule's grid, if it has one.
pub(crate) fn centered_on_grid(cells: &Cells, frame: Option<Rect>, rule: &Rule) -> Result<Cells> {
    let Some(grid) = rule.grid() else { return Ok(cells.clone()) };
    let Some(frame) = frame.or_else(|| cells.bounds()) else { return Ok(Cells::default()) };
    let corner = centered_corner(&frame.width, &frame.height, grid).ok_or_else(|| {
        let width = number::short(&frame.width);
        let height = number::short(&frame.height);
        Error::invalid(format!("the pattern is {width} by {height} cells, which does not fit on the grid of {rule}"))
    })?;
    Ok(cells.moved(&(&corner - &frame.top_left())))
}

/// Drops, with a warning, the cells that lie outside the rule's grid.
pub(super) fn clipped_to_grid(cells: Cells, rule: &Rule, info: &mut FileInfo) -> Cells {
    let Some(grid) = rule.grid() else { return cells };
    if is_on_grid(&cells, rule) {
        return cells;
    }
    let inside = cells.inside(&grid.rect());
    let dropped = number::short(cells.population() - inside.population());
    info.warn(format!("live cells outside the grid of {rule} were dropped ({dropped} of them)"));
    info.note_dropped("the cells outside the grid");
    inside
}
