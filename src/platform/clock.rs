//! The monotonic clock. The standard library's own panics in a browser, so it is named only here.

#[cfg(not(browser))]
pub(crate) use std::time::Instant;

#[cfg(browser)]
pub(crate) use web_time::Instant;

/// The earlier of two deadlines, where `None` is never.
pub(crate) fn earliest(first: Option<Instant>, second: Option<Instant>) -> Option<Instant> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.min(second)),
        _ => first.or(second),
    }
}
