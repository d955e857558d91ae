//! Reading and writing, as the library offers them.

use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use super::loaded::Loaded;
use super::pattern_reader::PatternReader;
use super::write::{Format, to_text, write_file};
use crate::base::error::Error;
use crate::pattern::Pattern;

impl Pattern {
    /// Reads RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, an apgcode, a picture or table in two symbols, or an
    /// image, plain, gzipped or alone in a zip. The content decides which.
    ///
    /// A History or Super pattern gives its live cells, under the base rule. A [`PatternReader`] can keep its states.
    ///
    /// # Errors
    /// If reading fails, or the input is malformed, too large, or in a rule that Lifescope does not run.
    pub fn read(source: impl Read) -> Result<Loaded, Error> {
        PatternReader::default().read(source)
    }

    /// Reads a file, whatever its name, as [`Self::read`] does. Its rule may be in a `.rule` file beside it.
    ///
    /// # Errors
    /// As for [`Self::read`], with the file's name in the message.
    pub fn open(path: impl AsRef<Path>) -> Result<Loaded, Error> {
        PatternReader::default().open(path)
    }

    /// Saves in the [`Format`] that the name ends in, gzipped if `.gz` follows. Returns warnings, such as that the
    /// format has no place for the rule.
    ///
    /// # Errors
    /// If the ending is unknown, the pattern is too large for the format, or writing fails. A file that was already
    /// there is then unharmed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        write_file(self, path.as_ref())
    }

    /// The text of a file that holds the pattern.
    ///
    /// # Errors
    /// If the pattern is too large for the format.
    pub fn to_text(&self, format: Format) -> Result<String, Error> {
        to_text(self, format)
    }
}

/// Reads text as [`Pattern::read`] does, and drops the warnings.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self::read(text.as_bytes())?.pattern)
    }
}
