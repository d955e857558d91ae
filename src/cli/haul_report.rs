//! What `search` and `merge` print and save.

use std::path::Path;

use super::console;
use crate::base::error::{Error, Result};
use crate::base::number::grouped;
use crate::platform::storage::{self, EntryKind};
use crate::platform::streams;
use crate::search::{self, Describer, Haul};

/// The table has this many of the commonest rows, and after them only the notable ones.
const COMMON_ROWS: usize = 30;
/// The soups that the plain report lists for each limit.
const LISTED_SOUPS: usize = 10;

/// Why the file that `-o` names is not written over.
pub(super) fn left_as_it_is(cause: Error) -> Error {
    Error::new(cause.kind(), format!("{cause}; it was left as it is, so choose another file"))
}

/// Where `-o` sends a haul.
pub(super) enum HaulOutput<'a> {
    Nowhere,
    StandardOutput,
    /// A pipe or the like, which can be written only once and cannot be read back.
    Stream(&'a Path),
    File(&'a Path),
}

impl<'a> HaulOutput<'a> {
    /// Fails if nothing could be saved there.
    pub(super) fn new(path: Option<&'a Path>, prints_json: bool) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::Nowhere) };
        if console::is_standard_output(path) {
            if prints_json {
                console::exit_with_usage_error("--json and -o - both need standard output");
            }
            return Ok(Self::StandardOutput);
        }
        storage::check_writable(path)?;
        let is_stream = streams::open_for_writing(path)?.is_some() || storage::kind_of(path) == EntryKind::Stream;
        Ok(if is_stream { Self::Stream(path) } else { Self::File(path) })
    }

    pub(super) fn file(&self) -> Option<&'a Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub(super) fn replaces_report(&self) -> bool {
        matches!(self, Self::StandardOutput)
    }

    pub(super) fn save(&self, haul: &Haul) -> Result<()> {
        match self {
            Self::Nowhere => Ok(()),
            Self::StandardOutput => console::stream(|out| search::write_haul(haul, out)),
            Self::Stream(path) | Self::File(path) => search::save_haul(haul, path),
        }
    }
}

/// The table, and then the totals and any further `fields`, which so stay in sight however long the table is.
pub(super) fn text(haul: &Haul, fields: &[(&str, String)]) -> Result<String> {
    let mut lines = table(haul)?;
    let kinds = haul.rows().len();
    let totals = [
        ("rule", haul.rule.to_string()),
        ("symmetry", haul.symmetry.to_string()),
        ("soups", grouped(haul.soups())),
        ("objects", format!("{}, of {} {}", grouped(haul.objects()), grouped(kinds), plural("kind", kinds as u64))),
    ];
    for (name, value) in totals.iter().chain(fields) {
        lines.push(format!("{name:9} {value}"));
    }
    for (limit, soups) in haul.unfinished() {
        lines.push(format!("\n{} {} {}:", grouped(soups.count), plural("soup", soups.count), limit.explanation()));
        let listed = &soups.samples[..soups.samples.len().min(LISTED_SOUPS)];
        lines.extend(listed.iter().map(|seed| format!("  seed:{}:{seed}", haul.symmetry)));
        if soups.count > listed.len() as u64 {
            lines.push(format!("  and {} more", grouped(soups.count - listed.len() as u64)));
        }
    }
    Ok(lines.join("\n"))
}

fn table(haul: &Haul) -> Result<Vec<String>> {
    let describer = Describer::new(&haul.rule)?;
    let mut rows = vec![["count", "object", "first soup", "apgcode"].map(String::from)];
    let mut left_out = 0;
    for (rank, (code, sightings)) in haul.rows().into_iter().enumerate() {
        if rank >= COMMON_ROWS && !search::is_notable(code) {
            left_out += 1;
            continue;
        }
        let soup = sightings.samples.first().map(|seed| format!("seed:{}:{seed}", haul.symmetry));
        rows.push([
            grouped(sightings.count),
            describer.describe(code).label,
            soup.unwrap_or_default(),
            code.to_owned(),
        ]);
    }
    if rows.len() == 1 {
        return Ok(Vec::new());
    }

    let [count_width, label_width, soup_width] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let mut lines = Vec::new();
    for [count, label, soup, code] in &rows {
        lines.push(format!("{count:>count_width$}  {label:label_width$}  {soup:soup_width$}  {code}"));
    }
    if left_out > 0 {
        let kinds = plural("kind", left_out);
        lines.push(format!("and {} rarer {kinds} of period 1 or 2, which -o and --json list", grouped(left_out)));
    }
    lines.push(String::new());
    Ok(lines)
}

fn plural(noun: &str, count: u64) -> String {
    if count == 1 { noun.to_owned() } else { format!("{noun}s") }
}
