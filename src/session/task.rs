//! Work on other threads, whose results are applied at the next poll.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};

use super::Workbench;
use crate::base::error::{Error, Result};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::sim::{self, Command, Sheet, Wake};

type Finish = Box<dyn FnOnce(&mut Workbench) + Send>;

pub(super) struct Tasks {
    pub post: Post,
    finished: Receiver<Finish>,
    running: usize,
}

/// Another thread's way to the workbench.
#[derive(Clone)]
pub(super) struct Post {
    sender: Sender<Finish>,
    wake: Wake,
}

/// Stops a task when dropped.
#[derive(Default)]
pub(super) struct Leash(pub Control);

/// The pattern as it is once the actions so far have taken effect.
pub(crate) struct Snapshot(Receiver<Result<(Pattern, Sheet)>>);

impl Tasks {
    pub(super) fn new(wake: Wake) -> Self {
        let (sender, finished) = mpsc::channel();
        Self { post: Post { sender, wake }, finished, running: 0 }
    }

    pub(super) fn next_finished(&self) -> Option<Finish> {
        self.finished.try_recv().ok()
    }

    #[cfg(test)]
    pub(super) fn is_idle(&self) -> bool {
        self.running == 0
    }
}

impl Post {
    pub(super) fn send(&self, finish: impl FnOnce(&mut Workbench) + Send + 'static) {
        if self.sender.send(Box::new(finish)).is_ok() {
            (self.wake)();
        }
    }
}

impl Drop for Leash {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Snapshot {
    /// The pattern, if it has come. The window is woken when it does.
    pub(crate) fn try_take(&self) -> Option<Result<Pattern>> {
        match self.0.try_recv() {
            Ok(reply) => Some(reply.map(|(pattern, _)| pattern)),
            Err(mpsc::TryRecvError::Empty) => None,
            Err(mpsc::TryRecvError::Disconnected) => Some(Err(failed())),
        }
    }

    pub(super) fn of(pattern: Pattern, sheet: Sheet) -> Self {
        let (sender, receiver) = mpsc::channel();
        _ = sender.send(Ok((pattern, sheet)));
        Self(receiver)
    }

    /// The command that fills the snapshot.
    pub(super) fn request() -> (Command, Self) {
        let (sender, receiver) = mpsc::channel();
        (Command::Fetch(Box::new(move |reply| _ = sender.send(reply))), Self(receiver))
    }

    pub(crate) fn wait(self) -> Result<(Pattern, Sheet)> {
        self.0.recv().map_err(|_| failed())?
    }
}

impl Workbench {
    /// Asks for the present pattern, without waiting for it.
    pub(crate) fn snapshot(&self) -> Snapshot {
        let (command, snapshot) = Snapshot::request();
        self.send(command);
        snapshot
    }

    /// `finish` is always called, with an error if `work` panics or cannot start.
    pub(super) fn in_background<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, Result<T>) + Clone + Send + 'static,
    ) {
        let (post, on_refusal) = (self.tasks.post.clone(), finish.clone());
        let started = sim::spawn("task", move || {
            let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(failed()));
            post.send(move |workbench| {
                workbench.tasks.running -= 1;
                finish(workbench, outcome);
            });
        });
        match started {
            Ok(_) => self.tasks.running += 1,
            Err(error) => on_refusal(self, Err(error)),
        }
    }
}

fn failed() -> Error {
    Error::unsupported("that failed through a fault in Lifescope; the pattern is unchanged")
}
