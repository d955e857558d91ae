//! The result of reading a pattern.

use super::bundled_path::BundledPath;
use crate::pattern::Pattern;

/// A pattern that has been read, with what its user should be told.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern.
    pub pattern: Pattern,
    /// Whatever was ignored or looked wrong, such as data that seems to be cut short, a line for each.
    pub warnings: Vec<String>,
    /// What the file holds that a save would not write back, as a phrase that can follow "saving would lose".
    pub(crate) dropped: Option<String>,
    /// Where the pattern was, if it came from a zip archive in a file.
    pub(crate) bundled: Option<BundledPath>,
}
