//! The one error type: a broad kind for programs, and a single line for people.

use std::fmt::Display;

use crate::base::text::printable;

/// What went wrong, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed.
    Invalid,
    /// The input is well formed, but the chosen engine, format or build cannot handle it.
    Unsupported,
    /// The input passes one of the documented limits.
    Limit,
    /// The work does not fit in the memory budget.
    OutOfMemory,
    /// Reading or writing failed.
    Io,
    /// The display or the graphics device is missing, or failed.
    Device,
    /// The work was cancelled.
    Interrupted,
}

/// A failure, displayed as one line that names its cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    #[cfg_attr(browser, serde(skip))]
    io_kind: Option<std::io::ErrorKind>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What went wrong, broadly.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The system's own reason, where it gave one for an error of kind [`Io`](ErrorKind::Io).
    pub fn io_kind(&self) -> Option<std::io::ErrorKind> {
        self.io_kind
    }

    /// Messages quote users' files, so this is where they are made safe for a terminal.
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: printable(&message.to_string()), io_kind: None }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn limit(message: impl Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn device(message: impl Display) -> Self {
        Self::new(ErrorKind::Device, message)
    }

    /// Puts a place, such as a file's name, before the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { io_kind: self.io_kind, ..Self::new(self.kind, format!("{place}: {}", self.message)) }
    }

    pub(crate) fn at_line(self, number: impl Display) -> Self {
        self.at(format_args!("line {number}"))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self { io_kind: Some(error.kind()), ..Self::new(ErrorKind::Io, error) }
    }
}
