//! What a viewer asks to see.

use crate::base::geometry::Point;

/// The part of the plane to show. The frame covers at least this.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ViewRequest {
    /// The top left cell.
    pub corner: Point,
    /// A texel is 2^level cells across.
    pub level: u32,
    /// In texels.
    pub width: u32,
    pub height: u32,
    /// Screen pixels across a texel, which decides when overlay marks are too small to tell apart.
    pub texel_pixels: f32,
    pub overlay: bool,
}
