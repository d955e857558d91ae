//! Telling the format from the content, since file names cannot be trusted.

use super::lines::TextLine;
use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, starts_with_ignoring_case, strip_prefix_ignoring_case};
use crate::format::apgcode::{self, ApgcodeParser};
use crate::format::life105::Life105Parser;
use crate::format::life106::Life106Parser;
use crate::format::macrocell::MacrocellParser;
use crate::format::mcell::MCellParser;
use crate::format::parsing::coordinates::CoordinateText;
use crate::format::parsing::info::FileInfo;
use crate::format::parsing::parser::Parser;
use crate::format::parsing::{picture, runs};
use crate::format::plaintext::{self, PlaintextParser};
use crate::format::rle::{self, RleParser};

/// How many lines of prose may come before an RLE header, as in text copied from a forum.
const MOST_PROSE_LINES: u32 = 50;

/// Takes in the lines at the top of a file until one of them reveals the format.
#[derive(Default)]
pub(crate) struct FormatDetector {
    /// Whether the line that revealed the format was an RLE header or a signature.
    pub has_signature: bool,
    has_comments: bool,
    /// The blank lines since the first `!` comment, if there has been one. In plaintext they are empty rows.
    blank_rows: Option<u64>,
    /// The parser that a `#Life` line asks for. Such lines are often wrong, so it is only a fallback.
    declared: Option<Box<dyn Parser>>,
    prose_lines: u32,
    /// The error for the first line of prose, to give if no RLE header follows.
    prose_error: Option<Error>,
}

impl FormatDetector {
    /// The parser for this line and all that follow, if it reveals the format. Otherwise it goes into `info`.
    pub(crate) fn examine(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<Option<Box<dyn Parser>>> {
        let text = line.text;
        if text.is_empty() {
            if let Some(rows) = &mut self.blank_rows {
                *rows += 1;
            }
            return Ok(None);
        }
        if let Some(parser) = self.recognize(line, info) {
            self.has_signature = is_signature(text);
            return Ok(Some(parser));
        }

        if let Some(parser) = declared_by_life_line(text) {
            self.declared = Some(parser);
        } else if text.starts_with('#') {
            info.read_hash_line(line)?;
            self.has_comments = true;
        } else if let Some(comment) = text.strip_prefix('!') {
            plaintext::read_comment(comment, info);
            self.has_comments = true;
            self.blank_rows.get_or_insert(0);
        } else if self.declared.is_some() {
            return Ok(self.declared.take());
        } else {
            self.read_prose(line, info)?;
        }
        Ok(None)
    }

    /// The input has ended with no data. That is an empty pattern only after a `#Life` line.
    pub(crate) fn finish(self) -> Result<Box<dyn Parser>> {
        if let Some(error) = self.prose_error {
            return Err(error);
        }
        let cause = if self.has_comments { "there are only comments" } else { "the input is empty" };
        self.declared.ok_or_else(|| Error::invalid(format!("no pattern data: {cause}")))
    }

    fn recognize(&self, line: TextLine<'_>, info: &mut FileInfo) -> Option<Box<dyn Parser>> {
        if self.prose_error.is_none() {
            return by_signature(line.text).or_else(|| self.by_data(line.text, info));
        }
        // After prose, nothing less than a complete RLE header is convincing.
        if rle::is_header(line.text) && rle::header_size(line.text).is_some() {
            info.warn(format!("the text before the RLE header on line {} was taken as a comment", line.number));
            return Some(Box::<RleParser>::default());
        }
        None
    }

    /// A format that is known by the look of its first line of data.
    fn by_data(&self, text: &str, info: &FileInfo) -> Option<Box<dyn Parser>> {
        if text.starts_with(['#', '!']) {
            return None;
        }
        if apgcode::is_apgcode(text) {
            return Some(Box::<ApgcodeParser>::default());
        }
        if CoordinateText::split(text).is_some() {
            return Some(Box::<Life106Parser>::default());
        }
        if plaintext::is_cursor_command(text) {
            return Some(Box::new(PlaintextParser::new(0)));
        }
        if picture::is_row(text) {
            if info.block_corner.is_some() || self.declared.is_some() {
                return Some(Box::<Life105Parser>::default());
            }
            return Some(Box::new(PlaintextParser::new(self.blank_rows.unwrap_or(0))));
        }

        // Without '$' or '!', runs are too weak a sign to overrule a `#Life` line or a plaintext comment.
        let could_be_rle = runs::looks_like_runs(text);
        let has_rle_punctuation = text.contains(['$', '!']);
        if could_be_rle && has_rle_punctuation {
            return Some(Box::<RleParser>::default());
        }
        if self.declared.is_some() && !has_rle_punctuation {
            return None;
        }
        match self.blank_rows {
            Some(rows) => Some(Box::new(PlaintextParser::new(rows))),
            None if could_be_rle => Some(Box::<RleParser>::default()),
            None => None,
        }
    }

    /// Keeps a line that is in no format as a comment, for as long as an RLE header may yet follow.
    fn read_prose(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if is_binary(line.text) {
            return Err(Error::invalid("not a pattern file: this is binary data"));
        }
        let error = self.prose_error.get_or_insert_with(|| not_a_pattern(line));
        self.prose_lines += 1;
        let is_markup = line.text.starts_with(['<', '{']);
        if is_markup || self.prose_lines > MOST_PROSE_LINES {
            return Err(error.clone());
        }
        info.add_comment(line.text);
        Ok(())
    }
}

/// Whether a line names a format: a signature, an RLE header or a `#Life` line.
pub(crate) fn is_signature(text: &str) -> bool {
    by_signature(text).is_some() || declared_by_life_line(text).is_some()
}

/// Whether this starts a whole web page or rich text, in which a pattern would be there by chance.
pub(crate) fn is_document(text: &str) -> bool {
    ["<!doctype", "<html", "<head", "<?xml", "{\\rtf"].iter().any(|start| starts_with_ignoring_case(text, start))
}

/// A format that announces itself.
fn by_signature(text: &str) -> Option<Box<dyn Parser>> {
    if rle::is_header(text) {
        Some(Box::<RleParser>::default())
    } else if starts_with_ignoring_case(text, "[M2]") {
        Some(Box::<MacrocellParser>::default())
    } else if starts_with_ignoring_case(text, "#MCell") {
        Some(Box::<MCellParser>::default())
    } else {
        None
    }
}

fn declared_by_life_line(text: &str) -> Option<Box<dyn Parser>> {
    match strip_prefix_ignoring_case(text, "#Life")?.trim_start() {
        "1.05" => Some(Box::<Life105Parser>::default()),
        "1.06" => Some(Box::<Life106Parser>::default()),
        _ => None,
    }
}

pub(crate) fn is_binary(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace())
}

fn not_a_pattern(line: TextLine<'_>) -> Error {
    let kind = match line.text {
        text if text.starts_with('<') => "a web page; download the pattern itself",
        text if text.starts_with("{\\rtf") => "rich text; save it as plain text",
        text if text.starts_with("@RULE") => "a rule file; open a pattern that names its rule",
        text => return line.invalid(format!("not a pattern file: no known format starts '{}'", excerpt(text))),
    };
    Error::invalid(format!("not a pattern file: this is {kind}"))
}
