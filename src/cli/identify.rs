//! `lifescope identify`: what a pattern is, or becomes.

use std::path::PathBuf;

use num_bigint::BigUint;
use serde_json::{Map, Value, json};

use super::options::{CommonArgs, EngineArg, PATTERN_HELP};
use super::progress::ProgressDisplay;
use super::{console, load};
use crate::analysis::{Census, GaveUp, IdentifyOptions, Identity, Motion, Verdict, identify};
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
    let search = IdentifyOptions { max_generations, engine: args.engine.kind(), options: args.common.options() };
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

fn text(identity: &Identity) -> String {
    let mut lines = vec![identity.summary()];
    if let Verdict::Periodic { motion, apgcode, name } = &identity.verdict {
        if let Some(name) = name {
            lines.push(format!("name     {name}"));
        }
        if let Some(apgcode) = apgcode {
            lines.push(format!("apgcode  {apgcode}"));
        }
        if motion.moves() {
            lines.push(format!("moves    ({}, {}) each period", motion.dx, motion.dy));
        }
    }
    if let Some(census) = identity.parts() {
        lines.push(String::new());
        lines.extend(table(census));
    }
    if let Some(left_out) = identity.left_out {
        lines.push(format!("\n{}.", left_out.explanation()));
    }
    lines.join("\n")
}

fn table(census: &Census) -> Vec<String> {
    let mut rows = vec![["count", "object", "apgcode"].map(String::from)];
    for row in &census.rows {
        rows.push([grouped(row.count()), row.label(), row.apgcode.clone()]);
    }
    let count_width = rows.iter().map(|[count, ..]| count.len()).max().unwrap_or(0);
    let label_width = rows.iter().map(|[_, label, _]| label.len()).max().unwrap_or(0);
    rows.iter().map(|[count, label, code]| format!("{count:>count_width$}  {label:label_width$}  {code}")).collect()
}
