//! All that differs from one system to another: the clock, threads, files, memory and the graphics device.
//!
//! No other module, apart from the command line, reaches these through the standard library. So a port to another
//! platform, such as the browser, replaces this folder.

pub(crate) mod arena;
#[cfg(feature = "graphics")]
pub(crate) mod cards;
#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(feature = "graphics")]
pub(crate) mod clipboard;
pub(crate) mod clock;
pub(crate) mod control;
#[cfg(feature = "graphics")]
pub(crate) mod device;
pub(crate) mod driver;
pub(crate) mod exit;
pub(crate) mod folders;
pub(crate) mod memory;
pub(crate) mod processor;
pub(crate) mod signals;
pub(crate) mod storage;
pub(crate) mod streams;
pub(crate) mod sync;
pub(crate) mod task;
pub(crate) mod threads;
pub(crate) mod tick;
