//! The monotonic clock. The standard library's own panics in a browser, so it is named only here.

pub(crate) use std::time::Instant;

/// The earlier of two deadlines, where `None` is never.
pub(crate) fn earliest(first: Option<Instant>, second: Option<Instant>) -> Option<Instant> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.min(second)),
        _ => first.or(second),
    }
}
