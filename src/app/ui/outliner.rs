//! Outlines around rectangles of cells on the canvas.

use egui::{Color32, Painter, Pos2, Shape, Stroke, StrokeKind};
use glam::{DVec2, dvec2};

use crate::app::navigator::Navigator;
use crate::base::geometry::{Area, Point, Rect};
use crate::base::number::approximately;
use crate::render::hexagon_outline;
use crate::rule::CellShape;

/// An outline is at least this many points across, so that it can be found from far out.
const LEAST_OUTLINE: f32 = 5.0;
/// An outline is cut off this many pixels outside the canvas, where a float can still place it.
const OFF_CANVAS_PIXELS: f64 = 64.0;
/// An outline follows the sides of hexagons from this many pixels a cell.
const ZIGZAG_PIXELS: f64 = 6.0;

pub(super) struct Outliner<'a> {
    pub painter: Painter,
    pub canvas: egui::Rect,
    pub navigator: &'a Navigator,
}

impl Outliner<'_> {
    /// `tint` is the opacity of its fill, and `margin` its distance from square cells, in points.
    pub(super) fn outline(&self, rect: &Rect, color: Color32, tint: f32, margin: f32) {
        let fill = color.gamma_multiply(tint);
        let stroke = Stroke::new(1.0, color);
        let camera = &self.navigator.camera;
        let corner = |cell: &Point| {
            let slack = DVec2::splat(OFF_CANVAS_PIXELS);
            self.in_points((camera.position_of(cell) - 0.5).ceil().clamp(-slack, camera.size().as_dvec2() + slack))
        };
        let exact = match camera.shape() {
            CellShape::Square => {
                egui::Rect::from_min_max(corner(&rect.top_left()), corner(&Point::new(rect.right(), rect.bottom())))
            }
            CellShape::Hexagon => {
                let Some(rect) = overlap(rect, &camera.cells_in_view(OFF_CANVAS_PIXELS)) else { return };
                let corners = camera.corners_of(&rect).map(|pixel| self.in_points(pixel));
                let around = egui::Rect::from_points(&corners);
                if around.size().min_elem() >= LEAST_OUTLINE {
                    self.outline_hexagons(&rect, corners.into(), fill, stroke);
                    return;
                }
                around
            }
        };
        let exact = exact.expand(margin);
        let shape = egui::Rect::from_center_size(exact.center(), exact.size().max(egui::Vec2::splat(LEAST_OUTLINE)));
        if self.canvas.intersects(shape) {
            self.painter.rect(shape, margin, fill, stroke, StrokeKind::Outside);
        }
    }

    /// `rect` is no larger than the view, and `corners` are its parallelogram's.
    fn outline_hexagons(&self, rect: &Rect, corners: Vec<Pos2>, fill: Color32, stroke: Stroke) {
        let camera = &self.navigator.camera;
        if camera.pixels_across(0) < ZIGZAG_PIXELS {
            self.painter.add(Shape::convex_polygon(corners, fill, stroke));
            return;
        }
        let origin = camera.position_of(&rect.top_left());
        let size = dvec2(approximately(rect.width.magnitude()), approximately(rect.height.magnitude())).as_i64vec2();
        let path = hexagon_outline(Area::new(0, 0, size.x, size.y));
        let path = path.into_iter().map(|cells| self.in_points(origin + camera.span_of(cells, 0)));
        self.painter.add(Shape::convex_polygon(corners, fill, Stroke::NONE));
        self.painter.add(Shape::closed_line(path.collect(), Stroke::new(1.5, stroke.color)));
    }

    /// A line through the middles of cells, back to the first.
    pub(super) fn closed_path(&self, cells: &[Point], color: Color32) {
        let near = self.canvas.expand(self.canvas.size().max_elem());
        let points = cells.iter().map(|cell| near.clamp(self.middle_of(cell)));
        self.painter.add(Shape::closed_line(points.collect(), Stroke::new(1.5, color)));
    }

    pub(super) fn middle_of(&self, cell: &Point) -> Pos2 {
        let camera = &self.navigator.camera;
        self.in_points(camera.position_of(cell) + camera.span_of(DVec2::splat(0.5), 0))
    }

    /// From the canvas's pixels to the window's points.
    pub(super) fn in_points(&self, pixel: DVec2) -> Pos2 {
        let Navigator { corner, scale, .. } = self.navigator;
        Pos2::from(((pixel + corner.as_dvec2()) / *scale).as_vec2().to_array())
    }
}

/// The cells in both, if there are any.
pub(super) fn overlap(a: &Rect, b: &Rect) -> Option<Rect> {
    let left = (&a.left).max(&b.left);
    let top = (&a.top).max(&b.top);
    let right = a.right().min(b.right());
    let bottom = a.bottom().min(b.bottom());
    (*left < right && *top < bottom).then(|| Rect::new(left.clone(), top.clone(), right - left, bottom - top))
}
