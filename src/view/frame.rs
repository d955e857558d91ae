//! A finished picture, as plain data.

use super::canvas::Canvas;
use super::marks::Mark;
use super::mix::StateMix;
use super::planes::PlaneRoots;
use super::request::ViewRequest;
use super::texels::TILE_SIDE;
use crate::base::geometry::Point;
use crate::pattern::Cells;
use crate::rule::Grid;

/// The visible occupied cells, and the overlay's marks.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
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
    /// holds 255 times the square root of its density, and at least 1 if any cell is occupied.
    pub words: Vec<u32>,
    /// The states in each texel of each tile, row by row. An occupied texel that has none here is in state 1, so a
    /// two-state frame leaves this empty.
    pub mixes: Vec<StateMix>,
    pub marks: Vec<Mark>,
}

impl Frame {
    /// What has been painted, with the edge of the bounded grid if there is one.
    pub(crate) fn of_canvas(mut canvas: Canvas, grid: Option<Grid>) -> Self {
        if let Some(grid) = grid {
            canvas.mark_grid_edge(grid);
        }
        let origin = canvas.origin();
        let level = canvas.level();
        let (mut texels, marks) = canvas.into_parts();
        let size = texels.size().map(|length| length as u32);
        let mixes = texels.take_mixes();
        let (tiles, words) = texels.finish();
        Self { origin, level, size, tiles, words, mixes, marks: marks.finish() }
    }

    /// A picture of cells that are in no engine.
    pub(crate) fn of_cells(cells: &Cells, grid: Option<Grid>, request: &ViewRequest) -> Self {
        let mut canvas = Canvas::new(request, &cells.anchor);
        if cells.tree.is_two_state() {
            canvas.add_tree(&cells.tree.occupied());
        } else {
            canvas.add_state_tree(&&PlaneRoots::new(&cells.tree));
        }
        Self::of_canvas(canvas, grid)
    }

    pub(crate) fn words_per_tile(&self) -> usize {
        if self.level == 0 { TILE_SIDE } else { TILE_SIDE * TILE_SIDE / 4 }
    }

    /// The texels that hold a state above 1, counted from the origin.
    #[cfg(test)]
    pub(crate) fn higher_states(&self) -> std::collections::BTreeMap<[usize; 2], StateMix> {
        let mut found = std::collections::BTreeMap::new();
        for (&[column, row], mixes) in self.tiles.iter().zip(self.mixes.chunks(TILE_SIDE * TILE_SIDE)) {
            for (index, &mix) in mixes.iter().enumerate() {
                if mix != StateMix::EMPTY && mix != StateMix::of(1) {
                    let x = column as usize * TILE_SIDE + index % TILE_SIDE;
                    found.insert([x, row as usize * TILE_SIDE + index / TILE_SIDE], mix);
                }
            }
        }
        found
    }
}
