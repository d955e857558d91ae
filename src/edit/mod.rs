//! Changes to a pattern's cells or rule. They work on the quadtree, and know no engine or pointer.

mod clip;
mod operation;
mod stroke;
#[cfg(test)]
mod tests;

pub(crate) use clip::{Clip, PasteMode, Transform};
pub(crate) use operation::Edit;
pub(crate) use stroke::Ink;
