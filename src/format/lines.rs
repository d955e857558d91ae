//! Text as people save and paste it, tidied into lines. No parser sees encodings, line ends or indentation.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::BufRead;

use super::bytes::recover;
use crate::base::error::{Error, Result};
use crate::base::{limits, number};

/// A line that passes this many bytes is handed over in pieces.
const PIECE_BYTES: usize = 1 << 20;

/// What Windows puts at 0x80 to 0x9f, where Latin-1 has control characters.
const WINDOWS_1252: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Without white space at either end.
    pub text: &'a str,
    /// Counted from 1.
    pub number: u64,
    /// How much white space came before the text.
    pub indent: usize,
    /// Whether this is a further piece of a very long line.
    pub is_continuation: bool,
}

impl Line<'_> {
    pub(super) fn blame(&self, error: Error) -> Error {
        at_line(self.number, error)
    }

    pub(super) fn invalid(&self, message: impl Display) -> Error {
        self.blame(Error::invalid(message))
    }
}

pub(super) fn at_line(number: u64, error: Error) -> Error {
    error.at(format_args!("line {number}"))
}

/// Calls `each` with every line, blank ones too. LF, CRLF and a lone CR each end one.
pub(super) fn for_each(mut source: impl BufRead, mut each: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
    let (mut number, mut is_continuation) = (0, false);
    let mut emit = |bytes: &[u8], is_unfinished: bool| {
        number += u64::from(!is_continuation);
        if number > limits::FILE_LINES {
            let most = number::grouped(limits::FILE_LINES);
            return Err(Error::limit(format!("the file is too large: the limit is {most} lines")));
        }
        let whole = decode(bytes);
        // 0x1a ends text files from DOS.
        let is_blank = |c: char| c.is_whitespace() || c == '\x1a';
        let text = whole.trim_start_matches(is_blank);
        let (indent, text) = (whole.len() - text.len(), text.trim_end_matches(is_blank));
        each(Line { text, number, indent, is_continuation: std::mem::replace(&mut is_continuation, is_unfinished) })
    };

    let mut carried = Vec::new();
    let mut follows_return = false;
    loop {
        let mut chunk = source.fill_buf().map_err(recover)?;
        let length = chunk.len();
        if length == 0 {
            return if carried.is_empty() { Ok(()) } else { emit(&carried, false) };
        }
        while let Some(end) = find_line_end(chunk) {
            let is_return = chunk[end] == b'\r';
            if !carried.is_empty() {
                carried.extend_from_slice(&chunk[..end]);
                emit(&carried, false)?;
                carried.clear();
            } else if end > 0 || is_return || !follows_return {
                emit(&chunk[..end], false)?;
            }
            follows_return = is_return;
            chunk = &chunk[end + 1..];
        }
        carried.extend_from_slice(chunk);
        source.consume(length);
        if carried.len() > PIECE_BYTES {
            // The last character stays behind, since it may be incomplete.
            let tail = carried.iter().rev().take(4).position(|byte| byte & 0xc0 != 0x80).unwrap_or(0) + 1;
            emit(&carried[..carried.len() - tail], true)?;
            carried.drain(..carried.len() - tail);
        }
    }
}

fn find_line_end(bytes: &[u8]) -> Option<usize> {
    let is_end = |&byte: &u8| (byte == b'\n') | (byte == b'\r');
    // A test without branches on a whole block compiles to vector instructions.
    let is_clear = |block: &&[u8; 16]| !block.iter().fold(false, |any, byte| any | is_end(byte));
    let start = 16 * bytes.as_chunks().0.iter().take_while(is_clear).count();
    Some(start + bytes[start..].iter().position(is_end)?)
}

/// UTF-8 or, failing that, Latin-1; with exotic spaces made plain, and invisible ones dropped.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let is_invisible = |c: &char| matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}');
    let plain = |c: char| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c };
    let from_latin1 = |&byte: &u8| match byte {
        0x80..0xa0 => WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).unwrap_or('?'),
        _ => char::from(byte),
    };
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text.into(),
        Ok(text) => text.chars().filter(|c| !is_invisible(c)).map(plain).collect(),
        Err(_) => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            bytes.iter().map(from_latin1).filter(|c| !is_invisible(c)).map(plain).collect()
        }
    }
}
