//! What the reader and the writer of macrocell agree on.

use crate::base::error::Error;
use crate::base::geometry::Point;
use crate::base::limits;

pub(super) const OUR_SIGNATURE: &str = "[M2] (Lifescope ";

/// The top left cell of the root's south-east quadrant, as in Golly.
pub(super) fn anchor() -> Point {
    Point::new(0, 1)
}

pub(super) fn too_deep() -> Error {
    Error::limit(format!("the tree is too deep: the limit is {} levels", limits::TREE_LEVEL))
}
