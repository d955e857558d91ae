//! Dialogs, one at a time: a question from the session, a path, go to generation, export and help.

mod animation;
mod browser;
mod chooser;
mod go_to;
mod help;
mod modal;
mod state;

pub(super) use state::{Dialogs, PathPurpose};
