//! A tab for each open pattern, shown once there are two.

use egui::{Button, Ui};

use super::context::UiContext;
use super::icons;
use super::widgets::row;
use crate::app::keys;
use crate::base::text::excerpt;
use crate::session::{Action, Document};

pub(in crate::app) fn show(ui: &mut Ui, context: &mut UiContext<'_>) {
    let bar =
        egui::ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    ui.style_mut().always_scroll_the_only_direction = true;
    bar.show(ui, |ui| {
        row(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for document in context.session.documents() {
                tab(ui, context, document);
                ui.add_space(8.0);
            }
            context.icon_button(ui, &keys::NEW_TAB, &icons::PLUS, false);
        });
    });
}

fn tab(ui: &mut Ui, context: &mut UiContext<'_>, document: &Document) {
    let id = document.id();
    let is_in_front = id == context.session.document().id();
    let mark = if document.has_unsaved_edits() { " •" } else { "" };
    let name = ui.add(Button::selectable(is_in_front, excerpt(&document.name()) + mark));
    let close = icons::CLOSE.button(ui, false);
    // Only when it comes to the front, so that the bar can be scrolled away from it.
    let memory = egui::Id::unique("front tab");
    if is_in_front && ui.data(|data| data.get_temp(memory)) != Some(id) {
        ui.data_mut(|data| data.insert_temp(memory, id));
        ui.scroll_to_rect(name.rect.union(close.rect), None);
    }
    if name.clicked() || name.middle_clicked() || close.clicked() {
        context.give(Action::ShowTab(id));
    }
    if name.middle_clicked() {
        context.give(Action::CloseTab);
    }
    context.bind(close, &keys::CLOSE_TAB);
}
