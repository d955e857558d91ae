//! RLE, with Golly's `#CXRLE` extension for position and generation.

use std::io::Write;

use num_bigint::BigUint;

use super::input::lines::TextLine;
use super::output::live_runs::LiveRuns;
use super::output::metadata::{HASH_TAGS, write_metadata};
use super::output::rule_file::rule_lines;
use super::parsing::embedded::rule_name;
use super::parsing::info::FileInfo;
use super::parsing::parser::Parser;
use super::parsing::runs::{Dialect, RunDecoder, looks_like_runs};
use super::parsing::states::STATE_LETTERS;
use super::placement::{centered_corner, grid_corner};
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::text::{starts_with_digit, starts_with_ignoring_case, strip_prefix_ignoring_case};
use crate::pattern::{Cells, Pattern};
use crate::rule::{Rule, SuppliedRule};

const LINE_WIDTH: usize = 70;
/// How many of a header's spaces are tried as the end of its rule. Each try goes through the whole line.
const MOST_SPACES_TRIED: usize = 8;
/// Likewise, how many `x =` in a line are tried as the start of a header.
const MOST_STARTS_TRIED: usize = 8;

/// The size that a header claims. It is only a hint, and never clips the data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct HeaderSize {
    width: u64,
    height: u64,
}

/// A line of data may start with `x` too, so only the `=` makes a header.
pub(super) fn is_header(text: &str) -> bool {
    text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Where in a line a header with both its width and its height starts.
pub(super) fn find_header(text: &str) -> Option<usize> {
    let names = text.match_indices('=').filter_map(|(equals, _)| text[..equals].trim_end().strip_suffix(['x', 'X']));
    names.map(str::len).take(MOST_STARTS_TRIED).find(|&start| header_size(&text[start..]).is_some())
}

/// `None` unless both the width and the height are numbers.
pub(super) fn header_size(header: &str) -> Option<HeaderSize> {
    let (width, rest) = split_size_field(header, "x")?;
    let (height, _) = split_size_field(rest, "y")?;
    Some(HeaderSize { width: width.parse().ok()?, height: height.parse().ok()? })
}

/// The value of `name = value` at the start of `text`, and what follows it.
fn split_size_field<'a>(text: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let after_name = strip_prefix_ignoring_case(text.trim_start_matches(is_separator), name)?;
    let rest = after_name.trim_start().strip_prefix('=')?.trim_start();
    // With no separator, as in "x=3y=3rule=B3/S23", the next field's name ends the value.
    let end = rest.find(|c| is_separator(c) || matches!(c, 'y' | 'Y' | 'r' | 'R')).unwrap_or(rest.len());
    Some(rest.split_at(end))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// What follows the size in a header. Either part may be empty.
struct HeaderTail<'a> {
    rule: &'a str,
    /// Cell data that has lost the line break before it.
    data: &'a str,
    /// Whether there are fields besides the size and the rule, such as `color = green`.
    has_other_fields: bool,
}

impl<'a> HeaderTail<'a> {
    fn of(header: &'a str) -> Self {
        let mut tail = header;
        for name in ["x", "y"] {
            if let Some((_, rest)) = split_size_field(tail, name) {
                tail = rest;
            }
        }
        tail = tail.trim_matches(is_separator);

        let starts = field_starts(tail);
        let mut fields =
            Self::of_rule_field(tail[..starts.first().copied().unwrap_or(tail.len())].trim_matches(is_separator));
        for (index, &start) in starts.iter().enumerate() {
            let field = &tail[start..starts.get(index + 1).copied().unwrap_or(tail.len())];
            let (name, value) = field.split_once('=').unwrap_or_default();
            let value = value.trim_matches(is_separator);
            let name = name.trim().to_ascii_lowercase();
            if name == "r" || name.contains("rule") {
                fields = Self { has_other_fields: fields.has_other_fields, ..Self::starting_with_rule(value) };
            } else {
                fields.has_other_fields = true;
                let after_value = value.split_once(' ').map_or("", |(_, rest)| rest);
                if after_value.contains(['$', '!']) && looks_like_runs(after_value) {
                    fields.data = after_value;
                }
            }
        }
        fields
    }

    /// Reads what has no `=`: a rule, with or without its name, or data.
    fn of_rule_field(tail: &'a str) -> Self {
        if let Some(start) = tail.to_ascii_lowercase().find("rule") {
            let after_name = &tail[start + "rule".len()..];
            return Self::starting_with_rule(after_name.trim_start().trim_start_matches(['=', ':']).trim_start());
        }
        if tail.contains(['$', '!']) && looks_like_runs(tail) {
            return Self { rule: "", data: tail, has_other_fields: false };
        }
        Self::starting_with_rule(tail)
    }

    /// A rule may have spaces in it, so the data starts at the first space that makes sense of both sides.
    fn starting_with_rule(text: &'a str) -> Self {
        if text.contains(['$', '!']) {
            for (space, _) in text.match_indices(' ').take(MOST_SPACES_TRIED) {
                let rule = text[..space].trim_end_matches(is_separator);
                let data = &text[space..];
                if Rule::parse_built_in(rule).is_ok() && looks_like_runs(data) {
                    return Self { rule, data, has_other_fields: false };
                }
            }
        }
        // What follows a whole rule after a comma, or in brackets, is a remark.
        let mut remarks = [", ", " (", " #", "**"].into_iter().filter_map(|start| text.find(start));
        let is_rule = |text: &str| Rule::parse_built_in(text).is_ok();
        let remark = remarks.find(|&start| {
            is_rule(&text[..start]) && !is_rule(text) && !starts_with_digit(text[start + 1..].trim_start())
        });
        Self { rule: &text[..remark.unwrap_or(text.len())], data: "", has_other_fields: remark.is_some() }
    }
}

/// Where each `name =` starts. A rule may have commas and spaces in it, so only the next name ends a field.
fn field_starts(text: &str) -> Vec<usize> {
    // What follows the data is a comment.
    let fields = text.split(['!', '$']).next().unwrap_or(text);
    let mut starts = Vec::new();
    for (equals, _) in fields.match_indices('=') {
        let through_name = fields[..equals].trim_end();
        let before = through_name.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &through_name[before.len()..];
        // The '=' after MAP data is padding.
        let is_name =
            name.starts_with(char::is_alphabetic) && !(name.len() > 8 && starts_with_ignoring_case(name, "map"));
        if is_name && (before.is_empty() || before.ends_with(is_separator)) {
            starts.push(before.len());
        }
    }
    starts
}

#[derive(Default)]
pub(super) struct RleParser {
    has_header: bool,
    size: Option<HeaderSize>,
    /// Present once the data has begun.
    runs: Option<RunDecoder>,
    data_lines: u64,
    last_line_bytes: usize,
    /// Whether the closing `!` has been read.
    has_ended: bool,
}

impl Parser for RleParser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if line.text.is_empty() {
            Ok(())
        } else if self.has_ended {
            read_trailing_text(line, info)
        } else if line.text.starts_with('#') {
            info.read_hash_line(line)
        } else if is_header(line.text) {
            self.read_header(line, info)
        } else {
            self.read_data(line, info)
        }
    }

    fn finish(self: Box<Self>, info: &mut FileInfo) -> Result<Cells> {
        info.use_embedded_rules();
        let anchor = self.place_first_cell(info)?;
        if let Some(runs) = &self.runs {
            self.check_row_count(runs.row() + 1, info)?;
        }
        match self.runs {
            Some(runs) => Ok(Cells { tree: runs.finish(info)?, anchor }),
            None if self.size == Some(HeaderSize { width: 0, height: 0 }) => Ok(Cells::default()),
            None => Err(Error::invalid("no pattern data: nothing follows the RLE header")),
        }
    }
}

impl RleParser {
    fn read_header(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if self.has_header || self.runs.is_some() {
            return Err(line.invalid("another header starts before the pattern has ended with '!'"));
        }
        self.has_header = true;
        self.size = header_size(line.text);
        let tail = HeaderTail::of(line.text);
        if tail.has_other_fields {
            info.note_dropped("the other fields of the header");
        }
        if !tail.rule.is_empty() {
            info.set_rule(tail.rule, line.number);
        }
        if !tail.data.is_empty() {
            self.read_data(TextLine { text: tail.data, ..line }, info)?;
        }
        Ok(())
    }

    fn read_data(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        let runs = match &mut self.runs {
            Some(runs) => runs,
            None => self.runs.insert(RunDecoder::new(Dialect::Rle, info.state_map())),
        };
        if !line.is_continuation {
            self.data_lines += 1;
        }
        self.last_line_bytes = line.text.len();
        if let Some(after_end) = runs.decode(line)? {
            self.has_ended = true;
            read_trailing_text(TextLine { text: after_end.trim_start(), is_continuation: false, ..line }, info)?;
        }
        Ok(())
    }

    /// Where the first cell of the first row goes. Tells `info` whether the file decided that.
    fn place_first_cell(&self, info: &mut FileInfo) -> Result<Point> {
        let grid = info.rule()?.grid();
        info.is_positioned = true;
        if let Some(position) = &info.position {
            return Ok(position.clone());
        }
        let Some(grid) = grid else { return Ok(Point::default()) };
        if let Some(HeaderSize { width, height }) = self.size
            && width > 0
            && height > 0
            && let Some(corner) = centered_corner(&width.into(), &height.into(), grid)
        {
            return Ok(corner);
        }
        info.is_positioned = false;
        Ok(grid_corner(grid))
    }

    /// Looks for signs that the data is cut short, or is not RLE at all.
    fn check_row_count(&self, rows: u64, info: &mut FileInfo) -> Result<()> {
        let lacks_row_ends = rows == 1 && self.data_lines > 1;
        if lacks_row_ends && !self.has_header && !self.has_ended {
            let message = "not a pattern file: a picture uses '.' and 'O', and RLE ends its rows with '$'";
            return Err(Error::invalid(message));
        }
        let Some(HeaderSize { height, .. }) = self.size else { return Ok(()) };
        if rows < height && !self.has_ended {
            info.warn(format!("the data stops in row {rows} of {height} with no closing '!', so it may be cut short"));
        } else if rows < height && lacks_row_ends {
            info.warn(format!("the header gives {height} rows, but the data has no '$' and was read as one"));
        } else if !self.has_ended && (info.lacks_last_line_end || self.last_line_bytes > LINE_WIDTH - 10) {
            // People leave out the '!' too, but seldom stop within a line or just where a full one was broken.
            info.warn("the data stops with no closing '!', so its last row may be cut short");
        }
        Ok(())
    }
}

/// Keeps what follows the closing `!` as comments, whatever it looks like, up to a rule file.
fn read_trailing_text(line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
    let text = line.text;
    if !info.embedded_rules.is_empty() || rule_name(text).is_some() {
        return info.embedded_rules.add_line(line);
    }
    if is_header(text) || (text.contains('$') && text.ends_with('!') && looks_like_runs(text)) {
        info.note_dropped("the patterns after the first");
    }
    if !text.is_empty() {
        let untagged = ["#C ", "#c ", "#D "].iter().find_map(|tag| text.strip_prefix(tag));
        info.add_comment(untagged.unwrap_or(text));
    }
    Ok(())
}

pub(super) fn write(pattern: &Pattern, rule_file: Option<&SuppliedRule>, out: &mut dyn Write) -> Result<()> {
    let runs = LiveRuns::new(&pattern.cells)?;
    write_header(pattern, &runs.bounds, out)?;
    write_runs(pattern, &runs, [0, 0], out)?;
    for line in rule_file.map(rule_lines).unwrap_or_default() {
        writeln!(out, "{line}")?;
    }
    Ok(())
}

/// Only the cells and the rule, with the empty margins that `frame` has around them.
pub(super) fn write_framed(pattern: &Pattern, frame: &Rect, out: &mut dyn Write) -> Result<()> {
    let runs = LiveRuns::new(&pattern.cells)?;
    writeln!(out, "x = {}, y = {}, rule = {}", frame.width, frame.height, pattern.rule)?;
    let margins = [&runs.bounds.left - &frame.left, &runs.bounds.top - &frame.top];
    write_runs(pattern, &runs, margins.map(|margin| margin.try_into().unwrap_or(0)), out)
}

/// `margins` are to the left and above.
fn write_runs(pattern: &Pattern, runs: &LiveRuns, margins: [u64; 2], out: &mut dyn Write) -> Result<()> {
    let is_two_state = pattern.rule.states() == 2 && pattern.cells.tree.is_two_state();
    let mut writer = RunWriter { out, line: Vec::with_capacity(2 * LINE_WIDTH) };
    let mut is_first = true;
    runs.for_each_relative(|run| {
        let dead = run.dead + if is_first || run.rows_down > 0 { margins[0] } else { 0 };
        writer.write_run(run.rows_down + if is_first { margins[1] } else { 0 }, b"$")?;
        is_first = false;
        if is_two_state {
            writer.write_run(dead, b"b")?;
            writer.write_run(run.alive, b"o")
        } else {
            writer.write_run(dead, b".")?;
            writer.write_state_run(run.alive, run.state)
        }
    })?;
    writer.finish()
}

fn write_header(pattern: &Pattern, bounds: &Rect, out: &mut dyn Write) -> Result<()> {
    let Rect { left, top, width, height } = bounds;
    let Pattern { rule, generation, metadata, .. } = pattern;
    // Golly heeds this line only at the very top. Without it, a pattern on a bounded grid would be centred.
    if *generation != BigUint::ZERO {
        writeln!(out, "#CXRLE Pos={left},{top} Gen={generation}")?;
    } else if bounds.top_left() != Point::default() || rule.grid().is_some() {
        writeln!(out, "#CXRLE Pos={left},{top}")?;
    }
    write_metadata(metadata, &HASH_TAGS, out)?;
    Ok(writeln!(out, "x = {width}, y = {height}, rule = {rule}")?)
}

/// Writes runs in lines of at most [`LINE_WIDTH`], breaking only between them.
struct RunWriter<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl RunWriter<'_> {
    #[inline]
    fn write_run<const N: usize>(&mut self, count: u64, symbol: &[u8; N]) -> Result<()> {
        let run_start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..10 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend_from_slice(symbol);
        if self.line.len() > LINE_WIDTH {
            self.line.insert(run_start, b'\n');
            self.out.write_all(&self.line[..=run_start])?;
            self.line.drain(..=run_start);
        }
        Ok(())
    }

    /// `state` is not 0.
    fn write_state_run(&mut self, count: u64, state: u8) -> Result<()> {
        let letter = b'A' + (state - 1) % STATE_LETTERS as u8;
        match (state - 1) / STATE_LETTERS as u8 {
            0 => self.write_run(count, &[letter]),
            prefix => self.write_run(count, &[b'p' + (prefix - 1), letter]),
        }
    }

    fn finish(mut self) -> Result<()> {
        self.write_run(1, b"!")?;
        self.line.push(b'\n');
        Ok(self.out.write_all(&self.line)?)
    }
}
