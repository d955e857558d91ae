//! Life 1.06, and the bare lists of coordinates that it grew from: a live cell on each line.

use std::io::Write;

use super::builders::scatter::ScatterBuilder;
use super::builders::span::MOST_SPAN;
use super::input::lines::TextLine;
use super::output::live_runs::{LiveRuns, too_many_cells};
use super::parsing::coordinates::CoordinateText;
use super::parsing::info::FileInfo;
use super::parsing::parser::Parser;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::base::limits;
use crate::base::text::excerpt;
use crate::pattern::{Cells, Pattern};

#[derive(Default)]
pub(super) struct Life106Parser {
    cells: ScatterBuilder,
    /// From an Xlife `#R x y` line.
    offset: Point,
    /// After an offset or a distant cell, every cell takes the slower way through big integers.
    needs_big_integers: bool,
    lines: u64,
    /// Whether there has been a coordinate other than 0 and 1.
    has_other_numbers: bool,
}

impl Parser for Life106Parser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if line.text.is_empty() {
            return Ok(());
        }
        if line.text.starts_with('#') {
            return info.read_hash_line(line);
        }
        let Some(coordinates) = CoordinateText::split(line.text) else {
            return Err(line.invalid(format!("expected two coordinates, not '{}'", excerpt(line.text))));
        };
        self.lines += 1;
        if !self.has_other_numbers {
            self.has_other_numbers = !matches!((coordinates.x, coordinates.y), ("0" | "1", "0" | "1"));
        }
        if let Some(offset) = info.block_corner.take() {
            self.offset = offset;
            self.needs_big_integers = true;
        }
        self.add_cell(coordinates).map_err(|error| line.locate(error))
    }

    fn finish(self: Box<Self>, info: &mut FileInfo) -> Result<Cells> {
        info.is_positioned = true;
        let cells = self.cells.finish();
        if !self.has_other_numbers && cells.population() < self.lines.into() {
            info.warn("the two columns of 0 and 1 were read as coordinates; if they are cells, add a column of 0");
        }
        Ok(cells)
    }
}

impl Life106Parser {
    fn add_cell(&mut self, coordinates: CoordinateText<'_>) -> Result<()> {
        if !self.needs_big_integers
            && let Some(x) = near_origin(coordinates.x)
            && let Some(y) = near_origin(coordinates.y)
        {
            return self.cells.add_live_run(x, y, 1);
        }
        self.needs_big_integers = true;
        let cell = &coordinates.to_point()? + &self.offset;
        self.cells.set_origin(&cell)?;
        self.cells.add_live_run(0, 0, 1)
    }
}

/// The coordinate, if it is so small that any two such cells are within [`MOST_SPAN`] of each other.
fn near_origin(coordinate: &str) -> Option<i64> {
    let value: i64 = coordinate.parse().ok()?;
    (value.unsigned_abs() < MOST_SPAN / 2).then_some(value)
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    let runs = LiveRuns::new(&pattern.cells)?;
    if pattern.population() >= limits::FILE_LINES.into() || pattern.cells.tree.leaf_count() > limits::SCATTERED_LEAVES {
        return Err(too_many_cells(&pattern.cells));
    }
    writeln!(out, "#Life 1.06")?;
    runs.for_each(|run| {
        let y = (&runs.bounds.top + run.y).to_string();
        for column in run.x..run.x + run.length {
            writeln!(out, "{} {y}", &runs.bounds.left + column)?;
        }
        Ok(())
    })
}
