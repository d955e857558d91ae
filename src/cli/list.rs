//! `lifescope engines` and `lifescope patterns`.

use super::console;
use crate::base::error::Result;
use crate::engine::registry;
use crate::library;

pub(super) fn engines() -> Result<()> {
    print_columns(registry::ENGINES.iter().map(|kind| (kind.name, kind.summary)))
}

pub(super) fn patterns() -> Result<()> {
    print_columns(library::ENTRIES.iter().map(|entry| (entry.name, entry.description)))
}

fn print_columns<'a>(rows: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Result<()> {
    let width = rows.clone().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines: Vec<_> = rows.map(|(name, about)| format!("{name:width$}  {about}")).collect();
    console::print(lines.join("\n"))
}
