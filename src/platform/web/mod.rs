//! The browser: a page with a canvas, and Web Workers that share no memory with it.
//!
//! Each file here is the Rust side of a script in `web/`, at the project's root.

pub(crate) mod canvas;
pub(super) mod deferred;
pub(super) mod job;
pub(crate) mod page;
pub(super) mod pulse;
pub(crate) mod wire;
pub(crate) mod worker;
