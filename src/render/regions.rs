//! Shading a large picture a region at a time, so that its cells are never all held at once.

use glam::{DVec2, UVec2};
use num_bigint::BigInt;

use super::camera::Camera;
use super::layer::UPLOAD_MARGIN;
use super::shading::{self, Shading};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::view::{Frame, TILE_SIDE, ViewRequest};

const TILE: u32 = TILE_SIDE as u32;
/// Tiles along the side of a region in the search for the picture's gain.
const SAMPLED_TILES: u32 = 64;

type Paint<'a> = Box<dyn FnMut(&ViewRequest) -> Result<Frame> + 'a>;

/// Gives each part of a picture the tiles that it would take from one whole frame, in the same places, so that the
/// pixels are the same. It knows nothing of ages or the overlay.
pub(crate) struct RegionShader<'a> {
    paint: Paint<'a>,
    whole: ViewRequest,
    /// The whole frame's origin and gain.
    origin: Point,
    gain: f32,
}

impl<'a> RegionShader<'a> {
    pub(crate) fn new(camera: &Camera, paint: impl FnMut(&ViewRequest) -> Result<Frame> + 'a) -> Result<Self> {
        let whole = camera.request(false);
        let mut shader = Self { paint: Box::new(paint), whole, origin: Point::default(), gain: 1.0 };
        shader.origin = shader.paint_tiles(UVec2::ZERO, UVec2::ONE)?.origin;
        shader.gain = shader.whole_gain()?;
        Ok(shader)
    }

    /// All that is drawn through the camera of one part of the picture.
    pub(super) fn shade(&mut self, part: &Camera) -> Result<Shading> {
        let texel_at = |pixel: DVec2| (pixel - part.position_of(&self.origin)) / part.pixels_across(self.whole.level);
        let tile_at = |texel: DVec2| (texel / f64::from(TILE)).as_uvec2();
        let first = tile_at(texel_at(DVec2::ZERO) - UPLOAD_MARGIN);
        let last = tile_at(texel_at(part.size().as_dvec2()) + UPLOAD_MARGIN);
        let mut shading = Shading::new(&self.paint_tiles(first, last + 1)?);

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
    use crate::pattern::{Cells, Tree};
    use crate::platform::control::Control;
    use crate::platform::device::Gpu;
    use crate::render::picture::Picture;
    use crate::render::{Appearance, Offscreen, PictureCells, Theme};
    use crate::rule::Rule;

    #[test]
    fn regions_give_the_pixels_of_one_whole_frame() {
        let look = Appearance { theme: Theme::Dark, grid: true, major_lines: true, ages: false, overlay: false };
        let mut screen = Offscreen::new(&Gpu::windowless().unwrap(), look, 1.0).unwrap();
        let grid = "B3/S23:T5000,60".parse::<Rule>().unwrap().grid();
        let control = Control::default();
        for (pixels_a_cell, density, size) in
            [(1.9, 0.5, [4200, 150]), (0.7, 0.001, [4200, 70]), (7.3, 0.3, [90, 4200]), (0.37, 0.3, [70, 2100])]
        {
            let [width, height] = size.map(|pixels: u32| (f64::from(pixels) / pixels_a_cell) as u64);
            let tree = Tree::soup(width, height, density, 1).unwrap();
            let cells = Cells { tree: tree.into(), anchor: Point::new(-(width as i64) / 2, -(height as i64) / 2) };
            let camera = Camera::centered(&Rect::new(3, 5, 1, 1), pixels_a_cell.log2(), size.into());
            let paint = |request: &ViewRequest| Ok(Frame::of_cells(&cells, grid, request));

            let whole = screen.draw(&Shading::new(&paint(&camera.request(false)).unwrap()), &camera, None).unwrap();
            let regions = PictureCells::ByRegion(RegionShader::new(&camera, paint).unwrap());
            let by_region = Picture::new(screen.strips(regions, &camera, None, &control).unwrap()).unwrap();
            assert!(by_region == whole, "{pixels_a_cell} pixels a cell");
        }
    }
}
