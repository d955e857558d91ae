//! The hauls that the window keeps by itself: a file for each search, in a folder of their own.

use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::platform::storage;
use crate::search::{Haul, SaveSchedule, catagolue_name, save_haul};

/// How many of them the panel offers.
const MOST_LISTED: usize = 8;
/// A MAP rule's name is cut to this length in a file's.
const LONGEST_RULE_NAME: usize = 32;
const ENDING: &str = "txt";

/// Saves one search as it goes. A failure stops nothing, and the next save tries again.
pub(super) struct HaulAutosave {
    /// `None` if nothing is stored.
    path: Option<PathBuf>,
    schedule: SaveSchedule,
    /// Why the latest save failed.
    pub failure: Option<String>,
}

impl HaulAutosave {
    /// `prefix` is this search's own, so no other writes to its file.
    pub(super) fn new(folder: Option<&Path>, haul: &Haul, prefix: &str) -> Self {
        let mut rule = catagolue_name(&haul.rule);
        rule.retain(|symbol| symbol.is_ascii_alphanumeric() || symbol == '-');
        rule.truncate(LONGEST_RULE_NAME);
        let path = folder.map(|folder| folder.join(format!("{rule} {} {prefix}.{ENDING}", haul.symmetry)));
        Self { path, schedule: SaveSchedule::new(), failure: None }
    }

    pub(super) fn save_if_due(&mut self, haul: &Haul) {
        if let Some(path) = &self.path
            && let Some(outcome) = self.schedule.run_if_due(|| write(haul, path))
        {
            self.failure = outcome.err().map(|error| error.to_string());
        }
    }

    pub(super) fn save(&mut self, haul: &Haul) {
        if let Some(path) = &self.path {
            self.failure = write(haul, path).err().map(|error| error.to_string());
        }
    }
}

fn write(haul: &Haul, path: &Path) -> Result<()> {
    if haul.soups() == 0 {
        return Ok(());
    }
    storage::create_folder(path.parent().unwrap_or(path))?;
    save_haul(haul, path)
}

/// The hauls in `folder` that were saved last, the latest first.
pub(super) fn latest_hauls(folder: &Path) -> Vec<PathBuf> {
    storage::remove_abandoned_temporaries(folder);
    // There is no folder until the first search.
    let Ok(paths) = storage::list(folder) else { return Vec::new() };
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == ENDING)).collect();
    paths.sort_by_cached_key(|path| std::cmp::Reverse(storage::modified(path)));
    paths.truncate(MOST_LISTED);
    paths
}
