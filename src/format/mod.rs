//! Pattern files, a module to a format.
//!
//! Reading streams: `bytes` unwraps gzip and UTF-16, `lines` tidies the text, `detect` picks a parser by content, and
//! `notes` gathers what the comment lines say. So memory follows the pattern, never the size of the file.

pub(crate) mod apgcode;
mod api;
mod bytes;
mod coordinates;
mod detect;
mod lines;
mod macrocell;
mod mcell;
mod nodes;
mod notes;
mod picture;
mod place;
mod read;
mod rle;
mod rows;
mod runs;
mod spans;
mod states;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use place::centered_on_grid;
pub use read::Loaded;
pub(crate) use read::{ReadOptions, read, read_file, read_text};
pub use write::Format;
pub(crate) use write::{to_text, write_file};

/// The endings that pattern files usually have, for file dialogs and folder listings.
pub(crate) const READ_ENDINGS: &[&str] = &["rle", "mc", "cells", "lif", "life", "mcl", "gz"];
