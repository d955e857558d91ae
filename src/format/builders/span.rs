//! How far apart cells may be in a format that lists them.

use crate::base::error::Error;
use crate::base::limits;

/// The most cells across or down. It leaves room to add a few such distances in 64 bits.
pub(crate) const MOST_SPAN: u64 = 1 << limits::SPAN_LOG2;

pub(crate) fn span_too_large() -> Error {
    Error::limit(format!("the pattern is too large: only macrocell can span more than 2^{} cells", limits::SPAN_LOG2))
}
