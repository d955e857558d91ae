//! `lifescope identify`: what a pattern is, or becomes.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::options::{CommonArgs, EngineArg, PATTERN_HELP};
use super::progress::ProgressDisplay;
use super::{console, load};
use crate::analysis::{GaveUp, IdentifyOptions, Identity, Verdict, identify};
use crate::api::identity_json;
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::number::{self, grouped, saturating_u64};
use crate::pattern::Pattern;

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
    console::print(if args.json { identity_json(&identity, &pattern.rule).to_string() } else { text(&identity) })?;
    match identity.verdict {
        Verdict::Unknown { reason: GaveUp::Cancelled, .. } => Err(Error::interrupted()),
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
