//! What is on screen: a rectangle of the plane at a power-of-two scale, as tiles ready for the GPU.
//!
//! A *texel* is a square of 2^level cells, and a tile is 32x32 texels. Empty tiles are left out. Engines paint a
//! [`Canvas`] in their own coordinates, and it becomes a [`Frame`], which is placed on the plane.
//!
//! A texel says how dense its occupied cells are and which states they are in. Which of those to show is for the
//! renderer to decide, since it knows the rule.

mod block_counts;
mod canvas;
#[cfg(any(feature = "graphics", feature = "unstable-binding"))]
mod fit;
mod frame;
mod marks;
mod mix;
mod planes;
mod request;
#[cfg(test)]
mod tests;
mod texels;
mod tree_walk;

pub(crate) use canvas::Canvas;
#[cfg(any(feature = "graphics", feature = "unstable-binding"))]
pub(crate) use fit::fit_target;
pub(crate) use frame::Frame;
#[cfg(any(feature = "graphics", test))]
pub(crate) use marks::Mark;
pub(crate) use marks::MarkKind;
pub(crate) use mix::StateMix;
pub(crate) use request::ViewRequest;
pub(crate) use texels::TILE_SIDE;
