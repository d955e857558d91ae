//! `lifescope run`: advance, inspect and convert without a window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use num_bigint::BigUint;
use serde_json::json;

use super::console::{self, Progress};
use super::options::{CommonArgs, EngineArg};
use crate::analysis::{IdentifyOptions, Identity, identify};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::base::number::saturating_u64;
use crate::base::number::{self, grouped, short};
use crate::engine::Universe;
use crate::format::{self, Format};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::storage;

/// How long the engine works between updates of the progress bar.
const SLICE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = super::PATTERN_HELP)]
    pattern: PathBuf,
    /// Advance N more generations, such as 1000, 1e6 or 2^100 [default: 0]
    #[arg(long, value_name = "N", value_parser = number::parse_count)]
    gens: Option<BigUint>,
    /// Stop once the pattern is dead, periodic, or ash and escaping ships; --gens is then the limit [default: 1e6]
    #[arg(long)]
    stop_when_settled: bool,
    /// Save the result as .rle, .mc, .cells or .lif, with .gz after it to compress; - prints RLE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    common: CommonArgs,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let started = Instant::now();
    let prints_pattern = args.output.as_ref().is_some_and(|path| path.as_os_str() == "-");
    if prints_pattern && args.json {
        super::exit_with_usage_error("--json and `-o -` both write to standard output; choose one");
    }
    let destination = args.output.as_deref().filter(|_| !prints_pattern);
    if let Some(path) = destination {
        Format::of_path(path).unwrap_or_else(|error| super::exit_with_usage_error(&error.to_string()));
        storage::check_writable(path)?;
    }
    let usual_gens = if args.stop_when_settled { IdentifyOptions::DEFAULT_GENERATIONS } else { 0 };
    let gens = args.gens.unwrap_or(usual_gens.into());
    limits::check_generation(&gens)?;
    let pattern = console::load(&args.pattern, args.common.rule.as_ref())?;
    let limit = &pattern.generation + &gens;
    limits::check_generation(&limit)?;
    let (engine, options) = (args.engine.kind(), args.common.options());
    let (control, progress) = (console::interrupt(), Progress::new());
    let search = IdentifyOptions { max_generations: saturating_u64(&gens), engine, options };
    let mut on_progress =
        |done| progress.set(search.share(done), || format!("looked at {} generations", grouped(done)));
    let identity =
        args.stop_when_settled.then(|| identify(&pattern, &search, &control, &mut on_progress)).transpose()?;
    let settled_at = identity.as_ref().and_then(Identity::settled_at);
    let mut universe = Universe::start(&pattern, engine, &search.options)?;
    drop(pattern);
    let load_time = started.elapsed();

    let outcome = advance(&mut universe, settled_at.as_ref().unwrap_or(&limit), &control, &progress);
    let population = universe.population();
    let step_time = started.elapsed() - load_time;
    drop(progress);

    if let Some(identity) = identity.filter(|_| settled_at.is_none() && outcome.is_ok()) {
        console::warn(format_args!("the run went to its limit without settling ({})", identity.summary()));
    }
    console::warn_if_clipped(&universe);
    // Saving comes first, so that a closed pipe cannot cost the result.
    let saved = destination.map_or(Ok(()), |path| save(&mut universe, path, outcome.is_ok(), gens != BigUint::ZERO));
    let printed = if prints_pattern {
        universe.pattern().and_then(|pattern| console::stream(|out| Format::Rle.write(&pattern, out).map(drop)))
    } else {
        population.and_then(|population| {
            let is_settled = args.stop_when_settled.then(|| settled_at.as_ref() == Some(universe.generation()));
            let report = Report { population, bounds: universe.bounds()?, is_settled, load_time, step_time };
            console::print(if args.json { report.json(&universe, &outcome) } else { report.text(&universe) })
        })
    };
    // The process is about to end, and freeing a large tree node by node would only delay it.
    std::mem::forget(universe);
    super::conclude([outcome, saved, printed])
}

/// Runs to `target`, or says where it stopped and why.
fn advance(universe: &mut Universe, target: &BigUint, control: &Control, progress: &Progress) -> Result<()> {
    let total = target - universe.generation();
    while universe.generation() < target {
        let outcome = match progress.is_visible() {
            _ if control.should_stop() => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
            true => universe.advance_toward(target, &control.within(SLICE)),
            false => universe.advance_toward(target, control),
        };
        let generation = universe.generation();
        outcome.map_err(|error| error.at(format!("stopped at generation {}", grouped(generation))))?;
        let thousandths_left = u32::try_from((target - generation) * 1000u32 / &total).unwrap_or(0);
        progress.set(1.0 - f64::from(thousandths_left) / 1000.0, || {
            format!("generation {} of {} on {}", short(generation), short(target), universe.engine_label())
        });
    }
    Ok(())
}

/// Saves the present generation. An unfinished run replaces no file, and work is not lost to a format's limits.
fn save(universe: &mut Universe, path: &Path, is_finished: bool, has_run: bool) -> Result<()> {
    let pattern = universe.pattern()?;
    let write = |path: &Path, is_announced: bool| {
        format::write_file(&pattern, path)?.iter().for_each(console::warn);
        if is_announced {
            console::tell(format_args!("saved generation {} as {}", grouped(&pattern.generation), path.display()));
        }
        Ok(())
    };
    let outcome = write(&if is_finished { path.to_owned() } else { unused_name(path) }, !is_finished);
    if has_run && outcome.as_ref().is_err_and(|error: &Error| error.kind() == ErrorKind::Limit) {
        return super::conclude([outcome, write(&unused_name(&path.with_added_extension("mc")), true)]);
    }
    outcome
}

/// `path`, or a name beside it if a file is there already.
fn unused_name(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let beside = (1u64..).map(|number| path.with_file_name(format!("partial-{number}-{name}")));
    std::iter::once(path.to_owned()).chain(beside).find(|candidate| !candidate.is_file()).unwrap_or_default()
}

struct Report {
    population: BigUint,
    bounds: Option<Rect>,
    /// Only under `--stop-when-settled`.
    is_settled: Option<bool>,
    load_time: Duration,
    step_time: Duration,
}

impl Report {
    fn json(&self, universe: &Universe, outcome: &Result<()>) -> String {
        let bounds = self.bounds.as_ref().map(|Rect { left, top, width, height }| {
            let [left, top, width, height] = [left, top, width, height].map(ToString::to_string);
            json!({"left": left, "top": top, "width": width, "height": height})
        });
        let mut report = json!({
            "engine": universe.kind().name,
            "rule": universe.rule().to_string(),
            "generation": universe.generation().to_string(),
            "population": self.population.to_string(),
            "bounds": bounds,
            "load_seconds": self.load_time.as_secs_f64(),
            "step_seconds": self.step_time.as_secs_f64(),
        });
        let stats = universe.stats();
        let occasional = [
            ("choice", stats.choice.map(str::to_owned)),
            ("adapter", stats.adapter),
            ("clipped_at", universe.clipped_at().map(|generation| generation.to_string())),
            ("error", outcome.as_ref().err().map(Error::to_string)),
        ];
        for (field, value) in occasional.into_iter().filter_map(|(field, value)| Some((field, value?))) {
            report[field] = value.into();
        }
        if let Some(is_settled) = self.is_settled {
            report["settled"] = is_settled.into();
        }
        report.to_string()
    }

    fn text(&self, universe: &Universe) -> String {
        let bounds = self.bounds.as_ref().map_or("none".to_owned(), |Rect { left, top, width, height }| {
            format!("{} x {}, top left at ({left}, {top})", grouped(width), grouped(height))
        });
        let adapter = universe.stats().adapter.map(|adapter| format!(" on {adapter}")).unwrap_or_default();
        let (load, step) = (self.load_time.as_secs_f64(), self.step_time.as_secs_f64());
        let lines = [
            ("engine", universe.engine_label() + &adapter),
            ("rule", universe.rule().to_string()),
            ("generation", grouped(universe.generation())),
            ("population", grouped(&self.population)),
            ("bounds", bounds),
            ("time", format!("{load:.3} s to load, {step:.3} s to step")),
        ];
        lines.map(|(label, value)| format!("{label:12}{value}")).join("\n")
    }
}
