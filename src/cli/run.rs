//! `lifescope run`: advance, inspect and convert without a window.

use std::collections::BTreeMap;
use std::path::PathBuf;

use num_bigint::BigUint;

use super::destination::{Destination, OutputArgs};
use super::identify::identify_with_progress;
use super::options::{CommonArgs, EngineArg, PATTERN_HELP};
use super::progress::ProgressDisplay;
use super::run_report::RunReport;
use super::{console, load};
use crate::analysis::{IdentifyOptions, Identity};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::{self, grouped, saturating_u64, short};
use crate::engine::Universe;
use crate::format::{Format, Loaded};
use crate::platform::clock::Instant;
use crate::platform::control::Control;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Advance N more generations, such as 1000, 1e6 or 2^100 [default: 0]
    #[arg(long, value_name = "N", value_parser = number::parse_count)]
    gens: Option<BigUint>,
    /// Stop once the pattern is dead, periodic, or ash and escaping ships; --gens is then the limit [default: 1e6]
    #[arg(long)]
    stop_when_settled: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    common: CommonArgs,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let started = Instant::now();
    let prints_pattern = args.output.prints_pattern();
    let destination = args.output.checked_path()?;
    let usual_gens = if args.stop_when_settled { IdentifyOptions::DEFAULT_GENERATIONS } else { 0 };
    let gens = args.gens.unwrap_or(usual_gens.into());
    limits::check_generation(&gens)?;
    let Loaded { pattern, dropped, .. } = load::pattern(&args.pattern, &args.common)?;
    let limit = &pattern.generation + &gens;
    limits::check_generation(&limit)?;
    let engine = args.engine.kind();
    let options = args.common.options();
    // From here on, Ctrl+C stops the run and leaves a result.
    let control = console::interrupt();
    let mut identity = None;
    if args.stop_when_settled {
        let search =
            IdentifyOptions { max_generations: saturating_u64(&gens), engine, ..IdentifyOptions::new(&options) };
        identity = Some(identify_with_progress(&pattern, &search)?);
    }
    let settled_at = identity.as_ref().and_then(Identity::settled_at);
    let mut universe = Universe::start(&pattern, engine, &options)?;
    let has_states = !pattern.cells.tree.is_two_state();
    drop(pattern);
    let load_time = started.elapsed();

    let target = settled_at.as_ref().unwrap_or(&limit);
    let advanced = advance(&mut universe, target, &control)
        .map_err(|error| error.at(format!("stopped at generation {}", grouped(universe.generation()))));
    let population = universe.population();
    let step_time = started.elapsed() - load_time;

    if let Some(identity) = identity
        && settled_at.is_none()
        && advanced.is_ok()
    {
        console::warn(format_args!("the run went to its limit without settling ({})", identity.summary()));
    }
    console::warn_if_clipped(&universe);
    // Saving comes first, so that a closed pipe cannot cost the result.
    let saved = match destination {
        Some(path) => {
            let at_risk =
                Destination::losses(path, dropped, has_states).filter(|_| console::is_input(path, &args.pattern));
            let destination =
                Destination { path, at_risk, is_finished: advanced.is_ok(), has_run: gens != BigUint::ZERO };
            universe.pattern().and_then(|pattern| destination.save(&pattern))
        }
        None => Ok(()),
    };
    let printed = if prints_pattern {
        print_pattern(&mut universe)
    } else {
        population.and_then(|population| {
            let is_settled = args.stop_when_settled.then(|| settled_at.as_ref() == Some(universe.generation()));
            let state_counts = state_counts(&mut universe, &population)?;
            let report =
                RunReport { population, state_counts, bounds: universe.bounds()?, is_settled, load_time, step_time };
            console::print(if args.output.json {
                report.json(&universe, &advanced).to_string()
            } else {
                report.text(&universe)
            })
        })
    };
    // The process is about to end, and freeing a large tree node by node would only delay it.
    std::mem::forget(universe);
    console::last_failure([advanced, saved, printed])
}

fn advance(universe: &mut Universe, target: &BigUint, control: &Control) -> Result<()> {
    if universe.generation() == target {
        return Ok(());
    }
    control.check()?;
    let total = target - universe.generation();
    let progress = ProgressDisplay::new();
    universe.run_to(target, control, |universe| {
        let generation = universe.generation();
        let thousandths_left = u32::try_from((target - generation) * 1000u32 / &total).unwrap_or(0);
        progress.set(1.0 - f64::from(thousandths_left) / 1000.0, || {
            format!("generation {} of {} on {}", short(generation), short(target), universe.engine_label())
        });
    })
}

/// A two-state pattern needs no snapshot for this.
fn state_counts(universe: &mut Universe, population: &BigUint) -> Result<BTreeMap<u8, BigUint>> {
    if universe.rule().states() > 2 {
        Ok(universe.pattern()?.state_counts())
    } else if *population == BigUint::ZERO {
        Ok(BTreeMap::new())
    } else {
        Ok(BTreeMap::from([(1, population.clone())]))
    }
}

fn print_pattern(universe: &mut Universe) -> Result<()> {
    let pattern = universe.pattern()?;
    console::stream(|out| {
        Format::Rle.write(&pattern, out)?;
        Ok(())
    })
}
