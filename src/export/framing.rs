//! Choosing the camera.

use glam::UVec2;

use crate::base::geometry::{Point, Rect};
use crate::render::Camera;
use crate::rule::{CellShape, Rule};
use crate::view::fit_target;

/// A fitted pattern's cells are no larger than this.
const MOST_FITTED_PIXELS: f64 = 32.0;

/// Where the camera is.
#[derive(Clone, Debug)]
pub(crate) enum Framing {
    Fixed(Camera),
    /// Whatever is not given is chosen to show every frame whole. A cell is 2^zoom pixels across.
    Fitted {
        size: UVec2,
        zoom: Option<f64>,
        center: Option<Point>,
        shape: CellShape,
    },
}

impl Framing {
    /// Whether [`Self::camera`] depends on where the cells are.
    pub(super) fn needs_bounds(&self) -> bool {
        match self {
            Self::Fixed(_) => false,
            Self::Fitted { zoom, center, .. } => zoom.is_none() || center.is_none(),
        }
    }

    /// `bounds` are around the live cells of every frame.
    pub(super) fn camera(&self, bounds: Option<Rect>, rule: &Rule) -> Camera {
        match self {
            Self::Fixed(camera) => camera.clone(),
            Self::Fitted { size, zoom, center, shape } => {
                let mut target = fit_target(bounds, rule);
                if let Some(center) = center {
                    target = grown_to_center_on(&target, center);
                }
                match zoom {
                    Some(zoom) => Camera::centered(&target, *zoom, *size).with_shape(*shape),
                    None => Camera::fitted(&target, *size, MOST_FITTED_PIXELS, *shape),
                }
            }
        }
    }
}

/// The smallest rectangle around `rect` that has the cell `center` in its middle.
fn grown_to_center_on(rect: &Rect, center: &Point) -> Rect {
    let mirrored_left = &center.x * 2 + 1 - rect.right();
    let mirrored_top = &center.y * 2 + 1 - rect.bottom();
    rect.union(&Rect::new(mirrored_left, mirrored_top, rect.width.clone(), rect.height.clone()))
}
