//! What a race measured, and how its engines rank.

use std::cmp::Reverse;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use num_bigint::BigUint;

use super::agreement::Agreement;
use super::engine_run::{Ending, EngineRun};
use super::figures::{seconds_text, to_float};
use super::goal::Goal;
use super::samples_csv;
use crate::base::error::Result;
use crate::base::{limits, number, text};
use crate::platform::storage;

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Results {
    /// The pattern's name and rule.
    pub subject: String,
    pub goal: Goal,
    /// The generation that every engine starts from.
    pub start: BigUint,
    /// In the order of running.
    pub runs: Vec<EngineRun>,
    pub agreement: Agreement,
}

impl Results {
    /// The generations that an engine has advanced.
    pub(crate) fn distance(&self, run: &EngineRun) -> BigUint {
        run.samples.last().map_or(BigUint::ZERO, |sample| &sample.generation - &self.start)
    }

    /// How far the race has got, from 0 to 1, if it has this many engines.
    pub(crate) fn progress(&self, engines: usize) -> f64 {
        let share = |run: &EngineRun| match &self.goal {
            _ if run.ending.is_some() => 1.0,
            Goal::Time(time) => run.seconds() / time.as_secs_f64(),
            Goal::Generations(generations) => to_float(&self.distance(run)) / to_float(generations),
        };
        self.runs.iter().map(|run| share(run).min(1.0)).sum::<f64>() / engines as f64
    }

    /// The runs, best first, each with its place if it finished.
    ///
    /// A board that was clipped did not compute the same pattern, so it ranks after every engine that stayed exact.
    pub(crate) fn ranking(&self) -> Vec<(Option<usize>, &EngineRun)> {
        let mut runs: Vec<_> = self.runs.iter().collect();
        runs.sort_by_cached_key(|run| {
            let time = Duration::from_secs_f64(run.seconds());
            (run.samples.is_empty(), !run.is_finished(), run.clipped_at.is_some(), Reverse(self.distance(run)), time)
        });
        (1..).zip(runs).map(|(place, run)| (run.is_finished().then_some(place), run)).collect()
    }

    /// The figure that the run is ranked by, with its unit.
    pub(crate) fn score(&self, run: &EngineRun) -> String {
        match self.goal {
            _ if run.samples.is_empty() => String::new(),
            Goal::Generations(_) if run.is_finished() => format!("{} s", seconds_text(run.seconds())),
            _ => format!("{} gen", number::short(self.distance(run))),
        }
    }

    /// What a reader must know beside the run's figures.
    pub(crate) fn remarks(&self, run: &EngineRun) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(generation) = &run.clipped_at {
            remarks.push(format!("touched its edge at generation {}", number::short(generation)));
        }
        remarks.extend(self.other_remarks(run));
        remarks
    }

    /// [`Self::remarks`], but for the one about a board's edge.
    pub(crate) fn other_remarks(&self, run: &EngineRun) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(choice) = run.choice {
            remarks.push(format!("using {choice}"));
        }
        if let Some(adapter) = &run.adapter {
            remarks.push(format!("on {}", text::printable(adapter)));
        }
        let is_at_the_limit =
            run.samples.last().is_some_and(|last| last.generation.bit(limits::GENERATION_LOG2.into()));
        match &run.ending {
            Some(Ending::Failed(error)) if run.samples.is_empty() => remarks.push(format!("refused: {error}")),
            Some(Ending::Failed(error)) => remarks.push(format!("stopped: {error}")),
            Some(Ending::Cancelled) => remarks.push("cancelled".to_owned()),
            _ if is_at_the_limit => {
                remarks.push(format!("reached the last generation in {} s", seconds_text(run.seconds())));
            }
            _ => {}
        }
        remarks
    }

    /// What was asked of the engines.
    pub(super) fn task(&self) -> String {
        match &self.goal {
            Goal::Time(time) => format!("generations in {} s", time.as_secs_f64()),
            Goal::Generations(generations) => format!("time for {} generations", number::short(generations)),
        }
    }

    pub(crate) fn save_csv(&self, path: &Path) -> Result<()> {
        storage::write_atomically(path, |out| self.write_csv(out))
    }

    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        samples_csv::write(&self.runs, out)
    }
}
