//! What an engine says about itself.

use std::fmt;

use crate::base::number;
use crate::base::text::StaticText;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stats {
    /// Bytes in use, out of the budget.
    pub memory: u64,
    /// Labelled figures for the overlay's legend, apart from memory.
    #[cfg_attr(browser, serde(deserialize_with = "crate::platform::web::wire::with_static_text"))]
    pub figures: Vec<(&'static str, Figure)>,
    pub work: Work,
    /// The engine that `auto` is using.
    #[cfg_attr(browser, serde(deserialize_with = "crate::platform::web::wire::with_static_text"))]
    pub choice: Option<StaticText>,
    /// The graphics adapter that does the stepping.
    pub adapter: Option<String>,
}

/// What each generation of the last step took, in units that engines share. `None` is what an engine does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Work {
    /// Cells, dead or alive, whose next state was worked out.
    pub cells: Option<f64>,
    /// Probes of a hash table or a cache, or comparisons with the entries of a list.
    pub lookups: Option<f64>,
    /// The share of a cache's lookups that found a result, from 0 to 1.
    pub hit_rate: Option<f64>,
    /// Changes to stored neighbour counts.
    pub updates: Option<f64>,
}

impl Work {
    pub(super) fn of_cells(cells: u64) -> Self {
        Self { cells: Some(cells as f64), ..Self::default() }
    }

    /// For a cache that had these hits and misses in a step of that many generations.
    pub(super) fn of_cache(hits: u64, misses: u64, generations: f64) -> Self {
        let lookups = (hits + misses) as f64;
        Self { lookups: Some(lookups / generations), hit_rate: Some(hits as f64 / lookups.max(1.0)), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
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
