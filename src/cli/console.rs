//! What commands share in talking to the user: output, warnings, errors and Ctrl+C.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::LazyLock;

use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::engine::Universe;
use crate::platform::control::Control;
use crate::platform::{signals, storage, streams};
use crate::source;

/// Writes a result and a line end to standard output. Unlike `println!`, it does not panic on a closed pipe.
pub(super) fn print(text: impl Display) -> Result<()> {
    stream(|out| Ok(out.write_all(format!("{text}\n").as_bytes())?))
}

/// The same for a result that may be too large to hold.
pub(super) fn stream(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    write_to_standard_output(write).map_err(at_standard_output)
}

fn write_to_standard_output(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(streams::standard_output()?);
    write(&mut out)?;
    Ok(out.flush()?)
}

pub(super) fn at_standard_output(error: Error) -> Error {
    error.at("cannot write to standard output")
}

pub(super) fn is_standard_output(argument: &Path) -> bool {
    argument.as_os_str() == "-"
}

/// Whether `path` is the file from which the PATTERN argument `input` is read, by any name.
pub(super) fn is_input(path: &Path, input: &Path) -> bool {
    if source::is_standard_input(input) {
        storage::is_behind_standard_input(path)
    } else {
        source::containing_file(input).is_some_and(|file| storage::is_same_file(path, &file))
    }
}

/// Checks, before any work is done, where a picture or a table of the pattern `input` is to go.
pub(super) fn check_output(path: &Path, input: &Path) -> Result<()> {
    if is_standard_output(path) {
        exit_with_usage_error("this output needs a file name; /dev/stdout will do");
    }
    if is_input(path, input) {
        return Err(Error::invalid("it is the pattern itself").at(format!("cannot write {}", path.display())));
    }
    storage::check_writable(path)
}

/// Writes one line to standard error. If that fails too, there is nobody left to tell.
pub(super) fn tell(text: impl Display) {
    writeln!(io::stderr(), "{}", printable(&text.to_string())).ok();
}

pub(super) fn warn(text: impl Display) {
    tell(format_args!("warning: {text}"));
}

pub(super) fn report_error(error: &Error) {
    tell(format_args!("error: {error}"));
}

/// Reports every failure among several attempts but the last, and returns that one, so each is shown once and in order.
pub(super) fn last_failure(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let mut failures: Vec<Error> = outcomes.into_iter().filter_map(Result::err).collect();
    let Some(last) = failures.pop() else { return Ok(()) };
    for failure in &failures {
        report_error(failure);
    }
    Err(last)
}

/// Ends the program as clap does, with status 2, for wrong usage that clap cannot be told about.
pub(super) fn exit_with_usage_error(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

pub(super) fn warn_if_clipped(universe: &Universe) {
    if let Some(generation) = universe.clipped_at() {
        warn(format_args!(
            "live cells reached the edge of the board: from generation {generation} the result differs from the \
             unbounded plane; use a larger --board or another engine"
        ));
    }
}

/// A control that Ctrl+C, SIGTERM or a hang-up stops. From the first call, these no longer end the program outright.
pub(super) fn interrupt() -> Control {
    static CONTROL: LazyLock<Control> = LazyLock::new(|| {
        signals::on_stop_request(|| CONTROL.stop());
        Control::default()
    });
    CONTROL.clone()
}
