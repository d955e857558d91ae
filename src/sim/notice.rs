//! Lines for the user.

use std::fmt::Display;

use crate::base::error::Error;
use crate::base::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Severity {
    Info,
    Warning,
    Error,
}

/// One line, free of control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Notice {
    pub severity: Severity,
    pub text: String,
}

impl Notice {
    pub(crate) fn info(text: impl Display) -> Self {
        Self::new(Severity::Info, text)
    }

    pub(crate) fn warning(text: impl Display) -> Self {
        Self::new(Severity::Warning, text)
    }

    fn new(severity: Severity, text: impl Display) -> Self {
        Self { severity, text: printable(&text.to_string()) }
    }
}

impl From<Error> for Notice {
    fn from(error: Error) -> Self {
        Self::new(Severity::Error, error)
    }
}
