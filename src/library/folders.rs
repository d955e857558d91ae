//! Listing the files in a folder.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::base::text::{printable, strip_suffix_ignoring_case};
use crate::format::READ_ENDINGS;
use crate::platform::control::Control;
use crate::platform::storage::{self, EntryKind};

/// Directory entries that one listing looks at, in case the folder is a whole disk.
const MOST_ENTRIES: usize = 100_000;

#[derive(Clone, Debug)]
pub(super) struct ListedFile {
    pub path: PathBuf,
    /// The file's name, without its endings if it is a pattern's.
    pub name: String,
    /// The folders that lead to it from the listed one, such as `Life` and `Guns`.
    pub place: Vec<String>,
    /// Why it cannot be opened as a pattern, if its name tells.
    pub refusal: Option<&'static str>,
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// By place, then with patterns first, then by name.
    pub files: Vec<ListedFile>,
    /// Whether the folder held too much to look through.
    pub is_partial: bool,
}

/// A folder that has yet to be listed.
struct PendingFolder {
    path: PathBuf,
    /// As in [`ListedFile::place`].
    place: Vec<String>,
}

/// The files in `folder` and below it. Hidden files, and inner folders that cannot be read, are left out.
pub(super) fn list(folder: &Path, control: &Control) -> Result<Listing> {
    if let Err(error) = storage::list(folder) {
        return Err(error.at(format!("cannot read {}", folder.display())));
    }
    let top = PendingFolder { path: folder.to_owned(), place: Vec::new() };
    Ok(walk([top].into(), MOST_ENTRIES, control))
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
                pending.push_back(PendingFolder { path, place: [&folder.place[..], &[name]].concat() });
            } else if kind == EntryKind::File {
                let (name, refusal) = match pattern_stem(&name) {
                    Some(stem) => (stem.to_owned(), None),
                    None => (name, Some(refusal(&path))),
                };
                listing.files.push(ListedFile { path, name, place: folder.place.clone(), refusal });
            }
        }
    }
    listing.files.sort_by_cached_key(|file| {
        let place: Vec<_> = file.place.iter().map(|folder| (folder.to_lowercase(), folder.clone())).collect();
        (place, file.refusal.is_some(), file.name.to_lowercase(), file.path.clone())
    });
    listing
}

pub(crate) fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("lua"))
}

/// For a file that does not have a pattern's ending.
fn refusal(path: &Path) -> &'static str {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "lua" => "A script for Golly. It can read and write your files, so run it only if you trust it.",
        "py" | "pl" => "A script that needs Golly. Lifescope runs those in Lua.",
        "rule" => "A rule, not a pattern. To use it, type its name in the Pattern panel.",
        "table" | "tree" => "A rule in an old format. Golly's Convert Old Rules makes a .rule file of it.",
        "rle3" => "A three-dimensional pattern, which Lifescope does not read.",
        _ => "Its name does not end as a pattern file's does. If it is one, use File > Open.",
    }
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
    fn files_are_listed_once_and_in_order() {
        let files = ["b.RLE", "A.v2.cells", "guns/p30/gun.mc.gz", "notes.pdf", "old.tar.gz", ".git/hidden.rle"];
        let folder = folder_with(&files);
        #[cfg(unix)]
        std::os::unix::fs::symlink(folder.path(), folder.path().join("guns/circle")).unwrap();
        let listing = list(folder.path(), &Control::default()).unwrap();
        let found = listing.files.iter().map(|file| (file.place.join("/"), file.name.as_str(), file.refusal.is_none()));
        let expected = [
            ("", "A.v2", true),
            ("", "b", true),
            ("", "notes.pdf", false),
            ("", "old.tar.gz", false),
            ("guns/p30", "gun", true),
        ];
        assert_eq!(found.collect::<Vec<_>>(), expected.map(|(place, name, opens)| (place.to_owned(), name, opens)));
        assert!(!listing.is_partial);
    }

    #[test]
    fn a_missing_folder_is_named_and_a_vast_one_is_cut_short() {
        let folder = folder_with(&["a.rle", "b.rle", "c.rle"]);
        assert!(list(&folder.path().join("gone"), &Control::default()).unwrap_err().to_string().contains("gone"));
        let top = PendingFolder { path: folder.path().to_owned(), place: Vec::new() };
        let listing = walk([top].into(), 2, &Control::default());
        assert_eq!((listing.files.len(), listing.is_partial), (2, true));
    }
}
