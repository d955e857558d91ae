//! Keeps a document's unsaved edits on disk until they are saved or given up.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::event::Event;
use super::slot::AutosaveSlot;
use crate::base::error::Result;
use crate::pattern::Pattern;
use crate::platform::arena;
use crate::platform::clock::Instant;
use crate::platform::exit::ExitHook;
use crate::platform::task::{TaskQueue, Tasks};
use crate::sim::Version;
use crate::source::SourceFile;

/// Edits are written this long after the first that is not yet on disk.
const DELAY: Duration = Duration::from_millis(500);
/// After a slow write, the next waits this many times as long.
const DELAY_PER_WRITE_TIME: u32 = 10;

/// Dropping it writes what is still waiting.
pub(super) struct Autosaver {
    files: Arc<AutosaveFiles>,
    /// A write gives the time that it took.
    queue: TaskQueue<Option<Duration>>,
    /// The edits that are on disk, or on their way there.
    kept: Option<Version>,
    latest_write: Arc<DelayedWrite>,
    /// Does the latest write if a library ends the process before it is due.
    exit_hook: Option<ExitHook>,
    delay: Duration,
    /// Whether the last write failed, so that a lasting fault is reported once.
    has_failed: bool,
}

/// The window's thread leaves these to the queue's tasks.
struct AutosaveFiles {
    folder: PathBuf,
    slot: Mutex<Option<AutosaveSlot>>,
}

/// The write's own task does the waiting, so that edits reach the disk even if the window hangs.
#[derive(Default)]
struct DelayedWrite {
    /// `None` once the task has taken them, or they are no longer wanted.
    edits: Mutex<Option<WaitingEdits>>,
    changed: Condvar,
}

struct WaitingEdits {
    pattern: Pattern,
    file: Option<SourceFile>,
    due: Instant,
}

impl Autosaver {
    pub(super) fn new(folder: PathBuf, tasks: &Tasks) -> Self {
        Self {
            files: Arc::new(AutosaveFiles { folder, slot: Mutex::new(None) }),
            queue: TaskQueue::new(tasks),
            kept: None,
            latest_write: Arc::default(),
            exit_hook: None,
            delay: DELAY,
            has_failed: false,
        }
    }

    pub(super) fn holds(&self, version: &Version) -> bool {
        self.kept.as_ref() == Some(version)
    }

    /// `file` is the one that the pattern belongs in.
    pub(super) fn keep(&mut self, version: Version, pattern: Pattern, file: Option<SourceFile>) {
        self.kept = Some(version);
        if let Some(waiting) = &mut *self.latest_write.edits.lock() {
            waiting.pattern = pattern;
            waiting.file = file;
            return;
        }
        self.schedule(WaitingEdits { pattern, file, due: Instant::now() + self.delay });
    }

    /// There is nothing to keep any more.
    pub(super) fn clear(&mut self) {
        if self.kept.is_some() {
            self.kept = None;
            self.replace_slot(None);
        }
    }

    /// Goes on in the files of recovered edits, so that there is no moment without a copy of them.
    pub(super) fn adopt(&mut self, slot: AutosaveSlot) {
        self.replace_slot(Some(slot));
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
    }

    /// Blocks until the edits that are waiting have been written.
    pub(super) fn flush(&mut self) -> Result<()> {
        self.latest_write.make_due();
        self.queue.finish().transpose()?;
        // A page cannot wait for the write's own task.
        #[cfg(browser)]
        self.files.write(&self.latest_write)?;
        Ok(())
    }

    fn schedule(&mut self, edits: WaitingEdits) {
        self.latest_write = Arc::new(DelayedWrite { edits: Mutex::new(Some(edits)), changed: Condvar::new() });
        let write = Arc::clone(&self.latest_write);
        let files = Arc::clone(&self.files);
        #[cfg(not(browser))]
        self.queue.push(move || {
            write.wait_until_due();
            files.write(&write)
        });
        #[cfg(browser)]
        self.queue.push_async(async move {
            let due = write.edits.lock().as_ref().map(|waiting| waiting.due);
            if let Some(due) = due {
                crate::platform::web::page::sleep(due.saturating_duration_since(Instant::now())).await;
            }
            files.write(&write)
        });
        let write = Arc::clone(&self.latest_write);
        let files = Arc::clone(&self.files);
        // There is no one left to tell of a failure.
        self.exit_hook = Some(ExitHook::new(move || drop(files.write(&write))));
    }

    /// Removes the files of the slot that was in use, and gives up the write that was meant for them.
    fn replace_slot(&mut self, new: Option<AutosaveSlot>) {
        self.latest_write.cancel();
        let files = Arc::clone(&self.files);
        self.queue.push(move || {
            let old = std::mem::replace(&mut *files.slot.lock(), new);
            if let Some(old) = old {
                old.remove();
            }
            Ok(None)
        });
    }
}

impl Drop for Autosaver {
    fn drop(&mut self) {
        // An owner that can report a failure has flushed already.
        let _ = self.flush();
    }
}

impl AutosaveFiles {
    /// Returns the time that it took, or `None` if there was nothing left to write.
    fn write(&self, write: &DelayedWrite) -> Result<Option<Duration>> {
        // Locked first, so that an exiting process waits for a write that has begun.
        let mut held = self.slot.lock();
        let Some(edits) = write.edits.lock().take() else { return Ok(None) };
        let began = Instant::now();
        let slot = match &mut *held {
            Some(slot) => slot,
            None => held.insert(AutosaveSlot::create(&self.folder)?),
        };
        slot.write(&edits.pattern, edits.file.as_ref())?;
        // Writing takes a few times the pattern's size, from a heap that the simulation's thread cannot use.
        arena::release_freed_heap();
        Ok(Some(began.elapsed()))
    }
}

impl DelayedWrite {
    /// It also returns if the write is cancelled.
    #[cfg(not(browser))]
    fn wait_until_due(&self) {
        let mut edits = self.edits.lock();
        while let Some(waiting) = &*edits
            && let Some(remaining) = waiting.due.checked_duration_since(Instant::now())
        {
            self.changed.wait_for(&mut edits, remaining);
        }
    }

    fn make_due(&self) {
        if let Some(edits) = &mut *self.edits.lock() {
            edits.due = Instant::now();
        }
        self.changed.notify_one();
    }

    fn cancel(&self) {
        *self.edits.lock() = None;
        self.changed.notify_one();
    }
}
