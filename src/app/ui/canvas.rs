//! What egui draws over the cells: outlines, the legend, and the controls for a selection or a paste.

use egui::{Align2, CursorIcon, Painter, Stroke, StrokeKind, Ui, vec2};

use super::context::UiContext;
use super::outliner::{Outliner, overlap};
use super::widgets::{ROW_HEIGHT, divider, floating_frame, menu_with_slider};
use super::{icons, menus};
use crate::app::{appearance, keys};
use crate::base::geometry::{Point, Rect};
use crate::base::number;
use crate::edit::PasteMode;
use crate::render::ThemeColors;
use crate::session::{Action, Tool};

/// More outlines than this would hide the cells, and slow the frames.
const MOST_HIGHLIGHTS: usize = 5000;
/// On a smaller canvas, in points, these would cover the bars and panels.
pub(super) const LEGEND_ROOM: egui::Vec2 = vec2(250.0, 230.0);
const EDIT_BAR_ROOM: f32 = 400.0;
/// The cell under the pencil is outlined from this many pixels a cell.
const CURSOR_PIXELS: f64 = 4.0;

pub(in crate::app) fn show(ui: &mut Ui, context: &mut UiContext<'_>, canvas: egui::Rect, highlights: &[Rect]) {
    let editor = &context.session.document().editor;
    let colors = context.colors;
    let outliner = Outliner { painter: ui.painter_at(canvas), canvas, navigator: &context.viewport.navigator };
    let in_view = outliner.navigator.camera.cells_in_view(0.0);
    for rect in highlights.iter().filter(|rect| overlap(rect, &in_view).is_some()).take(MOST_HIGHLIGHTS) {
        outliner.outline(rect, colors.warning, 0.18, 2.0);
    }
    if let Some(selection) = editor.selection() {
        outliner.outline(selection, colors.accent, 0.12, 0.0);
    }
    if let Some(ghost) = editor.ghost() {
        outliner.outline(&ghost.rect, colors.worked, 0.06, 0.0);
    }
    if let Some(cell) = context.viewport.mouse.cell() {
        show_cursor(ui, context, &outliner, cell);
    }
    show_legend(ui, context, canvas);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        show_drop_hint(&outliner.painter, canvas, colors);
    }
    // All but the paste modes are in the Edit menu too.
    if editor.is_pasting() || (editor.selection().is_some() && canvas.width() >= EDIT_BAR_ROOM) {
        egui::Area::new(egui::Id::unique(("edit bar", editor.is_pasting())))
            .pivot(Align2::CENTER_BOTTOM)
            .fade_in(false)
            .fixed_pos(canvas.center_bottom() - vec2(0.0, 10.0))
            .show(ui.ctx(), |ui| {
                floating_frame(ui).show(ui, |ui| ui.horizontal(|ui| edit_bar(ui, context)));
            });
    }
}

fn show_cursor(ui: &Ui, context: &UiContext<'_>, outliner: &Outliner<'_>, cell: &Point) {
    let editor = &context.session.document().editor;
    let camera = &context.viewport.navigator.camera;
    let is_drawing = matches!(editor.tool(), Tool::Draw | Tool::Erase) && !editor.is_pasting();
    if is_drawing && camera.pixels_across(0) >= CURSOR_PIXELS {
        outliner.outline(&Rect::new(cell.x.clone(), cell.y.clone(), 1, 1), context.colors.accent, 0.0, 0.0);
    }
    let is_on_selection = editor.tool() == Tool::Select && editor.selection().is_some_and(|rect| rect.contains(cell));
    let icon = if context.viewport.mouse.is_panning() {
        CursorIcon::Grabbing
    } else if editor.primary_button_pans() {
        CursorIcon::Grab
    } else if is_drawing && camera.level() > 0 {
        CursorIcon::NotAllowed
    } else if is_on_selection || editor.is_pasting() {
        CursorIcon::Move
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

fn edit_bar(ui: &mut Ui, context: &mut UiContext<'_>) {
    const GAP: f32 = 10.0;
    let editor = &context.session.document().editor;
    ui.set_height(ROW_HEIGHT);
    ui.spacing_mut().item_spacing.x = 1.0;
    if editor.is_pasting() {
        ui.weak("Click to place");
        divider(ui, GAP);
        for (mode, name, meaning) in [
            (PasteMode::Or, "Or", "Add the occupied cells"),
            (PasteMode::Copy, "Copy", "Replace the whole rectangle"),
            (PasteMode::Xor, "Xor", "Toggle the cells beneath"),
        ] {
            if ui.selectable_label(editor.paste_mode() == mode, name).on_hover_text(meaning).clicked() {
                context.give(Action::SetPasteMode(mode));
            }
        }
    } else if let Some(rect) = editor.selection() {
        ui.weak(format!("{} × {}", number::short(&rect.width), number::short(&rect.height)));
        divider(ui, GAP);
        for binding in [keys::COPY, keys::CUT, keys::CLEAR] {
            context.text_button(ui, &binding, binding.label, false);
        }
        menu_with_slider(ui, "More", |ui| menus::more_for_selection(ui, context));
    }
    divider(ui, GAP);
    context.icon_button(ui, &keys::TURN_LEFT, &icons::TURN_LEFT, false);
    context.icon_button(ui, &keys::TURN_RIGHT, &icons::TURN_RIGHT, false);
    context.icon_button(ui, &keys::FLIP_ACROSS, &icons::FLIP_ACROSS, false);
    context.icon_button(ui, &keys::FLIP_DOWN, &icons::FLIP_DOWN, false);
    divider(ui, GAP);
    context.icon_button(ui, &keys::CANCEL, &icons::CLOSE, false);
}
