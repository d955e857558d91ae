//! What the widgets read, and the buttons that give a key binding's command.

use egui::{Response, Ui};

use super::icons::Icon;
use crate::app::command::{Command, DialogKind, PanelKind};
use crate::app::keys::Binding;
use crate::app::viewport::Viewport;
use crate::render::ThemeColors;
use crate::session::Session;

pub(in crate::app) struct UiContext<'a> {
    pub session: &'a Session,
    pub viewport: &'a Viewport,
    pub colors: &'static ThemeColors,
    pub open_panel: Option<PanelKind>,
    pub open_dialog: Option<DialogKind>,
    pub fill_density: f64,
    /// Performed at the end of the frame, so that all of it shows one state.
    pub commands: &'a mut Vec<Command>,
}

impl UiContext<'_> {
    pub(super) fn give(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Makes a widget name the command and its key under the pointer, and give it at a click.
    pub(super) fn bind(&mut self, widget: Response, binding: &Binding) {
        if widget.clicked() {
            self.give((binding.command)());
        }
        widget.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(binding.label);
                ui.weak(binding.shortcut());
            });
        });
    }

    pub(super) fn icon_button(&mut self, ui: &mut Ui, binding: &Binding, icon: &Icon, is_on: bool) {
        self.bind(icon.button(ui, is_on), binding);
    }

    /// A button with no frame.
    pub(super) fn text_button(&mut self, ui: &mut Ui, binding: &Binding, text: &str, is_on: bool) {
        self.bind(ui.add(egui::Button::selectable(is_on, text)), binding);
    }

    pub(super) fn menu_items(&mut self, ui: &mut Ui, bindings: &[Binding]) {
        for binding in bindings {
            self.menu_toggle(ui, binding, false);
        }
    }

    pub(super) fn menu_toggle(&mut self, ui: &mut Ui, binding: &Binding, is_on: bool) {
        self.labelled_menu_item(ui, binding, binding.label, is_on);
    }

    pub(super) fn labelled_menu_item(&mut self, ui: &mut Ui, binding: &Binding, label: &str, is_on: bool) {
        let button = egui::Button::selectable(is_on, label);
        if let Some(reason) = (binding.command)().why_not_here() {
            ui.add_enabled(false, button.shortcut_text(reason));
        } else if ui.add(button.shortcut_text(binding.shortcut())).clicked() {
            self.give((binding.command)());
            ui.close();
        }
    }
}
