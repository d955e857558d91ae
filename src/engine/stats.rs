//! What an engine says about itself.

use std::fmt;

use crate::base::number;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stats {
    /// Bytes in use, out of the budget.
    pub memory: u64,
    /// Labelled figures for the overlay's legend, apart from memory.
    pub figures: Vec<(&'static str, Figure)>,
    /// The engine that `auto` is using.
    pub choice: Option<&'static str>,
    /// The graphics adapter that does the stepping.
    pub adapter: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    Count(u64),
    /// From 0 to 1.
    Share(f64),
    Text(String),
}

impl Figure {
    /// `part / whole`, or 0 if both are 0.
    pub(crate) fn share(part: u64, whole: u64) -> Self {
        Self::Share(part as f64 / whole.max(1) as f64)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => out.write_str(&number::short(count)),
            Self::Share(share) => write!(out, "{:.1}%", share * 100.0),
            Self::Text(text) => out.write_str(text),
        }
    }
}
