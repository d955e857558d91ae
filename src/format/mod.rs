//! Pattern files. Each format has one file here, with its parser and its writer, and the folders hold what they share.
//!
//! Reading streams, so memory follows the pattern and never the size of the file:
//!
//! ```text
//! bytes -> input::decode -> input::lines -> input::detect -> a format's parser -> builders -> cells
//! ```
//!
//! An image goes from `input::decode` to `bitmap`, and a zip to `bundle`. Short text that no parser can use gets a
//! second look in `informal`.

pub(crate) mod apgcode;
mod api;
mod bitmap;
mod builders;
mod bundle;
mod bundled_path;
mod informal;
mod input;
mod life105;
mod life106;
mod loaded;
mod macrocell;
mod mcell;
mod options;
mod output;
mod parsing;
mod pattern_reader;
mod placement;
mod plaintext;
mod read;
mod rle;
#[cfg(test)]
pub(crate) mod tests;
mod write;

pub(crate) use bundle::{BundleChoice, READ_ENDINGS};
pub(crate) use bundled_path::BundledPath;
pub use loaded::Loaded;
pub(crate) use options::ReadOptions;
pub use pattern_reader::PatternReader;
pub(crate) use placement::centered_on_grid;
pub(crate) use read::{choice_in, read, read_file, read_text};
pub use write::Format;
#[cfg(test)]
pub(crate) use write::to_text;
pub(crate) use write::{to_framed_rle, to_self_contained_text, write_file, write_file_as, write_self_contained_file};
