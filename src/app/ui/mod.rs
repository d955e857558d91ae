//! The bars, menus, dialogs and cards around the canvas. They read the desk, and order commands from it.

mod canvas;
mod dialogs;
mod help;
mod icons;
mod menus;
mod notices;
mod status;
mod transport;

use std::fmt::Display;

use egui::{Align, Layout, Margin, Panel, Response, RichText, Ui};
use glam::{UVec2, Vec2};

pub(super) use dialogs::{dialog, dialog_buttons};
pub(super) use notices::Notices;

use super::desk::Desk;
use super::keys::{Binding, Command};
use super::panels::Panels;
use crate::base::number;
use crate::render::Theme;
use icons::Icon;

/// What the widgets remember from frame to frame.
#[derive(Default)]
pub(super) struct Controls {
    theme: Option<Theme>,
    panels: Panels,
    dialogs: dialogs::Dialogs,
}

impl Controls {
    /// Lays out a window of `size` pixels, `seconds` after the last.
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk, size: UVec2, seconds: f64) {
        let (ctx, theme) = (ui.ctx().clone(), desk.look().theme);
        if self.theme.replace(theme) != Some(theme) {
            theme.apply(&ctx);
            ui.set_style(ctx.global_style());
        }
        // The renderer fills everything around the canvas.
        let bar = |top, bottom| egui::Frame::new().inner_margin(Margin { left: 8, right: 8, top, bottom });
        Panel::top("menus").exact_size(32.0).frame(bar(4, 4)).show(ui, |ui| menus::show(ui, desk));
        Panel::bottom("transport").exact_size(53.0).frame(bar(4, 0)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            transport::show(ui, desk);
            status::show(ui, desk);
        });
        self.panels.turn_to(desk.panel);
        if let Some(tab) = desk.panel {
            let widths = 300.0..=(ui.available_width() * 0.6).clamp(300.0, 640.0);
            Panel::right("panel").default_size(340.0).size_range(widths).frame(bar(8, 8).inner_margin(10)).show(
                ui,
                |ui| {
                    if heading(ui, tab.title()) {
                        desk.order(Command::TogglePanel(tab));
                    }
                    self.panels.show(ui, desk, tab);
                    ui.take_available_space();
                },
            );
        }

        let (canvas, scale) = (ui.available_rect_before_wrap(), ctx.pixels_per_point());
        let pixel = |point: egui::Pos2| (Vec2::new(point.x, point.y) * scale).round().as_uvec2().min(size);
        desk.locate_pointer(&ctx);
        desk.place_canvas(
            pixel(canvas.min),
            pixel(canvas.max).saturating_sub(pixel(canvas.min)),
            scale.into(),
            seconds,
        );
        canvas::show(ui, desk, canvas, self.panels.highlights());
        notices::show(&ctx, desk, canvas);
        self.dialogs.show(&ctx, desk);
    }
}

/// A number in short, and exactly when it is pointed at. A click copies it.
pub(super) fn big_number(ui: &mut Ui, number: &impl Display) -> Response {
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
fn row(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 24.0), Layout::left_to_right(Align::Center), add);
}

/// The top of a panel or a dialog. Returns whether its close button was clicked.
fn heading(ui: &mut Ui, title: &str) -> bool {
    let mut is_closed = false;
    row(ui, |ui| {
        ui.heading(title);
        from_right(ui, |ui| is_closed = icons::CLOSE.button(ui, false).on_hover_text("Close").clicked());
    });
    is_closed
}

/// Fills the rest of a row from its right end.
fn from_right(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), add);
}

/// The frame of whatever floats over the canvas.
fn card(ui: &Ui) -> egui::Frame {
    egui::Frame::popup(ui.style()).corner_radius(8).inner_margin(Margin::symmetric(10, 5))
}

impl Binding {
    /// Names the command and its key under the pointer, and orders it at a click.
    fn attach(&self, response: Response, desk: &Desk) {
        if response.clicked() {
            desk.order((self.command)());
        }
        response.on_hover_ui(|ui| {
            ui.horizontal(|ui| (ui.label(self.label), ui.weak(self.shortcut())));
        });
    }

    fn icon(&self, ui: &mut Ui, desk: &Desk, icon: &Icon, is_on: bool) {
        self.attach(icon.button(ui, is_on), desk);
    }

    /// A button with a word and no frame.
    fn word(&self, ui: &mut Ui, desk: &Desk, word: &str, is_on: bool) {
        self.attach(ui.add(egui::Button::selectable(is_on, word)), desk);
    }

    /// A line of a menu.
    fn item(&self, ui: &mut Ui, desk: &Desk) {
        self.labelled_item(ui, desk, self.label, false);
    }

    fn switch(&self, ui: &mut Ui, desk: &Desk, is_on: bool) {
        self.labelled_item(ui, desk, self.label, is_on);
    }

    fn labelled_item(&self, ui: &mut Ui, desk: &Desk, label: &str, is_on: bool) {
        if ui.add(egui::Button::selectable(is_on, label).shortcut_text(self.shortcut())).clicked() {
            desk.order((self.command)());
        }
    }
}
