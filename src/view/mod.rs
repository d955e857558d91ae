//! What is on screen: a rectangle of the plane at a power-of-two scale, as tiles ready for the GPU.
//!
//! A *texel* is a square of 2^level cells, and a tile is 32x32 texels. Empty tiles are left out. Engines paint a
//! [`Canvas`] in their own coordinates; the [`Frame`] that results knows where it lies on the plane.

mod canvas;
mod marks;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use canvas::Canvas;
pub(crate) use marks::{Mark, MarkKind};

use crate::base::geometry::Point;
use crate::pattern::Cells;
use crate::rule::Grid;

/// Texels along a tile's side.
pub(crate) const TILE_SIDE: usize = 32;

/// The part of the plane to show. The frame covers at least this.
#[derive(Clone, Debug, PartialEq)]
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

/// The visible live cells, and the overlay's marks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    /// The top left cell of texel (0, 0).
    pub origin: Point,
    pub level: u32,
    /// The texels covered, across and down.
    pub size: [u32; 2],
    /// Each occupied tile's column and row.
    pub tiles: Vec<[u32; 2]>,
    /// [`Self::words_per_tile`] words for each tile, row by row.
    ///
    /// At level 0 a word is a row, with its leftmost cell in bit 0. Above, a texel is a byte, leftmost lowest, that
    /// holds 255 times the square root of its density, and at least 1 if any cell is alive.
    pub words: Vec<u32>,
    pub marks: Vec<Mark>,
}

impl Frame {
    /// A picture of cells that are in no engine.
    pub(crate) fn of_cells(cells: &Cells, grid: Option<Grid>, request: &ViewRequest) -> Self {
        let mut canvas = Canvas::new(request, &cells.anchor);
        canvas.add_tree(&&cells.tree);
        canvas.finish(grid)
    }

    pub(crate) fn words_per_tile(&self) -> usize {
        if self.level == 0 { TILE_SIDE } else { TILE_SIDE * TILE_SIDE / 4 }
    }
}
