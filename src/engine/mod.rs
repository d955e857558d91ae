//! The algorithms that step a pattern, behind one trait.
//!
//! An engine sees a [`Tree`](crate::pattern::Tree) about its own origin and counts generations from 0. [`Universe`]
//! wraps one with the pattern's place, generation and metadata.
//!
//! To add an engine, implement [`interface::Engine`], declare its [`EngineKind`], and list it in [`registry`]. If its
//! role is [`kind::Role::Fast`], `auto` then uses it too.

mod auto;
mod blocks;
mod changes;
mod classic;
#[cfg(test)]
mod conformance;
mod dense;
#[cfg(test)]
mod fast_tests;
#[cfg(all(feature = "graphics", not(browser)))]
mod gpu;
mod hashlife;
#[cfg(test)]
pub(crate) mod intercepted;
mod interface;
mod kind;
#[cfg(test)]
pub(crate) mod memory_probe;
mod node_store;
mod options;
pub(crate) mod registry;
mod repeats;
mod rule_support;
mod shrink;
mod snapshot;
mod stats;
mod tiles;
mod universe;

#[cfg(test)]
pub(crate) use interface::{Engine, Progress, Setup};
#[cfg(test)]
pub(crate) use kind::Capabilities;
pub(crate) use kind::EngineKind;
pub use options::Options;
pub(crate) use stats::{Figure, Stats, Work};
pub use universe::Universe;
