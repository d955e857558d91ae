//! The folders that `g.getdir` names.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use tempfile::TempDir;

use crate::base::error::{Error, ErrorKind, Result};
use crate::platform::folders::{self, Folders};
use crate::platform::storage;

const SETTABLE: [&str; 3] = ["rules", "files", "download"];

pub(super) struct ScriptDirectories {
    /// With `None`, nothing is stored, and the user's folders are temporary too.
    user: Option<Folders>,
    temporary: Option<TempDir>,
    chosen: BTreeMap<String, PathBuf>,
}

impl ScriptDirectories {
    pub(super) fn new(user: Option<Folders>) -> Self {
        Self { user, temporary: None, chosen: BTreeMap::new() }
    }

    /// The folder is made if it is one of ours, since the script is about to write there.
    pub(super) fn get(&mut self, name: &str) -> Result<PathBuf> {
        if let Some(chosen) = self.chosen.get(name) {
            return Ok(chosen.clone());
        }
        let folder = match (name, &self.user) {
            ("app" | "files" | "patterns" | "scripts", _) => {
                return folders::installed_golly().map_or_else(|| self.get("data"), Ok);
            }
            ("data" | "download", Some(user)) => user.script_data(),
            ("rules", Some(user)) => user.rules(),
            ("data" | "download" | "rules" | "temp", _) => self.temporary()?.path().to_owned(),
            _ => return Err(Error::invalid(format!("'{name}' is not app, data, temp, rules, files or download"))),
        };
        storage::create_folder(&folder)?;
        Ok(folder)
    }

    pub(super) fn set(&mut self, name: &str, folder: PathBuf) -> Result<()> {
        if !SETTABLE.contains(&name) {
            return Err(Error::invalid(format!("'{name}' is not rules, files or download")));
        }
        if !storage::is_folder(&folder) {
            return Err(Error::new(ErrorKind::Io, format!("{}: no such folder", folder.display())));
        }
        self.chosen.insert(name.to_owned(), folder);
        Ok(())
    }

    /// Where the script may have written rule files. None is made for the purpose.
    pub(super) fn rule_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::from_iter(self.chosen.get("rules").cloned());
        folders.extend(self.user.as_ref().map(Folders::rules));
        folders.extend(self.temporary.as_ref().map(|temporary| temporary.path().to_owned()));
        folders
    }

    /// Lets a temporary file outlast the script, for the user to read.
    pub(super) fn keep(&mut self, file: &Path) {
        if let Some(temporary) = self.temporary.as_mut().filter(|temporary| file.starts_with(temporary.path())) {
            temporary.disable_cleanup(true);
        }
    }

    fn temporary(&mut self) -> Result<&TempDir> {
        match &mut self.temporary {
            Some(temporary) => Ok(temporary),
            empty => Ok(empty.insert(TempDir::with_prefix("lifescope-script-")?)),
        }
    }
}

/// As scripts want it, with a separator at the end.
pub(super) fn as_prefix(folder: &Path) -> String {
    let text = folder.to_string_lossy();
    format!("{}{MAIN_SEPARATOR_STR}", text.trim_end_matches(std::path::is_separator))
}
