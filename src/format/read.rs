//! Reading a pattern in whatever format it comes.

use std::io::{BufRead, Read};
use std::path::Path;

use super::bitmap;
use super::bundle::{Bundle, BundleChoice};
use super::bundled_path::BundledPath;
use super::informal::{self, TextCopy};
use super::input::decode::{DecodedInput, decode};
use super::input::lines::for_each_line;
use super::input::reader::FormatReader;
use super::loaded::Loaded;
use super::options::ReadOptions;
use super::parsing::info::FileInfo;
use super::placement::{centered_on_grid, clipped_to_grid, is_on_grid};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::{excerpt, printable};
use crate::pattern::Cells;
use crate::platform::control::Control;
use crate::platform::storage;
use crate::rule::RuleSources;

const NO_LIVE_CELLS: &str = "the pattern is empty: nothing in the text was read as a live cell";

/// What is known of where some bytes come from.
#[derive(Default)]
struct InputOrigin<'a> {
    file: Option<&'a Path>,
    /// The file that is wanted, if the bytes are a zip archive.
    name_in_bundle: Option<&'a str>,
    /// Whether the bytes are themselves a file in an archive.
    is_bundled: bool,
    /// 0 where it is not known.
    size: u64,
    sources: RuleSources,
}

/// Errors and warnings name the file. The path may go on into a zip archive.
pub(crate) fn read_file(path: &Path, options: &ReadOptions<'_>) -> Result<Loaded> {
    let name = printable(&path.display().to_string());
    if storage::is_folder(path) {
        return Err(Error::invalid("this is a folder, not a pattern file").at(name));
    }
    let bundled = BundledPath::split(path);
    let file = bundled.as_ref().map_or(path, |path| &path.bundle);
    let (bytes, size) = storage::open(file).map_err(|error| error.at(format!("cannot open {name}")))?;
    let origin = InputOrigin {
        file: Some(file),
        name_in_bundle: bundled.as_ref().map(|path| path.name.as_str()),
        is_bundled: false,
        size,
        sources: options.rule_sources(Some(file)),
    };
    let mut loaded = read_from(Box::new(bytes), &origin, options).map_err(|error| error.at(&name))?;
    for warning in &mut loaded.warnings {
        *warning = format!("{name}: {warning}");
    }
    Ok(loaded)
}

/// For our own patterns. It touches no storage if the rule is built in.
pub(crate) fn read_text(text: &str) -> Result<Loaded> {
    read_from(Box::new(text.as_bytes()), &InputOrigin::default(), &ReadOptions::default())
}

pub(crate) fn read(source: impl Read, options: &ReadOptions<'_>) -> Result<Loaded> {
    read_from(Box::new(source), &InputOrigin { sources: options.rule_sources(None), ..InputOrigin::default() }, options)
}

/// The patterns to choose from, if `path` is a zip archive that has several.
pub(crate) fn choice_in(path: &Path, control: &Control) -> Option<BundleChoice> {
    // A pipe could not be read a second time.
    if !storage::is_file(path) {
        return None;
    }
    let (bytes, _) = storage::open(path).ok()?;
    let DecodedInput::Zip(archive) = decode(bytes, control, &|_| ()).ok()? else { return None };
    let names: Vec<String> = Bundle::read(archive).ok()?.patterns().into_iter().map(|entry| entry.name).collect();
    (names.len() > 1).then(|| BundleChoice { bundle: path.to_owned(), names })
}

fn read_from(source: Box<dyn Read + '_>, origin: &InputOrigin<'_>, options: &ReadOptions<'_>) -> Result<Loaded> {
    let on_progress = |bytes_read: u64| {
        if let Some(listener) = options.on_progress
            && origin.size > 0
        {
            listener((bytes_read as f64 / origin.size as f64).min(1.0));
        }
    };
    let new_info = || FileInfo::new(options.file_rules(origin.sources.clone()));
    let mut info = new_info();
    let cells = match decode(source, &options.control, &on_progress)? {
        DecodedInput::Zip(archive) => return read_bundle(archive, origin, options),
        _ if origin.name_in_bundle.is_some() => {
            return Err(Error::new(ErrorKind::Io, "the path goes on past a file that is no zip archive"));
        }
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

fn read_bundle(archive: impl Read, origin: &InputOrigin<'_>, options: &ReadOptions<'_>) -> Result<Loaded> {
    if origin.is_bundled {
        return Err(Error::unsupported("this is a zip archive inside another: unpack the outer one"));
    }
    let mut bundle = Bundle::read(archive)?;
    let entry = bundle.choose(origin.name_in_bundle, origin.file)?;
    let mut sources = origin.sources.clone();
    sources.supplied.splice(0..0, bundle.rules_for(&entry)?);
    let inner_origin = InputOrigin { is_bundled: true, size: entry.size, sources, ..InputOrigin::default() };
    let mut loaded = match read_from(Box::new(bundle.open(&entry)?), &inner_origin, options) {
        Err(error) if origin.name_in_bundle.is_none() => return Err(error.at(excerpt(&entry.name))),
        outcome => outcome?,
    };
    loaded.dropped = Some("the zip archive around the pattern".to_owned());
    loaded.bundled = origin.file.map(|file| BundledPath { bundle: file.to_owned(), name: entry.name });
    Ok(loaded)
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
    let hides_lines = |text: &str| informal::has_hidden_lines(text) || info.may_miss_rule_in(text);
    if has_cells && info.rule().is_ok() && !copy.text().is_some_and(hides_lines) {
        return outcome;
    }
    // A second look would only compile the same table again.
    if let Err(error) = info.rule()
        && error.kind() == ErrorKind::Limit
    {
        return Err(error);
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
