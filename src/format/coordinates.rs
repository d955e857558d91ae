//! Life 1.06, and the bare lists of coordinates that it grew from.

use std::io::Write;

use super::lines::Line;
use super::notes::{self, Notes};
use super::read::Parser;
use super::rows::{self, REACH};
use super::spans::{self, Spans};
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{limits, number};
use crate::pattern::{Cells, Pattern, TreeBuilder};

/// Collects cells that come in any order, anywhere on the plane but near each other.
#[derive(Default)]
pub(super) struct Scatter {
    builder: TreeBuilder,
    anchor: Point,
    /// What cells are measured from, itself measured from the anchor.
    origin: (i64, i64),
}

impl Scatter {
    pub(super) fn set_origin(&mut self, origin: &Point) -> Result<()> {
        if self.builder.leaf_count() == 0 {
            self.anchor = origin.clone();
        }
        let Point { x, y } = origin - &self.anchor;
        let near = |value| i64::try_from(value).ok().filter(|&value| is_near(value));
        self.origin = near(x).zip(near(y)).ok_or_else(rows::too_far)?;
        Ok(())
    }

    /// Brings to life `length` cells from `(x, y)` to the right. All three are within [`REACH`].
    pub(super) fn set_run(&mut self, x: i64, y: i64, length: u64) -> Result<()> {
        let (x, y) = (self.origin.0 + x, self.origin.1 + y);
        if !(is_near(x) && is_near(y) && is_near(x + length as i64 - 1)) {
            return Err(rows::too_far());
        }
        if self.builder.leaf_count() > limits::SCATTERED_LEAVES {
            let most = number::grouped(limits::SCATTERED_LEAVES);
            let message = format!("the pattern is too large: the limit in this format is {most} occupied 16x16 blocks");
            return Err(Error::limit(message));
        }
        for done in (0..length).step_by(64) {
            self.builder.set_bits(x + done as i64, y, u64::MAX >> (done + 64).saturating_sub(length));
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Cells {
        Cells { tree: self.builder.finish(), anchor: self.anchor }
    }
}

fn is_near(coordinate: i64) -> bool {
    coordinate.unsigned_abs() < REACH
}

#[derive(Default)]
pub(super) struct Reader {
    cells: Scatter,
    /// From an Xlife `#R x y` line.
    offset: Point,
    /// Whether the origin of `cells` is somewhere other than the plane's.
    is_displaced: bool,
}

impl Parser for Reader {
    fn line(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        if line.text.is_empty() {
            return Ok(());
        }
        if line.text.starts_with('#') {
            return notes.tagged(line);
        }
        let pair = notes::integer_pair(line.text)
            .ok_or_else(|| line.invalid(format!("expected two coordinates, not '{}'", excerpt(line.text))))?;
        if let Some(offset) = notes.block.take() {
            (self.offset, self.is_displaced) = (offset, true);
        }
        // Within half of the reach, any two cells are close enough to each other.
        let small = pair.map(|text| text.parse().ok().filter(|&value: &i64| is_near(value.saturating_mul(2))));
        let outcome = match small {
            [Some(x), Some(y)] if !self.is_displaced => self.cells.set_run(x, y, 1),
            _ => {
                self.is_displaced = true;
                let cell = notes::point(pair).map(|cell| &cell + &self.offset);
                cell.and_then(|cell| self.cells.set_origin(&cell)).and_then(|()| self.cells.set_run(0, 0, 1))
            }
        };
        outcome.map_err(|error| line.blame(error))
    }

    fn finish(self: Box<Self>, notes: &mut Notes) -> Result<Cells> {
        notes.is_positioned = true;
        Ok(self.cells.finish())
    }
}

pub(super) fn write(pattern: &Pattern, spans: &Spans, out: &mut dyn Write) -> Result<()> {
    if pattern.population() >= limits::FILE_LINES.into() || pattern.cells.tree.leaf_count() > limits::SCATTERED_LEAVES {
        return Err(spans::too_many(&pattern.cells));
    }
    writeln!(out, "#Life 1.06")?;
    spans.for_each(|x, y, length| {
        let row = (&spans.bounds.top + y).to_string();
        (x..x + length).try_for_each(|x| Ok(writeln!(out, "{} {row}", &spans.bounds.left + x)?))
    })
}
