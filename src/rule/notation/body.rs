//! What each notation makes of the body of a rule string.

use crate::rule::transition::Transition;

pub(crate) struct RuleBody {
    /// The canonical spelling.
    pub name: String,
    pub transition: Transition,
}

pub(super) enum BodyError {
    /// With the cause.
    Malformed(String),
    /// With the family's name.
    UnsupportedFamily(&'static str),
    UnknownName,
}

impl BodyError {
    pub(super) fn malformed(cause: impl Into<String>) -> Self {
        Self::Malformed(cause.into())
    }
}
