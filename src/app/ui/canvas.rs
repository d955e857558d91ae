//! What egui draws over the cells: outlines, guides, the legend, and the bars that float there.

use egui::{Align2, CursorIcon, Painter, Stroke, StrokeKind, Ui, vec2};

use super::context::UiContext;
use super::outliner::{Outliner, overlap};
use super::{caption, edit_bar, guides, preview_bar};
use crate::app::appearance;
use crate::base::geometry::{Point, Rect};
use crate::render::ThemeColors;
use crate::session::Tool;

/// More outlines than this would hide the cells, and slow the frames.
const MOST_HIGHLIGHTS: usize = 5000;
/// On a smaller canvas, in points, these would cover the bars and panels.
pub(super) const LEGEND_ROOM: egui::Vec2 = vec2(250.0, 230.0);
/// The cell under the pencil is outlined from this many pixels a cell.
const CURSOR_PIXELS: f64 = 4.0;

pub(in crate::app) fn show(ui: &mut Ui, context: &mut UiContext<'_>, canvas: egui::Rect, highlights: &[Rect]) {
    let document = context.session.document();
    let editor = &document.editor;
    let colors = context.colors;
    let outliner = Outliner { painter: ui.painter_at(canvas), canvas, navigator: &context.viewport.navigator };
    let in_view = outliner.navigator.camera.cells_in_view(0.0);
    for rect in highlights.iter().filter(|rect| overlap(rect, &in_view).is_some()).take(MOST_HIGHLIGHTS) {
        outliner.outline(rect, colors.warning, 0.18, 2.0);
    }
    guides::lanes(&outliner, document.previewer.lanes(), colors.future);
    guides::symmetry(&outliner, editor.symmetry(), colors.warning);
    match (editor.piece(), editor.region()) {
        (Some(piece), _) => outliner.outline(&piece.clip.rect, colors.worked, 0.06, 0.0),
        // The renderer tints a mask's cells.
        (None, Some(region)) if region.mask.is_some() => {
            outliner.outline(&region.rect, colors.accent.gamma_multiply(0.4), 0.0, 0.0);
        }
        (None, Some(region)) => outliner.outline(&region.rect, colors.accent, 0.12, 0.0),
        (None, None) => {}
    }
    outliner.closed_path(editor.lasso(), colors.accent);
    guides::labels(&outliner, document.labels(), colors);
    if let Some(cell) = context.viewport.mouse.cell() {
        show_cursor(ui, context, &outliner, cell);
    }
    show_legend(ui, context, canvas);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        show_drop_hint(&outliner.painter, canvas, colors);
    }
    preview_bar::show(ui, context, canvas);
    edit_bar::show(ui, context, canvas);
    caption::show(ui, context, canvas);
}

fn show_cursor(ui: &Ui, context: &UiContext<'_>, outliner: &Outliner<'_>, cell: &Point) {
    let editor = &context.session.document().editor;
    let camera = &context.viewport.navigator.camera;
    let is_drawing = editor.tool().draws() && editor.piece().is_none();
    if is_drawing && camera.pixels_across(0) >= CURSOR_PIXELS {
        outliner.outline(&Rect::new(cell.x.clone(), cell.y.clone(), 1, 1), context.colors.accent, 0.0, 0.0);
    }
    let icon = if context.viewport.mouse.is_panning() {
        CursorIcon::Grabbing
    } else if editor.primary_button_pans() {
        CursorIcon::Grab
    } else if is_drawing && camera.level() > 0 {
        CursorIcon::NotAllowed
    } else if editor.can_grab() {
        CursorIcon::Move
    } else if editor.tool() == Tool::Label {
        CursorIcon::Text
    } else {
        CursorIcon::Crosshair
    };
    ui.ctx().set_cursor_icon(icon);
}

fn show_legend(ui: &Ui, context: &UiContext<'_>, canvas: egui::Rect) {
    let has_room = canvas.width() >= LEGEND_ROOM.x && canvas.height() >= LEGEND_ROOM.y;
    if has_room && let Some(legend) = appearance::legend(context.session) {
        // A layer of its own keeps clicks from the cells beneath.
        let area = egui::Area::new(egui::Id::unique("legend")).fixed_pos(canvas.min).fade_in(false);
        area.show(ui.ctx(), |ui| legend.show(ui, canvas, context.colors, context.viewport.scene.shading()));
    }
}

fn show_drop_hint(painter: &Painter, canvas: egui::Rect, colors: &ThemeColors) {
    let border = Stroke::new(2.0, colors.accent);
    painter.rect(canvas.shrink(8.0), 8, colors.canvas.gamma_multiply(0.7), border, StrokeKind::Inside);
    let font = egui::FontId::proportional(24.0);
    painter.text(canvas.center(), Align2::CENTER_CENTER, "Drop to open", font, colors.text);
}
