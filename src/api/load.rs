//! Loading whatever a command takes as its PATTERN.

use std::path::Path;

use crate::base::error::Error;
use crate::format::{Loaded, PatternReader};
use crate::source;

impl PatternReader {
    /// Loads what a command would: a file, a built-in pattern such as `acorn`, an apgcode, `soup:64x64:7`,
    /// `seed:C1:k_abc17`, or `-` for standard input.
    ///
    /// # Errors
    /// As for [`Self::open`], or if there is no such pattern.
    pub fn load(&self, name: impl AsRef<Path>) -> Result<Loaded, Error> {
        source::load_with(name.as_ref(), &self.options())
    }
}
