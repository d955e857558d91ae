//! Files and folders: the system's, or in a browser those that stand in for them. Saving never risks what is there.
//!
//! Any call here can block for as long as a disk or a network does, so the window makes them only in tasks.

#[cfg(browser)]
mod browser;
#[cfg(not(browser))]
mod disk;
mod entry;
mod guard;

#[cfg(browser)]
pub(crate) use browser::*;
#[cfg(not(browser))]
pub(crate) use disk::*;
pub(crate) use entry::EntryKind;
pub(crate) use guard::Forbidden;
pub(super) use guard::allow_on_this_thread;
