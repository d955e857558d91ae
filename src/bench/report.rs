//! Results in words and figures: the ranking, the table and the CSV file.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::{Ending, EngineRun, Goal, Results, to_float};
use crate::base::error::Result;
use crate::base::{limits, number, text};
use crate::platform::storage;

impl Results {
    /// The lanes, best first, each with its place if it finished.
    ///
    /// A board that was clipped did not compute the same pattern, so it ranks after every engine that stayed exact.
    pub(crate) fn ranking(&self) -> Vec<(Option<usize>, &EngineRun)> {
        let is_finished = |run: &EngineRun| run.ending == Some(Ending::Finished);
        let mut runs: Vec<_> = self.runs.iter().collect();
        runs.sort_by_cached_key(|run| {
            let time = Duration::from_secs_f64(run.seconds());
            (run.samples.is_empty(), !is_finished(run), run.clipped_at.is_some(), Reverse(self.distance(run)), time)
        });
        (1..).zip(runs).map(|(place, run)| (is_finished(run).then_some(place), run)).collect()
    }

    /// The figure that the lane is ranked by, with its unit.
    pub(crate) fn score(&self, run: &EngineRun) -> String {
        match self.goal {
            _ if run.samples.is_empty() => String::new(),
            Goal::Generations(_) if run.ending == Some(Ending::Finished) => format!("{} s", seconds(run.seconds())),
            _ => format!("{} gen", number::short(self.distance(run))),
        }
    }

    /// What a reader must know beside the lane's figures.
    pub(crate) fn remarks(&self, run: &EngineRun) -> Vec<String> {
        let is_at_the_limit =
            run.samples.last().is_some_and(|last| last.generation.bit(limits::GENERATION_LOG2.into()));
        let ending = match &run.ending {
            Some(Ending::Failed(error)) if run.samples.is_empty() => Some(format!("refused: {error}")),
            Some(Ending::Failed(error)) => Some(format!("stopped: {error}")),
            Some(Ending::Cancelled) => Some("cancelled".to_owned()),
            _ => is_at_the_limit.then(|| format!("reached the last generation in {} s", seconds(run.seconds()))),
        };
        let edge =
            run.clipped_at.as_ref().map(|first| format!("touched its edge at generation {}", number::short(first)));
        let choice = run.choice.map(|choice| format!("using {choice}"));
        let adapter = run.adapter.as_ref().map(|adapter| format!("on {}", text::printable(adapter)));
        [edge, choice, adapter, ending].into_iter().flatten().collect()
    }

    /// What was asked of the engines.
    pub(super) fn task(&self) -> String {
        match &self.goal {
            Goal::Time(time) => format!("generations in {} s", time.as_secs_f64()),
            Goal::Generations(generations) => format!("time for {} generations", number::short(generations)),
        }
    }

    pub(crate) fn table(&self) -> String {
        let heading = ["#", "engine", "generations", "seconds", "gen/s", "population", "notes"].map(String::from);
        let row = |(place, run): (Option<usize>, &EngineRun)| {
            let figures = run.samples.last().map_or_else(Default::default, |last| {
                let distance = self.distance(run);
                [
                    number::short(&distance),
                    seconds(last.seconds),
                    rate(&distance, last.seconds),
                    number::short(&last.population),
                ]
            });
            let [generations, seconds, rate, population] = figures;
            let place = place.map_or("-".to_owned(), |place| place.to_string());
            [place, run.engine.name.to_owned(), generations, seconds, rate, population, self.remarks(run).join("; ")]
        };
        let rows: Vec<_> = [heading].into_iter().chain(self.ranking().into_iter().map(row)).collect();
        let [a, b, c, d, e, f] =
            std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        let line = |[place, engine, generations, seconds, rate, population, notes]: &[String; 7]| {
            let line = format!(
                "{place:>a$}  {engine:b$}  {generations:>c$}  {seconds:>d$}  {rate:>e$}  {population:>f$}  {notes}"
            );
            format!("{}\n", line.trim_end())
        };
        format!("{}: {}\n\n{}", text::printable(&self.subject), self.task(), rows.iter().map(line).collect::<String>())
    }

    pub(crate) fn save_csv(&self, path: &Path) -> Result<()> {
        storage::write_atomically(path, |out| self.write_csv(out))
    }

    /// A row for each sample.
    pub(super) fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let mut write = |record: [&str; 7]| writer.write_record(record).map_err(io::Error::other);
        write(["engine", "seconds", "generation", "population", "exact", "memory_bytes", "adapter"])?;
        for run in &self.runs {
            // A driver's name for itself must not be taken for a spreadsheet formula.
            let adapter = text::printable(run.adapter.as_deref().unwrap_or_default());
            let adapter = adapter.trim_start_matches(['=', '+', '-', '@', ' ']);
            for sample in &run.samples {
                write([
                    run.engine.name,
                    &format!("{:.6}", sample.seconds),
                    &sample.generation.to_string(),
                    &sample.population.to_string(),
                    &run.is_exact(sample).to_string(),
                    &sample.memory.to_string(),
                    adapter,
                ])?;
            }
        }
        Ok(writer.flush()?)
    }
}

/// At least three significant digits, down to microseconds.
fn seconds(seconds: f64) -> String {
    format!("{seconds:.*}", (2.0 - seconds.log10().floor()).clamp(2.0, 6.0) as usize)
}

fn rate(generations: &BigUint, seconds: f64) -> String {
    let nanoseconds = BigUint::from_f64((seconds * 1e9).max(1.0)).unwrap_or_else(|| 1u8.into());
    match to_float(generations) / seconds.max(1e-9) {
        slow if slow < 100.0 => format!("{slow:.2}"),
        _ => number::short(generations * 1_000_000_000u32 / nanoseconds),
    }
}
