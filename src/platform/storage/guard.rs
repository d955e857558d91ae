//! Keeps the window's thread away from storage.

use std::cell::Cell;

thread_local! {
    static IS_FORBIDDEN: Cell<bool> = const { Cell::new(false) };
}

/// While this lives, a debug build panics if its thread uses storage. So every test of the window checks for that.
pub(crate) struct Forbidden {
    was_forbidden: bool,
}

impl Forbidden {
    pub(crate) fn on_this_thread() -> Self {
        Self { was_forbidden: IS_FORBIDDEN.replace(true) }
    }
}

impl Drop for Forbidden {
    fn drop(&mut self) {
        IS_FORBIDDEN.set(self.was_forbidden);
    }
}

/// For the last moments of a process, when there is no window left to keep responsive.
pub(crate) fn allow_on_this_thread() {
    IS_FORBIDDEN.set(false);
}

#[track_caller]
pub(super) fn assert_allowed() {
    debug_assert!(!IS_FORBIDDEN.get(), "the window's thread must leave storage to a task");
}
