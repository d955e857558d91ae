//! The browser: a page with a canvas, and Web Workers that share no memory with it.
//!
//! The scripts in `web/`, at the project's root, are the other side of it.

#[cfg(feature = "graphics")]
pub(crate) mod canvas;
pub(super) mod deferred;
pub(super) mod job;
pub(super) mod mapping;
pub(crate) mod page;
pub(super) mod pulse;
pub(crate) mod wire;
pub(crate) mod worker;
