//! What the reader and the writer of macrocell agree on.

use crate::base::error::Error;
use crate::base::geometry::Point;
use crate::base::limits;

pub(super) const OUR_SIGNATURE: &str = "[M2] (Lifescope ";
/// Starts each line of a rule file. Other programs take it for a comment.
pub(super) const RULE_TAG: &str = "#@";
/// Starts each further piece of such a line, if it is too long for Golly.
pub(super) const RULE_PIECE_TAG: &str = "#@+";

/// The top left cell of the root's south-east quadrant, as in Golly.
pub(super) fn anchor() -> Point {
    Point::new(0, 1)
}

pub(super) fn too_deep() -> Error {
    Error::limit(format!("the tree is too deep: the limit is {} levels", limits::TREE_LEVEL))
}
