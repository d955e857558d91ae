//! Cameras for pictures of a chosen width.

use glam::{DVec2, UVec2};

use crate::base::geometry::Rect;
use crate::base::limits;
use crate::render::Camera;
use crate::rule::CellShape;

const MOST_PIXELS_A_CELL: f64 = 256.0;
/// The size of the canvas on which a rectangle is measured.
const TRIAL_SIZE: UVec2 = UVec2::splat(1024);

/// The same view in a picture `width` pixels wide, or as near to that as the limits allow.
pub(crate) fn resized(camera: &Camera, width: u32) -> Camera {
    if width == camera.size().x {
        return camera.clone();
    }
    let extent = camera.size().as_dvec2();
    at_zoom(camera, extent, zoom_for(camera, extent, width))
}

/// Exactly `rect`, in a picture at most `width` pixels wide. A cell of a pixel or more takes a whole number of them.
pub(crate) fn cropped(rect: &Rect, width: u32, shape: CellShape) -> Camera {
    let trial = Camera::fitted(rect, TRIAL_SIZE, 1.0, shape);
    let corners = trial.corners_of(rect);
    let extent = corners.into_iter().fold(DVec2::MIN, DVec2::max) - corners.into_iter().fold(DVec2::MAX, DVec2::min);
    let mut zoom = zoom_for(&trial, extent, width);
    if zoom > 0.0 {
        zoom = (zoom.exp2() + 1e-6).floor().log2();
    }
    at_zoom(&trial, extent, zoom)
}

/// The zoom at which what `camera` shows in `extent` pixels is `width` across.
fn zoom_for(camera: &Camera, extent: DVec2, width: u32) -> f64 {
    let factor = (f64::from(width) / extent.x).min(f64::from(limits::IMAGE_SIDE) / extent.max_element());
    (camera.zoom() + factor.log2()).min(MOST_PIXELS_A_CELL.log2())
}

fn at_zoom(camera: &Camera, extent: DVec2, zoom: f64) -> Camera {
    let mut scaled = camera.clone();
    scaled.resize((extent * (zoom - camera.zoom()).exp2()).round().as_uvec2());
    scaled.zoom_about(zoom, scaled.middle());
    scaled
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;

    #[test]
    fn a_crop_has_its_rectangle_and_no_more_on_whole_pixels() {
        let rect = Rect::new(BigInt::from(1) << 90, -4, 36, 9);
        let camera = cropped(&rect, 640, CellShape::Square);
        assert_eq!((camera.size(), camera.pixels_across(0)), (UVec2::new(612, 153), 17.0));
        assert_eq!(camera.cell_at(DVec2::ZERO), rect.top_left());
        assert!(rect.contains(&camera.cell_at(DVec2::new(611.0, 152.0))));
    }

    #[test]
    fn any_shape_keeps_within_the_limits() {
        let vast = BigInt::from(1) << 500u32;
        let size = |rect: Rect| cropped(&rect, 800, CellShape::Square).size().to_array();
        assert_eq!(size(Rect::new(0, 0, vast.clone(), &vast / 2)), [800, 400]);
        assert_eq!(size(Rect::new(0, 0, 1, vast.clone())), [1, limits::IMAGE_SIDE]);
        assert_eq!(size(Rect::new(0, 0, vast, 1)), [800, 1]);
        assert_eq!(size(Rect::new(0, 0, 1, 1)), [256, 256]);
    }

    #[test]
    fn a_resized_view_shows_the_same_cells() {
        let camera = Camera::centered(&Rect::new(0, 0, 10, 10), 3.0, UVec2::new(400, 240));
        let larger = resized(&camera, 1000);
        assert_eq!(larger.size(), UVec2::new(1000, 600));
        assert_eq!(larger.cell_at(DVec2::ZERO), camera.cell_at(DVec2::ZERO));
    }
}
