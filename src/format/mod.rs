//! Pattern files. Each format has one file here, with its parser and its writer, and the folders hold what they share.
//!
//! Reading streams, so memory follows the pattern and never the size of the file:
//!
//! ```text
//! bytes -> input::decode -> input::lines -> input::detect -> a format's parser -> builders -> cells
//! ```
//!
//! An image goes from `input::decode` to `bitmap`. Short text that no parser can use gets a second look in `informal`.

pub(crate) mod apgcode;
mod api;
mod bitmap;
mod builders;
mod informal;
mod input;
mod life105;
mod life106;
mod loaded;
mod macrocell;
mod mcell;
mod output;
mod parsing;
mod placement;
mod plaintext;
mod read;
mod rle;
#[cfg(test)]
mod tests;
mod write;

pub use loaded::Loaded;
pub(crate) use placement::centered_on_grid;
pub(crate) use read::{READ_ENDINGS, ReadOptions, read, read_file, read_text};
pub use write::Format;
pub(crate) use write::{to_text, write_file};
