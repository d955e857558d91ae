//! RLE, with Golly's `#CXRLE` extension for position and generation.

use std::io::Write;

use num_bigint::{BigInt, BigUint};

use super::lines::Line;
use super::notes::Notes;
use super::place;
use super::read::Parser;
use super::runs::{self, Dialect, Runs};
use super::spans::Spans;
use super::write::write_words;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::text::strip_prefix_ignoring_case;
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;

const LINE_WIDTH: usize = 70;

/// A line of data may start with `x` too, so it takes the `=`.
pub(super) fn is_header(text: &str) -> bool {
    text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// The width and height that a header claims, if both are numbers.
pub(super) fn header_size(text: &str) -> Option<(u64, u64)> {
    let (width, rest) = size_field(text, "x")?;
    width.parse().ok().zip(size_field(rest, "y")?.0.parse().ok())
}

/// The value of `name = value` at the start of `text`, and what follows it.
fn size_field<'a>(text: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let rest = strip_prefix_ignoring_case(text.trim_start_matches(is_separator), name)?;
    let rest = rest.trim_start().strip_prefix('=')?.trim_start();
    let end = rest.find(is_separator).into_iter().chain(rest.find(['y', 'Y', 'r', 'R'])).min();
    Some(rest.split_at(end.unwrap_or(rest.len())))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// A header's rule, which may be empty, and any data that lost its line break and follows on the same line.
fn header_tail(text: &str) -> (&str, &str) {
    let rest = ["x", "y"].iter().fold(text, |text, name| size_field(text, name).map_or(text, |(_, rest)| rest));
    let rest = rest.trim_matches(is_separator);
    let rest = match rest.as_bytes().windows(4).position(|word| word.eq_ignore_ascii_case(b"rule")) {
        Some(at) => rest[at + 4..].trim_start().trim_start_matches(['=', ':']).trim_start(),
        None if rest.contains(['$', '!']) && runs::are_runs(rest) => return ("", rest),
        None => rest,
    };
    if !rest.contains(['$', '!']) {
        return (rest, "");
    }
    let mut splits =
        rest.match_indices(' ').take(8).map(|(at, _)| (rest[..at].trim_end_matches(is_separator), &rest[at..]));
    splits.find(|(rule, data)| rule.parse::<Rule>().is_ok() && runs::are_runs(data)).unwrap_or((rest, ""))
}

#[derive(Default)]
pub(super) struct Reader {
    has_header: bool,
    size: Option<(u64, u64)>,
    /// Present once the data has begun.
    runs: Option<Runs>,
    data_lines: u64,
    has_ended: bool,
}

impl Reader {
    fn data(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        let runs = match &mut self.runs {
            Some(runs) => runs,
            none => none.insert(Runs::new(Dialect::Rle, notes.states()?)),
        };
        self.data_lines += u64::from(!line.is_continuation);
        if let Some(rest) = runs.feed(line)? {
            self.has_ended = true;
            commentary(rest.trim_start(), notes);
        }
        Ok(())
    }

    /// Where the first cell of the first row goes.
    fn origin(&self, notes: &mut Notes) -> Result<Point> {
        notes.is_positioned = true;
        let (None, Some(grid)) = (&notes.position, notes.rule()?.grid()) else {
            return Ok(notes.position.clone().unwrap_or_default());
        };
        let size = self.size.filter(|&(width, height)| width > 0 && height > 0);
        let centered = size.and_then(|(width, height)| place::centered_corner(&width.into(), &height.into(), grid));
        notes.is_positioned = centered.is_some();
        Ok(centered.unwrap_or_else(|| place::corner(grid)))
    }
}

/// Keeps what follows the closing `!` as comments, whatever it looks like.
fn commentary(text: &str, notes: &mut Notes) {
    if !text.is_empty() {
        notes.comment(["#C ", "#c ", "#D "].iter().find_map(|tag| text.strip_prefix(tag)).unwrap_or(text));
    }
}

impl Parser for Reader {
    fn line(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        match line.text {
            "" => {}
            text if self.has_ended => commentary(text, notes),
            text if text.starts_with('#') => notes.tagged(line)?,
            text if is_header(text) && (self.has_header || self.runs.is_some()) => {
                return Err(line.invalid("another header starts before the pattern has ended with '!'"));
            }
            text if is_header(text) => {
                (self.has_header, self.size) = (true, header_size(text));
                let (rule, data) = header_tail(text);
                if !rule.is_empty() {
                    notes.set_rule(rule, line.number);
                }
                if !data.is_empty() {
                    self.data(Line { text: data, ..line }, notes)?;
                }
            }
            _ => self.data(line, notes)?,
        }
        Ok(())
    }

    fn finish(self: Box<Self>, notes: &mut Notes) -> Result<Cells> {
        let anchor = self.origin(notes)?;
        let Some(runs) = self.runs else {
            let no_data = || Error::invalid("no pattern data: nothing follows the RLE header");
            return if self.size == Some((0, 0)) { Ok(Cells::default()) } else { Err(no_data()) };
        };
        let rows = runs.row() + 1;
        if !self.has_header && !self.has_ended && rows == 1 && self.data_lines > 1 {
            return Err(Error::invalid(
                "not a pattern file: a picture uses '.' and 'O', and RLE ends its rows with '$'",
            ));
        }
        if let Some((_, height)) = self.size.filter(|&(_, height)| !self.has_ended && rows < height) {
            notes.warn(format!("the data stops in row {rows} of {height} with no closing '!', so it may be cut short"));
        } else if let Some((_, height)) =
            self.size.filter(|&(_, height)| rows == 1 && height > 1 && self.data_lines > 1)
        {
            notes.warn(format!("the header gives {height} rows, but the data has no '$' and was read as one"));
        }
        Ok(Cells { tree: runs.finish(notes)?, anchor })
    }
}

pub(super) fn write(pattern: &Pattern, spans: &Spans, out: &mut dyn Write) -> Result<()> {
    let Rect { left, top, width, height } = &spans.bounds;
    let Pattern { rule, generation, .. } = pattern;
    // Golly heeds this line only at the very top. Without it, a pattern on a bounded grid would be centred.
    if *generation != BigUint::ZERO {
        writeln!(out, "#CXRLE Pos={left},{top} Gen={generation}")?;
    } else if *left != BigInt::ZERO || *top != BigInt::ZERO || rule.grid().is_some() {
        writeln!(out, "#CXRLE Pos={left},{top}")?;
    }
    write_words(&pattern.metadata, ["#N ", "#O ", "#C "], out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {rule}")?;

    let mut line = Vec::with_capacity(2 * LINE_WIDTH);
    let mut put = |count: u64, symbol: u8| -> Result<()> {
        let start = line.len();
        match count {
            0 => {}
            1 => line.push(symbol),
            2..10 => line.extend([b'0' + count as u8, symbol]),
            _ => write!(line, "{count}{}", char::from(symbol))?,
        }
        if line.len() > LINE_WIDTH {
            line.insert(start, b'\n');
            out.write_all(&line[..=start])?;
            line.drain(..=start);
        }
        Ok(())
    };
    spans.for_each_gap(|rows, dead, alive| {
        put(rows, b'$')?;
        put(dead, b'b')?;
        put(alive, b'o')
    })?;
    put(1, b'!')?;
    line.push(b'\n');
    Ok(out.write_all(&line)?)
}
