//! Where this user's settings, autosaves, hauls and rules live, and where Golly is installed.

use std::path::{Path, PathBuf};

use super::storage;

#[derive(Clone, Debug)]
pub(crate) struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
}

impl Folders {
    /// The system's usual folders, if the user has a home.
    #[cfg(not(browser))]
    pub(crate) fn of_user() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "lifescope")?;
        Some(Self { config: folders.config_dir().to_owned(), data: folders.data_local_dir().to_owned() })
    }

    #[cfg(browser)]
    pub(crate) fn of_user() -> Option<Self> {
        let stored = Path::new(storage::STORED_FOLDER);
        Some(Self { config: stored.join("config"), data: stored.join("data") })
    }

    pub(crate) fn autosaves(&self) -> PathBuf {
        self.data.join("autosave")
    }

    pub(crate) fn hauls(&self) -> PathBuf {
        self.data.join("hauls")
    }

    pub(crate) fn rules(&self) -> PathBuf {
        self.data.join("rules")
    }

    /// For what scripts keep from one run to the next.
    pub(crate) fn script_data(&self) -> PathBuf {
        self.data.join("script-data")
    }

    pub(crate) fn settings(&self) -> PathBuf {
        self.config.join("settings.json")
    }
}

/// Where rule files are kept, in the order of search: our folder for the user's, then Golly's, then its own collection.
pub(crate) fn rule_folders() -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(Folders::of_user().map(|folders| folders.rules()));
    #[cfg(not(browser))]
    folders.extend(golly_user_rules().filter(|folder| storage::is_folder(folder)));
    folders.extend(installed_golly().map(|golly| golly.join("Rules")));
    folders
}

/// The folder that holds Golly's `Patterns` and `Rules`, if it is in one of the usual places.
pub(crate) fn installed_golly() -> Option<PathBuf> {
    golly_parents().iter().find_map(|parent| latest_golly_in(parent))
}

#[cfg(not(browser))]
fn golly_user_rules() -> Option<PathBuf> {
    let user = directories::BaseDirs::new()?;
    let is_in_data_folder = cfg!(any(windows, target_os = "macos"));
    let golly = if is_in_data_folder { user.data_dir().join("Golly") } else { user.home_dir().join(".golly") };
    Some(golly.join("Rules"))
}

/// Golly's folder has a name such as `golly` or `Golly-4.3-mac`, so the latest version sorts last.
fn latest_golly_in(parent: &Path) -> Option<PathBuf> {
    let is_golly = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.starts_with("golly") && storage::is_folder(&path.join("Patterns").join("Life"))
    };
    storage::list(parent).ok()?.filter(is_golly).max()
}

/// Where Linux packages put Golly, and where users of Linux, macOS and Windows unpack its download.
fn golly_parents() -> Vec<PathBuf> {
    let mut folders = Vec::from(["/usr/share", "/usr/local/share", "/opt", "/Applications"].map(PathBuf::from));
    for variable in ["ProgramFiles", "ProgramFiles(x86)"] {
        if let Some(folder) = std::env::var_os(variable) {
            folders.push(folder.into());
        }
    }
    #[cfg(not(browser))]
    if let Some(user) = directories::BaseDirs::new() {
        folders.push(user.home_dir().to_owned());
        folders.push(user.home_dir().join("Applications"));
        folders.push(user.data_local_dir().to_owned());
        folders.push(user.data_local_dir().join("Programs"));
    }
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_golly_is_found() {
        let parent = tempfile::tempdir().unwrap();
        for folder in
            ["Golly-4.2-mac/Patterns/Life", "Golly-4.3-mac/Patterns/Life", "Golly-notes", "other/Patterns/Life"]
        {
            std::fs::create_dir_all(parent.path().join(folder)).unwrap();
        }
        assert_eq!(latest_golly_in(parent.path()), Some(parent.path().join("Golly-4.3-mac")));
        assert_eq!(latest_golly_in(&parent.path().join("missing")), None);
    }
}
