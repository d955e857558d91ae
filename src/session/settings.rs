//! The user's settings, and where they are kept. `docs/stored-data.md` describes the file.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::error::{Error, Result};
use crate::platform::storage::write_atomically;
use crate::sim::Notice;

const VERSION: u64 = 1;
const MOST_RECENT_FILES: usize = 10;

/// Where settings and autosaves live.
#[derive(Clone, Debug)]
pub(crate) struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
}

impl Folders {
    /// The platform's usual folders, if the user has a home.
    pub(crate) fn of_user() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "lifescope")?;
        Some(Self { config: folders.config_dir().to_owned(), data: folders.data_local_dir().to_owned() })
    }

    pub(super) fn autosaves(&self) -> PathBuf {
        self.data.join("autosave")
    }

    pub(super) fn settings(&self) -> PathBuf {
        self.config.join("settings.json")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ThemeName {
    #[default]
    Dark,
    Light,
    HighContrast,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u64,
    pub theme: ThemeName,
    pub age_colors: bool,
    pub grid: bool,
    pub library_folders: Vec<PathBuf>,
    /// The latest first.
    pub recent_files: Vec<PathBuf>,
    /// What a later release has added, kept for it.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            theme: ThemeName::default(),
            age_colors: false,
            grid: true,
            library_folders: Vec::new(),
            recent_files: Vec::new(),
            unknown: Map::new(),
        }
    }
}

/// One change to the settings.
#[derive(Clone, Debug)]
pub(crate) enum Setting {
    Theme(ThemeName),
    AgeColors(bool),
    Grid(bool),
    AddLibraryFolder(PathBuf),
    RemoveLibraryFolder(PathBuf),
    RecentFile(PathBuf),
}

impl Settings {
    fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::Theme(theme) => self.theme = theme,
            Setting::AgeColors(is_on) => self.age_colors = is_on,
            Setting::Grid(is_on) => self.grid = is_on,
            Setting::AddLibraryFolder(folder) => {
                let folder = std::path::absolute(&folder).unwrap_or(folder);
                self.library_folders.retain(|old| *old != folder);
                self.library_folders.push(folder);
            }
            Setting::RemoveLibraryFolder(folder) => self.library_folders.retain(|old| *old != folder),
            Setting::RecentFile(file) => {
                self.recent_files.retain(|old| *old != file);
                self.recent_files.insert(0, file);
                self.recent_files.truncate(MOST_RECENT_FILES);
            }
        }
    }

    /// `Ok(None)` if there is no file. An error of kind `Io` says nothing about the file's contents.
    fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == NotFound => return Ok(None),
            bytes => bytes?,
        };
        let damaged = |cause| Error::invalid(format!("the settings are damaged ({cause})"));
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let value: Value = serde_json::from_slice(json).map_err(|error| damaged(error.to_string()))?;
        match value["version"].as_u64() {
            Some(VERSION) => serde_json::from_value(value).map(Some).map_err(|error| damaged(error.to_string())),
            Some(2..) => Err(Error::unsupported("the settings are from a newer Lifescope")),
            _ => Err(damaged("they have no version".into())),
        }
    }

    fn write(mut self, path: &Path) -> Result<()> {
        // JSON has no way to spell a path that is not Unicode.
        self.recent_files.retain(|file| file.to_str().is_some());
        self.library_folders.retain(|folder| folder.to_str().is_some());
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| Error::from(error).at(path.display()))?;
        let json = serde_json::to_string_pretty(&self).map_err(Error::invalid)?;
        write_atomically(path, |out| Ok(writeln!(out, "{json}")?))
    }
}

pub(super) struct Store {
    /// `None` once it is known that the file cannot be used, so that this is said only once.
    path: Option<PathBuf>,
    current: Settings,
}

impl Store {
    /// With a warning if the file could not be used.
    pub(super) fn open(folders: Option<&Folders>) -> (Self, Option<Notice>) {
        let mut store = Self { path: folders.map(Folders::settings), current: Settings::default() };
        let Some(path) = store.path.clone() else { return (store, None) };
        let warning = match Settings::read(&path) {
            Ok(settings) => {
                store.current = settings.unwrap_or_default();
                None
            }
            Err(error) => Some(match set_aside(&path, &error) {
                Some(aside) => format!("{error}, so they were set aside as {}", aside.display()),
                None => {
                    store.path = None;
                    format!("{}: {error}; settings will not be kept", path.display())
                }
            }),
        };
        (store, warning.map(Notice::warning))
    }

    pub(super) fn current(&self) -> &Settings {
        &self.current
    }

    /// Changes the file as it now is, so that what another window has set meanwhile stays.
    pub(super) fn change(&mut self, setting: Setting) -> Result<()> {
        self.current.apply(setting.clone());
        let Some(path) = self.path.take() else { return Ok(()) };
        let written = Settings::read(&path).and_then(|stored| {
            let mut stored = stored.unwrap_or_else(|| self.current.clone());
            stored.apply(setting);
            stored.write(&path)
        });
        written.map_err(|error| error.at("settings will not be kept"))?;
        self.path = Some(path);
        Ok(())
    }
}

/// Renames a file whose contents are at fault, without replacing one that was set aside before.
fn set_aside(path: &Path, fault: &Error) -> Option<PathBuf> {
    let names = (1..).map(|number| path.with_file_name(format!("settings.unused-{number}.json")));
    let aside = names.take(1000).find(|name| !name.exists()).filter(|_| fault.kind() != crate::ErrorKind::Io)?;
    fs::rename(path, &aside).ok().map(|()| aside)
}
