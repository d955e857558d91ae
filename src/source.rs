//! What a PATTERN argument names.
