//! `lifescope bench`: race the engines on a pattern.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use num_bigint::BigUint;

use super::console::{self, Progress};
use super::options::CommonArgs;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{limits, number};
use crate::bench::{Ending, Goal, PlotFile, Race, Results};
use crate::engine::{EngineKind, registry};
use crate::source;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").required(true))]
pub(super) struct Args {
    #[arg(help = super::PATTERN_HELP)]
    pattern: PathBuf,
    /// Give each engine S seconds, and see how far it gets
    #[arg(long, value_name = "S", group = "goal", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Give each engine N generations, and see how long it takes
    #[arg(long, value_name = "N", group = "goal", value_parser = Goal::parse_generations)]
    gens: Option<BigUint>,
    /// The engines to race, in this order [default: all that run the rule]
    #[arg(long, alias = "engine", value_name = "A,B", value_delimiter = ',', value_parser = |name: &str| registry::find(name.trim()))]
    engines: Vec<&'static EngineKind>,
    /// Save a sample for every 10 ms as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save a plot of generation against time, as .svg or .png
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(PlotFile::new))]
    plot: Option<PlotFile>,
    #[command(flatten)]
    common: CommonArgs,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let time = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or_else(|| Error::invalid("give a number of seconds above 0, such as 20 or 0.5"))
}

pub(super) fn execute(args: Args) -> Result<()> {
    args.csv
        .as_deref()
        .into_iter()
        .chain(args.plot.as_ref().map(PlotFile::path))
        .try_for_each(|path| console::check_output(path, &args.pattern))?;
    let mut pattern = console::load(&args.pattern, args.common.rule.as_ref())?;
    if pattern.metadata.name.is_none() && !source::is_standard_input(&args.pattern) {
        pattern.metadata.name = args.pattern.file_name().map(|name| name.to_string_lossy().into_owned());
    }
    let gens = args.gens.unwrap_or_default();
    limits::check_generation(&(&pattern.generation + &gens))?;
    let mut engines = args.engines;
    if engines.is_empty() {
        engines.extend(registry::ENGINES.iter().filter(|kind| (kind.runs)(&pattern.rule).is_ok()));
    }
    let goal = args.seconds.map_or(Goal::Generations(gens), Goal::Time);
    let race = Race { pattern, engines, goal, options: args.common.options() };

    let (control, progress) = (console::interrupt(), Progress::new());
    let results = race.run(&control, |results| {
        if let Some(run) = results.runs.last().filter(|_| progress.is_visible()) {
            let message = || format!("{}: {} generations", run.engine.name, number::short(results.distance(run)));
            progress.set(results.progress(race.engines.len()), message);
        }
    });
    drop(progress);

    // Each output is tried whatever became of the others: a race may have taken hours.
    let outputs = [
        args.csv.map_or(Ok(()), |path| results.save_csv(&path)),
        args.plot.map_or(Ok(()), |plot| plot.save(&results)),
        match results.agreement.dispute {
            None => console::print(format_args!("{}\n{}", results.table(), results.agreement)),
            Some(_) => console::print(results.table().trim_end()),
        },
    ];
    super::conclude(outputs.into_iter().chain([verdict(&results, control.should_stop())]))
}

/// One engine's refusal is a result like any other, but a race with no finisher, or with a wrong answer, has failed.
fn verdict(results: &Results, is_interrupted: bool) -> Result<()> {
    if results.agreement.dispute.is_some() {
        Err(Error::invalid(&results.agreement))
    } else if is_interrupted {
        Err(Error::new(ErrorKind::Interrupted, "interrupted"))
    } else if results.runs.iter().all(|run| run.ending != Some(Ending::Finished)) {
        Err(Error::unsupported("no engine finished; the table says why"))
    } else {
        Ok(())
    }
}
