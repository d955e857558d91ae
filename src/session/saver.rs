//! Saving, and the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use super::action::Answer;
use super::document::Document;
use super::event::{Event, Question, warn_of};
use super::labels;
use super::records::{absolute, file_name};
use crate::base::error::Result;
use crate::base::number;
use crate::format::{self, Format};
use crate::pattern::Pattern;
use crate::platform::storage;
use crate::platform::task::{Task, Tasks};
use crate::sim::{Notice, Snapshot, Version};
use crate::source::SourceFile;

/// Something that leaves the present pattern.
pub(super) enum Leaving {
    New,
    /// With the file that saving should write.
    Open(Box<Pattern>, Option<SourceFile>),
    CloseTab,
    Quit,
}

pub(super) struct Saver {
    tasks: Tasks,
    asking: Option<SaveQuestion>,
    checking: Option<Task<CheckedPath>>,
    writing: Option<Task<SavedFile>>,
    /// What to go on to once the save that is being arranged has succeeded.
    after_save: Option<Leaving>,
    /// What to go on to once the save that is being written has succeeded.
    after_writing: Option<Leaving>,
}

enum SaveQuestion {
    SaveFirst(Leaving),
    Replace(PathBuf),
    /// With what the file holds that a save would not write back.
    Lose(PathBuf, String),
    /// Which generation to save there.
    Generation(PathBuf),
}

struct CheckedPath {
    path: PathBuf,
    /// Whether a file is there that the user has not agreed to replace.
    needs_consent: bool,
    /// If it is the file that was opened, by any name: what reading it dropped.
    dropped: Option<String>,
}

struct SavedFile {
    path: PathBuf,
    version: Version,
    warnings: Vec<String>,
}

/// What the session has still to do about a save.
pub(super) enum SaverEffect {
    /// Ask the window for a path.
    ChoosePath,
    /// The same, suggesting this one.
    ChooseOtherPath(PathBuf),
    /// The user has given up the edits.
    Leave(Leaving),
    Saved {
        path: PathBuf,
        then: Option<Leaving>,
    },
}

impl Saver {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self {
            tasks: tasks.clone(),
            asking: None,
            checking: None,
            writing: None,
            after_save: None,
            after_writing: None,
        }
    }

    /// Whether it is not yet known what a "save as" will write or ask.
    pub(super) fn is_checking_path(&self) -> bool {
        self.checking.is_some()
    }

    pub(super) fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    pub(super) fn is_asking(&self) -> bool {
        self.asking.is_some()
    }

    /// Gives up the save that is being arranged, since another document has come to the front.
    pub(super) fn cancel(&mut self) {
        self.asking = None;
        self.after_save = None;
    }

    pub(super) fn question(&self, document: &Document) -> Option<Question> {
        use Answer::{Accept, Alternative, Cancel, Discard};
        Some(match self.asking.as_ref()? {
            SaveQuestion::SaveFirst(_) => Question {
                text: format!("Save the changes to {}?", document.name()),
                answers: &[(Accept, "Save"), (Discard, "Don't save"), (Cancel, "Cancel")],
            },
            SaveQuestion::Replace(path) => Question {
                text: format!("{} already exists. Replace it?", file_name(path)),
                answers: &[(Accept, "Replace"), (Cancel, "Cancel")],
            },
            SaveQuestion::Lose(path, dropped) => Question {
                text: format!("Saving over {} would lose {dropped}.", file_name(path)),
                answers: &[(Accept, "Save as…"), (Alternative, "Replace it"), (Cancel, "Cancel")],
            },
            SaveQuestion::Generation(_) => Question {
                text: format!(
                    "Save the pattern as it was last opened or edited, at generation {}, or as it has run since, to \
                     generation {}?",
                    number::short(&document.status().last_edited.generation),
                    number::short(&document.status().generation)
                ),
                answers: &[(Accept, "As edited"), (Alternative, "As it has run"), (Cancel, "Cancel")],
            },
        })
    }

    /// With no question open, any answer gives up the save that was waiting for a path.
    pub(super) fn answer(&mut self, answer: Answer, document: &mut Document) -> Option<SaverEffect> {
        match (self.asking.take(), answer) {
            (Some(SaveQuestion::SaveFirst(leaving)), Answer::Accept) => return self.save(Some(leaving), document),
            (Some(SaveQuestion::SaveFirst(leaving)), Answer::Discard) => return Some(SaverEffect::Leave(leaving)),
            (Some(SaveQuestion::Replace(path)), Answer::Accept) => self.save_to(path, document),
            (Some(SaveQuestion::Lose(path, _)), Answer::Accept) => {
                return Some(SaverEffect::ChooseOtherPath(sibling_of(&path)));
            }
            (Some(SaveQuestion::Lose(path, _)), Answer::Alternative) => self.save_to(path, document),
            (Some(SaveQuestion::Generation(path)), Answer::Accept) => self.write_as_edited(path, document),
            (Some(SaveQuestion::Generation(path)), Answer::Alternative) => self.write_present(path, document),
            _ => self.after_save = None,
        }
        None
    }

    /// Asks first if that would leave unsaved edits behind.
    pub(super) fn leave(&mut self, leaving: Leaving, document: &Document) -> Option<SaverEffect> {
        self.after_save = None;
        if !document.has_unsaved_edits() {
            return Some(SaverEffect::Leave(leaving));
        }
        self.asking = Some(SaveQuestion::SaveFirst(leaving));
        None
    }

    pub(super) fn save(&mut self, then: Option<Leaving>, document: &mut Document) -> Option<SaverEffect> {
        self.after_save = then;
        let Some(path) = document.record().writable_path() else { return Some(SaverEffect::ChoosePath) };
        self.save_as(path.to_owned(), true, document);
        None
    }

    /// `may_replace` is the user's consent to the name as typed, and not to one with an ending added.
    pub(super) fn save_as(&mut self, typed: PathBuf, may_replace: bool, document: &Document) {
        let opened = document.record().file.clone();
        self.checking = Some(self.tasks.spawn(move |_| {
            let is_complete = typed.extension().is_some() || storage::is_folder(&typed);
            let path = absolute(if is_complete { typed } else { typed.with_extension(Format::Rle.endings()[0]) });
            let is_replacing = storage::is_file(&path);
            let dropped =
                opened.filter(|file| storage::is_same_file(file.on_disk(), &path)).and_then(|file| file.dropped);
            let has_consent = may_replace && is_complete;
            Ok(CheckedPath { needs_consent: is_replacing && !has_consent, dropped, path })
        }));
    }

    pub(super) fn poll(&mut self, document: &mut Document, events: &mut Vec<Event>) -> Option<SaverEffect> {
        match Task::take_finished(&mut self.checking) {
            Some(Ok(CheckedPath { path, needs_consent, dropped })) => {
                if let Some(dropped) = dropped {
                    self.asking = Some(SaveQuestion::Lose(path, dropped));
                } else if needs_consent && document.record().writable_path() != Some(&path) {
                    self.asking = Some(SaveQuestion::Replace(path));
                } else {
                    self.save_to(path, document);
                }
            }
            Some(Err(error)) => events.push(error.into()),
            None => {}
        }
        let outcome = Task::take_finished(&mut self.writing)?;
        let leaving = self.after_writing.take();
        let SavedFile { path, version, warnings } = match outcome {
            Ok(saved) => saved,
            Err(error) => {
                events.push(error.into());
                return None;
            }
        };
        events.push(Notice::info(format!("saved {}", path.display())).into());
        document.note_saved(path.clone(), version);
        // A warning must be seen while the pattern can still be saved another way.
        let then = if warnings.is_empty() { leaving } else { None };
        warn_of(warnings, events);
        Some(SaverEffect::Saved { path, then })
    }

    /// A later generation does not hold what it came from, so ask before it takes the place of edits or of their file.
    fn save_to(&mut self, path: PathBuf, document: &mut Document) {
        let status = document.status();
        let has_run = status.is_running || status.generation != status.last_edited.generation;
        if has_run && (document.has_unsaved_edits() || document.file() == Some(&path)) {
            document.pause();
            self.asking = Some(SaveQuestion::Generation(path));
        } else {
            self.write_present(path, document);
        }
    }

    fn write_present(&mut self, path: PathBuf, document: &mut Document) {
        self.start_writing(document.spawn_with_snapshot(|snapshot| write(snapshot, path)));
    }

    fn write_as_edited(&mut self, path: PathBuf, document: &Document) {
        let status = document.status();
        let snapshot = Snapshot { pattern: status.last_edited.clone(), version: status.version.clone() };
        self.start_writing(self.tasks.spawn(|_| write(snapshot, path)));
    }

    fn start_writing(&mut self, task: Task<SavedFile>) {
        self.writing = Some(task);
        self.after_writing = self.after_save.take();
    }
}

/// Another name in the same folder, with the same ending.
fn sibling_of(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, ending) = name.split_once('.').unwrap_or((&name, "rle"));
    path.with_file_name(format!("{stem}-edited.{ending}"))
}

fn write(snapshot: Snapshot, path: PathBuf) -> Result<SavedFile> {
    let warnings = format::write_file(&labels::from_corner(snapshot.pattern), &path)?;
    Ok(SavedFile { path, version: snapshot.version, warnings })
}
