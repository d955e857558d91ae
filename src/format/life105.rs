//! Life 1.05: blocks of rows in `.` and `*`, each placed by a `#P x y` line.

use super::builders::scatter::ScatterBuilder;
use super::input::lines::TextLine;
use super::parsing::info::FileInfo;
use super::parsing::parser::{Parser, unexpected_character};
use super::parsing::picture::PictureDecoder;
use crate::base::error::Result;
use crate::pattern::Cells;

#[derive(Default)]
pub(super) struct Life105Parser {
    picture: PictureDecoder,
    cells: ScatterBuilder,
    /// The next cell of the row, measured from the corner of its block.
    column: u64,
    /// The rows of the block that have begun.
    rows: i64,
}

impl Parser for Life105Parser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if line.text.is_empty() {
            return Ok(());
        }
        if line.text.starts_with('#') {
            return info.read_hash_line(line);
        }
        if let Some(corner) = info.block_corner.take() {
            self.cells.set_origin(&corner).map_err(|error| line.locate(error))?;
            self.rows = 0;
        }
        // Unlike plaintext, this format has no counts.
        if let Some(digit) = line.text.chars().find(char::is_ascii_digit) {
            return Err(line.locate(unexpected_character(digit)));
        }
        if !line.is_continuation {
            self.column = 0;
            self.rows += 1;
        }
        self.picture.decode(line, |length, is_alive| {
            if is_alive {
                self.cells.add_live_run(self.column as i64, self.rows - 1, length)?;
            }
            self.column += length;
            Ok(())
        })
    }

    fn finish(self: Box<Self>, info: &mut FileInfo) -> Result<Cells> {
        self.picture.finish(info)?;
        info.is_positioned = true;
        Ok(self.cells.finish())
    }
}
