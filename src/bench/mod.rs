//! The performance tester: runs engines one after another on one pattern, and compares their speeds and their cells.
//!
//! A [`Race`] gives [`Results`], with an [`engine_run`] of samples for each engine. Those become a table, a CSV file, or
//! a [`Chart`] for a plot file or the window to draw. [`hardware`] measures the machine instead, on patterns of its own.

mod agreement;
mod chart;
mod columns;
mod engine_run;
#[cfg(feature = "graphics")]
mod explanation;
mod figures;
mod goal;
#[cfg(not(browser))]
pub(crate) mod hardware;
#[cfg(not(browser))]
mod plot;
mod race;
mod results;
mod runner;
mod samples_csv;
mod table;
#[cfg(test)]
mod tests;

#[cfg(feature = "graphics")]
pub(crate) use chart::{Chart, ChartAxis, Curve};
pub(crate) use engine_run::Ending;
#[cfg(test)]
pub(crate) use engine_run::EngineRun;
#[cfg(feature = "graphics")]
pub(crate) use explanation::{compact, why_clipped_rank_last, why_it_won};
pub(crate) use goal::Goal;
#[cfg(not(browser))]
pub(crate) use plot::PlotFile;
pub(crate) use race::Race;
pub(crate) use results::Results;
pub(crate) use table::table;
