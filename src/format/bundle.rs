//! Zip archives, in which Golly's users bundle patterns with their rules.
//!
//! An archive is read into memory and never unpacked: nothing in it reaches the disk, and no script in it is run.

use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::bundled_path::plain_name;
use super::input::decode::stream_error;
use super::input::detect::is_signature;
use super::input::lines::for_each_line;
use super::parsing::embedded::too_much_rule_text;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::{excerpt, strip_suffix_ignoring_case};
use crate::base::{limits, number};
use crate::rule::SuppliedRule;
use crate::rule::table::decode_rule_file;

/// The endings that pattern files usually have, for file dialogs and folder listings.
pub(crate) const READ_ENDINGS: &[&str] = &["rle", "mc", "cells", "lif", "life", "mcl", "gz", "zip"];

const SCRIPT_ENDINGS: &[&str] = &["lua", "py", "pl"];
/// How much of a file with no telling name is searched for a format's signature.
const SNIFFED_BYTES: u64 = 1 << 13;
const UNIX_TYPE_BITS: u32 = 0o170_000;
const UNIX_LINK: u32 = 0o120_000;

/// The patterns of an archive that has several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BundleChoice {
    pub bundle: PathBuf,
    /// In order. They are the archive's own text, so make them printable.
    pub names: Vec<String>,
}

impl BundleChoice {
    /// The path that opens one of [`Self::names`].
    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        self.bundle.join(name)
    }
}

#[derive(Clone)]
pub(super) struct BundleEntry {
    index: usize,
    pub name: String,
    /// When expanded. The `zip` crate refuses to give more.
    pub size: u64,
}

impl BundleEntry {
    fn folder_and_file(&self) -> (&str, &str) {
        self.name.rsplit_once('/').unwrap_or(("", &self.name))
    }

    fn has_ending(&self, endings: &[&str]) -> bool {
        let (_, ending) = self.name.rsplit_once('.').unwrap_or_default();
        endings.iter().any(|known| known.eq_ignore_ascii_case(ending))
    }
}

pub(super) struct Bundle {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// By name, without folders, links and hidden files.
    entries: Vec<BundleEntry>,
}

impl Bundle {
    /// Checks the limits before anything is expanded.
    pub(super) fn read(source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(limits::ZIP_BYTES + 1).read_to_end(&mut bytes).map_err(stream_error)?;
        if bytes.len() as u64 > limits::ZIP_BYTES {
            return Err(too_large(&number::bytes(limits::ZIP_BYTES)));
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(zip_error)?;
        if archive.len() > limits::ZIP_ENTRIES {
            return Err(too_large(&format!("{} entries", number::grouped(limits::ZIP_ENTRIES))));
        }
        let mut entries = Vec::new();
        let mut expanded_bytes = 0u64;
        for index in 0..archive.len() {
            let data = archive.by_index_data(index).map_err(zip_error)?;
            expanded_bytes = expanded_bytes.saturating_add(data.size());
            let stored_name = data.name().map_err(zip_error)?;
            let is_folder = stored_name.ends_with(['/', '\\']);
            let is_link = data.unix_mode().is_some_and(|mode| mode & UNIX_TYPE_BITS == UNIX_LINK);
            let name = plain_name(&stored_name);
            if !is_folder && !is_link && !is_hidden(&name) {
                entries.push(BundleEntry { index, name, size: data.size() });
            }
        }
        if expanded_bytes > limits::FILE_BYTES {
            return Err(too_large(&format!("{} when expanded", number::bytes(limits::FILE_BYTES))));
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { archive, entries })
    }

    /// The files that are named as patterns are or, if there are none, those that start as patterns do.
    pub(super) fn patterns(&mut self) -> Vec<BundleEntry> {
        let mut candidates = self.entries.clone();
        candidates.retain(|entry| !entry.has_ending(&["zip", "rule"]) && !entry.has_ending(SCRIPT_ENDINGS));
        if candidates.iter().any(|entry| entry.has_ending(READ_ENDINGS)) {
            candidates.retain(|entry| entry.has_ending(READ_ENDINGS));
        } else {
            candidates.retain(|entry| self.has_signature(entry));
        }
        candidates
    }

    /// The file of that name, or with `None` the only pattern. `path` is the archive's, for the error.
    pub(super) fn choose(&mut self, name: Option<&str>, path: Option<&Path>) -> Result<BundleEntry> {
        if let Some(name) = name {
            let missing = || Error::new(ErrorKind::Io, "the zip archive has no such file");
            return self.entries.iter().find(|entry| entry.name == name).cloned().ok_or_else(missing);
        }
        match &self.patterns()[..] {
            [] => Err(self.lack_of_patterns()),
            [only] => Ok(only.clone()),
            several @ [first, ..] => {
                let count = number::grouped(several.len());
                let example = path.unwrap_or(Path::new("FILE.zip")).join(excerpt(&first.name));
                let example = example.display();
                Err(Error::invalid(format!("the zip archive holds {count} patterns; name one, as in '{example}'")))
            }
        }
    }

    /// Every rule file, those beside `pattern` first.
    pub(super) fn rules_for(&mut self, pattern: &BundleEntry) -> Result<Vec<SuppliedRule>> {
        let mut files = self.entries.clone();
        files.retain(|entry| entry.has_ending(&["rule"]));
        if files.iter().map(|file| file.size).sum::<u64>() > limits::SUPPLIED_RULE_BYTES {
            return Err(too_much_rule_text());
        }
        files.sort_by_key(|file| file.folder_and_file().0 != pattern.folder_and_file().0);
        let mut rules = Vec::new();
        for file in files {
            let text = self.text_of(&file).map_err(|error| error.at(excerpt(&file.name)))?;
            let name = strip_suffix_ignoring_case(file.folder_and_file().1, ".rule").unwrap_or_default();
            rules.push(SuppliedRule { name: name.to_owned(), text: text.into(), first_line: 1 });
        }
        Ok(rules)
    }

    pub(super) fn open(&mut self, entry: &BundleEntry) -> Result<impl Read + use<'_>> {
        Ok(EntryReader(self.archive.by_index(entry.index).map_err(zip_error)?))
    }

    fn text_of(&mut self, entry: &BundleEntry) -> Result<String> {
        let mut bytes = Vec::new();
        self.open(entry)?.read_to_end(&mut bytes).map_err(stream_error)?;
        Ok(decode_rule_file(&bytes))
    }

    fn has_signature(&mut self, entry: &BundleEntry) -> bool {
        let Ok(file) = self.open(entry) else { return false };
        let mut has_signature = false;
        let read = for_each_line(BufReader::new(file.take(SNIFFED_BYTES)), |line| {
            has_signature |= is_signature(line.text);
            Ok(())
        });
        read.is_ok() && has_signature
    }

    fn lack_of_patterns(&self) -> Error {
        let holds = |endings: &[&str]| self.entries.iter().any(|entry| entry.has_ending(endings));
        if holds(SCRIPT_ENDINGS) {
            Error::unsupported(
                "the zip archive holds no pattern, only scripts, which are never run from one; unpack it first",
            )
        } else if holds(&["rule"]) {
            Error::invalid("the zip archive holds no pattern, only rules; unpack them into a folder to use them")
        } else {
            Error::invalid("the zip archive holds no pattern")
        }
    }
}

/// This covers `..` too.
fn is_hidden(name: &str) -> bool {
    name.is_empty() || name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX")
}

fn too_large(limit: &str) -> Error {
    Error::limit(format!("the zip archive is too large: the limit is {limit}"))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the zip archive is damaged: {cause}"))
}

fn zip_error(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            Error::unsupported("the zip archive needs a password; unpack it and open the pattern inside")
        }
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::unsupported(format!("cannot read this kind of zip archive ({error}); unpack it first"))
        }
        ZipError::InvalidArchive(cause) => damaged(cause),
        _ => damaged(error),
    }
}

/// The archive is in memory, so any failure to read is damage.
struct EntryReader<R>(R);

impl<R: Read> Read for EntryReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(damaged(error)))
    }
}
