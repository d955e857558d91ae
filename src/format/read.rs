//! Reading a pattern in whatever format it comes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::detect::Detector;
use super::lines::{self, Line};
use super::notes::Notes;
use super::{bytes, place};
use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::pattern::{Cells, Pattern};
use crate::platform::control::Control;
use crate::rule::Rule;

/// A pattern that has been read, with what its user should be told.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern.
    pub pattern: Pattern,
    /// Whatever was ignored or looked wrong, such as data that seems to be cut short, a line for each.
    pub warnings: Vec<String>,
}

/// How to read. The default takes the file's own rule and runs to the end.
#[derive(Clone, Default)]
pub(crate) struct ReadOptions<'a> {
    /// Replaces the file's rule, which then need not be one that we know.
    pub rule: Option<&'a Rule>,
    /// Stopping it gives an error of kind `Interrupted`.
    pub control: Control,
    /// Hears the share of a file that has been read, from 0 to 1.
    pub on_progress: Option<&'a dyn Fn(f64)>,
}

/// One format's reader. It is given every line from the one that revealed the format.
pub(super) trait Parser {
    fn line(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()>;

    fn finish(self: Box<Self>, notes: &mut Notes) -> Result<Cells>;
}

/// Errors and warnings name the file.
pub(crate) fn read_file(path: &Path, reading: &ReadOptions<'_>) -> Result<Loaded> {
    let name = printable(&path.display().to_string());
    if path.is_dir() {
        return Err(Error::invalid("this is a folder, not a pattern file").at(name));
    }
    let file = File::open(path).map_err(|error| Error::from(error).at(format!("cannot open {name}")))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    let mut loaded = read_sized(file, size, reading).map_err(|error| error.at(&name))?;
    loaded.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
    Ok(loaded)
}

pub(crate) fn read_text(text: &str) -> Result<Loaded> {
    read(text.as_bytes(), &ReadOptions::default())
}

pub(crate) fn read(source: impl Read, reading: &ReadOptions<'_>) -> Result<Loaded> {
    read_sized(source, 0, reading)
}

/// `size` is 0 where it is not known.
fn read_sized(source: impl Read, size: u64, reading: &ReadOptions<'_>) -> Result<Loaded> {
    let on_progress = |done: u64| {
        if let Some(listener) = reading.on_progress.filter(|_| size > 0) {
            listener((done as f64 / size as f64).min(1.0));
        }
    };
    let mut notes = Notes::new(reading.rule.cloned());
    let mut detector = Detector::default();
    let mut parser: Option<Box<dyn Parser>> = None;
    let mut is_in_comment = false;
    lines::for_each(bytes::open(source, &reading.control, &on_progress)?, |line| {
        if !line.is_continuation {
            is_in_comment = line.text.starts_with(['#', '!']) && !line.text.starts_with("#L ");
        } else if is_in_comment {
            notes.comment(line.text);
            return Ok(());
        }
        if parser.is_none() {
            parser = detector.examine(line, &mut notes)?;
        }
        parser.as_mut().map_or(Ok(()), |parser| parser.line(line, &mut notes))
    })?;
    let cells = parser.map_or_else(|| detector.finish(), Ok)?.finish(&mut notes)?;
    let rule = notes.rule()?;
    let cells = match reading.rule {
        Some(_) if notes.is_positioned && place::is_on_grid(&cells, &rule) => cells,
        Some(_) => place::centered_on_grid(&cells, None, &rule)?,
        None => place::clipped_to_grid(cells, &rule, &mut notes),
    };
    Ok(notes.into_loaded(cells, rule))
}
