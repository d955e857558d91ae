//! Tests of the built program and the public library, in one binary so that it is linked once.

mod bench;
mod cli;
mod families;
mod formats;
#[cfg(feature = "graphics")]
mod gpu;
mod identify;
mod releases;
#[cfg(feature = "graphics")]
mod render;
mod script;
mod search;
mod support;
#[cfg(feature = "graphics")]
mod window;
