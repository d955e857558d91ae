//! What the Python package needs beyond the public API. None of it is stable.

use std::ops::Range;
use std::path::Path;

use num_bigint::BigUint;

pub use super::picture::{to_gif, to_png};
use super::search::SoupHaul;
use crate::base::error::Error;
use crate::base::text::printable;
use crate::engine::Universe;
use crate::format::{self, Format};
use crate::pattern::{Metadata, Pattern, near_anchor};
use crate::platform::storage;
use crate::rule::Rule;

/// How many cells are in any state but 0, or `u64::MAX` if there are more. It takes no time, whatever the size.
pub fn occupied_count(pattern: &Pattern) -> u64 {
    pattern.cells.tree.occupied().root().population()
}

/// Whether a cell in that state counts toward the population.
pub fn is_live_state(rule: &Rule, state: u8) -> bool {
    rule.is_live_state(state)
}

/// The same cells with this name, author and comments. Each becomes one line, without control characters.
pub fn with_description(pattern: &Pattern, name: Option<&str>, author: Option<&str>, comments: &[String]) -> Pattern {
    let comments = comments.iter().map(|line| printable(line)).collect();
    let metadata = Metadata { name: name.map(printable), author: author.map(printable), comments };
    Pattern { metadata, ..pattern.clone() }
}

/// As [`Pattern::to_text`], but RLE and macrocell carry the rule's `.rule` file, so that they can be read without it.
pub fn to_self_contained_text(pattern: &Pattern, format: Format) -> Result<String, Error> {
    format::to_self_contained_text(pattern, format)
}

/// If writing fails, a file that was already there is unharmed.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), Error> {
    storage::write_atomically(path, |file| Ok(file.write_all(contents)?))
}

/// Swaps in another pattern, keeping the engine's caches where it can. On an error nothing changes.
pub fn reload(universe: &mut Universe, pattern: &Pattern) -> Result<(), Error> {
    universe.load(&Pattern { cells: near_anchor(&pattern.cells), ..pattern.clone() })
}

/// The first generation at which a finite board's edge made the cells differ from the unbounded plane.
pub fn clipped_at(universe: &Universe) -> Option<BigUint> {
    universe.clipped_at()
}

/// The numbers of a haul's soups, for each prefix in order.
pub fn soup_ranges(haul: &SoupHaul) -> impl Iterator<Item = (&str, Vec<Range<u64>>)> {
    haul.0.ranges()
}

/// The parts of `soups` that a haul lacks for that prefix, in order.
pub fn missing_soups(haul: &SoupHaul, prefix: &str, soups: Range<u64>) -> Vec<Range<u64>> {
    haul.0.missing(prefix, soups)
}
