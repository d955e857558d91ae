//! The line at the top of the canvas that says how far the preview looks, and what the scene comes to.

use egui::{Align2, DragValue, Label, RichText, Ui, vec2};

use super::context::UiContext;
use super::icons;
use super::widgets::{divider, floating_frame, from_left, from_right, row};
use crate::app::keys;
use crate::session::{Action, Previewer};

const WIDTH: f32 = 800.0;

pub(super) fn show(ui: &Ui, context: &mut UiContext<'_>, canvas: egui::Rect) {
    let previewer = &context.session.document().previewer;
    if !previewer.is_on() {
        return;
    }
    let area = egui::Area::new(egui::Id::unique("preview bar")).pivot(Align2::CENTER_TOP).fade_in(false);
    area.fixed_pos(canvas.center_top() + vec2(0.0, 10.0)).show(ui.ctx(), |ui| {
        floating_frame(ui).show(ui, |ui| {
            ui.set_width(WIDTH.min(canvas.width() - 40.0).max(0.0));
            row(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                generations(ui, context, previewer.generations());
                divider(ui, 10.0);
                from_right(ui, |ui| {
                    context.icon_button(ui, &keys::PREVIEW, &icons::CLOSE, false);
                    from_left(ui, |ui| ui.add(Label::new(outcome(context)).truncate()));
                });
            });
        });
    });
}

fn generations(ui: &mut Ui, context: &mut UiContext<'_>, mut generations: u64) {
    context.icon_button(ui, &keys::PREVIEW_NEARER, &icons::MINUS, false);
    let field = DragValue::new(&mut generations).range(1..=Previewer::MOST_GENERATIONS).suffix(" ahead");
    if ui.add(field).on_hover_text("Generations to look ahead. Drag, or click and type.").changed() {
        context.give(Action::SetPreviewGenerations(generations));
    }
    context.icon_button(ui, &keys::PREVIEW_FURTHER, &icons::PLUS, false);
}

fn outcome(context: &UiContext<'_>) -> RichText {
    let colors = context.colors;
    match context.session.document().previewer.outcome() {
        _ if context.session.status().is_running => RichText::new("pause to see the future").weak(),
        Some(Ok(outcome)) if outcome.is_clean => RichText::new(&outcome.text).color(colors.future),
        Some(Ok(outcome)) => RichText::new(&outcome.text).color(colors.warning),
        Some(Err(error)) => RichText::new(error.to_string()).color(colors.error),
        None => RichText::new("…").weak(),
    }
}
