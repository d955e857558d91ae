//! The frame and the buttons that all dialogs share.

use egui::{Key, Ui};

use crate::app::ui::widgets::{ROW_HEIGHT, from_right, heading, row};

/// Where a dialog stands after a frame.
pub(super) enum Decision<T> {
    Pending,
    Made(T),
    Cancelled,
}

/// The two buttons of most dialogs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    Confirm,
    Cancel,
}

/// Escape, the close button or a click outside cancels the dialog.
pub(super) fn show<T>(
    egui: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> Decision<T>,
) -> Decision<T> {
    let id = egui::Id::unique(("dialog", title));
    let frame = egui::Frame::window(&egui.global_style());
    let modal = egui::Modal::new(id).area(egui::Modal::default_area(id).fade_in(false)).frame(frame).show(egui, |ui| {
        ui.set_width(width.min(egui.content_rect().width() - 48.0).max(100.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        let close_button = heading(ui, title);
        (close_button, contents(ui))
    });
    let is_dismissed = modal.should_close();
    let (close_button, decision) = modal.inner;
    match decision {
        Decision::Pending if is_dismissed || close_button.clicked() => Decision::Cancelled,
        decision => decision,
    }
}

/// The value of the button that was chosen. Enter chooses the first, unless another has the keyboard.
pub(super) fn buttons<T: Copy>(ui: &mut Ui, choices: &[(T, &str)]) -> Option<T> {
    let mut clicked = None;
    row(ui, |ui| {
        from_right(ui, |ui| {
            for (index, &(value, label)) in choices.iter().enumerate().rev() {
                let button = egui::Button::new(label).selected(index == 0).min_size(egui::vec2(72.0, ROW_HEIGHT));
                if ui.add(button).clicked() {
                    clicked = Some(value);
                }
            }
        });
    });
    let is_entered = ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    if clicked.is_none() && is_entered { choices.first().map(|&(value, _)| value) } else { clicked }
}

pub(super) fn confirm_or_cancel(ui: &mut Ui, confirm: &str) -> Option<Choice> {
    buttons(ui, &[(Choice::Confirm, confirm), (Choice::Cancel, "Cancel")])
}
