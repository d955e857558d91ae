//! Telling the format from the content, since file names cannot be trusted.

use super::lines::Line;
use super::notes::{self, Notes};
use super::picture::{self, Life105, Plaintext};
use super::read::Parser;
use super::{apgcode, coordinates, macrocell, mcell, rle, runs};
use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, strip_prefix_ignoring_case};

/// How many lines of prose may come before an RLE header, as in text copied from a forum.
const PROSE_LINES: u32 = 50;

/// Takes in the lines at the top of a file until one of them reveals the format.
#[derive(Default)]
pub(super) struct Detector {
    has_comments: bool,
    /// Present once there has been a `!` comment. From then on, a blank line is a row of a picture.
    blank_rows: Option<u64>,
    /// The parser that a `#Life` line asks for. Such lines are often wrong, so the data has the first word.
    claimed: Option<Box<dyn Parser>>,
    prose_lines: u32,
    /// What to say about the first line of prose if no RLE header follows.
    complaint: Option<Error>,
}

impl Detector {
    pub(super) fn examine(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<Option<Box<dyn Parser>>> {
        let text = line.text;
        if text.is_empty() {
            self.blank_rows = self.blank_rows.map(|rows| rows + 1);
            return Ok(None);
        }
        if rle::is_header(text) && (self.complaint.is_none() || rle::header_size(text).is_some()) {
            if self.complaint.is_some() {
                notes.warn(format!("the text before the RLE header on line {} was taken as a comment", line.number));
            }
            return Ok(Some(Box::<rle::Reader>::default()));
        }
        if self.complaint.is_none()
            && let Some(parser) = signed(text).or_else(|| self.unsigned(text, notes))
        {
            return Ok(Some(parser));
        }
        if let Some(version) = strip_prefix_ignoring_case(text, "#Life").and_then(life_version) {
            self.claimed = Some(version);
        } else if text.starts_with('#') {
            notes.tagged(line)?;
            self.has_comments = true;
        } else if let Some(comment) = text.strip_prefix('!') {
            picture::note(comment, notes);
            (self.has_comments, self.blank_rows) = (true, self.blank_rows.or(Some(0)));
        } else if self.claimed.is_some() {
            return Ok(self.claimed.take());
        } else if is_binary(text) {
            return Err(Error::invalid("not a pattern file: this is binary data"));
        } else {
            let complaint = self.complaint.get_or_insert_with(|| complaint_about(line));
            self.prose_lines += 1;
            if self.prose_lines > PROSE_LINES || text.starts_with(['<', '{']) {
                return Err(complaint.clone());
            }
            notes.comment(text);
        }
        Ok(None)
    }

    /// The input has ended with no data, which only a signature makes an empty pattern.
    pub(super) fn finish(self) -> Result<Box<dyn Parser>> {
        let cause = if self.has_comments { "there are only comments" } else { "the input is empty" };
        self.complaint.map_or(self.claimed.ok_or_else(|| Error::invalid(format!("no pattern data: {cause}"))), Err)
    }

    /// A format that is known by the look of its data.
    fn unsigned(&self, text: &str, notes: &Notes) -> Option<Box<dyn Parser>> {
        Some(match self.blank_rows {
            _ if text.starts_with(['#', '!']) => return None,
            _ if apgcode::is_apgcode(text) => Box::<apgcode::Reader>::default(),
            _ if notes::integer_pair(text).is_some() => Box::<coordinates::Reader>::default(),
            _ if picture::is_row(text) && (notes.block.is_some() || self.claimed.is_some()) => {
                Box::<Life105>::default()
            }
            None if picture::is_row(text) => Box::new(Plaintext::new(0)),
            _ if self.claimed.is_some() && !text.contains(['$', '!']) => return None,
            Some(rows) if !(runs::are_runs(text) && text.contains(['$', '!'])) => Box::new(Plaintext::new(rows)),
            _ if runs::are_runs(text) => Box::<rle::Reader>::default(),
            _ => return None,
        })
    }
}

/// A format that announces itself.
fn signed(text: &str) -> Option<Box<dyn Parser>> {
    let starts = |signature| strip_prefix_ignoring_case(text, signature).is_some();
    if starts("[M2]") {
        return Some(Box::<macrocell::Reader>::default());
    }
    starts("#MCell").then(|| Box::<mcell::Reader>::default() as _)
}

fn life_version(text: &str) -> Option<Box<dyn Parser>> {
    match text.trim_start() {
        "1.05" => Some(Box::<Life105>::default()),
        "1.06" => Some(Box::<coordinates::Reader>::default()),
        _ => None,
    }
}

fn is_binary(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace())
}

fn complaint_about(line: Line<'_>) -> Error {
    let kind = match line.text {
        text if text.starts_with('<') => "a web page; download the pattern itself",
        text if text.starts_with("{\\rtf") => "rich text; save it as plain text",
        text if text.starts_with("@RULE") => "a rule table, and those are not supported",
        text => return line.invalid(format!("not a pattern file: no known format starts '{}'", excerpt(text))),
    };
    Error::invalid(format!("not a pattern file: this is {kind}"))
}
