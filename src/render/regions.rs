//! Shading a large picture a region at a time, so that its cells are never all held at once.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use num_bigint::BigInt;

use super::camera::Camera;
use super::layer::UPLOAD_MARGIN;
use super::shading::{self, Shading};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::palette::StatePalette;
use crate::view::{Frame, TILE_SIDE, ViewRequest};

const TILE: u32 = TILE_SIDE as u32;
/// Tiles along the side of a region in the search for the picture's gain.
const SAMPLED_TILES: u32 = 64;

type Paint<'a> = Box<dyn FnMut(&ViewRequest) -> Result<Frame> + 'a>;

/// Gives each part of a picture the tiles that it would take from one whole frame, in the same places, so that the
/// pixels are the same. It knows nothing of ages or the overlay.
pub(crate) struct ShadingByRegion<'a> {
    paint: Paint<'a>,
    palette: Arc<StatePalette>,
    whole: ViewRequest,
    /// The whole frame's origin and gain.
    origin: Point,
    gain: f32,
}

impl<'a> ShadingByRegion<'a> {
    pub(crate) fn new(
        camera: &Camera,
        palette: Arc<StatePalette>,
        paint: impl FnMut(&ViewRequest) -> Result<Frame> + 'a,
    ) -> Result<Self> {
        let whole = camera.request(false);
        let mut shader = Self { paint: Box::new(paint), palette, whole, origin: Point::default(), gain: 1.0 };
        shader.origin = shader.paint_tiles(UVec2::ZERO, UVec2::ONE)?.origin;
        shader.gain = shader.whole_gain()?;
        Ok(shader)
    }

    /// All that is drawn through the camera of one part of the picture.
    pub(super) fn shade(&mut self, part: &Camera) -> Result<Shading> {
        let [least, greatest] = part.texels_in_view(&self.origin, self.whole.level);
        let tile_at = |texel: DVec2| (texel / f64::from(TILE)).as_uvec2();
        let first = tile_at(least - UPLOAD_MARGIN);
        let last = tile_at(greatest + UPLOAD_MARGIN);
        let mut shading = Shading::with_states(&self.paint_tiles(first, last + 1)?, &self.palette);

        shading.origin = self.origin.clone();
        shading.gain = self.gain;
        for tile in &mut shading.tiles {
            tile.at = (UVec2::from(tile.at) + first).into();
        }
        let [right, down] = (first * TILE).as_vec2().to_array();
        for mark in &mut shading.marks {
            let [left_edge, top_edge, right_edge, bottom_edge] = mark.edges;
            mark.edges = [left_edge + right, top_edge + down, right_edge + right, bottom_edge + down];
        }
        Ok(shading)
    }

    fn whole_gain(&mut self) -> Result<f32> {
        let tiles = self.whole_tiles();
        let mut live_words = 0;
        for row in (0..tiles.y).step_by(SAMPLED_TILES as usize) {
            for column in (0..tiles.x).step_by(SAMPLED_TILES as usize) {
                let first = UVec2::new(column, row);
                let frame = self.paint_tiles(first, first + SAMPLED_TILES)?;
                live_words += frame.words.iter().filter(|&&word| word != 0).count();
                if live_words >= shading::SPARSE_WORDS {
                    return Ok(shading::gain(live_words));
                }
            }
        }
        Ok(shading::gain(live_words))
    }

    /// A frame has one tile more, each way, than its request needs.
    fn whole_tiles(&self) -> UVec2 {
        UVec2::new(self.whole.width, self.whole.height).map(|texels| texels.div_ceil(TILE) + 1)
    }

    /// The whole frame's tiles from `first` up to `end`.
    fn paint_tiles(&mut self, first: UVec2, end: UVec2) -> Result<Frame> {
        let texels = (end.min(self.whole_tiles()).saturating_sub(first + 1)) * TILE;
        let in_cells = |tiles: u32| BigInt::from(tiles * TILE) << self.whole.level;
        let corner = &self.whole.corner + &Point::new(in_cells(first.x), in_cells(first.y));
        (self.paint)(&ViewRequest { corner, width: texels.x, height: texels.y, ..self.whole.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Rect;
    use crate::pattern::{Blend, Cells, StateTree, Tree};
    use crate::platform::control::Control;
    use crate::platform::device::Gpu;
    use crate::render::picture::Picture;
    use crate::render::{Appearance, Offscreen, PictureCells, Theme};
    use crate::rule::CellShape::{Hexagon, Square};
    use crate::testing::rule;

    #[test]
    fn regions_give_the_pixels_of_one_whole_frame() {
        let look =
            Appearance { theme: Theme::Dark, grid: true, major_lines: true, ages: false, icons: true, overlay: false };
        let mut screen = Offscreen::new(&Gpu::windowless().unwrap(), look, 1.0).unwrap();
        let control = Control::default();
        for (name, shape, pixels_a_cell, density, size) in [
            ("B3/S23", Square, 1.9, 0.5, [4200, 150]),
            ("B3/S23", Square, 0.7, 0.001, [4200, 70]),
            ("B3/S23", Square, 7.3, 0.3, [90, 4200]),
            ("B3/S23", Square, 0.37, 0.3, [70, 2100]),
            ("/2/3", Square, 0.37, 0.3, [2100, 70]),
            ("/2/3H", Hexagon, 5.0, 0.3, [70, 2100]),
        ] {
            let rule = rule(&format!("{name}:T5000,60"));
            let palette = Arc::new(StatePalette::new(&rule));
            let [width, height] = size.map(|pixels: u32| (f64::from(pixels) / pixels_a_cell) as u64);
            let soup = |state: u8| StateTree::uniform(Tree::soup(width, height, density, state.into()).unwrap(), state);
            let tree = if rule.states() == 2 { soup(1) } else { soup(1).blended(&soup(2), Blend::Or) };
            let cells = Cells { tree, anchor: Point::new(-(width as i64) / 2, -(height as i64) / 2) };
            let camera = Camera::centered(&Rect::new(3, 5, 1, 1), pixels_a_cell.log2(), size.into()).with_shape(shape);
            let paint = |request: &ViewRequest| Ok(Frame::of_cells(&cells, rule.grid(), request));

            let shading = Shading::with_states(&paint(&camera.request(false)).unwrap(), &palette);
            let whole = screen.draw(&shading, &camera, None).unwrap();
            let regions = PictureCells::ByRegion(ShadingByRegion::new(&camera, palette, paint).unwrap());
            let by_region = Picture::new(screen.strips(regions, &camera, None, &control).unwrap()).unwrap();
            assert!(by_region == whole, "{name} at {pixels_a_cell} pixels a cell");
        }
    }
}
