//! Rows with a character for each cell, as plaintext and Life 1.05 have them.

use super::info::FileInfo;
use super::parser::unexpected_character;
use crate::base::error::{Error, Result};
use crate::format::builders::span::{MOST_SPAN, span_too_large};
use crate::format::input::lines::TextLine;

const DEAD: char = '.';

fn is_cell(symbol: char) -> bool {
    matches!(symbol, DEAD | 'O' | 'o' | '*')
}

pub(crate) fn is_row(text: &str) -> bool {
    text.chars().all(is_cell)
}

/// Turns rows into runs of cells.
#[derive(Default)]
pub(crate) struct PictureDecoder {
    indents: IndentCheck,
    has_dead_cells: bool,
    /// The digits read so far of a count. Golly lets one come before a cell, as in `5.3O`.
    count: Option<u64>,
    last_line_number: u64,
}

impl PictureDecoder {
    /// Calls `add_run(length, is_alive)` for the runs in a line.
    pub(crate) fn decode(
        &mut self,
        line: TextLine<'_>,
        mut add_run: impl FnMut(u64, bool) -> Result<()>,
    ) -> Result<()> {
        if !line.is_continuation {
            self.check_row_end()?;
            if !line.text.is_empty() {
                self.indents.add_row(line);
            }
        }
        self.last_line_number = line.number;

        let mut rest = line.text;
        while let Some(symbol) = rest.chars().next() {
            if let Some(digit) = symbol.to_digit(10)
                && (digit > 0 || self.count.is_some())
            {
                let count = self.count.unwrap_or(0) * 10 + u64::from(digit);
                if count >= MOST_SPAN {
                    return Err(line.locate(span_too_large()));
                }
                self.count = Some(count);
                rest = &rest[1..];
            } else if is_cell(symbol) {
                let repeats = rest.bytes().take_while(|&byte| char::from(byte) == symbol).count();
                // A count applies only to the first of them.
                let length = self.count.take().unwrap_or(1) + (repeats as u64 - 1);
                add_run(length, symbol != DEAD).map_err(|error| line.locate(error))?;
                self.has_dead_cells |= symbol == DEAD;
                rest = &rest[repeats..];
            } else {
                return Err(line.locate(unexpected_character(symbol)));
            }
        }
        Ok(())
    }

    pub(crate) fn finish(self, info: &mut FileInfo) -> Result<()> {
        self.check_row_end()?;
        let Some(line) = self.indents.first_uneven_line else { return Ok(()) };
        if !self.has_dead_cells {
            let message = "the picture seems to use spaces for dead cells; write them as '.'";
            return Err(Error::invalid(message).at_line(line));
        }
        if self.indents.is_uneven_below_first_row {
            info.warn(format!("from line {line} the rows are unevenly indented; spaces were not taken as dead cells"));
        }
        Ok(())
    }

    fn check_row_end(&self) -> Result<()> {
        if self.count.is_some() {
            return Err(Error::invalid("the row ends in a number").at_line(self.last_line_number));
        }
        Ok(())
    }
}

/// Watches for a picture that is drawn with spaces, which would otherwise pass for indentation.
#[derive(Default)]
struct IndentCheck {
    rows: u64,
    last_indent: usize,
    first_uneven_line: Option<u64>,
    /// The first row is a weak sign, since it often loses its indentation in copying.
    is_uneven_below_first_row: bool,
}

impl IndentCheck {
    fn add_row(&mut self, line: TextLine<'_>) {
        self.rows += 1;
        if self.rows > 1 && line.indentation.len() != self.last_indent {
            self.first_uneven_line.get_or_insert(line.number);
            self.is_uneven_below_first_row |= self.rows > 2;
        }
        self.last_indent = line.indentation.len();
    }
}
