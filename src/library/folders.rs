//! The pattern files in a folder, and where Golly keeps its own.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Query;
use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::format::READ_ENDINGS;
use crate::platform::control::Control;

/// Directory entries that one listing looks at, in case the folder is a whole disk.
const MOST_ENTRIES: usize = 100_000;
/// The parts of Golly's collection that are in two-state rules.
const GOLLY_PARTS: [&str; 4] = ["Life", "Life-Like", "Non-Totalistic", "HashLife"];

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

/// The pattern files in `folder` and below it. Hidden files, and inner folders that cannot be read, are left out.
pub(crate) fn list(folder: &Path, control: &Control) -> Result<Listing> {
    fs::read_dir(folder).map_err(|error| Error::from(error).at(format!("cannot read {}", folder.display())))?;
    Ok(walk([(folder.to_owned(), String::new())].into(), MOST_ENTRIES, control))
}

/// Golly's two-state patterns, if it is installed in one of the usual places.
pub(crate) fn list_golly(control: &Control) -> Option<Listing> {
    let patterns = golly_patterns(&program_folders())?;
    Some(walk(GOLLY_PARTS.map(|part| (patterns.join(part), part.to_owned())).into(), MOST_ENTRIES, control))
}

/// Breadth first, so that a partial listing has the files nearest the top.
fn walk(mut pending: VecDeque<(PathBuf, String)>, mut allowance: usize, control: &Control) -> Listing {
    let mut listing = Listing::default();
    let mut visited = FxHashSet::default();
    'walk: while let Some((folder, place)) = pending.pop_front() {
        // Links can lead in a circle.
        if !fs::canonicalize(&folder).is_ok_and(|real| visited.insert(real)) {
            continue;
        }
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if allowance == 0 || control.should_stop() {
                listing.is_partial = true;
                break 'walk;
            }
            allowance -= 1;
            let (path, name) = (entry.path(), printable(&entry.file_name().to_string_lossy()));
            if name.starts_with('.') {
                continue;
            }
            if path.is_dir() {
                pending.push_back((path, if place.is_empty() { name } else { format!("{place}/{name}") }));
            } else if let Some(stem) = pattern_stem(&name).filter(|_| path.is_file()) {
                listing.files.push(PatternFile { path, name: stem.to_owned(), place: place.clone() });
            }
        }
    }
    listing.files.sort_by_cached_key(|file| (file.place.to_lowercase(), file.name.to_lowercase(), file.path.clone()));
    listing
}

fn pattern_stem(file_name: &str) -> Option<&str> {
    let (mut stem, mut ending) = file_name.rsplit_once('.')?;
    if ending.eq_ignore_ascii_case("gz") {
        (stem, ending) = stem.rsplit_once('.')?;
    }
    READ_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending)).then_some(stem)
}

/// Where Linux packages put Golly, and where users of Linux, macOS and Windows unpack its download.
fn program_folders() -> Vec<PathBuf> {
    let system = ["/usr/share", "/usr/local/share", "/opt", "/Applications"].map(PathBuf::from);
    let windows = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let own = directories::BaseDirs::new().into_iter().flat_map(|base| {
        let (home, data) = (base.home_dir(), base.data_local_dir());
        [home.to_owned(), home.join("Applications"), data.to_owned(), data.join("Programs")]
    });
    system.into_iter().chain(windows).chain(own).collect()
}

/// The `Patterns` folder of a `golly` or `Golly-4.3-mac`; of the latest version, if there are several.
fn golly_patterns(parents: &[PathBuf]) -> Option<PathBuf> {
    parents.iter().find_map(|parent| {
        let entries = fs::read_dir(parent).ok()?.flatten();
        let installs = entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly"));
        installs.map(|entry| entry.path().join("Patterns")).filter(|patterns| patterns.join("Life").is_dir()).max()
    })
}

#[cfg(test)]
mod tests {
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
        let listing = walk([(folder.path().to_owned(), String::new())].into(), 2, &Control::default());
        assert_eq!((listing.files.len(), listing.is_partial), (2, true));
    }

    #[test]
    fn the_latest_golly_is_found() {
        let folder = folder_with(&[
            "Golly-4.2-mac/Patterns/Life/a.rle",
            "Golly-4.3-mac/Patterns/Life/a.rle",
            "Golly-notes/a.rle",
            "other/Patterns/Life/a.rle",
        ]);
        let parents = [folder.path().join("missing"), folder.path().to_owned()];
        assert_eq!(golly_patterns(&parents), Some(folder.path().join("Golly-4.3-mac/Patterns")));
        assert_eq!(golly_patterns(&parents[..1]), None);
    }
}
