//! Dialogs, one at a time: a question from the session or a script, a path, a zip's patterns, a line of text, export and help.

mod browser;
mod bundle;
mod chooser;
mod export;
mod help;
mod modal;
mod prompt;
mod script;
mod state;

pub(super) use state::{Dialogs, PathPurpose};
