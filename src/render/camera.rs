//! Which part of the plane is on the canvas.
//!
//! The centre is a fixed-point number of any size, and the zoom a logarithm. Only differences from the centre ever
//! become floats, so the picture is as steady far from the origin as at it.

use glam::{DVec2, UVec2};
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

use super::hexagons::{self, ROW_PITCH};
use crate::base::geometry::{Point, Rect};
use crate::base::limits;
use crate::rule::CellShape;
use crate::view::{TILE_SIDE, ViewRequest};

/// The centre is counted in units of 2^-FRACTION_BITS cells.
const FRACTION_BITS: u32 = 40;
/// A pixel whose centre is on the seam between two cells belongs to the second, whatever the rounding.
const SEAM_BIAS: f64 = 1.0 / 1024.0;
/// A zoom or a number of pixels this near to a whole number is taken to be one.
const ROUNDING_ERROR: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Camera {
    center: Point,
    /// A cell is 2^zoom pixels across.
    zoom: f64,
    size: UVec2,
    shape: CellShape,
}

impl Camera {
    /// Far enough out to see the largest pattern.
    pub(crate) const LEAST_ZOOM: f64 = -(limits::TREE_LEVEL as f64);
    /// The share of the canvas that a fitted pattern takes.
    pub(crate) const FILL: f64 = 0.88;

    /// Looks at the middle of `rect`, on a canvas of `size` pixels, with square cells.
    pub(crate) fn centered(rect: &Rect, zoom: f64, size: UVec2) -> Self {
        let middle = |start: &BigInt, length: &BigInt| (start * 2 + length) << (FRACTION_BITS - 1);
        let center = Point { x: middle(&rect.left, &rect.width), y: middle(&rect.top, &rect.height) };
        Self { center, zoom: zoom.max(Self::LEAST_ZOOM), size: size.max(UVec2::ONE), shape: CellShape::Square }
    }

    /// Keeps the centre, and the width of a cell.
    pub(crate) fn with_shape(self, shape: CellShape) -> Self {
        Self { shape, ..self }
    }

    /// Shows all of `rect`, with cells no larger than `most_pixels`, and on whole pixels where they are large enough.
    pub(crate) fn fitted(rect: &Rect, size: UVec2, most_pixels: f64, shape: CellShape) -> Self {
        let zoom_to_fit = |pixels: u32, cells: &BigInt| (f64::from(pixels.max(1)) * Self::FILL).log2() - log2(cells);
        let (across, down) = match shape {
            CellShape::Square => (zoom_to_fit(size.x, &rect.width), zoom_to_fit(size.y, &rect.height)),
            CellShape::Hexagon => (
                zoom_to_fit(size.x, &(&rect.width + &rect.height / 2)),
                zoom_to_fit(size.y, &rect.height) - ROW_PITCH.log2(),
            ),
        };
        let mut zoom = across.min(down).min(most_pixels.log2());
        if zoom >= 1.0 {
            zoom = (zoom.exp2() + ROUNDING_ERROR).floor().log2();
        }
        Self::centered(rect, zoom, size).with_shape(shape)
    }

    pub(crate) fn shape(&self) -> CellShape {
        self.shape
    }

    pub(crate) fn zoom(&self) -> f64 {
        self.zoom
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.size
    }

    pub(crate) fn middle(&self) -> DVec2 {
        self.size.as_dvec2() / 2.0
    }

    /// Pixels across a square of 2^level cells.
    pub(crate) fn pixels_across(&self, level: u32) -> f64 {
        let pixels = (self.zoom + f64::from(level)).exp2();
        if pixels > 0.5 && (pixels - pixels.round()).abs() < ROUNDING_ERROR { pixels.round() } else { pixels }
    }

    /// The finest level whose texels are no smaller than a pixel.
    pub(crate) fn level(&self) -> u32 {
        (-self.zoom - ROUNDING_ERROR).ceil() as u32
    }

    /// Keeps the centre.
    pub(crate) fn resize(&mut self, size: UVec2) {
        self.size = size.max(UVec2::ONE);
    }

    /// Moves the view over the plane, so that the picture moves the other way.
    pub(crate) fn pan(&mut self, pixels: DVec2) {
        self.center = &self.center + &self.units_of(pixels);
    }

    /// Moves the view by whole cells and a fraction of one.
    pub(crate) fn travel(&mut self, cells: &Point, fraction: DVec2) {
        let units = |cells: &BigInt, fraction: f64| {
            (cells << FRACTION_BITS) + (fraction * f64::from(FRACTION_BITS).exp2()) as i64
        };
        self.center = &self.center + &Point { x: units(&cells.x, fraction.x), y: units(&cells.y, fraction.y) };
    }

    /// Changes the zoom, and keeps exactly the same place of the plane at `pixel`.
    pub(crate) fn zoom_about(&mut self, zoom: f64, pixel: DVec2) {
        let offset = pixel - self.middle();
        self.pan(offset);
        self.zoom = zoom.max(Self::LEAST_ZOOM);
        self.center = &self.center - &self.units_of(offset);
    }

    /// Goes `share` of the way to `goal`, along a path on which one point of the picture keeps still. Arrives at once
    /// if it is very near, or too far for the eye to follow.
    pub(crate) fn approach(&mut self, goal: &Self, share: f64) {
        let wider = if goal.zoom < self.zoom { goal } else { &*self };
        let apart = wider.pixels_of(&(&goal.center - &self.center));
        let distance = apart.length();
        let zoom_change = goal.zoom - self.zoom;
        let is_far = zoom_change.abs() > 24.0 || distance > 8.0 * f64::from(self.size.max_element());
        if is_far || (distance < 0.25 && zoom_change.abs() < 0.002) {
            self.clone_from(goal);
            return;
        }
        let moved = if zoom_change.abs() < 1e-6 {
            share
        } else {
            (1.0 - (-zoom_change * share).exp2()) / (1.0 - (-zoom_change).exp2())
        };
        self.center = &self.center + &wider.units_of(apart * moved);
        self.zoom += zoom_change * share;
    }

    /// The cell that is drawn in the pixel that holds `position`.
    pub(crate) fn cell_at(&self, position: DVec2) -> Point {
        let place = &self.center + &self.units_of(position.floor() + 0.5 + SEAM_BIAS - self.middle());
        let cell = Point { x: &place.x >> FRACTION_BITS, y: &place.y >> FRACTION_BITS };
        if self.shape == CellShape::Square {
            return cell;
        }
        let fraction = |place: &BigInt, cell: &BigInt| {
            (place - (cell << FRACTION_BITS)).to_f64().unwrap_or_default() / f64::from(FRACTION_BITS).exp2()
        };
        let step = hexagons::step_to_hexagon(DVec2::new(fraction(&place.x, &cell.x), fraction(&place.y, &cell.y)));
        &cell + &Point::new(step.x, step.y)
    }

    /// The cells on the canvas or within `margin` pixels of it. Among hexagons there are others too.
    pub(crate) fn cells_in_view(&self, margin: f64) -> Rect {
        // Under a shear these two corners still have the least and the greatest of both coordinates.
        let first = self.cell_at(DVec2::splat(-margin));
        let last = self.cell_at(self.size.as_dvec2() + margin);
        let size = &last - &first;
        Rect::new(first.x, first.y, size.x + 1, size.y + 1)
    }

    /// Where a cell's top left corner is. Infinite if it is too far to say.
    pub(crate) fn position_of(&self, cell: &Point) -> DVec2 {
        let place = Point { x: &cell.x << FRACTION_BITS, y: &cell.y << FRACTION_BITS };
        self.pixels_of(&(&place - &self.center)) + self.middle()
    }

    /// Where a rectangle's corners are, clockwise from the top left.
    pub(crate) fn corners_of(&self, rect: &Rect) -> [DVec2; 4] {
        let [left, top, right, bottom] = [&rect.left, &rect.top, &rect.right(), &rect.bottom()];
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
        corners.map(|(x, y)| self.position_of(&Point::new(x.clone(), y.clone())))
    }

    /// The pixels across and down that some columns and rows of a level's texels come to.
    pub(crate) fn span_of(&self, texels: DVec2, level: u32) -> DVec2 {
        let widths = if self.shape == CellShape::Hexagon { hexagons::sheared(texels) } else { texels };
        widths * self.pixels_across(level)
    }

    /// The least and the greatest of a level's texels on the canvas, counted from the one at the cell `origin`.
    pub(super) fn texels_in_view(&self, origin: &Point, level: u32) -> [DVec2; 2] {
        let origin = self.position_of(origin);
        [DVec2::ZERO, self.size.as_dvec2()].map(|pixel| self.unsheared(pixel - origin) / self.pixels_across(level))
    }

    /// Where to draw texels of a level from. Those a whole number of pixels wide are put on whole pixels.
    pub(super) fn origin_of(&self, corner: &Point, level: u32) -> DVec2 {
        let position = self.position_of(corner) - SEAM_BIAS;
        let is_whole = self.shape == CellShape::Square && self.pixels_across(level).fract() == 0.0;
        if is_whole { (position - 0.5).ceil() } else { position }
    }

    /// The camera for a part of this one's canvas.
    pub(super) fn part(&self, corner: UVec2, size: UVec2) -> Self {
        let mut part = Self { size, ..self.clone() };
        part.pan(corner.as_dvec2() + part.middle() - self.middle());
        part
    }

    /// What to ask an engine for: the canvas, and a margin into which to pan until the next frame comes.
    pub(crate) fn request(&self, overlay: bool) -> ViewRequest {
        let level = self.level();
        let texel_pixels = self.pixels_across(level);
        let margin = (f64::from(self.size.max_element()) / 24.0).clamp(2.0, 128.0);
        // Whole tiles, so that most small movements ask for nothing new.
        let tile_level = level + TILE_SIDE.ilog2();
        let corner = self.cell_at(DVec2::splat(-margin));
        let corner = Point { x: corner.x >> tile_level << tile_level, y: corner.y >> tile_level << tile_level };
        let texels = (self.unsheared(self.size.as_dvec2() + 2.0 * margin) / texel_pixels).ceil().as_uvec2();
        let texels = texels + TILE_SIDE as u32;
        ViewRequest { corner, level, width: texels.x, height: texels.y, texel_pixels: texel_pixels as f32, overlay }
    }

    /// A length on the canvas, as it would be if cells were square.
    fn unsheared(&self, pixels: DVec2) -> DVec2 {
        if self.shape == CellShape::Hexagon { hexagons::unsheared(pixels) } else { pixels }
    }

    /// A length on the canvas, in the centre's units.
    fn units_of(&self, pixels: DVec2) -> Point {
        let pixels = self.unsheared(pixels);
        let exponent = f64::from(FRACTION_BITS) - self.zoom;
        // The part of the scale that a float might not hold is applied to the integer.
        let shift = (exponent - 64.0).max(0.0).floor();
        let units =
            |pixels: f64| BigInt::from_f64(pixels * (exponent - shift).exp2()).unwrap_or_default() << shift as u32;
        Point { x: units(pixels.x), y: units(pixels.y) }
    }

    /// The inverse of [`Self::units_of`].
    fn pixels_of(&self, units: &Point) -> DVec2 {
        let pixels = |units: &BigInt| {
            let (leading, shift) = leading_and_shift(units);
            leading * (shift + self.zoom - f64::from(FRACTION_BITS)).exp2()
        };
        match self.shape {
            CellShape::Square => DVec2::new(pixels(&units.x), pixels(&units.y)),
            // Sheared in integers, since either length alone may be too great for a float.
            CellShape::Hexagon => DVec2::new(pixels(&(&units.x - &units.y / 2)), pixels(&units.y) * ROW_PITCH),
        }
    }
}

/// An integer of any size as `leading * 2^shift`.
fn leading_and_shift(integer: &BigInt) -> (f64, f64) {
    let shift = integer.bits().saturating_sub(64);
    ((integer >> shift).to_f64().unwrap_or_default(), shift as f64)
}

fn log2(integer: &BigInt) -> f64 {
    let (leading, shift) = leading_and_shift(integer);
    leading.max(1.0).log2() + shift
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: UVec2 = UVec2::new(801, 600);

    #[test]
    fn the_cell_under_the_pointer_stays_there_from_far_out_to_close_up() {
        let far = BigInt::from(1) << 1000;
        let mut camera = Camera::centered(&Rect::new(far, -7, 1, 1), 6.0, SIZE);
        let pointer = DVec2::new(123.0, 456.0);
        let cell = camera.cell_at(pointer);
        let start = camera.clone();
        for zoom in [3.3, -0.7, -80.1, -1003.9, -500.0, 6.0] {
            camera.zoom_about(zoom, pointer);
        }
        assert_eq!((camera.cell_at(pointer), camera), (cell, start));
    }

    #[test]
    fn a_fitted_pattern_fills_the_canvas_at_any_size() {
        for log2_side in [7, 12, 70, 1000] {
            let side: BigInt = BigInt::from(1) << log2_side;
            let rect = Rect::new(&side * 5, -&side, side.clone(), side);
            let camera = Camera::fitted(&rect, SIZE, 64.0, CellShape::Square);
            let top = camera.position_of(&rect.top_left());
            let bottom = camera.position_of(&Point::new(rect.right(), rect.bottom()));
            assert!(
                (20.0..60.0).contains(&top.y) && (540.0..580.0).contains(&bottom.y),
                "2^{log2_side}: {top} {bottom}"
            );
            let request = camera.request(false);
            let covered = Rect::new(
                request.corner.x,
                request.corner.y,
                BigInt::from(request.width) << request.level,
                BigInt::from(request.height) << request.level,
            );
            assert!(covered.encloses(&rect) && request.width < 1000);
        }
    }

    #[test]
    fn hexagons_are_fitted_whole_and_requested_to_the_canvass_corners() {
        for (width, height) in [(5u64, 5u64), (300, 20), (20, 300), (1 << 50, 1 << 50)] {
            let rect = Rect::new(-77, 1u64 << 60, width, height);
            let camera = Camera::fitted(&rect, SIZE, 1000.0, CellShape::Hexagon);
            let reaches = camera.corners_of(&rect).map(|corner| (corner / camera.middle() - 1.0).abs().max_element());
            assert!((0.4..0.95).contains(&reaches.into_iter().fold(0.0, f64::max)), "{width}x{height}: {reaches:?}");

            let request = camera.request(false);
            let in_cells = |texels: u32| BigInt::from(texels) << request.level;
            let covered =
                Rect::new(request.corner.x, request.corner.y, in_cells(request.width), in_cells(request.height));
            for corner in [[0.0, 0.0], [800.0, 0.0], [0.0, 599.0], [800.0, 599.0]] {
                assert!(covered.contains(&camera.cell_at(corner.into())), "{width}x{height}");
            }
        }
    }

    #[test]
    fn a_glide_arrives() {
        let goal = Camera::fitted(&Rect::new(500, 500, 9, 9), SIZE, 64.0, CellShape::Square);
        let mut camera = Camera::fitted(&Rect::new(0, 0, 5000, 5000), SIZE, 64.0, CellShape::Square);
        let mut steps = 0;
        while camera != goal && steps < 100 {
            camera.approach(&goal, 0.3);
            steps += 1;
        }
        assert!((11..=60).contains(&steps), "{steps}");
    }
}
