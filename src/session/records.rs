//! Which file a pattern belongs in, and whether that file is up to date.

use std::path::{Path, PathBuf};

use crate::base::text;
use crate::format::Format;
use crate::sim::{Status, Version};
use crate::source::SourceFile;

const UNTITLED: &str = "untitled";
/// A new name is suggested in macrocell, which suits any size, above this many live cells.
const MOST_RLE_CELLS: u32 = 10_000_000;
const MOST_STEM_CHARS: usize = 64;

/// A document has one for each pattern that it has opened, since undo can bring any of them back.
pub(super) struct FileRecord {
    pub file: Option<SourceFile>,
    /// Whether the user has saved to the file, and not just opened it.
    pub is_chosen: bool,
    /// What needs no saving.
    pub saved: Option<Version>,
}

impl FileRecord {
    pub(super) fn path(&self) -> Option<&Path> {
        Some(&self.file.as_ref()?.path)
    }

    /// The pattern's own name, or else its file's.
    pub(super) fn name(&self, version: &Version) -> String {
        match (&version.metadata.name, self.path()) {
            (Some(name), _) => name.clone(),
            (None, Some(path)) => file_name(path),
            (None, None) => UNTITLED.to_owned(),
        }
    }

    /// An opened file is written over unasked only in a format that can keep all that was read from it, and a zip
    /// archive never is.
    pub(super) fn writable_path(&self) -> Option<&Path> {
        let path: &Path = &self.file.as_ref().filter(|file| file.bundle.is_none())?.path;
        let keeps_all = matches!(Format::of_path(path), Ok((Format::Rle | Format::Macrocell, _)));
        (self.is_chosen || keeps_all).then_some(path)
    }

    /// What to offer in a "save as" dialog. A pattern with no file goes beside `recent`.
    pub(super) fn suggested_path(&self, status: &Status, recent: Option<&Path>) -> PathBuf {
        if let Some(path) = self.writable_path() {
            return path.to_owned();
        }
        let name = match self.path().and_then(Path::file_stem) {
            Some(stem) => stem.to_string_lossy().into_owned(),
            None => self.name(&status.version),
        };
        let ending = if status.population > MOST_RLE_CELLS.into() { "mc" } else { "rle" };
        let folder =
            self.file.as_ref().map(SourceFile::on_disk).or(recent).and_then(Path::parent).unwrap_or(Path::new(""));
        folder.join(format!("{}.{ending}", portable_stem(&name)))
    }
}

/// The name in characters that every file system takes.
fn portable_stem(name: &str) -> String {
    let stem: String = name.chars().take(MOST_STEM_CHARS).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    match stem.trim_matches('-') {
        "" => UNTITLED.to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// The last part of a path, fit to be shown.
pub(crate) fn file_name(path: &Path) -> String {
    text::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

pub(super) fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}
