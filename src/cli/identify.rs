//! `lifescope identify`: what a pattern is, or becomes.

use std::path::PathBuf;

use num_bigint::BigUint;
use serde_json::{Map, Value, json};

use super::options::{CommonArgs, EngineArg, PATTERN_HELP};
use super::progress::ProgressDisplay;
use super::{console, load};
use crate::analysis::{Activity, Emitter, GaveUp, IdentifyOptions, Identity, Motion, Verdict, identify};
use crate::base::budget;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number::{self, grouped, saturating_u64};
use crate::pattern::Pattern;
use crate::rule::Rule;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Give up on a pattern that has not settled in N generations, such as 1000, 1e6 or 2^40
    #[arg(long, value_name = "N", default_value_t = IdentifyOptions::DEFAULT_GENERATIONS.into(), value_parser = number::parse_count)]
    max_gens: BigUint,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    common: CommonArgs,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let pattern = load::pattern(&args.pattern, &args.common)?.pattern;
    let max_generations = saturating_u64(&args.max_gens);
    let search =
        IdentifyOptions { max_generations, engine: args.engine.kind(), ..IdentifyOptions::new(&args.common.options()) };
    let identity = identify_with_progress(&pattern, &search)?;
    console::print(if args.json { json(&identity, &pattern.rule).to_string() } else { text(&identity) })?;
    match identity.verdict {
        Verdict::Unknown { reason: GaveUp::Cancelled, .. } => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
        Verdict::Unknown { reason: GaveUp::OutOfMemory, .. } => {
            Err(budget::exceeded("looking further", search.options.memory))
        }
        _ => Ok(()),
    }
}

pub(super) fn identify_with_progress(pattern: &Pattern, search: &IdentifyOptions) -> Result<Identity> {
    let progress = ProgressDisplay::new();
    identify(pattern, search, &console::interrupt(), &mut |done| {
        progress.set(search.share(done), || format!("looked at {} generations", grouped(done)));
    })
}

fn json(identity: &Identity, rule: &Rule) -> Value {
    let mut report = match &identity.verdict {
        Verdict::Periodic { motion, apgcode, name } => {
            let mut report = motion_json(*motion);
            report["apgcode"] = apgcode.as_deref().into();
            if let Some(name) = *name {
                report["name"] = name.into();
            }
            if motion.period > 1 || motion.moves() {
                add_activity(&mut report, identity.activity.as_ref(), *motion);
            }
            report
        }
        Verdict::Dies { lifespan } => json!({"kind": "dies", "lifespan": lifespan}),
        Verdict::Settles { lifespan } => {
            let mut report = json!({"kind": "settles", "lifespan": lifespan, "census": null});
            if let Some(motion) = identity.final_motion {
                report["becomes"] = motion_json(motion);
            }
            report
        }
        Verdict::Grows { looked, growth } => {
            let mut report = json!({"kind": "unknown", "generations": looked, "reason": "growth"});
            if let Some(emitter) = &growth.emitter {
                report["growth"] = emitter_json(emitter);
            }
            report
        }
        Verdict::Unknown { looked, reason } => {
            let reason = match reason {
                GaveUp::AtLimit => "max-gens",
                GaveUp::Outgrown => "population",
                GaveUp::OutOfMemory => "memory",
                GaveUp::Cancelled => "interrupted",
            };
            json!({"kind": "unknown", "generations": looked, "reason": reason})
        }
    };
    if let Some(census) = &identity.census {
        let counts = census.rows.iter().map(|row| (row.apgcode.clone(), row.count().into()));
        report["census"] = counts.collect::<Map<_, _>>().into();
    }
    if let Some(left_out) = identity.left_out {
        report["left_out"] = left_out.explanation().into();
    }
    report["rule"] = rule.to_string().into();
    report
}

fn motion_json(motion: Motion) -> Value {
    let kind = match motion.period {
        _ if motion.moves() => "spaceship",
        1 => "still-life",
        _ => "oscillator",
    };
    let mut report = json!({"kind": kind, "period": motion.period, "dx": motion.dx, "dy": motion.dy});
    if motion.moves() {
        report["velocity"] = motion.velocity().into();
    }
    report
}

/// What was not measured is null. Counts of cells can pass 2^53, so they are strings.
fn add_activity(report: &mut Value, activity: Option<&Activity>, motion: Motion) {
    let populations = activity.and_then(|activity| activity.populations.as_ref());
    report["heat"] = activity.map(|activity| activity.heat).into();
    report["min_population"] = populations.map(|range| range.start().to_string()).into();
    report["max_population"] = populations.map(|range| range.end().to_string()).into();
    if motion.moves() {
        return;
    }
    let roles = activity.and_then(|activity| activity.roles.as_ref());
    report["rotor"] = roles.map(|roles| roles.rotor.to_string()).into();
    report["stator"] = roles.map(|roles| roles.stator.to_string()).into();
    report["cell_periods"] = Value::Null;
    for (period, cells) in roles.and_then(|roles| roles.period_map.as_ref()).into_iter().flatten() {
        report["cell_periods"][period.to_string()] = cells.population().to_string().into();
    }
}

fn emitter_json(emitter: &Emitter) -> Value {
    let Motion { period, dx, dy } = emitter.motion;
    let mut report = json!({"kind": emitter.kind(), "period": period, "dx": dx, "dy": dy, "emits": null});
    for emitted in emitter.emits.iter().flatten() {
        report["emits"][&emitted.apgcode] = emitted.count.into();
    }
    if let Some(stream_period) = emitter.shorter_stream_period() {
        report["stream_period"] = stream_period.into();
    }
    report
}

fn text(identity: &Identity) -> String {
    let mut lines = vec![identity.summary()];
    if let Verdict::Periodic { apgcode, name, .. } = &identity.verdict {
        if let Some(name) = name {
            lines.push(format!("name     {name}"));
        }
        if let Some(apgcode) = apgcode {
            lines.push(format!("apgcode  {apgcode}"));
        }
    }
    for (name, value) in identity.figures() {
        lines.push(format!("{name:8} {value}"));
    }
    if let Some(census) = identity.parts() {
        lines.push(String::new());
        lines.extend(table(census.rows.iter().map(|row| [grouped(row.count()), row.label(), row.apgcode.clone()])));
    }
    if let Some(emits) = identity.emitter().and_then(|emitter| emitter.emits.as_ref()) {
        lines.push(String::new());
        lines.extend(table(emits.iter().map(|row| [grouped(row.count), row.label.clone(), row.apgcode.clone()])));
    }
    if let Some(left_out) = identity.left_out {
        lines.push(format!("\n{}.", left_out.explanation()));
    }
    lines.join("\n")
}

/// Each kind of object is a count, a label and an apgcode.
fn table(kinds: impl Iterator<Item = [String; 3]>) -> Vec<String> {
    let mut rows = vec![["count", "object", "apgcode"].map(String::from)];
    rows.extend(kinds);
    let count_width = rows.iter().map(|[count, ..]| count.len()).max().unwrap_or(0);
    let label_width = rows.iter().map(|[_, label, _]| label.len()).max().unwrap_or(0);
    rows.iter().map(|[count, label, code]| format!("{count:>count_width$}  {label:label_width$}  {code}")).collect()
}
