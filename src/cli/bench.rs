//! `lifescope bench`: race the engines on a pattern, or measure the machine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use num_bigint::BigUint;

use super::options::{CommonArgs, PATTERN_HELP};
use super::progress::ProgressDisplay;
use super::{console, load};
use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::bench::{self, Ending, Goal, PlotFile, Race, Results, hardware};
use crate::engine::{EngineKind, registry};
use crate::platform::control::Control;
use crate::source;

/// Those that mean nothing without a pattern.
const RACE_ARGUMENTS: [&str; 10] =
    ["pattern", "gens", "engines", "csv", "plot", "rule", "rule_folders", "keep_states", "board", "chunk"];

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").required(true).multiple(true))]
pub(super) struct Args {
    #[arg(help = PATTERN_HELP, required_unless_present_any = ["hardware", "json"])]
    pattern: Option<PathBuf>,
    /// Give each engine S seconds, and see how far it gets
    #[arg(long, value_name = "S", group = "goal", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Give each engine N generations, and see how long it takes
    #[arg(long, value_name = "N", group = "goal", conflicts_with = "seconds", value_parser = Goal::parse_generations)]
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
    /// Instead, check and time this machine's graphics card and cores, within 500 seconds or --seconds
    #[arg(long, group = "goal", conflicts_with_all = RACE_ARGUMENTS)]
    hardware: bool,
    /// With --hardware: print the figures as JSON, and the report goes to standard error
    #[arg(long, conflicts_with_all = RACE_ARGUMENTS)]
    json: bool,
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

pub(super) fn execute(mut args: Args) -> Result<()> {
    match args.pattern.take() {
        Some(pattern) => race_engines(&pattern, args),
        None if args.hardware => measure_hardware(&args),
        None => console::exit_with_usage_error("--json needs --hardware"),
    }
}

fn measure_hardware(args: &Args) -> Result<()> {
    let control = console::interrupt();
    let mut printed = Ok(());
    let time = args.seconds.unwrap_or(hardware::USUAL_TIME);
    let report = hardware::measure(time, &args.common.options(), &control, |text| {
        if args.json {
            for line in text.split('\n') {
                console::tell(line);
            }
        } else if printed.is_ok() {
            printed = console::print(text);
        }
    });
    if args.json {
        printed = console::print(serde_json::json!(report));
    }
    printed?;
    if let Some(fault) = report.faults.first() {
        return Err(Error::invalid(fault));
    }
    control.check()
}

fn race_engines(input: &Path, args: Args) -> Result<()> {
    let prints_csv = args.csv.as_deref().is_some_and(console::is_standard_output);
    let csv_file = args.csv.filter(|_| !prints_csv);
    if let Some(path) = &csv_file {
        console::check_output(path, input)?;
    }
    if let Some(plot) = &args.plot {
        console::check_output(plot.path(), input)?;
    }
    let mut pattern = load::pattern(input, &args.common)?.pattern;
    if pattern.metadata.name.is_none() && !source::is_standard_input(input) {
        pattern.metadata.name = input.file_name().map(|name| name.to_string_lossy().into_owned());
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
