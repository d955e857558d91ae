//! Keeps a document's unsaved edits on disk until they are saved or given up.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::event::Event;
use super::slot::AutosaveSlot;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::platform::task::{TaskQueue, Tasks};
use crate::sim::Version;

/// Edits are written this long after the first that is not yet on disk.
const DELAY: Duration = Duration::from_millis(500);
/// After a slow write, the next waits this many times as long.
const DELAY_PER_WRITE_TIME: u32 = 10;

/// Dropping it writes what is still waiting.
pub(super) struct Autosaver {
    folder: PathBuf,
    /// Only the queue's tasks use it.
    slot: Arc<Mutex<Option<AutosaveSlot>>>,
    /// A write gives the time that it took.
    queue: TaskQueue<Option<Duration>>,
    /// The edits that are on disk, or on their way there.
    kept: Option<Version>,
    waiting: Option<WaitingEdits>,
    delay: Duration,
    /// Whether the last write failed, so that a lasting fault is reported once.
    has_failed: bool,
}

struct WaitingEdits {
    pattern: Pattern,
    file: Option<PathBuf>,
    due: Instant,
}

impl Autosaver {
    pub(super) fn new(folder: PathBuf, tasks: &Tasks) -> Self {
        Self {
            folder,
            slot: Arc::default(),
            queue: TaskQueue::new(tasks),
            kept: None,
            waiting: None,
            delay: DELAY,
            has_failed: false,
        }
    }

    pub(super) fn holds(&self, version: &Version) -> bool {
        self.kept.as_ref() == Some(version)
    }

    /// `file` is the one that the pattern belongs in.
    pub(super) fn keep(&mut self, version: Version, pattern: Pattern, file: Option<PathBuf>) {
        let due = match &self.waiting {
            Some(earlier) => earlier.due,
            None => Instant::now() + self.delay,
        };
        self.kept = Some(version);
        self.waiting = Some(WaitingEdits { pattern, file, due });
    }

    /// There is nothing to keep any more.
    pub(super) fn clear(&mut self) {
        if self.kept.is_some() {
            self.kept = None;
            self.waiting = None;
            self.replace_slot(None);
        }
    }

    /// Goes on in the files of recovered edits, so that there is no moment without a copy of them.
    pub(super) fn adopt(&mut self, slot: AutosaveSlot) {
        self.replace_slot(Some(slot));
    }

    /// When to poll, if nothing else wakes the window first.
    pub(super) fn deadline(&self) -> Option<Instant> {
        // The end of the task that is under way wakes it anyway.
        if self.queue.is_empty() { self.waiting.as_ref().map(|edits| edits.due) } else { None }
    }

    pub(super) fn poll(&mut self, events: &mut Vec<Event>) {
        while let Some(outcome) = self.queue.poll() {
            match outcome {
                Ok(None) => {}
                Ok(Some(write_time)) => {
                    self.delay = DELAY.max(write_time * DELAY_PER_WRITE_TIME);
                    self.has_failed = false;
                }
                Err(_) if self.has_failed => {}
                Err(error) => {
                    events.push(error.at("cannot autosave").into());
                    self.has_failed = true;
                }
            }
        }
        if self.deadline().is_some_and(|due| due <= Instant::now()) {
            self.write_waiting();
        }
    }

    fn write_waiting(&mut self) {
        let Some(edits) = self.waiting.take() else { return };
        let shared = Arc::clone(&self.slot);
        let folder = self.folder.clone();
        self.queue.push(move || {
            let began = Instant::now();
            let mut held = shared.lock();
            let slot = match &mut *held {
                Some(slot) => slot,
                None => held.insert(AutosaveSlot::create(&folder)?),
            };
            slot.write(&edits.pattern, edits.file.as_deref())?;
            Ok(Some(began.elapsed()))
        });
    }

    /// Removes the files of the slot that was in use.
    fn replace_slot(&mut self, new: Option<AutosaveSlot>) {
        let shared = Arc::clone(&self.slot);
        self.queue.push(move || {
            let old = std::mem::replace(&mut *shared.lock(), new);
            if let Some(old) = old {
                old.remove();
            }
            Ok(None)
        });
    }
}

impl Drop for Autosaver {
    fn drop(&mut self) {
        self.write_waiting();
        self.queue.finish();
    }
}
