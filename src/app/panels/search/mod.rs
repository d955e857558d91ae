//! The search panel: soups of the present rule run in a task, and what they leave fills a gallery.

mod animations;
mod autosave;
mod gallery;
mod panel;
mod report;

pub(super) use panel::SearchPanel;
