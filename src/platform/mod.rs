//! All that differs from one system to another: the clock, threads, files, memory and the graphics device.
//!
//! No other module, apart from the command line, reaches these through the standard library. `web/` has what only a
//! browser needs.

pub(crate) mod arena;
#[cfg(all(feature = "graphics", not(browser)))]
pub(crate) mod cards;
#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(all(feature = "graphics", not(browser)))]
pub(crate) mod clipboard;
pub(crate) mod clock;
pub(crate) mod control;
#[cfg(feature = "graphics")]
pub(crate) mod device;
#[cfg(not(browser))]
pub(crate) mod driver;
pub(crate) mod entropy;
pub(crate) mod exit;
pub(crate) mod folders;
#[cfg(any(browser, test))]
mod free_ranges;
pub(crate) mod job;
pub(crate) mod memory;
pub(crate) mod plain;
#[cfg(not(browser))]
pub(crate) mod processor;
#[cfg(not(browser))]
pub(crate) mod signals;
pub(crate) mod storage;
#[cfg(not(browser))]
pub(crate) mod streams;
pub(crate) mod sync;
pub(crate) mod task;
pub(crate) mod threads;
pub(crate) mod tick;
#[cfg(unix)]
pub(crate) mod ticker;
#[cfg(browser)]
pub(crate) mod web;
