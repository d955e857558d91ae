//! The text of a rule file, and its sections.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::error::{Error, Result};
use crate::base::number;
use crate::base::text::printable;
use crate::platform::storage;

/// Bytes in a rule file. This also bounds the size of a tree.
const RULE_FILE_BYTES: u64 = 1 << 25;
const RULE_FILE_LINES: usize = 1 << 21;

/// The text of a rule file in UTF-8, UTF-16 or Latin-1.
pub(crate) fn decode_rule_file(bytes: &[u8]) -> String {
    // `decode` lets a byte order mark overrule this guess.
    let encoding: &'static Encoding = match bytes {
        [1..0x80, 0, ..] => UTF_16LE,
        [0, 1..0x80, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    encoding.decode(bytes).0.into_owned()
}

pub(super) struct RuleFile {
    /// What errors call it.
    pub origin: String,
    pub is_supplied: bool,
    /// Every line ends with a line feed.
    text: String,
    first_line: u64,
}

impl RuleFile {
    /// One that came with a pattern, in whose file it starts at `first_line`.
    pub(super) fn supplied(name: &str, text: &str, first_line: u64) -> Result<Self> {
        let origin = format!("rule {name}");
        check_size(text.len()).map_err(|error| error.at(&origin))?;
        let text = clean_lines(text).map_err(|error| error.at(&origin))?;
        Ok(Self { origin, is_supplied: true, text, first_line })
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let origin = path.display().to_string();
        let text = read_text(path).map_err(|error| error.at(&origin))?;
        Ok(Self { origin, is_supplied: false, text, first_line: 1 })
    }

    /// In order, starting with a nameless one for any text before the first heading.
    pub(super) fn sections(&self) -> impl Iterator<Item = RuleSection<'_>> {
        let mut rest = self.text.as_str();
        let mut next_line = self.first_line;
        std::iter::from_fn(move || {
            let (first, after_first) = rest.split_once('\n')?;
            let line = next_line;
            let name = heading(first);
            if name.is_some() {
                rest = after_first;
                next_line += 1;
            }
            let mut length = 0;
            for text in rest.split_inclusive('\n').take_while(|text| heading(text).is_none()) {
                length += text.len();
                next_line += 1;
            }
            let body;
            (body, rest) = rest.split_at(length);
            Some(RuleSection { name: name.unwrap_or(""), line, body })
        })
    }

    /// The first table or tree. A file with neither only restyles a rule.
    pub(super) fn definition(&self) -> Option<RuleSection<'_>> {
        self.sections().find(|section| matches!(section.name, "TABLE" | "TREE"))
    }
}

/// A heading such as `@TABLE`, and the lines up to the next.
pub(super) struct RuleSection<'a> {
    /// Without the `@`.
    pub name: &'a str,
    /// The number of the heading's line.
    pub line: u64,
    pub body: &'a str,
}

impl<'a> RuleSection<'a> {
    /// The lines and their numbers, trimmed and without comments. Empty ones are left out.
    pub(super) fn statements(&self) -> impl Iterator<Item = (u64, &'a str)> + use<'a> {
        let uncommented = self.body.lines().map(|line| line.split_once('#').map_or(line, |(code, _)| code).trim());
        (self.line + 1..).zip(uncommented).filter(|(_, text)| !text.is_empty())
    }

    pub(super) fn append_to(&self, text: &mut String) {
        text.extend(["@", self.name, "\n", self.body]);
    }
}

fn heading(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('@')?;
    let name = rest.split(|c: char| c.is_whitespace() || c == '#').next()?;
    // A bare `@` still ends a section, and the empty name is taken.
    Some(if name.is_empty() { "-" } else { name })
}

/// Saved patterns carry this text, perhaps to a terminal, so it keeps no control characters but its line feeds.
fn clean_lines(text: &str) -> Result<String> {
    let mut clean = String::with_capacity(text.len() + 1);
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    for (index, line) in text.split_terminator(['\n', '\r']).enumerate() {
        if index == RULE_FILE_LINES {
            return Err(Error::limit(format!("a rule file is limited to {} lines", number::grouped(RULE_FILE_LINES))));
        }
        clean += &printable(line);
        clean.push('\n');
    }
    Ok(clean)
}

fn read_text(path: &Path) -> Result<String> {
    let (file, _) = storage::open(path)?;
    let mut bytes = Vec::new();
    file.take(RULE_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len())?;
    clean_lines(&decode_rule_file(&bytes))
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes as u64 > RULE_FILE_BYTES {
        return Err(Error::limit(format!("a rule file is limited to {}", number::bytes(RULE_FILE_BYTES))));
    }
    Ok(())
}
