//! The simulation thread. It owns the pattern, its engine, its history and its undo list, and knows no window.
//!
//! Commands go in, in order, and the latest status and frame come out through a mailbox. The thread works in short
//! slices, so it answers within a few of them even in a generation that takes minutes, and it sleeps when paused.

mod document;
mod goal;
mod host;
mod link;
mod pace;
mod report;
mod status;
mod timeline;
mod undo;
mod worker;

use std::sync::Arc;
use std::thread::JoinHandle;

use num_bigint::BigUint;

pub(crate) use document::Sheet;
pub(crate) use goal::Stop;
pub(crate) use link::Wake;
pub(crate) use pace::Speed;
pub(crate) use status::{Notice, Severity, Shown, Status};

use crate::analysis::Motion;
use crate::base::error::{Error, Result};
use crate::edit::Edit;
use crate::engine::{EngineKind, Options};
use crate::pattern::{Metadata, Pattern};
use crate::view::ViewRequest;
use document::Document;
use link::Link;
use worker::Worker;

/// Called on the simulation thread with the present pattern, so it must be quick.
pub(crate) type Reply = Box<dyn FnOnce(Result<(Pattern, Sheet)>) + Send>;

pub(crate) enum Command {
    ToggleRunning,
    Pause,
    SetSpeed(Speed),
    Faster,
    Slower,
    OneGeneration,
    OneStep,
    Back,
    /// To a generation on the timeline, or its nearest end.
    Scrub(BigUint),
    GoTo(BigUint),
    CancelGoTo,
    SetStop(Option<Stop>),
    Reset,
    Switch(&'static EngineKind),
    SetOverlay(bool),
    SetOptions(Options),
    Follow(Option<Motion>),
    /// While held, the pattern does not advance, and its edits are undone as one.
    Hold(bool),
    Edit(Edit),
    SetMetadata(Metadata),
    /// `document` becomes [`Sheet::document`].
    Load {
        pattern: Pattern,
        document: u64,
    },
    Undo,
    Redo,
    ForgetUndo,
    Fetch(Reply),
}

/// The other threads' end of the simulation. Dropping it ends the thread.
pub(crate) struct Simulation {
    link: Arc<Link>,
    thread: Option<JoinHandle<()>>,
}

impl Simulation {
    /// Starts paused. Fails if the engine refuses the pattern.
    pub(crate) fn start(
        pattern: Pattern,
        kind: &'static EngineKind,
        options: &Options,
        wake: Wake,
    ) -> Result<(Self, Status)> {
        let link = Arc::new(Link::new(wake));
        let mut worker = Worker::new(Document::start(pattern, kind, options)?, Arc::clone(&link));
        let status = worker.status()?;
        let thread = spawn("simulation", move || worker.run())?;
        Ok((Self { link, thread: Some(thread) }, status))
    }

    /// The pattern does not advance between commands that are sent together.
    pub(crate) fn send(&self, commands: impl IntoIterator<Item = Command>) {
        self.link.send(commands);
    }

    /// Whether `status` shows the effect of every command sent so far.
    pub(crate) fn is_up_to_date(&self, status: &Status) -> bool {
        status.commands == self.link.commands_sent()
    }

    /// `generation` is that of the frame that the camera last moved with, for following a spaceship.
    pub(crate) fn set_view(&self, request: ViewRequest, generation: BigUint) {
        self.link.set_view(request, generation);
    }

    /// The newest frame, once. No other is made until this one has been taken.
    pub(crate) fn take_frame(&self) -> Option<Shown> {
        self.link.take_frame()
    }

    pub(crate) fn take_news(&self) -> (Option<Status>, Vec<Notice>) {
        self.link.take_news()
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.link.close();
        // A panic has already been reported by the hook, and nothing is left to save from it.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Starts a thread with room for recursion over the deepest quadtree.
pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    let thread = std::thread::Builder::new().name(name.into()).stack_size(crate::base::limits::STACK_BYTES).spawn(work);
    thread.map_err(|error| Error::from(error).at("cannot start a thread"))
}
