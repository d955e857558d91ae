//! Plaintext: a picture in `.` and `O`, with comments that start with `!`. It grew from dblife, which is read too.

use std::io::{self, Read, Write};

use super::builders::rows::RowBuilder;
use super::input::lines::TextLine;
use super::output::live_runs::{LiveRuns, too_many_cells};
use super::output::metadata::{MetadataTags, write_metadata};
use super::parsing::info::FileInfo;
use super::parsing::parser::Parser;
use super::parsing::picture::PictureDecoder;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::text::strip_prefix_ignoring_case;
use crate::pattern::{Cells, Metadata, Pattern};

const TAGS: MetadataTags = MetadataTags { name: "!Name: ", author: "!Author: ", comment: "! " };
/// An empty row gets a dot, since tools that pass text around often drop blank lines.
const EMPTY_ROW: &[u8] = b".\n";

/// Takes in a comment, given without its `!`.
pub(super) fn read_comment(text: &str, info: &mut FileInfo) {
    if let Some(name) = strip_prefix_ignoring_case(text, "Name:") {
        info.add_name(name);
    } else if let Some(author) = strip_prefix_ignoring_case(text, "Author:") {
        info.add_author(author);
    } else {
        info.add_comment(text);
    }
}

/// Whether a line is dblife's command to move the cursor, such as `5k10h@!`: counted moves in the keys of vi.
pub(super) fn is_cursor_command(text: &str) -> bool {
    let commands = text.trim_end_matches('!');
    let is_command = |c: char| c.is_ascii_digit() || "hjklyubn@ ".contains(c);
    let has_count = commands.starts_with(|c: char| c.is_ascii_digit());
    let has_move = commands.contains(['h', 'j', 'k', 'l']);
    commands.chars().all(is_command) && has_move && (has_count || commands.ends_with('@'))
}

pub(super) struct PlaintextParser {
    has_rows: bool,
    has_moves_among_rows: bool,
    picture: PictureDecoder,
    rows: RowBuilder,
    /// The rows to go down before the next one is drawn.
    rows_to_next: u64,
}

impl PlaintextParser {
    pub(super) fn new(leading_blank_rows: u64) -> Self {
        Self {
            has_rows: false,
            has_moves_among_rows: false,
            picture: PictureDecoder::default(),
            rows: RowBuilder::default(),
            rows_to_next: leading_blank_rows,
        }
    }
}

impl Parser for PlaintextParser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if let Some(comment) = line.text.strip_prefix('!') {
            read_comment(comment, info);
            return Ok(());
        }
        if line.text.starts_with('#') {
            info.read_hash_line(line)?;
            if info.block_corner.is_some() {
                return Err(line.invalid("a #P line among rows that did not start with one"));
            }
            return Ok(());
        }
        if !line.is_continuation {
            if is_cursor_command(line.text) {
                self.has_moves_among_rows |= self.has_rows;
                return Ok(());
            }
            self.has_rows |= !line.text.is_empty();
            self.rows.move_down(self.rows_to_next)?;
            self.rows_to_next = 1;
        }
        self.picture.decode(line, |length, is_alive| self.rows.add_run(length, is_alive))
    }

    fn finish(self: Box<Self>, info: &mut FileInfo) -> Result<Cells> {
        self.picture.finish(info)?;
        if self.has_moves_among_rows {
            info.warn("the dblife cursor moves among the rows were skipped, so parts may be out of place");
            info.note_dropped("the dblife commands");
        }
        Ok(self.rows.finish()?.into())
    }
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    let runs = LiveRuns::new(&pattern.cells)?;
    check_size(&pattern.cells, &runs)?;
    // Golly knows the format by a first line that starts with '!'.
    if pattern.metadata == Metadata::default() {
        writeln!(out, "!Name:")?;
    }
    write_metadata(&pattern.metadata, &TAGS, out)?;
    if pattern.cells.is_empty() {
        return Ok(out.write_all(EMPTY_ROW)?);
    }
    runs.for_each_relative(|run| {
        if run.rows_down > 0 {
            out.write_all(b"\n")?;
        }
        for _ in 1..run.rows_down {
            out.write_all(EMPTY_ROW)?;
        }
        io::copy(&mut io::repeat(b'.').take(run.dead), out)?;
        io::copy(&mut io::repeat(b'O').take(run.alive), out)?;
        Ok(())
    })?;
    Ok(out.write_all(b"\n")?)
}

/// Dead cells take room in this format, so even two live ones can be too many.
fn check_size(cells: &Cells, runs: &LiveRuns) -> Result<()> {
    if runs.bounds.height > limits::FILE_LINES.into() {
        return Err(too_many_cells(cells));
    }
    let mut bytes = 0;
    runs.for_each_relative(|run| {
        bytes += run.rows_down * EMPTY_ROW.len() as u64 + run.dead + run.alive;
        if bytes > limits::FILE_BYTES {
            return Err(too_many_cells(cells));
        }
        Ok(())
    })
}
