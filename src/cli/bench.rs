//! `lifescope bench`: race the engines on a pattern.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use num_bigint::BigUint;

use super::options::{CommonArgs, PATTERN_HELP};
use super::progress::ProgressDisplay;
use super::{console, load};
use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::bench::{self, Ending, Goal, PlotFile, Race, Results};
use crate::engine::{EngineKind, registry};
use crate::platform::control::Control;
use crate::source;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").required(true))]
pub(super) struct Args {
    #[arg(help = PATTERN_HELP)]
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
    /// Save a sample for every 10 ms as CSV; - prints it, and the table goes to standard error
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save a plot of generation against time, as .svg or .png
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(PlotFile::new))]
    plot: Option<PlotFile>,
    #[command(flatten)]
    common: CommonArgs,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.trim().parse().unwrap_or(f64::NAN);
    match Duration::try_from_secs_f64(seconds) {
        Ok(time) if !time.is_zero() => Ok(time),
        _ => Err(Error::invalid("give a number of seconds above 0, such as 20 or 0.5")),
    }
}

pub(super) fn execute(args: Args) -> Result<()> {
    let prints_csv = args.csv.as_deref().is_some_and(console::is_standard_output);
    let csv_file = args.csv.filter(|_| !prints_csv);
    if let Some(path) = &csv_file {
        console::check_output(path, &args.pattern)?;
    }
    if let Some(plot) = &args.plot {
        console::check_output(plot.path(), &args.pattern)?;
    }
    let mut pattern = load::pattern(&args.pattern, &args.common)?.pattern;
    if pattern.metadata.name.is_none() && !source::is_standard_input(&args.pattern) {
        pattern.metadata.name = args.pattern.file_name().map(|name| name.to_string_lossy().into_owned());
    }
    let gens = args.gens.unwrap_or_default();
    limits::check_generation(&(&pattern.generation + &gens))?;
    let mut engines = args.engines;
    if engines.is_empty() {
        engines.extend(registry::ENGINES.iter().filter(|kind| kind.check_rule(&pattern.rule).is_ok()));
    }
    let goal = match args.seconds {
        Some(time) => Goal::Time(time),
        None => Goal::Generations(gens),
    };
    let race = Race { pattern, engines, goal, options: args.common.options() };

    let control = console::interrupt();
    let progress = ProgressDisplay::new();
    let results = race.run(&control, |results| {
        if progress.is_visible()
            && let Some(run) = results.runs.last()
        {
            let message = || format!("{}: {} generations", run.engine.name, number::short(results.distance(run)));
            progress.set(results.progress(race.engines.len()), message);
        }
    });
    progress.clear();

    // Each output is tried whatever became of the others: a race may have taken hours.
    let mut outcomes = Vec::new();
    if let Some(path) = &csv_file {
        outcomes.push(results.save_csv(path));
    }
    if let Some(plot) = &args.plot {
        outcomes.push(plot.save(&results));
    }
    if prints_csv {
        outcomes.push(console::stream(|out| results.write_csv(out)));
        for line in summary(&results).lines() {
            console::tell(line);
        }
    } else {
        outcomes.push(console::print(summary(&results)));
    }
    outcomes.push(verdict(&results, &control));
    console::last_failure(outcomes)
}

/// A disagreement is left for the error message.
fn summary(results: &Results) -> String {
    let table = bench::table(results);
    match results.agreement.dispute {
        None => format!("{table}\n{}", results.agreement),
        Some(_) => table.trim_end().to_owned(),
    }
}

/// One engine's refusal is a result like any other, but a race with no finisher, or with a wrong answer, has failed.
fn verdict(results: &Results, control: &Control) -> Result<()> {
    if results.agreement.dispute.is_some() {
        return Err(Error::invalid(&results.agreement));
    }
    control.check()?;
    if results.runs.iter().all(|run| run.ending != Some(Ending::Finished)) {
        return Err(Error::unsupported("no engine finished; the table says why"));
    }
    Ok(())
}
