//! What egui draws over the cells: outlines, the legend, and the controls for a selection or a paste.

use egui::{Align2, Color32, CursorIcon, Pos2, Stroke, StrokeKind, Ui, vec2};
use glam::DVec2;

use super::{card, icons, menus};
use crate::app::desk::Desk;
use crate::app::keys;
use crate::base::geometry::{Point, Rect};
use crate::base::number;
use crate::edit::PasteMode;
use crate::session::{Action, Tool};

/// An outline is at least this many points across, so that it can be found from far out.
const LEAST_OUTLINE: f32 = 5.0;
/// More outlines than this would hide the cells, and slow the frames.
const MOST_HIGHLIGHTS: usize = 5000;
/// On a smaller canvas, in points, these would cover the bars and panels.
pub(super) const LEGEND_ROOM: egui::Vec2 = vec2(250.0, 230.0);
const EDIT_BAR_ROOM: f32 = 400.0;
/// The cell under the pencil is outlined from this many pixels a cell.
const CURSOR_PIXELS: f64 = 4.0;

pub(super) fn show(ui: &mut Ui, desk: &Desk, canvas: egui::Rect, highlights: &[Rect]) {
    let (workbench, colors, camera) = (&desk.workbench, desk.colors(), &desk.navigator.camera);
    let painter = ui.painter_at(canvas);
    let outline = |rect: &Rect, color: Color32, tint: f32, margin: f32| {
        let [low, high] = [rect.top_left(), Point::new(rect.right(), rect.bottom())].map(|corner| {
            let reach = DVec2::splat(64.0);
            let pixel = (camera.position_of(&corner) - 0.5).ceil().clamp(-reach, camera.size().as_dvec2() + reach);
            Pos2::from(((pixel + desk.canvas_corner.as_dvec2()) / desk.navigator.scale).as_vec2().to_array())
        });
        let shape = egui::Rect::from_min_max(low, high).expand(margin);
        let shape = egui::Rect::from_center_size(shape.center(), shape.size().max(egui::Vec2::splat(LEAST_OUTLINE)));
        if canvas.intersects(shape) {
            painter.rect(shape, margin, color.gamma_multiply(tint), Stroke::new(1.0, color), StrokeKind::Outside);
        }
    };
    let [first, last] = [DVec2::ZERO, camera.size().as_dvec2()].map(|pixel| camera.cell_at(pixel));
    let is_near =
        |rect: &&Rect| rect.left <= last.x && rect.top <= last.y && rect.right() > first.x && rect.bottom() > first.y;
    highlights.iter().filter(is_near).take(MOST_HIGHLIGHTS).for_each(|rect| outline(rect, colors.warning, 0.18, 2.0));
    workbench.selection().inspect(|rect| outline(rect, colors.accent, 0.12, 0.0));
    workbench.ghost().inspect(|clip| outline(&clip.rect, colors.worked, 0.06, 0.0));

    if let Some(cell) = &desk.mouse.cell {
        let (rect, can_draw) = (Rect::new(cell.x.clone(), cell.y.clone(), 1, 1), camera.level() == 0);
        let is_drawing = matches!(workbench.tool(), Tool::Draw | Tool::Erase) && !workbench.is_pasting();
        if is_drawing && camera.pixels_across(0) >= CURSOR_PIXELS {
            outline(&rect, colors.accent, 0.0, 0.0);
        }
        let is_on_selection = workbench.tool() == Tool::Select
            && workbench.selection().is_some_and(|selection| selection.encloses(&rect));
        ui.ctx().set_cursor_icon(match () {
            () if desk.mouse.is_panning() => CursorIcon::Grabbing,
            () if workbench.primary_button_pans() => CursorIcon::Grab,
            () if is_drawing && !can_draw => CursorIcon::NotAllowed,
            () if is_on_selection || workbench.is_pasting() => CursorIcon::Move,
            () => CursorIcon::Crosshair,
        });
    }
    if let Some(legend) = desk.legend().filter(|_| canvas.width() >= LEGEND_ROOM.x && canvas.height() >= LEGEND_ROOM.y)
    {
        // A layer of its own keeps clicks from the cells beneath.
        let area = egui::Area::new(egui::Id::unique("legend")).fixed_pos(canvas.min).fade_in(false);
        area.show(ui.ctx(), |ui| legend.show(ui, canvas, colors, &desk.scene.shading));
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect(
            canvas.shrink(8.0),
            8,
            colors.canvas.gamma_multiply(0.7),
            Stroke::new(2.0, colors.accent),
            StrokeKind::Inside,
        );
        painter.text(
            canvas.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            egui::FontId::proportional(24.0),
            colors.text,
        );
    }
    // All but the paste modes are in the Edit menu too.
    if workbench.is_pasting() || (workbench.selection().is_some() && canvas.width() >= EDIT_BAR_ROOM) {
        let area = egui::Area::new(egui::Id::unique(("edit bar", workbench.is_pasting())))
            .pivot(Align2::CENTER_BOTTOM)
            .fade_in(false);
        area.fixed_pos(canvas.center_bottom() - vec2(0.0, 10.0)).show(ui.ctx(), |ui| {
            card(ui).show(ui, |ui| ui.horizontal(|ui| edit_bar(ui, desk)));
        });
    }
}

fn edit_bar(ui: &mut Ui, desk: &Desk) {
    let workbench = &desk.workbench;
    ui.set_height(24.0);
    ui.spacing_mut().item_spacing.x = 1.0;
    let gap = |ui: &mut Ui| ui.add(egui::Separator::default().spacing(10.0).shrink(4.0));
    if workbench.is_pasting() {
        ui.weak("Click to place");
        gap(ui);
        for (mode, name, meaning) in [
            (PasteMode::Or, "Or", "Add the live cells"),
            (PasteMode::Copy, "Copy", "Replace the whole rectangle"),
            (PasteMode::Xor, "Xor", "Toggle the cells beneath"),
        ] {
            if ui.selectable_label(workbench.paste_mode() == mode, name).on_hover_text(meaning).clicked() {
                desk.order(Action::SetPasteMode(mode));
            }
        }
    } else if let Some(rect) = workbench.selection() {
        ui.weak(format!("{} × {}", number::short(&rect.width), number::short(&rect.height)));
        gap(ui);
        [keys::COPY, keys::CUT, keys::CLEAR].iter().for_each(|binding| binding.word(ui, desk, binding.label, false));
        menus::menu(ui, "More", |ui| menus::more_for_selection(ui, desk));
    }
    gap(ui);
    keys::TURN_LEFT.icon(ui, desk, &icons::TURN_LEFT, false);
    keys::TURN_RIGHT.icon(ui, desk, &icons::TURN_RIGHT, false);
    keys::FLIP_ACROSS.icon(ui, desk, &icons::FLIP_ACROSS, false);
    keys::FLIP_DOWN.icon(ui, desk, &icons::FLIP_DOWN, false);
    gap(ui);
    keys::CANCEL.icon(ui, desk, &icons::CLOSE, false);
}
