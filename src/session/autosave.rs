//! Unsaved edits, kept on disk until they are saved or given up. `docs/stored-data.md` describes the files.
//!
//! Each window has its own pair of files, and holds a lock on the note for as long as it lives. The system lets go
//! of the lock however the process ends, so a note that can be locked has been abandoned.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::files::file_name;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::format::{self, ReadOptions};
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::sim;

const VERSION: u32 = 1;
/// Edits are written this long after the first that is not yet on disk.
const DELAY: Duration = Duration::from_millis(500);
/// After a slow write, the next waits this many times as long.
const REST_FACTOR: u32 = 10;

/// A pattern, and the file that it belongs in.
type Edits = (Pattern, Option<PathBuf>);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Note {
    version: u32,
    name: Option<String>,
    file: Option<String>,
}

/// A locked note, and the pattern beside it.
struct Slot {
    note_path: PathBuf,
    lock: File,
}

/// The edits of a window that is gone. Dropping this leaves them for the next launch.
pub(super) struct Recovery {
    slot: Slot,
    note: Note,
}

enum Message {
    Keep(Option<Box<Edits>>),
    Adopt(Slot),
}

/// Dropping it writes what is still waiting.
pub(super) struct Autosaver {
    folder: PathBuf,
    thread: Option<(Sender<Message>, JoinHandle<()>)>,
}

impl Autosaver {
    pub(super) fn start(folder: PathBuf, on_error: impl Fn(Error) + Send + 'static) -> Result<Self> {
        crate::platform::storage::remove_abandoned_temporaries(&folder);
        let (sender, receiver) = mpsc::channel();
        let mut writer = Writer { folder: folder.clone(), slot: None };
        let thread = sim::spawn("autosave", move || writer.run(&receiver, on_error))?;
        Ok(Self { folder, thread: Some((sender, thread)) })
    }

    /// With `None`, there is nothing to keep any more.
    pub(super) fn keep(&self, edits: Option<Edits>) {
        self.send(Message::Keep(edits.map(Box::new)));
    }

    /// Goes on in the files of recovered edits, so that there is no moment without a copy of them.
    pub(super) fn adopt(&self, recovery: Recovery) {
        self.send(Message::Adopt(recovery.slot));
    }

    /// The latest edits that no living window holds.
    pub(super) fn find_abandoned(&self) -> Option<Recovery> {
        let paths = fs::read_dir(&self.folder).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
        let mut notes: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "json")).collect();
        notes.sort_by_cached_key(|path| fs::metadata(pattern_path(path)).and_then(|file| file.modified()).ok());
        notes.into_iter().rev().find_map(Recovery::claim)
    }

    fn send(&self, message: Message) {
        // The thread lives until this is dropped.
        let _ = self.thread.as_ref().map(|(sender, _)| sender.send(message));
    }
}

impl Drop for Autosaver {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

impl Recovery {
    pub(super) fn name(&self) -> String {
        let of_file = || self.note.file.as_ref().map(|file| file_name(Path::new(file)));
        self.note.name.as_deref().map(text::printable).or_else(of_file).unwrap_or_else(|| "a new pattern".into())
    }

    pub(super) fn file(&self) -> Option<PathBuf> {
        self.note.file.as_ref().map(PathBuf::from)
    }

    pub(super) fn read(&self) -> Result<Pattern> {
        Ok(format::read_file(&pattern_path(&self.slot.note_path), &ReadOptions::default())?.pattern)
    }

    pub(super) fn discard(self) {
        self.slot.remove();
    }

    fn claim(note_path: PathBuf) -> Option<Self> {
        // A note with no pattern may be one that another window is just about to lock.
        fs::metadata(pattern_path(&note_path)).ok()?;
        let mut lock = File::options().read(true).write(true).open(&note_path).ok()?;
        lock.try_lock().ok()?;
        let mut bytes = Vec::new();
        lock.read_to_end(&mut bytes).ok()?;
        // The pattern is worth offering even if its note was cut short.
        let note: Note = serde_json::from_slice(&bytes).unwrap_or_default();
        (note.version <= VERSION).then_some(Self { slot: Slot { note_path, lock }, note })
    }
}

impl Slot {
    fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let unique = tempfile::Builder::new().prefix("edits-").suffix(".json").tempfile_in(folder)?;
        let (lock, note_path) = unique.keep().map_err(|failure| failure.error)?;
        lock.lock()?;
        Ok(Self { note_path, lock })
    }

    fn write(&mut self, (pattern, file): &Edits) -> Result<()> {
        let file = file.as_ref().and_then(|file| file.to_str()).map(str::to_owned);
        let note = Note { version: VERSION, name: pattern.metadata.name.clone(), file };
        // The note is empty meanwhile, so a crash cannot pair these cells with another pattern's file.
        self.lock.set_len(0)?;
        format::write_file(pattern, &pattern_path(&self.note_path))?;
        self.lock.rewind()?;
        Ok(self.lock.write_all(&serde_json::to_vec(&note).map_err(Error::invalid)?)?)
    }

    /// Files that cannot be removed are merely offered again.
    fn remove(self) {
        let _ = fs::remove_file(pattern_path(&self.note_path));
        drop(self.lock);
        let _ = fs::remove_file(self.note_path);
    }
}

fn pattern_path(note_path: &Path) -> PathBuf {
    note_path.with_extension("mc")
}

struct Writer {
    folder: PathBuf,
    slot: Option<Slot>,
}

impl Writer {
    fn run(&mut self, messages: &Receiver<Message>, on_error: impl Fn(Error)) {
        let mut waiting: Option<(Edits, Instant)> = None;
        let (mut delay, mut has_failed) = (DELAY, false);
        loop {
            let message = match &waiting {
                Some((_, due)) if *due <= Instant::now() => Err(RecvTimeoutError::Timeout),
                Some((_, due)) => messages.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => messages.recv().map_err(RecvTimeoutError::from),
            };
            match message {
                Ok(Message::Keep(Some(edits))) => {
                    waiting = Some((*edits, waiting.map_or_else(|| Instant::now() + delay, |(_, due)| due)));
                }
                Ok(Message::Keep(None)) => {
                    waiting = None;
                    self.slot.take().into_iter().for_each(Slot::remove);
                }
                Ok(Message::Adopt(slot)) => self.slot.replace(slot).into_iter().for_each(Slot::remove),
                Err(reason) => {
                    if let Some((edits, _)) = waiting.take() {
                        let began = Instant::now();
                        let failure = self.write(&edits).err();
                        delay = DELAY.max(began.elapsed() * REST_FACTOR);
                        let had_failed = std::mem::replace(&mut has_failed, failure.is_some());
                        failure
                            .filter(|_| !had_failed)
                            .into_iter()
                            .for_each(|error| on_error(error.at("cannot autosave")));
                    }
                    if reason == RecvTimeoutError::Disconnected {
                        return;
                    }
                }
            }
        }
    }

    fn write(&mut self, edits: &Edits) -> Result<()> {
        let slot = self.slot.take().map_or_else(|| Slot::create(&self.folder), Ok)?;
        self.slot.insert(slot).write(edits)
    }
}
