//! Dialogs, one at a time: a question from the session, a path, a zip's patterns, go to generation, export and help.

mod animation;
mod browser;
mod bundle;
mod chooser;
mod go_to;
mod help;
mod modal;
mod state;

pub(super) use state::{Dialogs, PathPurpose};
