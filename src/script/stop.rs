//! Ending a script early.
//!
//! As in Golly, that is a Lua error, which a script may catch and answer with `g.continue`, so as to tidy up. But the user
//! has the last word: a script is ended by force if it ignores a stop, or is stopped a second time.

use std::cell::Cell;
use std::time::Duration;

use crate::base::error::{Error, ErrorKind, Result};
use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// Scripts look for this text.
pub(super) const STOP_ERROR: &str = "GOLLY: ABORT SCRIPT";
/// How long a script may go on without `g.continue`.
const GRACE: Duration = Duration::from_secs(1);

pub(super) struct ScriptStop {
    control: Control,
    /// Set by `g.exit`, and by cancelling a prompt.
    is_exiting: Cell<bool>,
    /// Set by `os.exit`, which cannot be caught.
    has_quit: Cell<bool>,
    first_noticed: Cell<Option<Instant>>,
    was_continued: Cell<bool>,
}

impl ScriptStop {
    pub(super) fn new(control: Control) -> Self {
        Self {
            control,
            is_exiting: false.into(),
            has_quit: false.into(),
            first_noticed: None.into(),
            was_continued: false.into(),
        }
    }

    pub(super) fn exit(&self) {
        self.is_exiting.set(true);
    }

    pub(super) fn quit(&self) -> mlua::Error {
        self.has_quit.set(true);
        self.exit();
        self.raise()
    }

    /// Fails, with an error of kind `Interrupted`, if Golly's functions must.
    #[inline]
    pub(super) fn check(&self) -> Result<()> {
        if self.is_exiting.get() || self.control.should_stop() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Whether the user has asked, at any time.
    pub(super) fn is_interrupted(&self) -> bool {
        self.control.should_stop() || self.was_continued.get()
    }

    /// Whether plain Lua must be interrupted. That is done once, so as not to upset the code that catches it.
    pub(super) fn should_interrupt(&self) -> bool {
        self.control.should_stop() && (self.first_noticed.get().is_none() || self.is_forced())
    }

    /// The error that stops the script.
    pub(super) fn raise(&self) -> mlua::Error {
        if self.control.should_stop() && self.first_noticed.get().is_none() {
            self.first_noticed.set(Some(Instant::now()));
        }
        mlua::Error::runtime(STOP_ERROR)
    }

    /// An error of kind `Interrupted` stops the script.
    #[cold]
    pub(super) fn lua_error(&self, error: Error) -> mlua::Error {
        if error.kind() == ErrorKind::Interrupted { self.raise() } else { mlua::Error::runtime(error) }
    }

    /// Whether errors may no longer be caught.
    pub(super) fn is_forced(&self) -> bool {
        let is_overdue = self.first_noticed.get().is_some_and(|time| time.elapsed() > GRACE);
        self.has_quit.get() || (self.control.should_stop() && (self.was_continued.get() || is_overdue))
    }

    /// For `g.continue`.
    pub(super) fn take_back(&self) {
        self.is_exiting.set(false);
        if self.control.should_stop() && !self.was_continued.get() {
            self.was_continued.set(true);
            self.control.resume();
        }
    }
}
