//! Lifescope runs Conway's Game of Life, and the other two-state rules, exactly and fast.

#![warn(missing_docs)]
// The window is the only user of much of the crate. The default build checks for dead code.
#![cfg_attr(not(feature = "graphics"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "graphics")]
mod app;
mod bench;
mod cli;
mod control;
#[cfg(feature = "graphics")]
mod device;
mod edit;
mod engine;
mod error;
mod files;
mod format;
mod geometry;
mod kernel;
mod library;
mod limits;
mod number;
mod pattern;
mod random;
#[cfg(feature = "graphics")]
mod render;
mod rule;
mod sim;
mod source;
#[cfg(test)]
mod testing;
mod text;
mod view;
mod workbench;

#[doc(hidden)]
pub use cli::main as run_command_line;
pub use engine::{Options, Universe};
pub use error::{Error, ErrorKind};
pub use format::Format;
pub use geometry::Rect;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::Rule;
