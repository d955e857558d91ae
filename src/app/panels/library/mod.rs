//! The library panel: a tree of patterns to open or to stamp, or the results of a search in it.

mod contents;
mod panel;
mod previews;
mod row_list;
mod row_view;

pub(super) use panel::LibraryPanel;
