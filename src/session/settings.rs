//! The user's settings, and where they are kept. `docs/stored-data.md` describes the file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::records::absolute;
use crate::base::error::{Error, ErrorKind, Result};
use crate::platform::storage;
use crate::platform::task::{TaskQueue, Tasks};
use crate::sim::Notice;

const VERSION: u64 = 1;
const MOST_RECENT_FILES: usize = 10;
/// How many numbered names are tried for a file that is set aside.
const MOST_SET_ASIDE: u32 = 1000;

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
    /// Whether a rule's icons are shown close up.
    pub icons: bool,
    /// Whether a hexagonal rule's cells are shown as hexagons.
    pub hexagons: bool,
    /// The window's width and height in points, as it was last left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window_size: Option<[u32; 2]>,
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
            icons: true,
            hexagons: false,
            window_size: None,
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
    Icons(bool),
    Hexagons(bool),
    WindowSize([u32; 2]),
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
            Setting::Icons(is_on) => self.icons = is_on,
            Setting::Hexagons(is_on) => self.hexagons = is_on,
            Setting::WindowSize(size) => self.window_size = Some(size),
            Setting::AddLibraryFolder(folder) => {
                let folder = absolute(folder);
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
        let Some(bytes) = storage::read(path)? else { return Ok(None) };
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
        if let Some(folder) = path.parent() {
            storage::create_folder(folder).map_err(|error| error.at(path.display()))?;
        }
        let json = serde_json::to_string_pretty(&self).map_err(Error::invalid)?;
        storage::write_atomically(path, |out| Ok(writeln!(out, "{json}")?))
    }
}

/// What was found in the settings file at launch.
#[derive(Default)]
pub(super) struct FoundSettings {
    settings: Settings,
    /// `None` if there is no file that can be used.
    path: Option<PathBuf>,
    pub warning: Option<Notice>,
    /// Whether there is no file yet.
    pub is_first_launch: bool,
}

impl FoundSettings {
    /// A file whose contents are at fault is set aside.
    pub(super) fn read(path: PathBuf) -> Self {
        let error = match Settings::read(&path) {
            Ok(Some(settings)) => return Self { settings, path: Some(path), ..Self::default() },
            Ok(None) => return Self { path: Some(path), is_first_launch: true, ..Self::default() },
            Err(error) => error,
        };
        if error.kind() != ErrorKind::Io
            && let Some(aside) = set_aside(&path)
        {
            let warning = Notice::warning(format!("{error}, so they were set aside as {}", aside.display()));
            return Self { path: Some(path), warning: Some(warning), ..Self::default() };
        }
        let warning = Notice::warning(format!("{}: {error}; settings will not be kept", path.display()));
        Self { warning: Some(warning), ..Self::default() }
    }
}

/// Renames the file, without replacing one that was set aside before.
fn set_aside(path: &Path) -> Option<PathBuf> {
    let aside = (1..=MOST_SET_ASIDE)
        .map(|number| path.with_file_name(format!("settings.unused-{number}.json")))
        .find(|name| !storage::exists(name))?;
    storage::rename(path, &aside).ok()?;
    Some(aside)
}

/// The settings in force. A change applies at once, and is written in the background.
pub(super) struct SettingsStore {
    current: Settings,
    /// `None` once it is known that the file cannot be used, so that this is said only once.
    path: Option<PathBuf>,
    writes: TaskQueue<()>,
}

impl SettingsStore {
    pub(super) fn new(found: FoundSettings, tasks: &Tasks) -> Self {
        Self { current: found.settings, path: found.path, writes: TaskQueue::new(tasks) }
    }

    pub(super) fn current(&self) -> &Settings {
        &self.current
    }

    /// Changes the file as it then stands, so that what another window has set meanwhile stays.
    pub(super) fn change(&mut self, setting: Setting) {
        self.current.apply(setting.clone());
        let Some(path) = self.path.clone() else { return };
        let current = self.current.clone();
        self.writes.push(move || {
            let mut stored = Settings::read(&path)?.unwrap_or(current);
            stored.apply(setting);
            stored.write(&path)
        });
    }

    /// Fails at the first write that has.
    pub(super) fn poll(&mut self) -> Result<()> {
        while let Some(outcome) = self.writes.poll() {
            if let Err(error) = outcome
                && self.path.is_some()
            {
                self.path = None;
                return Err(error.at("settings will not be kept"));
            }
        }
        Ok(())
    }
}

impl Drop for SettingsStore {
    fn drop(&mut self) {
        self.writes.finish();
    }
}
