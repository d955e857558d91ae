//! A path that goes on into a zip archive, as in `loops.zip/demo/loop.rle`.

use std::path::{Path, PathBuf};

use crate::platform::storage::{self, EntryKind};

/// A file inside an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BundledPath {
    pub bundle: PathBuf,
    /// With `/` after each folder.
    pub name: String,
}

impl BundledPath {
    /// The two parts of a path that goes on past a file, which may prove to be no archive.
    pub(crate) fn split(path: &Path) -> Option<Self> {
        let is_absent = |path: &Path| matches!(storage::kind_of(path), EntryKind::Missing | EntryKind::Unknown);
        let bundle = path.ancestors().find(|&ancestor| !is_absent(ancestor))?;
        let name = plain_name(&path.strip_prefix(bundle).ok()?.to_string_lossy());
        (!name.is_empty() && storage::is_file(bundle)).then(|| Self { bundle: bundle.to_owned(), name })
    }
}

/// A name with no root or drive, so that joining it to the archive's path stays inside the archive.
pub(super) fn plain_name(name: &str) -> String {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    parts.join("/").replace(':', "_")
}
