//! Reading a pattern in whatever format it comes.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use super::bitmap;
use super::informal::{self, TextCopy};
use super::input::decode::{DecodedInput, decode};
use super::input::lines::for_each_line;
use super::input::reader::FormatReader;
use super::loaded::Loaded;
use super::parsing::info::FileInfo;
use super::parsing::rules::FileRules;
use super::placement::{centered_on_grid, clipped_to_grid, is_on_grid};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::printable;
use crate::pattern::Cells;
use crate::platform::control::Control;
use crate::platform::storage;
use crate::rule::{Rule, RuleSources};

/// The endings that pattern files usually have, for file dialogs and folder listings.
pub(crate) const READ_ENDINGS: &[&str] = &["rle", "mc", "cells", "lif", "life", "mcl", "gz"];

const NO_LIVE_CELLS: &str = "the pattern is empty: nothing in the text was read as a live cell";

/// How to read. The default takes the file's own rule, keeps every state and runs to the end.
#[derive(Clone, Default)]
pub(crate) struct ReadOptions<'a> {
    /// Replaces the file's rule, which then need not be one that we know.
    pub rule: Option<&'a str>,
    /// Where to look for rule files first. The folder of the pattern's file comes next.
    pub rule_folders: &'a [PathBuf],
    /// Whether a History or Super pattern gives only its live cells, under the base rule.
    pub reduces_history: bool,
    /// The memory budget, if there is one. An image or a soup that it could not hold is refused before it is built.
    pub memory: Option<u64>,
    /// Stopping it gives an error of kind `Interrupted`.
    pub control: Control,
    /// Is told the share of a file that has been read, from 0 to 1.
    pub on_progress: Option<&'a dyn Fn(f64)>,
}

impl ReadOptions<'_> {
    /// The user's rule, as it is for a pattern that brings no rules of its own. `file` is where the pattern is.
    pub(crate) fn chosen_rule(&self, file: Option<&Path>) -> Result<Option<Rule>> {
        self.rule.map(|_| self.file_rules(self.rule_sources(file)).rule()).transpose()
    }

    fn rule_sources(&self, file: Option<&Path>) -> RuleSources {
        let mut folders = self.rule_folders.to_vec();
        if let Some(folder) = file.and_then(Path::parent) {
            folders.push(if folder.as_os_str().is_empty() { ".".into() } else { folder.into() });
        }
        RuleSources { folders, ..RuleSources::default() }
    }

    fn file_rules(&self, sources: RuleSources) -> FileRules {
        FileRules::new(self.rule, sources, self.reduces_history)
    }
}

/// Errors and warnings name the file.
pub(crate) fn read_file(path: &Path, options: &ReadOptions<'_>) -> Result<Loaded> {
    let name = printable(&path.display().to_string());
    if storage::is_folder(path) {
        return Err(Error::invalid("this is a folder, not a pattern file").at(name));
    }
    let (file, size) = storage::open(path).map_err(|error| error.at(format!("cannot open {name}")))?;
    let mut loaded =
        read_sized(file, size, &options.rule_sources(Some(path)), options).map_err(|error| error.at(&name))?;
    for warning in &mut loaded.warnings {
        *warning = format!("{name}: {warning}");
    }
    Ok(loaded)
}

pub(crate) fn read_text(text: &str) -> Result<Loaded> {
    read(text.as_bytes(), &ReadOptions::default())
}

pub(crate) fn read(source: impl Read, options: &ReadOptions<'_>) -> Result<Loaded> {
    read_sized(source, 0, &options.rule_sources(None), options)
}

/// `size` is 0 where it is not known.
fn read_sized(source: impl Read, size: u64, sources: &RuleSources, options: &ReadOptions<'_>) -> Result<Loaded> {
    let on_progress = |bytes_read: u64| {
        if let Some(listener) = options.on_progress
            && size > 0
        {
            listener((bytes_read as f64 / size as f64).min(1.0));
        }
    };
    let new_info = || FileInfo::new(options.file_rules(sources.clone()));
    let mut info = new_info();
    let cells = match decode(source, &options.control, &on_progress)? {
        DecodedInput::Text(text) => parse(text, &new_info, &mut info)?,
        DecodedInput::Image(file, format) => {
            bitmap::read(file, format, options.memory.unwrap_or(u64::MAX), &options.control, &mut info)?
        }
    };

    let rule = info.rule()?;
    let cells = if options.rule.is_some() { info.fit_states(cells, &rule) } else { cells };
    // A file's own grid clips its cells, as in Golly. A grid that the user chose never costs a cell.
    let cells = if options.rule.is_none() {
        clipped_to_grid(cells, &rule, &mut info)
    } else if info.is_positioned && is_on_grid(&cells, &rule) {
        cells
    } else {
        centered_on_grid(&cells, None, &rule)?
    };
    Ok(info.into_loaded(cells, rule))
}

/// Reads text in one of the formats. If that fails or finds no cells, looks for a pattern in it.
fn parse(text: impl BufRead, new_info: &dyn Fn() -> FileInfo, info: &mut FileInfo) -> Result<Cells> {
    let mut reader = FormatReader::default();
    let mut copy = TextCopy::default();
    let mut failure = None;
    let streamed = for_each_line(text, |line| {
        if failure.is_none()
            && let Err(error) = reader.read_line(line, info)
        {
            failure = Some(error);
        }
        copy.push(line, failure.is_none() && reader.has_signature());
        match &failure {
            Some(error) if copy.text().is_none() || error.kind() == ErrorKind::OutOfMemory => Err(error.clone()),
            _ => Ok(()),
        }
    });
    let lacks_last_line_end = streamed?;
    info.lacks_last_line_end = lacks_last_line_end;
    let outcome = match failure {
        Some(error) => Err(error),
        None => reader.finish(info),
    };
    let has_cells = outcome.as_ref().is_ok_and(|cells| !cells.is_empty());
    if has_cells && info.rule().is_ok() && !copy.text().is_some_and(informal::has_hidden_lines) {
        return outcome;
    }

    if let Some(text) = copy.text() {
        let mut found_info = new_info();
        found_info.lacks_last_line_end = lacks_last_line_end;
        if let Some(cells) = informal::find_pattern(text, &mut found_info)?
            && (!cells.is_empty() || outcome.is_err())
        {
            *info = found_info;
            if cells.is_empty() {
                info.warn(NO_LIVE_CELLS);
            }
            return Ok(cells);
        }
    }
    let cells = outcome?;
    if cells.is_empty() && copy.text().is_none_or(informal::has_cell_like_content) {
        info.warn(NO_LIVE_CELLS);
    }
    Ok(cells)
}
