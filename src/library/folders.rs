//! Listing the pattern files in a folder.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::query::Query;
use crate::base::error::Result;
use crate::base::text::{printable, strip_suffix_ignoring_case};
use crate::format::READ_ENDINGS;
use crate::platform::control::Control;
use crate::platform::folders::installed_golly;
use crate::platform::storage::{self, EntryKind};

/// Directory entries that one listing looks at, in case the folder is a whole disk.
const MOST_ENTRIES: usize = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct PatternFile {
    pub path: PathBuf,
    /// The file's name without its endings.
    pub name: String,
    /// The folders that lead to it from the listed one, such as `Life/Guns`.
    pub place: String,
}

impl PatternFile {
    pub(crate) fn matches(&self, query: &Query) -> bool {
        query.matches(&[&self.name, &self.place])
    }
}

#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// By place, then name.
    pub files: Vec<PatternFile>,
    /// Whether the folder held too much to look through.
    pub is_partial: bool,
}

/// A folder that has yet to be listed.
struct PendingFolder {
    path: PathBuf,
    /// As in [`PatternFile::place`].
    place: String,
}

/// The pattern files in `folder` and below it. Hidden files, and inner folders that cannot be read, are left out.
pub(crate) fn list(folder: &Path, control: &Control) -> Result<Listing> {
    if let Err(error) = storage::list(folder) {
        return Err(error.at(format!("cannot read {}", folder.display())));
    }
    let top = PendingFolder { path: folder.to_owned(), place: String::new() };
    Ok(walk([top].into(), MOST_ENTRIES, control))
}

/// Golly's patterns, if it is installed in one of the usual places.
pub(crate) fn list_golly(control: &Control) -> Option<Listing> {
    list(&installed_golly()?.join("Patterns"), control).ok()
}

/// Breadth first, so that a partial listing has the files nearest the top.
fn walk(mut pending: VecDeque<PendingFolder>, mut entries_left: usize, control: &Control) -> Listing {
    let mut listing = Listing::default();
    let mut visited = FxHashSet::default();
    'walk: while let Some(folder) = pending.pop_front() {
        // Links can lead in a circle.
        let Some(real_path) = storage::real_path(&folder.path) else { continue };
        let is_new = visited.insert(real_path);
        if !is_new {
            continue;
        }
        let Ok(paths) = storage::list(&folder.path) else { continue };
        for path in paths {
            if entries_left == 0 || control.should_stop() {
                listing.is_partial = true;
                break 'walk;
            }
            entries_left -= 1;
            let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
            if name.starts_with('.') {
                continue;
            }
            let kind = storage::kind_of(&path);
            if kind == EntryKind::Folder {
                let place = if folder.place.is_empty() { name } else { format!("{}/{name}", folder.place) };
                pending.push_back(PendingFolder { path, place });
            } else if kind == EntryKind::File
                && let Some(stem) = pattern_stem(&name)
            {
                listing.files.push(PatternFile { path, name: stem.to_owned(), place: folder.place.clone() });
            }
        }
    }
    listing.files.sort_by_cached_key(|file| (file.place.to_lowercase(), file.name.to_lowercase(), file.path.clone()));
    listing
}

/// The name without its endings, if those are a pattern file's.
fn pattern_stem(file_name: &str) -> Option<&str> {
    let inner_name = strip_suffix_ignoring_case(file_name, ".gz").unwrap_or(file_name);
    let (stem, ending) = inner_name.rsplit_once('.')?;
    READ_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending)).then_some(stem)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder_with(files: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for path in files.iter().map(|file| folder.path().join(file)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "3o!").unwrap();
        }
        folder
    }

    #[test]
    fn pattern_files_are_listed_once_and_in_order() {
        let files = ["b.RLE", "A.v2.cells", "guns/p30/gun.mc.gz", "notes.pdf", "old.tar.gz", ".git/hidden.rle"];
        let folder = folder_with(&files);
        #[cfg(unix)]
        std::os::unix::fs::symlink(folder.path(), folder.path().join("guns/circle")).unwrap();
        let listing = list(folder.path(), &Control::default()).unwrap();
        let found: Vec<_> = listing.files.iter().map(|file| (file.place.as_str(), file.name.as_str())).collect();
        assert_eq!(found, [("", "A.v2"), ("", "b"), ("guns/p30", "gun")]);
        assert!(!listing.is_partial);
        assert!(listing.files[2].matches(&Query::new("P30 gun")) && !listing.files[1].matches(&Query::new("gun")));
    }

    #[test]
    fn a_missing_folder_is_named_and_a_vast_one_is_cut_short() {
        let folder = folder_with(&["a.rle", "b.rle", "c.rle"]);
        assert!(list(&folder.path().join("gone"), &Control::default()).unwrap_err().to_string().contains("gone"));
        let top = PendingFolder { path: folder.path().to_owned(), place: String::new() };
        let listing = walk([top].into(), 2, &Control::default());
        assert_eq!((listing.files.len(), listing.is_partial), (2, true));
    }
}
