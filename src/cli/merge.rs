//! `lifescope merge`: adding hauls together.

use std::path::{Path, PathBuf};

use super::console;
use super::haul_report::{self, HaulOutput};
use crate::api::haul_json;
use crate::base::error::{Error, Result};
use crate::search::{self, Haul};
use crate::source;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Hauls of one rule and symmetry, from Lifescope or apgsearch, with no soup in common; - is standard input
    #[arg(value_name = "HAUL", required = true)]
    hauls: Vec<PathBuf>,
    /// Save the sum as a haul; - prints it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the census as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let output = HaulOutput::new(args.output.as_deref(), args.json)?;
    let mut sum = read(&args.hauls[0])?;
    for (index, path) in args.hauls.iter().enumerate().skip(1) {
        let haul = read(path)?;
        if let Err(error) = sum.add(&haul) {
            let other = find_overlap(&haul, &args.hauls[..index]).unwrap_or(&args.hauls[0]);
            return Err(error.at(format!("cannot add {} to {}", path.display(), other.display())));
        }
    }
    if let Some(path) = output.file() {
        check_nothing_is_lost(path, &sum)?;
    }
    output.save(&sum)?;
    if args.json {
        console::print(haul_json(&sum))
    } else if output.replaces_report() {
        Ok(())
    } else {
        console::print(haul_report::text(&sum, &[])?)
    }
}

fn read(path: &Path) -> Result<Haul> {
    if source::is_standard_input(path) {
        return search::read_haul(std::io::stdin().lock()).map_err(|error| error.at("standard input"));
    }
    search::load_haul(path)
}

/// The first of `earlier` that shares a soup with `haul`. They are read again, so that they need not all be kept.
fn find_overlap<'a>(haul: &Haul, earlier: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let overlaps = |other: Haul| other.shared_soup(haul).is_some();
    earlier.iter().find(|path| path.is_file() && search::load_haul(path).is_ok_and(overlaps))
}

/// Fails if the file is a haul with any soup that `sum` lacks, or one whose soups cannot be told.
fn check_nothing_is_lost(path: &Path, sum: &Haul) -> Result<()> {
    if !search::is_haul(path) {
        return Ok(());
    }
    let old = search::load_haul(path).map_err(haul_report::left_as_it_is)?;
    let mut is_included = old.check_kind(&sum.rule, sum.symmetry).is_ok();
    for (prefix, ranges) in old.ranges() {
        is_included &= ranges.into_iter().all(|range| sum.missing(prefix, range).is_empty());
    }
    if !is_included {
        let cause = "it is a haul of other soups, which would be lost; merge it too, or choose another file";
        return Err(Error::invalid(cause).at(format!("cannot write {}", path.display())));
    }
    Ok(())
}
