//! What is drawn on the canvas to build by: ships' lanes, the axes of a symmetry, and text labels.

use egui::{Color32, FontId, Shape, Stroke};
use glam::{DVec2, dvec2};
use num_integer::Integer;

use super::outliner::Outliner;
use crate::analysis::forecast::Lane;
use crate::base::geometry::Point;
use crate::edit::{Symmetry, SymmetryKind};
use crate::render::ThemeColors;
use crate::session::Label;

/// More than these would hide the cells, and slow the frames.
const MOST_LANES: usize = 200;
/// Any more are shown by their middle lines alone, which is clearer, and far quicker on a software driver.
const MOST_BANDS: usize = 8;
const MOST_LABELS: usize = 500;
const LABEL_WIDTH: f32 = 320.0;

pub(super) fn lanes(outliner: &Outliner<'_>, lanes: &[Lane], color: Color32) {
    let camera = &outliner.navigator.camera;
    let line_from = |lane: &Lane, start: DVec2| {
        let direction = camera.span_of(lane.direction.into(), 0).normalize_or_zero();
        visible_part(outliner, camera.position_of(&lane.origin) + camera.span_of(start, 0), direction)
    };
    let stroke = Stroke::new(1.0, color.gamma_multiply(0.5));
    if lanes.len() > MOST_BANDS {
        let middle_line = |lane: &Lane| line_from(lane, DVec2::from(lane.edges[0]).midpoint(lane.edges[1].into()));
        for line in lanes.iter().filter_map(middle_line).take(MOST_LANES) {
            outliner.painter.line_segment(line, stroke);
        }
        return;
    }
    for lane in lanes {
        let edges = lane.edges.map(|edge| line_from(lane, edge.into()));
        if let [Some([a, b]), Some([c, d])] = edges {
            outliner.painter.add(Shape::convex_polygon(vec![a, b, d, c], color.gamma_multiply(0.07), Stroke::NONE));
        }
        for &edge in edges.iter().flatten() {
            outliner.painter.line_segment(edge, stroke);
        }
    }
}

pub(super) fn symmetry(outliner: &Outliner<'_>, symmetry: &Symmetry, color: Color32) {
    let axes: &[DVec2] = match symmetry.kind {
        SymmetryKind::None => return,
        SymmetryKind::HalfTurn | SymmetryKind::QuarterTurn => &[],
        SymmetryKind::LeftRight => &[DVec2::Y],
        SymmetryKind::TopBottom => &[DVec2::X],
        SymmetryKind::Diagonal => &[DVec2::ONE],
        SymmetryKind::BothMirrors => &[DVec2::X, DVec2::Y],
        SymmetryKind::Full => &[DVec2::X, DVec2::Y, DVec2::ONE, dvec2(1.0, -1.0)],
    };
    let camera = &outliner.navigator.camera;
    let Point { x, y } = &symmetry.doubled_centre;
    let within = [x, y].map(|doubled| if doubled.is_even() { 0.5 } else { 1.0 });
    let centre = camera.position_of(&Point::new(x >> 1u8, y >> 1u8)) + camera.span_of(within.into(), 0);
    let stroke = Stroke::new(1.0, color.gamma_multiply(0.7));
    for direction in axes.iter().flat_map(|&axis| [axis, -axis]) {
        if let Some(ends) = visible_part(outliner, centre, camera.span_of(direction, 0).normalize_or_zero()) {
            outliner.painter.line_segment(ends, stroke);
        }
    }
    if outliner.canvas.contains(outliner.in_points(centre)) {
        outliner.painter.circle_stroke(outliner.in_points(centre), 5.0, stroke);
    }
}

/// A label that would cover an earlier one is left out, as happens when zoomed out.
pub(super) fn labels(outliner: &Outliner<'_>, labels: &[Label], colors: &ThemeColors) {
    let mut taken: Vec<egui::Rect> = Vec::new();
    let placed = labels.iter().map(|label| (label, outliner.middle_of(&label.cell)));
    for (label, middle) in placed.filter(|(_, middle)| outliner.canvas.contains(*middle)).take(MOST_LABELS) {
        let text = outliner.painter.layout(label.text.clone(), FontId::proportional(14.0), colors.text, LABEL_WIDTH);
        let rect = egui::Rect::from_center_size(middle, text.size());
        if !taken.iter().any(|other| other.intersects(rect)) {
            outliner.painter.rect_filled(rect.expand2(egui::vec2(5.0, 2.0)), 4, colors.control.gamma_multiply(0.85));
            outliner.painter.galley(rect.min, text, colors.text);
            taken.push(rect);
        }
    }
}

/// The ends of as much of a ray as is near the canvas. It is given in the canvas's pixels, and may start far away.
fn visible_part(outliner: &Outliner<'_>, start: DVec2, direction: DVec2) -> Option<[egui::Pos2; 2]> {
    let middle = outliner.navigator.camera.middle();
    let reach = 2.0 * middle.length();
    let nearest = (middle - start).dot(direction);
    let is_near = (middle - start).perp_dot(direction).abs() <= reach && nearest >= -reach;
    is_near.then(|| {
        [(nearest - reach).max(0.0), nearest + reach].map(|along| outliner.in_points(start + direction * along))
    })
}
