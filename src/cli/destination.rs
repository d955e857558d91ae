//! Saving the result of a run, so that neither it nor what is already there is lost.

use std::path::{Path, PathBuf};

use super::console;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number::grouped;
use crate::format::{self, Format};
use crate::pattern::Pattern;
use crate::platform::storage;

#[derive(clap::Args)]
pub(super) struct OutputArgs {
    #[arg(short, long, value_name = "FILE", help = output_help("the result"))]
    output: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

pub(super) fn output_help(what: &str) -> String {
    format!("Save {what} as .rle, .mc, .cells or .lif, with .gz after it to compress; - prints RLE")
}

impl OutputArgs {
    pub(super) fn prints_pattern(&self) -> bool {
        self.output.as_deref().is_some_and(console::is_standard_output)
    }

    /// The file that `-o` names, if it is not standard output. It is checked now, before any work is done.
    pub(super) fn checked_path(&self) -> Result<Option<&Path>> {
        let Some(path) = self.output.as_deref() else { return Ok(None) };
        if console::is_standard_output(path) {
            if self.json {
                console::exit_with_usage_error("--json and `-o -` both write to standard output; choose one");
            }
            return Ok(None);
        }
        if let Err(error) = Format::of_path(path) {
            console::exit_with_usage_error(&error.to_string());
        }
        storage::check_writable(path)?;
        Ok(Some(path))
    }
}

pub(super) struct Destination<'a> {
    pub path: &'a Path,
    /// If `path` is the file that was read: what it holds that the pattern does not.
    pub at_risk: Option<String>,
    pub is_finished: bool,
    /// Whether the result took work, which a format's limits must not cost.
    pub has_run: bool,
}

impl Destination<'_> {
    /// What would be lost if `path` were the file that was read. `dropped` is what reading it left out.
    pub(super) fn losses(path: &Path, dropped: Option<String>, has_states: bool) -> Option<String> {
        let loses_states = has_states && Format::of_path(path).is_ok_and(|(format, _)| !format.holds_states());
        dropped.or(loses_states.then(|| "the states of the cells".to_owned()))
    }

    pub(super) fn save(&self, pattern: &Pattern) -> Result<()> {
        let saved = if !self.is_finished {
            write_under_unused_name(pattern, self.path, "partial")
        } else if self.at_risk.is_some() {
            write_under_unused_name(pattern, self.path, "result")
        } else {
            write(pattern, self.path)
        };
        let outgrew_format = saved.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit);
        let mut outcomes = vec![saved];
        if self.has_run && outgrew_format {
            outcomes.push(write_under_unused_name(pattern, &self.path.with_added_extension("mc"), "partial"));
        }
        if let Some(at_risk) = &self.at_risk {
            let cause = format!("{} was kept as it is, since saving over it would lose {at_risk}", self.path.display());
            outcomes.push(Err(Error::invalid(cause)));
        }
        console::last_failure(outcomes)
    }
}

fn write(pattern: &Pattern, path: &Path) -> Result<()> {
    for warning in format::write_file(pattern, path)? {
        console::warn(warning);
    }
    Ok(())
}

/// Writes to `wanted`, or beside it as `PREFIX-1-NAME` if a file is there already, and says where.
fn write_under_unused_name(pattern: &Pattern, wanted: &Path, prefix: &str) -> Result<()> {
    let name = wanted.file_name().unwrap_or_default().to_string_lossy();
    let mut path = PathBuf::from(wanted);
    let mut number = 0u64;
    while path.is_file() {
        number += 1;
        path = wanted.with_file_name(format!("{prefix}-{number}-{name}"));
    }
    write(pattern, &path)?;
    console::tell(format_args!("saved generation {} as {}", grouped(&pattern.generation), path.display()));
    Ok(())
}
