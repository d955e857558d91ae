//! Changes to a pattern's cells or rule. They work on the quadtree, and know no engine or pointer.

mod clip;
mod operation;
mod piece;
mod region;
mod stroke;
mod symmetry;
#[cfg(test)]
mod tests;
mod vicinity;

pub(crate) use clip::{Clip, PasteMode, Transform, live_cells};
pub(crate) use operation::Edit;
pub(crate) use piece::{Piece, PieceChange};
pub(crate) use region::Region;
pub(crate) use stroke::{Ink, line, rectangle, span};
pub(crate) use symmetry::{Symmetry, SymmetryKind};
pub(crate) use vicinity::Vicinity;
