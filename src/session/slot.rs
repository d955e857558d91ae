//! One document's pair of autosave files: a pattern, and a note about it. `docs/stored-data.md` describes them.
//!
//! A window holds a lock on its note for as long as it lives. The system lets go of the lock however the process
//! ends, so a note that can be locked has been abandoned. Everything here blocks, and so runs in tasks.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::labels;
use super::records::file_name;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::format::{self, ReadOptions};
use crate::pattern::Pattern;
use crate::platform::storage::{self, LockedFile};
use crate::source::SourceFile;

/// Holds two-state patterns from plain files. It is written wherever it suffices, so that any release can recover them.
const FIRST_VERSION: u32 = 1;
/// Adds the other rules, and patterns from zip archives.
const VERSION: u32 = 2;
/// For a note that does not say. The first release wrote those, and it dropped History's states, for one.
const UNKNOWN_LOSS: &str = "anything in it that an earlier Lifescope could not read";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct AutosaveNote {
    version: u32,
    name: Option<String>,
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bundle: Option<String>,
    /// What saving over the file would lose, which is empty if nothing would be.
    dropped: Option<String>,
}

/// Dropping it leaves the files for the next launch.
pub(super) struct AutosaveSlot {
    note_file: LockedFile,
    note: AutosaveNote,
}

impl AutosaveSlot {
    pub(super) fn create(folder: &Path) -> Result<Self> {
        Ok(Self { note_file: LockedFile::create(folder, "edits-", ".json")?, note: AutosaveNote::default() })
    }

    /// Up to `most` of the edits that no living window holds, the latest first.
    pub(super) fn find_abandoned(folder: &Path, most: usize) -> Vec<Self> {
        let is_note = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "json");
        let mut notes: Vec<_> = storage::list(folder).into_iter().flatten().filter(is_note).collect();
        notes.sort_by_cached_key(|note| storage::modified(&pattern_path(note)));
        notes.into_iter().rev().filter_map(Self::claim).take(most).collect()
    }

    fn claim(note_path: PathBuf) -> Option<Self> {
        // A note with no pattern may be one that another window is just about to lock.
        if !storage::exists(&pattern_path(&note_path)) {
            return None;
        }
        let (note_file, bytes) = LockedFile::try_open(note_path)?;
        // The pattern is worth offering even if its note was cut short.
        let note: AutosaveNote = serde_json::from_slice(&bytes).unwrap_or_default();
        (note.version <= VERSION).then_some(Self { note_file, note })
    }

    /// What to call the pattern in a question.
    pub(super) fn name(&self) -> String {
        match (&self.note.name, &self.note.file) {
            (Some(name), _) => text::printable(name),
            (None, Some(file)) => file_name(Path::new(file)),
            (None, None) => "a new pattern".to_owned(),
        }
    }

    /// The file that the pattern belongs in.
    pub(super) fn file(&self) -> Option<SourceFile> {
        let dropped = text::printable(self.note.dropped.as_deref().unwrap_or(UNKNOWN_LOSS));
        Some(SourceFile {
            path: self.note.file.as_ref()?.into(),
            bundle: self.note.bundle.as_ref().map(PathBuf::from),
            dropped: (!dropped.is_empty()).then_some(dropped),
        })
    }

    pub(super) fn read(&self) -> Result<Pattern> {
        Ok(format::read_file(&pattern_path(self.note_file.path()), &ReadOptions::default())?.pattern)
    }

    pub(super) fn write(&mut self, pattern: &Pattern, file: Option<&SourceFile>) -> Result<()> {
        let bundle = file.and_then(|file| file.bundle.as_ref()?.to_str());
        let fits_first_version = pattern.rule.two_state().is_some() && bundle.is_none();
        self.note = AutosaveNote {
            version: if fits_first_version { FIRST_VERSION } else { VERSION },
            name: pattern.metadata.name.clone(),
            file: file.and_then(|file| file.path.to_str()).map(str::to_owned),
            bundle: bundle.map(str::to_owned),
            dropped: Some(file.and_then(|file| file.dropped.clone()).unwrap_or_default()),
        };
        // The note is empty meanwhile, so a crash cannot pair these cells with another pattern's file.
        self.note_file.overwrite(&[])?;
        format::write_self_contained_file(&labels::from_corner(pattern.clone()), &pattern_path(self.note_file.path()))?;
        self.note_file.overwrite(&serde_json::to_vec(&self.note).map_err(Error::invalid)?)
    }

    /// Files that cannot be removed are merely offered again.
    pub(super) fn remove(self) {
        let _ = storage::remove(&pattern_path(self.note_file.path()));
        let _ = self.note_file.remove();
    }
}

/// The last resort for edits that cannot be autosaved. Returns the pattern file.
pub(super) fn write_to_temporary_folder(pattern: &Pattern) -> Result<PathBuf> {
    let path = LockedFile::create(&storage::temporary_folder(), "lifescope-edits-", ".mc")?.path().to_owned();
    if let Err(error) = format::write_self_contained_file(&labels::from_corner(pattern.clone()), &path) {
        let _ = storage::remove(&path);
        return Err(error);
    }
    Ok(path)
}

fn pattern_path(note_path: &Path) -> PathBuf {
    note_path.with_extension("mc")
}
