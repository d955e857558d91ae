//! A haul as the gallery shows it, and the background work that makes one.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::autosave::HaulAutosave;
use crate::base::error::{ErrorKind, Result};
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::task::Context;
use crate::search::{self, Describer, Description, Haul, MOST_SOUPS, Search, Seed};

/// Each report costs the window a frame, and moves its rows.
const REPORT_INTERVAL: Duration = Duration::from_millis(400);
/// A new search passes over slow soups for this long, so that the gallery fills at once.
const SKIM_TIME: Duration = Duration::from_secs(2);

#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(super) struct HaulReport {
    pub haul: Arc<Haul>,
    /// The rarest first.
    pub finds: Vec<Find>,
    /// Soups a second, since the search last started. `None` for a haul that was opened.
    pub rate: Option<f64>,
    /// Why the haul could not be autosaved.
    pub save_failure: Option<String>,
}

/// One kind of object.
#[derive(Clone)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Find {
    pub code: String,
    pub count: u64,
    pub description: Arc<Description>,
    /// The first soup that made one, if the haul has it.
    pub seed: Option<Seed>,
}

/// Makes reports, and describes each code only once.
struct HaulReporter {
    describer: Describer,
    descriptions: FxHashMap<String, Arc<Description>>,
}

impl HaulReport {
    pub(super) fn load(path: &Path, control: &Control) -> Result<Arc<Self>> {
        let haul = search::load_haul(path)?;
        let mut reporter = HaulReporter::new(&haul, None)?;
        reporter.describe_all(&haul, control)?;
        Ok(reporter.report(&haul, None, None))
    }

    /// Searches until the task is cancelled, carrying on from `earlier` if there is one. The haul is autosaved in
    /// `folder`.
    pub(super) fn search(
        search: &Search,
        earlier: Option<&Self>,
        folder: Option<&Path>,
        options: &Options,
        task: &Context<Arc<Self>>,
    ) -> Result<Arc<Self>> {
        let mut haul = earlier.map_or_else(|| Haul::new(search), |earlier| (*earlier.haul).clone());
        let mut reporter = HaulReporter::new(&haul, earlier)?;
        let (began, soups_before) = (Instant::now(), haul.soups());
        let rate = |haul: &Haul| Some((haul.soups() - soups_before) as f64 / began.elapsed().as_secs_f64().max(1e-3));
        let mut autosave = HaulAutosave::new(folder, &haul, &search.prefix);
        let mut report_due = began;
        let mut on_progress = |haul: &Haul, new_codes: &[String]| {
            autosave.save_if_due(haul);
            // The next call may be a long time coming, if the next soup is a hard one.
            if Instant::now() >= report_due || new_codes.iter().any(|code| search::is_notable(code)) {
                task.report(reporter.report(haul, rate(haul), autosave.failure.clone()));
                report_due = Instant::now() + REPORT_INTERVAL;
            }
            Ok(())
        };
        let skim_time = if earlier.is_some() { Duration::ZERO } else { SKIM_TIME };
        let outcome =
            search::skim(search, skim_time, &mut haul, options, &task.control, &mut on_progress).and_then(|()| {
                // Going back for the slow soups, all in a row, would look like a hang.
                let after_last = haul.missing(&search.prefix, 0..MOST_SOUPS).pop().unwrap_or_default();
                search::run(search, after_last, &mut haul, options, &task.control, &mut on_progress)
            });
        autosave.save(&haul);
        match outcome {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => Ok(reporter.report(&haul, rate(&haul), autosave.failure)),
        }
    }

    /// The soup that first made the object.
    pub(super) fn soup_of(&self, find: &Find) -> Option<Pattern> {
        let seed = find.seed.as_ref()?.to_string();
        let mut soup = self.haul.symmetry.pattern(&seed).with_rule(self.haul.rule.clone());
        soup.metadata.comments = vec![format!("A soup that makes {}.", find.code)];
        Some(soup)
    }
}

impl HaulReporter {
    fn new(haul: &Haul, earlier: Option<&HaulReport>) -> Result<Self> {
        let known = earlier.iter().flat_map(|earlier| &earlier.finds);
        let descriptions = known.map(|find| (find.code.clone(), Arc::clone(&find.description))).collect();
        Ok(Self { describer: Describer::new(&haul.rule)?, descriptions })
    }

    fn describe(&mut self, code: &str) -> Arc<Description> {
        let entry = self.descriptions.entry(code.to_owned());
        Arc::clone(entry.or_insert_with(|| Arc::new(self.describer.describe(code))))
    }

    fn describe_all(&mut self, haul: &Haul, control: &Control) -> Result<()> {
        for (code, _) in haul.rows() {
            control.check()?;
            self.describe(code);
        }
        Ok(())
    }

    fn report(&mut self, haul: &Haul, rate: Option<f64>, save_failure: Option<String>) -> Arc<HaulReport> {
        let mut finds = Vec::new();
        for (code, sightings) in haul.rows().into_iter().rev() {
            let seed = sightings.samples.first().cloned();
            finds.push(Find { code: code.to_owned(), count: sightings.count, description: self.describe(code), seed });
        }
        Arc::new(HaulReport { haul: Arc::new(haul.clone()), finds, rate, save_failure })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{IdentifyOptions, identify};
    use crate::app::panels::search::autosave::latest_hauls;
    use crate::platform::task::Tasks;
    use crate::rule::Rule;

    fn searched(earlier: Option<Arc<HaulReport>>, folder: &Path, least_soups: u64) -> Arc<HaulReport> {
        let search = Search::new(&Rule::default(), Default::default(), "panel_").unwrap();
        let options = Options::default().with_threads(1);
        let tasks = Tasks::new(Arc::new(|| {}));
        let folder = folder.to_owned();
        let task =
            tasks.spawn(move |task| HaulReport::search(&search, earlier.as_deref(), Some(&folder), &options, task));
        while task.progress().is_none_or(|report| report.haul.soups() < least_soups) {
            assert!(task.wait(Duration::from_millis(5)).is_none(), "the search has ended by itself");
        }
        task.cancel();
        task.wait(Duration::MAX).unwrap().unwrap()
    }

    #[test]
    fn a_search_goes_on_where_it_cannot_be_saved_and_says_so() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(searched(None, &file.path().join("hauls"), 5).save_failure.is_some());
    }

    #[test]
    fn a_stopped_search_carries_on_and_its_autosave_opens_rarest_first() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("hauls");
        let first = searched(None, &folder, 5);
        let second = searched(Some(Arc::clone(&first)), &folder, 0);
        assert!(second.haul.soups() > first.haul.soups());

        let path = folder.join("b3s23 C1 panel_.txt");
        assert_eq!(latest_hauls(&folder), std::slice::from_ref(&path));
        let opened = HaulReport::load(&path, &Control::default()).unwrap();
        assert_eq!(opened.haul, second.haul);
        assert!(opened.finds.is_sorted_by_key(|find| find.count));

        let rarest = opened.finds.iter().find(|find| find.code.starts_with("xs")).unwrap();
        let settings = IdentifyOptions::new(&Options::default());
        let identity = identify(&opened.soup_of(rarest).unwrap(), &settings, &Control::default(), &mut |_| {}).unwrap();
        assert!(identity.census.unwrap().rows.iter().any(|row| row.apgcode == rarest.code));
    }
}
