//! Asking which of a zip archive's patterns to open.

use std::path::PathBuf;

use egui::{Button, Key, Modifiers, Ui};

use super::modal::{self, Choice, Decision};
use crate::app::ui::widgets::ROW_HEIGHT;
use crate::base::text::printable;
use crate::format::BundleChoice;
use crate::session::file_name;

pub(super) struct BundleDialog {
    choice: BundleChoice,
    /// A place among its names.
    selected: usize,
}

impl BundleDialog {
    pub(super) fn new(choice: BundleChoice) -> Self {
        Self { choice, selected: 0 }
    }

    /// A click on a name opens it. The arrow keys move among them, for Enter.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Decision<PathBuf> {
        let names = &self.choice.names;
        ui.weak(format!("{} holds {} patterns.", file_name(&self.choice.bundle), names.len()));
        let before = self.selected;
        ui.input_mut(|input| {
            let down = input.count_and_consume_key(Modifiers::NONE, Key::ArrowDown);
            let up = input.count_and_consume_key(Modifiers::NONE, Key::ArrowUp);
            self.selected = (self.selected + down).saturating_sub(up).min(names.len() - 1);
        });

        let mut clicked = None;
        let height = (ui.ctx().content_rect().height() - 200.0).clamp(ROW_HEIGHT, 400.0);
        let mut list = egui::ScrollArea::vertical().max_height(height);
        if self.selected != before {
            list = list.vertical_scroll_offset((self.selected as f32 * ROW_HEIGHT - height / 2.0).max(0.0));
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            list.show_rows(ui, ROW_HEIGHT, names.len(), |ui, rows| {
                for index in rows {
                    let line =
                        Button::selectable(index == self.selected, (printable(&names[index]), egui::Atom::grow()));
                    if ui.add(line.truncate().min_size(egui::vec2(ui.available_width(), ROW_HEIGHT))).clicked() {
                        clicked = Some(index);
                    }
                }
            });
        });
        match (clicked, modal::confirm_or_cancel(ui, "Open")) {
            (Some(index), _) => Decision::Made(self.choice.path_of(&names[index])),
            (None, Some(Choice::Confirm)) => Decision::Made(self.choice.path_of(&names[self.selected])),
            (None, Some(Choice::Cancel)) => Decision::Cancelled,
            (None, None) => Decision::Pending,
        }
    }
}
