//! The window.

pub(crate) mod film;
