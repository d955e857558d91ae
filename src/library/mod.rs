//! Patterns to start from: the built-in classics, the files in users' folders, and the Life Lexicon, as one [`tree`].

mod catalog;
mod folders;
mod item;
mod lexicon;
mod query;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use catalog::{ENTRIES, SHOWPIECE, find};
pub(crate) use folders::is_script;
pub(crate) use item::{LibraryItem, LibrarySource};
pub(crate) use tree::{LibraryFolder, LibraryNode, LibraryRow, matching_rows, tree_rows};
