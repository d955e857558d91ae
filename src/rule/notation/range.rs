//! The notations of Larger than Life and HROT.

use super::body::{BodyError, RuleBody};
use crate::base::text::starts_with_digit;

/// Whether it starts as `r5,c0,m1,s34..58,b34..45,nm` or `5,34,45,34,58` does. `text` has no white space or grid.
pub(super) fn looks_like_one(text: &str) -> bool {
    text.strip_prefix(['r', 'R']).is_some_and(starts_with_digit)
        || (starts_with_digit(text) && text.matches(',').count() == 4)
}

pub(super) fn parse(_text: &str) -> Result<RuleBody, BodyError> {
    Err(BodyError::UnsupportedFamily("Larger than Life or HROT"))
}
