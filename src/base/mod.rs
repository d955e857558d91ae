//! What every other module may use. Nothing here knows a clock, a thread or a file.

pub(crate) mod bits;
pub(crate) mod budget;
pub(crate) mod error;
pub(crate) mod geometry;
pub(crate) mod hash;
pub(crate) mod limits;
pub(crate) mod number;
pub(crate) mod random;
pub(crate) mod text;
