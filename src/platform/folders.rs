//! Where this user's settings and autosaves live.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub(crate) struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
}

impl Folders {
    /// The system's usual folders, if the user has a home.
    #[cfg(feature = "graphics")]
    pub(crate) fn of_user() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "lifescope")?;
        Some(Self { config: folders.config_dir().to_owned(), data: folders.data_local_dir().to_owned() })
    }

    pub(crate) fn autosaves(&self) -> PathBuf {
        self.data.join("autosave")
    }

    pub(crate) fn settings(&self) -> PathBuf {
        self.config.join("settings.json")
    }
}
