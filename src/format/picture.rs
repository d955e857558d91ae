//! The formats that draw a character for each cell: plaintext, and Life 1.05 with its placed blocks.

use std::io::{self, Read, Write};

use super::coordinates::Scatter;
use super::lines::{Line, at_line};
use super::notes::Notes;
use super::read::Parser;
use super::rows::{self, Rows};
use super::runs::unexpected;
use super::spans::{self, Spans};
use super::write::write_words;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::strip_prefix_ignoring_case;
use crate::pattern::{Cells, Pattern};

const LIVE: [char; 3] = ['O', 'o', '*'];

pub(super) fn is_row(text: &str) -> bool {
    text.chars().all(|c| c == '.' || LIVE.contains(&c))
}

/// Takes in a plaintext comment, given without its `!`.
pub(super) fn note(text: &str, notes: &mut Notes) {
    match (strip_prefix_ignoring_case(text, "Name:"), strip_prefix_ignoring_case(text, "Author:")) {
        (Some(name), _) => notes.name(name),
        (_, Some(author)) => notes.author(author),
        _ => notes.comment(text),
    }
}

/// Decodes rows, and watches for a picture that is drawn with spaces, which would pass for indentation.
#[derive(Default)]
struct Picture {
    has_dots: bool,
    /// The indentation of the row before, and how many rows there have been.
    indent: usize,
    rows: u64,
    uneven_line: Option<u64>,
    /// Whether the rows below the first are uneven too. The first alone often loses its indentation in copying.
    is_ragged: bool,
    /// Golly lets a count come before a cell, as in `5.3O`.
    count: Option<u64>,
    last_line: u64,
}

impl Picture {
    /// Calls `each(length, is_alive)` for the runs in a line.
    fn row(&mut self, line: Line<'_>, mut each: impl FnMut(u64, bool) -> Result<()>) -> Result<()> {
        if !line.is_continuation {
            self.check_count()?;
            if !line.text.is_empty() {
                self.rows += 1;
                let is_uneven = std::mem::replace(&mut self.indent, line.indent) != line.indent && self.rows > 1;
                if is_uneven {
                    self.uneven_line.get_or_insert(line.number);
                    self.is_ragged |= self.rows > 2;
                }
            }
        }
        self.last_line = line.number;
        let mut rest = line.text;
        while let Some(symbol) = rest.chars().next() {
            if let Some(digit) = symbol.to_digit(10).filter(|&digit| digit > 0 || self.count.is_some()) {
                let count = self.count.unwrap_or(0) * 10 + u64::from(digit);
                self.count = Some(Some(count).filter(|&n| n < rows::REACH).ok_or_else(|| line.blame(rows::too_far()))?);
                rest = &rest[1..];
            } else if symbol == '.' || LIVE.contains(&symbol) {
                let repeats = rest.bytes().take_while(|&byte| char::from(byte) == symbol).count();
                let length = self.count.take().unwrap_or(1) - 1 + repeats as u64;
                each(length, symbol != '.').map_err(|error| line.blame(error))?;
                self.has_dots |= symbol == '.';
                rest = &rest[repeats..];
            } else {
                return Err(line.blame(unexpected(symbol)));
            }
        }
        Ok(())
    }

    fn check_count(&self) -> Result<()> {
        self.count.map_or(Ok(()), |_| Err(at_line(self.last_line, Error::invalid("the row ends in a number"))))
    }

    fn finish(self, notes: &mut Notes) -> Result<()> {
        self.check_count()?;
        if let Some(line) = self.uneven_line.filter(|_| self.is_ragged) {
            notes.warn(format!("from line {line} the rows are unevenly indented; spaces were not taken as dead cells"));
        }
        let spaces = || Error::invalid("the picture seems to use spaces for dead cells; write them as '.'");
        self.uneven_line.filter(|_| !self.has_dots).map_or(Ok(()), |line| Err(at_line(line, spaces())))
    }
}

pub(super) struct Plaintext {
    picture: Picture,
    rows: Rows,
    /// The rows to go down before the next one is drawn.
    rows_due: u64,
}

impl Plaintext {
    pub(super) fn new(blank_rows: u64) -> Self {
        Self { picture: Picture::default(), rows: Rows::default(), rows_due: blank_rows }
    }
}

impl Parser for Plaintext {
    fn line(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        if let Some(comment) = line.text.strip_prefix('!') {
            note(comment, notes);
            return Ok(());
        }
        if line.text.starts_with('#') {
            notes.tagged(line)?;
            let stray = || line.invalid("a #P line among rows that did not start with one");
            return if notes.block.is_some() { Err(stray()) } else { Ok(()) };
        }
        if !line.is_continuation {
            self.rows.down(std::mem::replace(&mut self.rows_due, 1))?;
        }
        self.picture.row(line, |length, is_alive| self.rows.run(length, is_alive))
    }

    fn finish(self: Box<Self>, notes: &mut Notes) -> Result<Cells> {
        self.picture.finish(notes)?;
        Ok(self.rows.finish()?.into())
    }
}

#[derive(Default)]
pub(super) struct Life105 {
    picture: Picture,
    cells: Scatter,
    /// The next cell, measured from the corner of its block.
    column: u64,
    next_row: i64,
}

impl Parser for Life105 {
    fn line(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        if line.text.is_empty() {
            return Ok(());
        }
        if line.text.starts_with('#') {
            return notes.tagged(line);
        }
        if let Some(corner) = notes.block.take() {
            self.cells.set_origin(&corner).map_err(|error| line.blame(error))?;
            self.next_row = 0;
        }
        if let Some(digit) = line.text.chars().find(char::is_ascii_digit) {
            return Err(line.blame(unexpected(digit)));
        }
        if !line.is_continuation {
            (self.column, self.next_row) = (0, self.next_row + 1);
        }
        self.picture.row(line, |length, is_alive| {
            let start = self.column;
            self.column += length;
            if is_alive { self.cells.set_run(start as i64, self.next_row - 1, length) } else { Ok(()) }
        })
    }

    fn finish(self: Box<Self>, notes: &mut Notes) -> Result<Cells> {
        self.picture.finish(notes)?;
        notes.is_positioned = true;
        Ok(self.cells.finish())
    }
}

pub(super) fn write_plaintext(pattern: &Pattern, spans: &Spans, out: &mut dyn Write) -> Result<()> {
    let mut size = 0;
    spans.for_each_gap(|rows, dead, alive| {
        size += 2 * rows + dead + alive;
        if size > limits::FILE_BYTES { Err(spans::too_many(&pattern.cells)) } else { Ok(()) }
    })?;
    if spans.bounds.height > limits::FILE_LINES.into() {
        return Err(spans::too_many(&pattern.cells));
    }
    // Golly knows the format by a first line that starts with '!'.
    if pattern.metadata == Default::default() {
        writeln!(out, "!Name:")?;
    }
    write_words(&pattern.metadata, ["!Name: ", "!Author: ", "! "], out)?;
    let mut is_empty = true;
    spans.for_each_gap(|rows, dead, alive| {
        // An empty row gets a dot, since tools that pass text around often drop blank lines.
        (0..rows).try_for_each(|row| out.write_all(if row == 0 { b"\n" } else { b".\n" }))?;
        is_empty = false;
        for (symbol, count) in [(b'.', dead), (b'O', alive)] {
            io::copy(&mut io::repeat(symbol).take(count), out)?;
        }
        Ok(())
    })?;
    Ok(out.write_all(if is_empty { b".\n" } else { b"\n" })?)
}
