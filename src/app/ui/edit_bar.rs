//! The controls that float at the foot of the canvas for a selection or a piece.

use egui::{Align2, Ui, vec2};

use super::context::UiContext;
use super::widgets::{ROW_HEIGHT, divider, floating_frame, menu, menu_with_slider};
use super::{icons, menus};
use crate::app::keys;
use crate::base::geometry::Rect;
use crate::base::{number, text};
use crate::edit::Piece;
use crate::session::Action;

/// On a narrower canvas, in points, it would cover the panel. All of it is in the Edit menu too.
const LEAST_ROOM: f32 = 440.0;
/// From this width, a piece has buttons to nudge it.
const ROOM_FOR_NUDGES: f32 = 680.0;
const USUAL_WIDTH: f32 = 470.0;
const GAP: f32 = 10.0;

pub(super) fn show(ui: &Ui, context: &mut UiContext<'_>, canvas: egui::Rect) {
    let editor = &context.session.document().editor;
    let piece = editor.piece();
    if canvas.width() < LEAST_ROOM || (piece.is_none() && editor.selection().is_none()) {
        return;
    }
    // Its left end keeps still, and so do the buttons there when a click on one lifts the selection.
    let width = if canvas.width() >= ROOM_FOR_NUDGES { USUAL_WIDTH } else { LEAST_ROOM };
    let area = egui::Area::new(egui::Id::unique("edit bar")).pivot(Align2::LEFT_BOTTOM).constrain(false);
    area.fade_in(false).fixed_pos(canvas.center_bottom() - vec2(width / 2.0, 10.0)).show(ui.ctx(), |ui| {
        floating_frame(ui).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.set_height(ROW_HEIGHT);
                ui.spacing_mut().item_spacing.x = 1.0;
                turns_and_steps(ui, context);
                match (piece, editor.selection()) {
                    (Some(piece), _) => for_piece(ui, context, piece, canvas.width() >= ROOM_FOR_NUDGES),
                    (None, Some(rect)) => for_selection(ui, context, rect),
                    (None, None) => {}
                }
            });
        });
    });
}

fn for_selection(ui: &mut Ui, context: &mut UiContext<'_>, rect: &Rect) {
    divider(ui, GAP);
    ui.weak(format!("{} × {}", number::short(&rect.width), number::short(&rect.height)));
    divider(ui, GAP);
    context.text_button(ui, &keys::COPY, "Copy", false);
    context.text_button(ui, &keys::CUT, "Cut", false);
    context.text_button(ui, &keys::CLEAR, "Clear", false);
    menu_with_slider(ui, "More", |ui| menus::more_for_selection(ui, context));
    context.icon_button(ui, &keys::CANCEL, &icons::CLOSE, false);
}

fn for_piece(ui: &mut Ui, context: &mut UiContext<'_>, piece: &Piece, has_nudges: bool) {
    let document = context.session.document();
    let age = egui::Label::new(egui::RichText::new(format!("{:+}", piece.age)).weak());
    ui.add_sized([32.0, ROW_HEIGHT], age).on_hover_text("The generations that the piece has been advanced by");
    divider(ui, GAP);
    if has_nudges {
        context.icon_button(ui, &keys::NUDGE_LEFT, &icons::LEFT, false);
        context.icon_button(ui, &keys::NUDGE_UP, &icons::UP, false);
        context.icon_button(ui, &keys::NUDGE_DOWN, &icons::DOWN, false);
        context.icon_button(ui, &keys::NUDGE_RIGHT, &icons::RIGHT, false);
        divider(ui, GAP);
    }
    menu(ui, &format!("{:?}", piece.mode), |ui| menus::modes(ui, context, piece.mode)).on_hover_text("How it lands");
    if let Some(rule) = document.rule_on_offer()
        && ui.button(format!("Switch to {}", text::excerpt(&rule.to_string()))).clicked()
    {
        context.give(Action::SetRule(rule));
    }
    if document.editor.is_piece_following_pointer() {
        ui.weak("  Click to place  ");
    } else {
        context.text_button(ui, &keys::PUT_DOWN, "Put down", true);
    }
    if !piece.is_lifted() {
        context.icon_button(ui, &keys::CANCEL, &icons::CLOSE, false);
    }
}

fn turns_and_steps(ui: &mut Ui, context: &mut UiContext<'_>) {
    context.icon_button(ui, &keys::TURN_LEFT, &icons::TURN_LEFT, false);
    context.icon_button(ui, &keys::TURN_RIGHT, &icons::TURN_RIGHT, false);
    context.icon_button(ui, &keys::FLIP_ACROSS, &icons::FLIP_ACROSS, false);
    context.icon_button(ui, &keys::FLIP_DOWN, &icons::FLIP_DOWN, false);
    context.icon_button(ui, &keys::REWIND_PIECE, &icons::BACK, false);
    context.icon_button(ui, &keys::ADVANCE_PIECE, &icons::NEXT, false);
}
