//! The kinds of thing that a folder holds.

/// What a path leads to, after any links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    Folder,
    /// A pipe or a device.
    Stream,
    Missing,
    /// There is no telling, as inside a folder that may not be read.
    Unknown,
}
