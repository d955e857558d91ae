//! Finding the pattern collection of an installed Golly.

use std::path::{Path, PathBuf};

use crate::platform::storage;

/// The folders of the collection that are in two-state rules.
pub(super) const TWO_STATE_FOLDERS: [&str; 4] = ["Life", "Life-Like", "Non-Totalistic", "HashLife"];

/// The `Patterns` folder of the first Golly that is directly inside one of `parents`.
pub(super) fn find_patterns(parents: &[PathBuf]) -> Option<PathBuf> {
    parents.iter().find_map(|parent| latest_patterns_in(parent))
}

/// Golly's folder has a name such as `golly` or `Golly-4.3-mac`, so the latest version sorts last.
fn latest_patterns_in(parent: &Path) -> Option<PathBuf> {
    let mut found = Vec::new();
    for path in storage::list(parent).ok()? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let patterns = path.join("Patterns");
        if name.starts_with("golly") && storage::is_folder(&patterns.join("Life")) {
            found.push(patterns);
        }
    }
    found.into_iter().max()
}

/// Where Linux packages put Golly, and where users of Linux, macOS and Windows unpack its download.
pub(super) fn usual_parents() -> Vec<PathBuf> {
    let mut folders = Vec::from(["/usr/share", "/usr/local/share", "/opt", "/Applications"].map(PathBuf::from));
    for variable in ["ProgramFiles", "ProgramFiles(x86)"] {
        if let Some(folder) = std::env::var_os(variable) {
            folders.push(folder.into());
        }
    }
    if let Some(user) = directories::BaseDirs::new() {
        folders.push(user.home_dir().to_owned());
        folders.push(user.home_dir().join("Applications"));
        folders.push(user.data_local_dir().to_owned());
        folders.push(user.data_local_dir().join("Programs"));
    }
    folders
}
