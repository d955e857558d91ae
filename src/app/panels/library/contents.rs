//! The library's folders, which are listed off the window's thread.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::error::Result;
use crate::library::LibraryFolder;
use crate::platform::folders::installed_golly;
use crate::platform::task::Task;
use crate::session::Session;

pub(super) struct LibraryContents {
    /// The first has the built-in patterns.
    roots: Vec<Arc<LibraryFolder>>,
    /// The user's folders when the last listing began.
    listed_paths: Option<Vec<PathBuf>>,
    listing: Option<Task<Vec<LibraryFolder>>>,
}

impl Default for LibraryContents {
    fn default() -> Self {
        Self { roots: vec![Arc::new(LibraryFolder::built_in())], listed_paths: None, listing: None }
    }
}

impl LibraryContents {
    pub(super) fn roots(&self) -> &[Arc<LibraryFolder>] {
        &self.roots
    }

    pub(super) fn is_listing(&self) -> bool {
        self.listing.is_some()
    }

    /// Has the folders listed again, since files may have come and gone.
    pub(super) fn mark_stale(&mut self) {
        self.listed_paths = None;
    }

    /// Starts a listing if one is due. Returns the folder that the user has just added, if there is one.
    pub(super) fn list_if_due(&mut self, session: &Session) -> Option<PathBuf> {
        let paths = session.settings().library_folders.clone();
        if self.listed_paths.as_ref() == Some(&paths) {
            return None;
        }
        let known = self.listed_paths.replace(paths.clone());
        let added = known.and_then(|known| paths.iter().find(|path| !known.contains(path)).cloned());
        let tasks = session.tasks();
        self.listing = Some(
            tasks.spawn(move |task| Ok(LibraryFolder::on_disk(&paths, installed_golly().as_deref(), &task.control))),
        );
        added
    }

    /// Returns whether a listing has just ended.
    pub(super) fn poll(&mut self) -> Result<bool> {
        let Some(outcome) = Task::take_finished(&mut self.listing) else { return Ok(false) };
        self.roots.truncate(1);
        self.roots.extend(outcome?.into_iter().map(Arc::new));
        Ok(true)
    }
}
