//! The monotonic clock. The standard library's own panics in a browser, so it is named only here.

pub(crate) use std::time::Instant;
