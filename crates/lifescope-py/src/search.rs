//! The soup search, and its hauls.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::mpsc;

use lifescope::{SoupHaul, SoupSearch, binding};
use pyo3::prelude::*;

use crate::errors::exception;
use crate::pattern::Rule;
use crate::work;

fn ends(ranges: Vec<Range<u64>>) -> Vec<(u64, u64)> {
    ranges.into_iter().map(|range| (range.start, range.end)).collect()
}

#[pyclass(frozen, module = "lifescope._core")]
pub(crate) struct Search(SoupSearch);

#[pymethods]
impl Search {
    #[new]
    fn new(rule: &Rule, symmetry: &str, prefix: Option<&str>) -> PyResult<Self> {
        SoupSearch::new(&rule.0, symmetry, prefix).map(Self).map_err(exception)
    }

    fn prefix(&self) -> &str {
        self.0.prefix()
    }

    fn empty_haul(&self) -> Haul {
        Haul(self.0.empty_haul())
    }

    /// Returns `haul` with the soups from `start` to `stop` added. `on_progress` is given it a few times a second.
    fn run(
        &self,
        py: Python<'_>,
        haul: &Haul,
        start: u64,
        stop: u64,
        threads: Option<usize>,
        on_progress: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Haul> {
        let (search, mut haul) = (self.0.clone(), haul.0.clone());
        let (sender, reports) = mpsc::channel();
        let job = move |control: &_| {
            // After an interrupt, nobody listens.
            let report = |so_far| drop(sender.send(so_far));
            search.run(start..stop, &mut haul, &work::options(threads, None), control, report)?;
            Ok(Haul(haul))
        };
        work::run_on_thread(py, job, || {
            if let (Some(latest), Some(on_progress)) = (reports.try_iter().last(), &on_progress) {
                on_progress.call1((Haul(latest),))?;
            }
            Ok(())
        })
    }
}

#[pyclass(module = "lifescope._core")]
pub(crate) struct Haul(SoupHaul);

#[pymethods]
impl Haul {
    #[staticmethod]
    fn read(text: &str) -> PyResult<Self> {
        SoupHaul::read(text.as_bytes()).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        work::run_on_thread(py, |_| SoupHaul::open(path).map(Self), || Ok(()))
    }

    /// No signal cuts this short, since it is how an interrupted search keeps its work.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn add(&mut self, other: &Self) -> PyResult<()> {
        self.0.add(&other.0).map_err(exception)
    }

    fn equals(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn soups(&self) -> u64 {
        self.0.soups()
    }

    fn ranges(&self) -> Vec<(&str, Vec<(u64, u64)>)> {
        binding::soup_ranges(&self.0).map(|(prefix, ranges)| (prefix, ends(ranges))).collect()
    }

    fn missing(&self, prefix: &str, start: u64, stop: u64) -> Vec<(u64, u64)> {
        ends(binding::missing_soups(&self.0, prefix, start..stop))
    }

    fn to_text(&self) -> String {
        self.0.to_text()
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }
}
