//! Results in words and figures: the ranking, the table and the CSV file.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::{Ending, Goal, Lane, Results, to_float};
use crate::error::Result;
use crate::{files, limits, number, text};

impl Results {
    /// The lanes, best first, each with its place if it finished.
    ///
    /// A board that was clipped did not compute the same pattern, so it ranks after every engine that stayed exact.
    pub(crate) fn ranking(&self) -> Vec<(Option<usize>, &Lane)> {
        let is_finished = |lane: &Lane| lane.ending == Some(Ending::Finished);
        let mut lanes: Vec<_> = self.lanes.iter().collect();
        lanes.sort_by_cached_key(|lane| {
            let time = Duration::from_secs_f64(lane.seconds());
            (lane.samples.is_empty(), !is_finished(lane), lane.clipped_at.is_some(), Reverse(self.distance(lane)), time)
        });
        (1..).zip(lanes).map(|(place, lane)| (is_finished(lane).then_some(place), lane)).collect()
    }

    /// The figure that the lane is ranked by, with its unit.
    pub(crate) fn score(&self, lane: &Lane) -> String {
        match self.goal {
            _ if lane.samples.is_empty() => String::new(),
            Goal::Generations(_) if lane.ending == Some(Ending::Finished) => format!("{} s", seconds(lane.seconds())),
            _ => format!("{} gen", number::short(self.distance(lane))),
        }
    }

    /// What a reader must know beside the lane's figures.
    pub(crate) fn remarks(&self, lane: &Lane) -> Vec<String> {
        let is_at_the_limit =
            lane.samples.last().is_some_and(|last| last.generation.bit(limits::GENERATION_LOG2.into()));
        let ending = match &lane.ending {
            Some(Ending::Failed(error)) if lane.samples.is_empty() => Some(format!("refused: {error}")),
            Some(Ending::Failed(error)) => Some(format!("stopped: {error}")),
            Some(Ending::Cancelled) => Some("cancelled".to_owned()),
            _ => is_at_the_limit.then(|| format!("reached the last generation in {} s", seconds(lane.seconds()))),
        };
        let edge =
            lane.clipped_at.as_ref().map(|first| format!("touched its edge at generation {}", number::short(first)));
        let choice = lane.choice.map(|choice| format!("using {choice}"));
        let adapter = lane.adapter.as_ref().map(|adapter| format!("on {}", text::printable(adapter)));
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
        let row = |(place, lane): (Option<usize>, &Lane)| {
            let figures = lane.samples.last().map_or_else(Default::default, |last| {
                let distance = self.distance(lane);
                [
                    number::short(&distance),
                    seconds(last.seconds),
                    rate(&distance, last.seconds),
                    number::short(&last.population),
                ]
            });
            let [generations, seconds, rate, population] = figures;
            let place = place.map_or("-".to_owned(), |place| place.to_string());
            [place, lane.engine.name.to_owned(), generations, seconds, rate, population, self.remarks(lane).join("; ")]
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
        files::write_atomically(path, |out| self.write_csv(out))
    }

    /// A row for each sample.
    pub(super) fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let mut write = |record: [&str; 7]| writer.write_record(record).map_err(io::Error::other);
        write(["engine", "seconds", "generation", "population", "exact", "memory_bytes", "adapter"])?;
        for lane in &self.lanes {
            // A driver's name for itself must not be taken for a spreadsheet formula.
            let adapter = text::printable(lane.adapter.as_deref().unwrap_or_default());
            let adapter = adapter.trim_start_matches(['=', '+', '-', '@', ' ']);
            for sample in &lane.samples {
                write([
                    lane.engine.name,
                    &format!("{:.6}", sample.seconds),
                    &sample.generation.to_string(),
                    &sample.population.to_string(),
                    &lane.is_exact(sample).to_string(),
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
