//! Everything that the window does, without the window, so that tests can replay it.
//!
//! The window gives the [`Session`], in `dispatch`, its [`Action`]s, polls it whenever it is woken, and draws what it then reads
//! there. Only starting and dropping it block: the cells live in the simulation, and files and searches are tasks.
//!
//! ```text
//! Session ── settings, clipboard, loader, saver, recovery, a running script
//!    └─ Tabs ── the memory budget
//!         └─ Document ── editor, file records, autosaver, graph, previewer, and others that watch the run
//!               └─ SimulationLink ══ messages ══ Simulation
//! ```

mod action;
mod autosave;
mod clipboard;
mod dispatch;
mod document;
mod editor;
mod engine_cycle;
mod envelope;
mod event;
mod floating;
mod follow;
mod graph;
mod labels;
mod leases;
mod link;
mod loader;
#[cfg(feature = "unstable-internals")]
pub(crate) mod measure;
#[cfg(any(browser, test))]
#[cfg_attr(test, allow(dead_code, reason = "a page reads more of it"))]
mod permalink;
mod preview;
mod records;
mod recovery;
mod saver;
mod script_changes;
mod script_host;
mod script_run;
mod script_tabs;
mod selection;
mod settings;
mod settling;
mod slot;
mod tabs;
#[cfg(test)]
mod tests;
#[cfg(not(browser))]
mod thread;
#[cfg(browser)]
mod worker;

pub(crate) use action::{Action, Answer, Button, DocumentId, Tool};
pub(crate) use dispatch::{Launch, Session};
pub(crate) use document::Document;
pub(crate) use event::{Event, Question};
pub(crate) use labels::Label;
pub(crate) use link::PatternSource;
#[cfg(browser)]
pub(crate) use permalink::{LinkedPattern, Permalink};
pub(crate) use preview::Previewer;
pub(crate) use records::file_name;
pub(crate) use settings::{Setting, ThemeName};
