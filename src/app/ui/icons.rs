//! The bars' icons, drawn as lines and polygons so that they are sharp at any display scale.

use egui::{Color32, Pos2, Response, Sense, Shape, Stroke, Ui, vec2};

/// Points on a 16x16 square.
type Outline = &'static [[f32; 2]];

pub(crate) struct Icon {
    /// Each is convex.
    solids: &'static [Outline],
    lines: &'static [Outline],
}

pub(super) use drawings::*;

#[rustfmt::skip]
mod drawings {
    use super::{Icon, Outline};

    const fn solid(solids: &'static [Outline]) -> Icon { Icon { solids, lines: &[] } }
    const fn lined(lines: &'static [Outline]) -> Icon { Icon { solids: &[], lines } }

    pub(crate) const RUN: Icon = solid(&[&[[4., 2.], [14., 8.], [4., 14.]]]);
    pub(crate) const PAUSE: Icon =
        solid(&[&[[3., 2.], [7., 2.], [7., 14.], [3., 14.]], &[[9., 2.], [13., 2.], [13., 14.], [9., 14.]]]);
    pub(crate) const NEXT: Icon = solid(&[&[[3., 3.], [11., 8.], [3., 13.]], &[[11., 3.], [13., 3.], [13., 13.], [11., 13.]]]);
    pub(crate) const BACK: Icon = solid(&[&[[13., 3.], [13., 13.], [5., 8.]], &[[3., 3.], [5., 3.], [5., 13.], [3., 13.]]]);
    pub(crate) const STEP: Icon = solid(&[
        &[[1., 3.], [7., 8.], [1., 13.]], &[[7., 3.], [13., 8.], [7., 13.]], &[[13., 3.], [15., 3.], [15., 13.], [13., 13.]],
    ]);
    pub(crate) const RESET: Icon = Icon {
        solids: &[&[[1.5, 1.8], [6.7, 7.], [1.5, 7.]]],
        lines: &[&[[3.6, 5.2], [5.4, 3.4], [8., 2.7], [10.7, 3.4], [12.6, 5.3], [13.3, 8.], [12.6, 10.7], [10.7, 12.6], [8., 13.3], [5.3, 12.6], [3.4, 10.7]]],
    };
    pub(crate) const MINUS: Icon = lined(&[&[[3.5, 8.], [12.5, 8.]]]);
    pub(crate) const PLUS: Icon = lined(&[&[[3.5, 8.], [12.5, 8.]], &[[8., 3.5], [8., 12.5]]]);
    pub(crate) const CLOSE: Icon = lined(&[&[[4., 4.], [12., 12.]], &[[12., 4.], [4., 12.]]]);
    pub(crate) const PAN: Icon = Icon {
        solids: &[
            &[[8., 0.5], [10.6, 3.8], [5.4, 3.8]], &[[15.5, 8.], [12.2, 10.6], [12.2, 5.4]],
            &[[8., 15.5], [5.4, 12.2], [10.6, 12.2]], &[[0.5, 8.], [3.8, 5.4], [3.8, 10.6]],
        ],
        lines: &[&[[3., 8.], [13., 8.]], &[[8., 3.], [8., 13.]]],
    };
    pub(crate) const DRAW: Icon = solid(&[
        &[[1.5, 14.5], [2.4, 10.6], [9.2, 3.8], [12.2, 6.8], [5.4, 13.6]], &[[10.1, 2.9], [11.8, 1.2], [14.8, 4.2], [13.1, 5.9]],
    ]);
    pub(crate) const ERASE: Icon = Icon {
        solids: &[&[[4.6, 6.4], [9.5, 1.5], [15., 7.], [10.1, 11.9]]],
        lines: &[&[[5.4, 6.6], [2., 10.], [5.8, 13.8], [7.4, 13.8], [10., 11.]], &[[6., 13.8], [14.5, 13.8]]],
    };
    pub(crate) const SELECT: Icon = lined(&[
        &[[2., 5.], [2., 2.], [5., 2.]], &[[11., 2.], [14., 2.], [14., 5.]], &[[14., 11.], [14., 14.], [11., 14.]],
        &[[5., 14.], [2., 14.], [2., 11.]], &[[6.7, 2.], [9.3, 2.]], &[[6.7, 14.], [9.3, 14.]], &[[2., 6.7], [2., 9.3]],
        &[[14., 6.7], [14., 9.3]],
    ]);
    pub(crate) const LASSO: Icon = lined(&[
        &[[5., 10.], [2.2, 8.2], [1.6, 5.6], [3.6, 3.], [8., 2.], [12.4, 3.], [14.4, 5.6], [13.2, 8.6], [9.4, 10.4], [5., 10.], [4., 11.6], [5.6, 13.], [4.4, 15.]],
    ]);
    pub(crate) const LINE: Icon = lined(&[&[[2.5, 13.5], [13.5, 2.5]]]);
    pub(crate) const RECTANGLE: Icon = lined(&[&[[8., 3.5], [14., 3.5], [14., 12.5], [2., 12.5], [2., 3.5], [8., 3.5]]]);
    pub(crate) const FLOOD: Icon = solid(&[
        &[[8., 1.], [12., 7.6], [12.8, 10.4], [11.8, 13.], [9.6, 14.6], [6.4, 14.6], [4.2, 13.], [3.2, 10.4], [4., 7.6]],
    ]);
    pub(crate) const LABEL: Icon = lined(&[&[[3., 5.], [3., 3.], [13., 3.], [13., 5.]], &[[8., 3.], [8., 13.5]], &[[5.5, 13.5], [10.5, 13.5]]]);
    pub(crate) const LEFT: Icon = lined(&[&[[10., 3.5], [5.5, 8.], [10., 12.5]]]);
    pub(crate) const RIGHT: Icon = lined(&[&[[6., 3.5], [10.5, 8.], [6., 12.5]]]);
    pub(crate) const UP: Icon = lined(&[&[[3.5, 10.], [8., 5.5], [12.5, 10.]]]);
    pub(crate) const DOWN: Icon = lined(&[&[[3.5, 6.], [8., 10.5], [12.5, 6.]]]);
    pub(crate) const FIT: Icon = lined(&[
        &[[2., 6.], [2., 2.], [6., 2.]], &[[10., 2.], [14., 2.], [14., 6.]], &[[14., 10.], [14., 14.], [10., 14.]],
        &[[6., 14.], [2., 14.], [2., 10.]], &[[2., 2.], [6.2, 6.2]], &[[14., 2.], [9.8, 6.2]], &[[14., 14.], [9.8, 9.8]],
        &[[2., 14.], [6.2, 9.8]],
    ]);
    pub(crate) const TURN_RIGHT: Icon = Icon {
        solids: &[&[[9., 1.], [14.5, 5.], [9., 9.]]],
        lines: &[&[[3., 14.], [3., 9.], [3.6, 7.], [5., 5.6], [7., 5.], [10., 5.]]],
    };
    pub(crate) const TURN_LEFT: Icon = Icon {
        solids: &[&[[7., 1.], [7., 9.], [1.5, 5.]]],
        lines: &[&[[13., 14.], [13., 9.], [12.4, 7.], [11., 5.6], [9., 5.], [6., 5.]]],
    };
    pub(crate) const FLIP_ACROSS: Icon =
        Icon { solids: &[&[[1., 3.], [6., 8.], [1., 13.]], &[[15., 3.], [15., 13.], [10., 8.]]], lines: &[&[[8., 1.], [8., 15.]]] };
    pub(crate) const FLIP_DOWN: Icon =
        Icon { solids: &[&[[3., 1.], [13., 1.], [8., 6.]], &[[3., 15.], [8., 10.], [13., 15.]]], lines: &[&[[1., 8.], [15., 8.]]] };
}

impl Icon {
    /// A button with no frame until it is pointed at or `is_on`.
    pub(super) fn button(&self, ui: &mut Ui, is_on: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(26.0, 24.0), Sense::click());
        let visuals = ui.style().interact_selectable(&response, is_on);
        if is_on || response.hovered() {
            ui.painter().rect_filled(rect, visuals.corner_radius, visuals.weak_bg_fill);
        }
        self.paint(ui, rect.center(), visuals.fg_stroke.color);
        response
    }

    fn paint(&self, ui: &Ui, center: Pos2, color: Color32) {
        let points = |outline: &Outline| outline.iter().map(|&[x, y]| center + vec2(x - 8.0, y - 8.0)).collect();
        for outline in self.solids {
            ui.painter().add(Shape::convex_polygon(points(outline), color, Stroke::NONE));
        }
        for line in self.lines {
            ui.painter().add(Shape::line(points(line), Stroke::new(1.5, color)));
        }
    }
}
