//! Text as people save and paste it, tidied into lines. No parser sees encodings, line ends or indentation.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::BufRead;

use encoding_rs::WINDOWS_1252;

use super::decode::stream_error;
use crate::base::error::{Error, Result};
use crate::base::{limits, number};

/// A line that passes this many bytes is handed over in pieces. A header with the longest weighted rule is just under.
const PIECE_BYTES: usize = 1 << 21;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The byte order mark, the zero-width space, the word joiner and the soft hyphen.
const INVISIBLE: [char; 4] = ['\u{feff}', '\u{200b}', '\u{2060}', '\u{ad}'];
const DOS_END_OF_FILE: char = '\x1a';

#[derive(Clone, Copy)]
pub(crate) struct TextLine<'a> {
    /// Without white space at either end.
    pub text: &'a str,
    /// Counted from 1.
    pub number: u64,
    /// The white space that came before the text.
    pub indentation: &'a str,
    /// Whether this is a further piece of a very long line.
    pub is_continuation: bool,
}

impl<'a> TextLine<'a> {
    #[inline]
    pub(crate) fn new(whole: &'a str, number: u64, is_continuation: bool) -> Self {
        let is_blank = |c: char| c.is_whitespace() || c == DOS_END_OF_FILE;
        let unindented = whole.trim_start_matches(is_blank);
        let indentation = &whole[..whole.len() - unindented.len()];
        Self { text: unindented.trim_end_matches(is_blank), number, indentation, is_continuation }
    }

    /// Puts this line's number before the error's message.
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at_line(self.number)
    }

    pub(crate) fn invalid(&self, message: impl Display) -> Error {
        self.locate(Error::invalid(message))
    }
}

/// Calls `visit` with every line, blank ones too. LF, CRLF and a lone CR each end one.
///
/// Returns whether the last line lacks its line end.
pub(crate) fn for_each_line(mut source: impl BufRead, visit: impl FnMut(TextLine<'_>) -> Result<()>) -> Result<bool> {
    let mut lines = LineEmitter { visit, number: 0, is_inside_line: false };
    // The start of a line whose end is in a later chunk.
    let mut pending = Vec::new();
    let mut follows_return = false;
    loop {
        let chunk = source.fill_buf().map_err(stream_error)?;
        if chunk.is_empty() {
            break;
        }
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', chunk) {
            let bytes = &chunk[start..end];
            let is_return = chunk[end] == b'\r';
            let completes_crlf = follows_return && bytes.is_empty() && !is_return;
            if !pending.is_empty() {
                pending.extend_from_slice(bytes);
                lines.emit(&pending)?;
                pending.clear();
            } else if !completes_crlf {
                lines.emit(bytes)?;
            }
            follows_return = is_return;
            start = end + 1;
        }
        pending.extend_from_slice(&chunk[start..]);
        let length = chunk.len();
        source.consume(length);

        if pending.len() > PIECE_BYTES {
            // The last character stays behind, since it may be incomplete.
            let end = start_of_last_character(&pending);
            lines.emit_piece(&pending[..end])?;
            pending.drain(..end);
        }
    }
    if !pending.is_empty() {
        lines.emit(&pending)?;
    }
    Ok(pending.iter().any(u8::is_ascii_graphic))
}

fn start_of_last_character(utf8: &[u8]) -> usize {
    let is_first_byte = |byte: &u8| byte & 0xc0 != 0x80;
    let later_bytes = utf8.iter().rev().take(4).position(is_first_byte).unwrap_or(0);
    utf8.len() - later_bytes - 1
}

/// Numbers, decodes and trims lines, and passes them on.
struct LineEmitter<V> {
    visit: V,
    number: u64,
    is_inside_line: bool,
}

impl<V: FnMut(TextLine<'_>) -> Result<()>> LineEmitter<V> {
    /// Passes on a whole line, or its last piece.
    fn emit(&mut self, bytes: &[u8]) -> Result<()> {
        let is_continuation = self.is_inside_line;
        self.is_inside_line = false;
        if !is_continuation {
            self.number += 1;
        }
        if self.number > limits::FILE_LINES {
            let most = number::grouped(limits::FILE_LINES);
            return Err(Error::limit(format!("the file is too large: the limit is {most} lines")));
        }
        (self.visit)(TextLine::new(&decode_line(bytes), self.number, is_continuation))
    }

    /// Passes on a part of a line that has not ended.
    fn emit_piece(&mut self, bytes: &[u8]) -> Result<()> {
        self.emit(bytes)?;
        self.is_inside_line = true;
        Ok(())
    }
}

/// UTF-8 or, failing that, Windows Latin-1.
fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text.into(),
        Ok(text) => with_plain_spaces(text).into(),
        Err(_) => with_plain_spaces(&decode_latin1(bytes)).into(),
    }
}

fn decode_latin1(bytes: &[u8]) -> String {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(bytes);
    let (text, _) = WINDOWS_1252.decode_without_bom_handling(bytes);
    // The five bytes that the encoding leaves undefined come out as control characters.
    text.replace(|c: char| c.is_control() && !c.is_ascii(), "?")
}

/// Makes unusual spaces plain, and drops invisible characters.
fn with_plain_spaces(text: &str) -> String {
    let plain = |c: char| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c };
    text.chars().filter(|c| !INVISIBLE.contains(c)).map(plain).collect()
}
