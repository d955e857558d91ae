//! Opening and saving, and the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use super::autosave::{Autosaver, Recovery};
use super::task::{Leash, Tasks};
use super::{Action, Answer, Event, Folders, Question, Setting, Snapshot, Tool, Workbench};
use crate::base::error::Result;
use crate::base::{number, text};
use crate::format::{self, Format, Loaded, ReadOptions};
use crate::pattern::{Metadata, Pattern};
use crate::sim::{Command, Notice, Sheet};
use crate::source;

const UNTITLED: &str = "untitled";
/// A new name is suggested in macrocell, which suits any size, above this many live cells.
const MOST_RLE_CELLS: u32 = 10_000_000;

pub(super) struct Files {
    /// One for each pattern opened, by [`Sheet::document`], since undo can bring any of them back.
    documents: Vec<Stored>,
    pub loading: Option<Loading>,
    pub is_saving: bool,
    asking: Option<Asking>,
    /// What to do once a save that has no path yet has been given one and has succeeded.
    after_save: Option<Intent>,
    autosaver: Option<Autosaver>,
    /// The edits that the autosaver holds.
    autosaved: Option<(u64, Content)>,
    has_quit: bool,
    loads: u64,
}

/// A revision of the cells, with the words.
type Content = (u64, Metadata);

struct Stored {
    file: Option<PathBuf>,
    /// Whether the user has saved to the file, and not just opened it.
    is_file_chosen: bool,
    /// What needs no saving.
    saved: Option<Content>,
}

pub(super) struct Loading {
    id: u64,
    name: String,
    share_done: f64,
    _leash: Leash,
}

/// Something that leaves the present pattern.
#[derive(Clone)]
pub(super) enum Intent {
    New,
    Open(Box<Pattern>, Option<PathBuf>),
    Quit,
}

enum Asking {
    Unsaved(Intent),
    Replace(PathBuf),
    /// Which generation to save there.
    Generation(PathBuf),
    Recover(Recovery),
}

impl Files {
    pub(super) fn new(folders: Option<&Folders>, tasks: &Tasks) -> Result<Self> {
        let post = tasks.post.clone();
        let on_error = move |error| post.send(|workbench| workbench.notify(error));
        let autosaver = folders.map(|folders| Autosaver::start(folders.autosaves(), on_error)).transpose()?;
        Ok(Self {
            documents: Vec::new(),
            loading: None,
            is_saving: false,
            asking: autosaver.as_ref().and_then(Autosaver::find_abandoned).map(Asking::Recover),
            after_save: None,
            autosaver,
            autosaved: None,
            has_quit: false,
            loads: 0,
        })
    }
}

impl Workbench {
    /// The pattern's own name, or else its file's.
    pub(crate) fn name(&self) -> String {
        self.status
            .sheet
            .metadata
            .name
            .clone()
            .or_else(|| self.file().map(file_name))
            .unwrap_or_else(|| UNTITLED.into())
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.stored().file.as_deref()
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        let Sheet { revision, metadata, .. } = &self.status.sheet;
        self.stored().saved.as_ref().is_none_or(|saved| (&saved.0, &saved.1) != (revision, metadata))
    }

    /// The file being read, with the share of it that is done.
    pub(crate) fn loading(&self) -> Option<(&str, f64)> {
        self.files.loading.as_ref().map(|loading| (loading.name.as_str(), loading.share_done))
    }

    /// What to offer in a "save as" dialog.
    pub(crate) fn suggested_path(&self) -> PathBuf {
        if let Some(file) = self.writable_file() {
            return file.to_owned();
        }
        let name =
            self.file().and_then(Path::file_stem).map_or_else(|| self.name(), |stem| stem.to_string_lossy().into());
        let stem: String = name.chars().take(64).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let ending = if self.status.population > MOST_RLE_CELLS.into() { "mc" } else { "rle" };
        let stem = Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or(UNTITLED);
        let near = self.file().or(self.settings().recent_files.first().map(PathBuf::as_path));
        near.and_then(Path::parent).unwrap_or(Path::new("")).join(format!("{stem}.{ending}"))
    }

    pub(crate) fn question(&self) -> Option<Question> {
        use Answer::{Accept, Alternative, Cancel, Discard};
        Some(match self.files.asking.as_ref()? {
            Asking::Unsaved(_) => Question {
                text: format!("Save the changes to {}?", self.name()),
                answers: &[(Accept, "Save"), (Discard, "Don't save"), (Cancel, "Cancel")],
            },
            Asking::Replace(path) => Question {
                text: format!("{} already exists. Replace it?", file_name(path)),
                answers: &[(Accept, "Replace"), (Cancel, "Cancel")],
            },
            Asking::Generation(_) => Question {
                text: format!(
                    "Save the pattern as it was last opened or edited, at generation {}, or as it has run since, to \
                     generation {}?",
                    number::short(&self.status.last_edited.generation),
                    number::short(&self.status.generation)
                ),
                answers: &[(Accept, "As edited"), (Alternative, "As it has run"), (Cancel, "Cancel")],
            },
            Asking::Recover(recovery) => Question {
                text: format!("Lifescope closed with unsaved changes to {}. Bring them back?", recovery.name()),
                answers: &[(Accept, "Recover"), (Discard, "Discard"), (Cancel, "Ask me next time")],
            },
        })
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        match (self.files.asking.take(), answer) {
            (Some(Asking::Unsaved(intent)), Answer::Accept) => self.save(Some(intent)),
            (Some(Asking::Unsaved(intent)), Answer::Discard) => self.carry_out(intent),
            (Some(Asking::Replace(path)), Answer::Accept) => self.save_to(path),
            (Some(Asking::Generation(path)), Answer::Accept) => {
                self.write(path, Snapshot::of(self.status.last_edited.clone(), self.status.sheet.clone()));
            }
            (Some(Asking::Generation(path)), Answer::Alternative) => self.write(path, self.snapshot()),
            (Some(Asking::Recover(recovery)), Answer::Accept) => self.recover(recovery),
            (Some(Asking::Recover(recovery)), Answer::Discard) => {
                recovery.discard();
                self.files.asking =
                    self.files.autosaver.as_ref().and_then(Autosaver::find_abandoned).map(Asking::Recover);
            }
            _ => self.files.after_save = None,
        }
    }

    /// Asks first if that would leave unsaved edits behind.
    pub(super) fn leave(&mut self, intent: Intent) {
        self.files.after_save = None;
        if self.has_unsaved_edits() {
            self.files.asking = Some(Asking::Unsaved(intent));
        } else {
            self.carry_out(intent);
        }
    }

    pub(super) fn open_file(&mut self, path: PathBuf) {
        self.files.loads += 1;
        let (id, leash, post) = (self.files.loads, Leash::default(), self.tasks.post.clone());
        let control = leash.0.clone();
        self.files.loading = Some(Loading { id, name: file_name(&path), share_done: 0.0, _leash: leash });
        let work = move || {
            let reported = std::cell::Cell::new(0.0);
            let on_progress = |share: f64| {
                if share - reported.get() >= 0.01 {
                    reported.set(share);
                    post.send(move |workbench| {
                        let loading = workbench.files.loading.as_mut().filter(|loading| loading.id == id);
                        loading.into_iter().for_each(|loading| loading.share_done = share);
                    });
                }
            };
            // To the command line "-" is standard input, which a window would wait on for ever.
            let path = if source::is_standard_input(&path) { Path::new(".").join(path) } else { path };
            let loaded =
                source::load_with(&path, &ReadOptions { rule: None, control, on_progress: Some(&on_progress) })?;
            Ok((loaded, source::is_file(&path).then_some(path)))
        };
        self.in_background(work, move |workbench, outcome| {
            if workbench.files.loading.take_if(|loading| loading.id == id).is_some() {
                workbench.finish_loading(outcome);
            }
        });
    }

    pub(super) fn save(&mut self, then: Option<Intent>) {
        self.files.after_save = then;
        match self.writable_file() {
            Some(file) => self.save_to(file.to_owned()),
            None => self.events.push(Event::NeedsSavePath(self.suggested_path())),
        }
    }

    pub(super) fn save_as(&mut self, typed: PathBuf, may_replace: bool) {
        let has_ending = typed.extension().is_some() || typed.is_dir();
        let path = absolute(if has_ending { typed } else { typed.with_extension(Format::Rle.endings()[0]) });
        if path.is_file() && !(may_replace && has_ending) && self.writable_file() != Some(&path) {
            self.files.asking = Some(Asking::Replace(path));
        } else {
            self.save_to(path);
        }
    }

    /// Makes room for a pattern that is about to be loaded, and returns its [`Sheet::document`].
    pub(super) fn register(&mut self, metadata: Metadata, file: Option<PathBuf>) -> u64 {
        let file = file.map(absolute);
        file.iter().for_each(|file| self.set(Setting::RecentFile(file.clone())));
        self.files.documents.push(Stored { file, is_file_chosen: false, saved: Some((0, metadata)) });
        self.files.documents.len() as u64 - 1
    }

    /// Gives the autosaver the unsaved edits, or tells it that there are none.
    pub(super) fn autosave(&mut self) {
        if !self.simulation.is_up_to_date(&self.status) && !self.has_unsaved_edits() {
            return;
        }
        let Sheet { document, revision, metadata, .. } = &self.status.sheet;
        let unsaved =
            (self.has_unsaved_edits() && !self.files.has_quit).then(|| (*document, (*revision, metadata.clone())));
        if let Some(autosaver) = self.files.autosaver.as_ref().filter(|_| unsaved != self.files.autosaved) {
            autosaver
                .keep(unsaved.as_ref().map(|_| (self.status.last_edited.clone(), self.file().map(Path::to_owned))));
            self.files.autosaved = unsaved;
        }
    }

    fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::New => {
                self.pointer.tool = Tool::Draw;
                self.load(Pattern::default().with_rule(self.status.rule.clone()), None);
            }
            Intent::Open(pattern, file) => _ = self.load(*pattern, file),
            Intent::Quit => {
                self.files.has_quit = true;
                self.events.push(Event::Quit);
            }
        }
    }

    fn load(&mut self, pattern: Pattern, file: Option<PathBuf>) -> u64 {
        let document = self.register(pattern.metadata.clone(), file);
        self.interject([Command::Load { pattern, document }]);
        document
    }

    fn finish_loading(&mut self, outcome: Result<(Loaded, Option<PathBuf>)>) {
        match outcome {
            Ok((Loaded { pattern, warnings }, file)) => {
                warnings.into_iter().for_each(|warning| self.notify(Notice::warning(warning)));
                self.queue.push_back(Action::Open(pattern, file));
            }
            Err(error) => self.notify(error),
        }
    }

    fn recover(&mut self, recovery: Recovery) {
        self.in_background(
            move || Ok((recovery.read()?, recovery)),
            |workbench, outcome| match outcome {
                Ok((pattern, recovery)) => {
                    let document = workbench.load(pattern, recovery.file());
                    // Undoing this load would drop the only copy of the edits.
                    workbench.send(Command::ForgetUndo);
                    workbench.files.documents[document as usize].saved = None;
                    workbench.files.autosaver.iter().zip([recovery]).for_each(|(saver, old)| saver.adopt(old));
                }
                Err(error) => workbench.notify(error.at("cannot recover")),
            },
        );
    }

    /// A later generation does not hold what it came from, so ask before it takes the place of edits or of their file.
    fn save_to(&mut self, path: PathBuf) {
        let has_run = self.status.is_running || self.status.generation != self.status.last_edited.generation;
        if has_run && (self.has_unsaved_edits() || self.file() == Some(&path)) {
            self.send(Command::Pause);
            self.files.asking = Some(Asking::Generation(path));
        } else {
            self.write(path, self.snapshot());
        }
    }

    fn write(&mut self, path: PathBuf, snapshot: Snapshot) {
        self.files.is_saving = true;
        let then = self.files.after_save.take();
        let work = move || {
            let (pattern, sheet) = snapshot.wait()?;
            Ok((format::write_file(&pattern, &path)?, sheet, path))
        };
        self.in_background(work, |workbench, outcome| {
            workbench.files.is_saving = false;
            let (warnings, sheet, path) = match outcome {
                Ok(saved) => saved,
                Err(error) => return workbench.notify(error),
            };
            workbench.notify(Notice::info(format!("saved {}", path.display())));
            workbench.set(Setting::RecentFile(path.clone()));
            workbench.files.documents[sheet.document as usize] =
                Stored { file: Some(path), is_file_chosen: true, saved: Some((sheet.revision, sheet.metadata)) };
            // A warning must be seen while the pattern can still be saved another way.
            let next = then.filter(|_| warnings.is_empty()).map(|intent| match intent {
                Intent::New => Action::New,
                Intent::Open(pattern, file) => Action::Open(*pattern, file),
                Intent::Quit => Action::Quit,
            });
            workbench.queue.extend(next);
            warnings.into_iter().for_each(|warning| workbench.notify(Notice::warning(warning)));
        });
    }

    fn stored(&self) -> &Stored {
        &self.files.documents[self.status.sheet.document as usize]
    }

    /// An opened file is written over unasked only in a format that can keep all that was read from it.
    fn writable_file(&self) -> Option<&Path> {
        let keeps_all = |file| matches!(Format::of_path(file), Ok((Format::Rle | Format::Macrocell, _)));
        self.file().filter(|&file| self.stored().is_file_chosen || keeps_all(file))
    }
}

/// The words as a pattern may hold them: single lines, and no empty name or author.
pub(super) fn printable(metadata: Metadata) -> Metadata {
    let line = |words: Option<String>| Some(text::printable(words?.trim())).filter(|line| !line.is_empty());
    let comments = metadata.comments.iter().flat_map(|comment| comment.split('\n'));
    let comments = comments.map(|comment| text::printable(comment.trim_end())).collect();
    Metadata { name: line(metadata.name), author: line(metadata.author), comments }
}

pub(super) fn file_name(path: &Path) -> String {
    text::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}
