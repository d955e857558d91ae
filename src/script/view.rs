//! The part of the plane that a layer shows, in Golly's terms.

use num_bigint::BigInt;

use crate::base::geometry::{Point, Rect};
use crate::base::limits;

/// The canvas when there is no window.
pub(super) const USUAL_CANVAS: [u32; 2] = [1280, 720];
const LARGEST_MAGNIFICATION: i64 = 5;
const NEW_MAGNIFICATION: i32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LayerView {
    pub center: Point,
    /// A cell is 2 to this power pixels across.
    pub magnification: i32,
}

impl Default for LayerView {
    fn default() -> Self {
        Self { center: Point::default(), magnification: NEW_MAGNIFICATION }
    }
}

impl LayerView {
    /// The closest view that shows all of `rect` on a canvas of `size` pixels.
    pub(super) fn fitted(rect: &Rect, size: [u32; 2]) -> Self {
        let center = Point::new(&rect.left + &rect.width / 2, &rect.top + &rect.height / 2);
        let mut view = Self { center, magnification: LARGEST_MAGNIFICATION as i32 };
        while !view.shows(rect, size) {
            view.magnification -= 1;
        }
        view
    }

    pub(super) fn with_magnification(&self, magnification: i64) -> Self {
        let magnification = magnification.clamp(-i64::from(limits::TREE_LEVEL), LARGEST_MAGNIFICATION) as i32;
        Self { center: self.center.clone(), magnification }
    }

    pub(super) fn shows(&self, rect: &Rect, size: [u32; 2]) -> bool {
        let octaves = self.magnification.unsigned_abs();
        let [width, height] = size.map(|pixels| {
            let pixels = BigInt::from(pixels.max(1));
            if self.magnification >= 0 { pixels >> octaves } else { pixels << octaves }
        });
        Rect::new(&self.center.x - &width / 2, &self.center.y - &height / 2, width, height).encloses(rect)
    }
}
