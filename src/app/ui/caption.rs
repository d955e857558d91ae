//! The card that says what the showpiece is, and how to begin.

use egui::{Align2, Label, Ui, vec2};

use super::context::UiContext;
use super::icons;
use super::widgets::{floating_frame, from_right, row};
use crate::app::command::Command;
use crate::app::keys;

const WIDTH: f32 = 340.0;

pub(super) fn show(ui: &Ui, context: &mut UiContext<'_>, canvas: egui::Rect) {
    let document = context.session.document();
    let is_editing = document.has_unsaved_edits() || document.editor.selection().is_some();
    let has_room = canvas.width() >= WIDTH + 60.0 && canvas.height() >= 300.0;
    if !context.viewport.has_caption || is_editing || document.editor.piece().is_some() || !has_room {
        return;
    }
    let area = egui::Area::new(egui::Id::unique("caption")).pivot(Align2::LEFT_BOTTOM).fade_in(false);
    area.fixed_pos(canvas.left_bottom() + vec2(10.0, -10.0)).show(ui.ctx(), |ui| {
        floating_frame(ui).inner_margin(12).show(ui, |ui| {
            ui.set_width(WIDTH);
            row(ui, |ui| {
                ui.heading(document.name());
                if from_right(ui, |ui| icons::CLOSE.button(ui, false).on_hover_text("Close")).clicked() {
                    context.give(Command::CloseCaption);
                }
            });
            if let Some(comment) = document.status().version.metadata.comments.first() {
                ui.add(Label::new(comment).wrap());
            }
            ui.weak("Scroll to zoom, drag to pan, and right-drag to draw.");
            row(ui, |ui| {
                let tour = ui.add(egui::Button::new("Take the tour").selected(true));
                if tour.clicked() {
                    context.give(Command::CloseCaption);
                }
                context.bind(tour, &keys::TOUR);
                context.bind(ui.button("More patterns"), &keys::LIBRARY);
                context.bind(ui.button("Keys"), &keys::HELP);
            });
        });
    });
}
