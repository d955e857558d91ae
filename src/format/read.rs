//! Reading a pattern in whatever format it comes.

use std::io::{BufRead, Read};
use std::path::Path;

use super::input::decode::text_stream;
use super::input::detect::FormatDetector;
use super::input::lines::for_each_line;
use super::loaded::Loaded;
use super::parsing::info::FileInfo;
use super::parsing::parser::Parser;
use super::placement::{centered_on_grid, clipped_to_grid, is_on_grid};
use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::pattern::Cells;
use crate::platform::control::Control;
use crate::platform::storage;
use crate::rule::Rule;

/// The endings that pattern files usually have, for file dialogs and folder listings.
pub(crate) const READ_ENDINGS: &[&str] = &["rle", "mc", "cells", "lif", "life", "mcl", "gz"];

/// How to read. The default takes the file's own rule and runs to the end.
#[derive(Clone, Default)]
pub(crate) struct ReadOptions<'a> {
    /// Replaces the file's rule, which then need not be one that we know.
    pub rule: Option<&'a Rule>,
    /// Stopping it gives an error of kind `Interrupted`.
    pub control: Control,
    /// Is told the share of a file that has been read, from 0 to 1.
    pub on_progress: Option<&'a dyn Fn(f64)>,
}

/// Errors and warnings name the file.
pub(crate) fn read_file(path: &Path, options: &ReadOptions<'_>) -> Result<Loaded> {
    let name = printable(&path.display().to_string());
    if storage::is_folder(path) {
        return Err(Error::invalid("this is a folder, not a pattern file").at(name));
    }
    let (file, size) = storage::open(path).map_err(|error| error.at(format!("cannot open {name}")))?;
    let mut loaded = read_sized(file, size, options).map_err(|error| error.at(&name))?;
    for warning in &mut loaded.warnings {
        *warning = format!("{name}: {warning}");
    }
    Ok(loaded)
}

pub(crate) fn read_text(text: &str) -> Result<Loaded> {
    read(text.as_bytes(), &ReadOptions::default())
}

pub(crate) fn read(source: impl Read, options: &ReadOptions<'_>) -> Result<Loaded> {
    read_sized(source, 0, options)
}

/// `size` is 0 where it is not known.
fn read_sized(source: impl Read, size: u64, options: &ReadOptions<'_>) -> Result<Loaded> {
    let on_progress = |bytes_read: u64| {
        if let Some(listener) = options.on_progress
            && size > 0
        {
            listener((bytes_read as f64 / size as f64).min(1.0));
        }
    };
    let mut info = FileInfo::new(options.rule.cloned());
    let cells = parse(text_stream(source, &options.control, &on_progress)?, &mut info)?;

    // A file's own grid clips its cells, as in Golly. A grid that the user chose never costs a cell.
    let rule = info.rule()?;
    let cells = if options.rule.is_none() {
        clipped_to_grid(cells, &rule, &mut info)
    } else if info.is_positioned && is_on_grid(&cells, &rule) {
        cells
    } else {
        centered_on_grid(&cells, None, &rule)?
    };
    Ok(info.into_loaded(cells, rule))
}

/// Gives each line to the detector until it finds the format, and from then on to that format's parser.
fn parse(text: impl BufRead, info: &mut FileInfo) -> Result<Cells> {
    let mut detector = FormatDetector::default();
    let mut parser: Option<Box<dyn Parser>> = None;
    let mut is_in_comment = false;
    for_each_line(text, |line| {
        // The later pieces of a very long comment lack its tag, so a parser would take them for data.
        if !line.is_continuation {
            let is_mcell_data = line.text.starts_with("#L ");
            is_in_comment = line.text.starts_with(['#', '!']) && !is_mcell_data;
        } else if is_in_comment {
            info.add_comment(line.text);
            return Ok(());
        }
        if parser.is_none() {
            parser = detector.examine(line, info)?;
        }
        if let Some(parser) = &mut parser {
            parser.read_line(line, info)?;
        }
        Ok(())
    })?;
    match parser {
        Some(parser) => parser.finish(info),
        None => detector.finish()?.finish(info),
    }
}
