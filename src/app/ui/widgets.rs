//! Small widgets and layouts that the bars, panels and dialogs share.

use std::fmt::Display;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Layout, Margin, PopupCloseBehavior, Response, RichText, Ui};

use super::icons;
use crate::base::number;

/// The height of an icon button, and so of a row of controls.
pub(crate) const ROW_HEIGHT: f32 = 24.0;

/// Whether the window is a phone's, and narrower than a desktop's can be made.
pub(crate) fn is_narrow(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < 479.0
}

/// A number in short, and exactly when it is pointed at. A click copies it.
pub(crate) fn big_number(ui: &mut Ui, number: &impl Display) -> Response {
    let label = ui.add(egui::Label::new(number::short(number)).sense(egui::Sense::click()));
    if label.clicked() {
        ui.ctx().copy_text(number.to_string());
    }
    label.on_hover_ui(|ui| {
        ui.add(egui::Label::new(number::grouped(number)).wrap());
        ui.label(RichText::new("Click to copy").small().weak());
    })
}

/// A row as high as an icon, with everything centred in it.
pub(crate) fn row<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    let size = egui::vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), add).inner
}

/// Fills the rest of a row from its right end.
pub(crate) fn from_right<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), add).inner
}

/// Fills what [`from_right`] has left of a row, from its left end.
pub(crate) fn from_left<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::left_to_right(Align::Center), add).inner
}

/// The top of a panel or a dialog. Returns its close button.
pub(crate) fn heading(ui: &mut Ui, title: &str) -> Response {
    row(ui, |ui| {
        ui.heading(title);
        from_right(ui, |ui| icons::CLOSE.button(ui, false).on_hover_text("Close"))
    })
}

/// A short upright line between groups of controls.
pub(crate) fn divider(ui: &mut Ui, spacing: f32) {
    ui.add(egui::Separator::default().spacing(spacing).shrink(4.0));
}

/// The frame of whatever floats over the canvas.
pub(crate) fn floating_frame(ui: &Ui) -> egui::Frame {
    egui::Frame::popup(ui.style()).corner_radius(8).inner_margin(Margin::symmetric(10, 5))
}

/// A menu with no frame at rest, which scrolls in a low window.
pub(crate) fn menu(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) -> Response {
    menu_closed_by(ui, title, PopupCloseBehavior::CloseOnClick, add)
}

/// A menu that stays open while a slider in it is used. Its items must close it themselves.
pub(crate) fn menu_with_slider(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) -> Response {
    menu_closed_by(ui, title, PopupCloseBehavior::CloseOnClickOutside, add)
}

fn menu_closed_by(ui: &mut Ui, title: &str, closing: PopupCloseBehavior, add: impl FnOnce(&mut Ui)) -> Response {
    let button = MenuButton::from_button(egui::Button::new(title).frame_when_inactive(false))
        .config(MenuConfig::new().close_behavior(closing));
    let height = ui.ctx().content_rect().height() - 80.0;
    let (response, _) = button.ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().icon_spacing = 12.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().button_padding = egui::vec2(8.0, 3.0);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, add);
    });
    response
}
