//! The top bar: menus, tools and panels.

use egui::Ui;

use super::{from_right, icons, row};
use crate::app::desk::{Desk, Dialog};
use crate::app::keys::{self, Binding, Command};
use crate::app::panels::Tab;
use crate::base::text::printable;
use crate::session::{Action, Setting, ThemeName, Tool};
use crate::sim::Speed;

/// In a narrower bar the panels share one menu.
const TABS_WIDTH: f32 = 350.0;

pub(super) fn show(ui: &mut Ui, desk: &Desk) {
    row(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        menu(ui, "File", |ui| file(ui, desk));
        menu(ui, "Edit", |ui| edit(ui, desk));
        menu(ui, "View", |ui| view(ui, desk));
        menu(ui, "Run", |ui| run(ui, desk));
        ui.add(egui::Separator::default().spacing(12.0).shrink(4.0));
        for (binding, icon, tool) in [
            (keys::PAN, icons::PAN, Tool::Pan),
            (keys::DRAW, icons::DRAW, Tool::Draw),
            (keys::ERASE, icons::ERASE, Tool::Erase),
            (keys::SELECT, icons::SELECT, Tool::Select),
        ] {
            binding.icon(ui, desk, &icon, desk.workbench.tool() == tool);
        }
        ui.add(egui::Separator::default().spacing(12.0).shrink(4.0));
        keys::FIT.icon(ui, desk, &icons::FIT, desk.navigator.keeps_fitting);
        keys::OVERLAY.icon(ui, desk, &icons::OVERLAY, desk.workbench.overlay());
        from_right(ui, |ui| panels(ui, desk));
    });
}

/// A menu with no frame at rest, which scrolls in a low window.
pub(super) fn menu(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) -> egui::Response {
    let button = egui::containers::menu::MenuButton::from_button(egui::Button::new(title).frame_when_inactive(false));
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

fn items(ui: &mut Ui, desk: &Desk, bindings: &[Binding]) {
    bindings.iter().for_each(|binding| binding.item(ui, desk));
}

fn panels(ui: &mut Ui, desk: &Desk) {
    let tabs = [
        (keys::LIBRARY, Tab::Library),
        (keys::PATTERN, Tab::Pattern),
        (keys::IDENTIFY, Tab::Identify),
        (keys::GRAPH, Tab::Graph),
        (keys::RACE, Tab::Race),
    ];
    if ui.available_width() < TABS_WIDTH {
        menu(ui, "Panels", |ui| {
            tabs.iter().for_each(|(binding, tab)| binding.switch(ui, desk, desk.panel == Some(*tab)))
        });
    } else {
        keys::HELP.word(ui, desk, "Help", desk.dialog == Some(Dialog::Help));
        tabs.iter().rev().for_each(|(binding, tab)| binding.word(ui, desk, tab.title(), desk.panel == Some(*tab)));
    }
}

fn file(ui: &mut Ui, desk: &Desk) {
    items(ui, desk, &[keys::NEW, keys::OPEN, keys::OPEN_TYPED]);
    let recent = &desk.workbench.settings().recent_files;
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in recent {
                let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
                if ui.button(name).on_hover_text(printable(&path.to_string_lossy())).clicked() {
                    desk.order(Action::OpenFile(path.clone()));
                }
            }
        })
    });
    for group in [&[keys::SAVE, keys::SAVE_AS, keys::SAVE_TYPED][..], &[keys::PICTURE, keys::ANIMATION], &[keys::QUIT]]
    {
        ui.separator();
        items(ui, desk, group);
    }
}

fn edit(ui: &mut Ui, desk: &Desk) {
    let (workbench, status) = (&desk.workbench, desk.workbench.status());
    for (binding, what) in [(keys::UNDO, status.undo), (keys::REDO, status.redo)] {
        let label = format!("{} {}", binding.label, what.unwrap_or_default());
        ui.add_enabled_ui(what.is_some(), |ui| binding.labelled_item(ui, desk, &label, false));
    }
    ui.separator();
    let has_selection = workbench.selection().is_some();
    ui.add_enabled_ui(has_selection, |ui| items(ui, desk, &[keys::CUT, keys::COPY]));
    items(ui, desk, &[keys::PASTE, keys::SELECT_ALL]);
    ui.separator();
    ui.add_enabled_ui(has_selection || workbench.is_pasting(), |ui| {
        items(ui, desk, &[keys::TURN_RIGHT, keys::TURN_LEFT, keys::FLIP_ACROSS, keys::FLIP_DOWN]);
    });
    ui.separator();
    ui.add_enabled_ui(has_selection, |ui| {
        keys::CLEAR.item(ui, desk);
        more_for_selection(ui, desk);
    });
}

pub(super) fn more_for_selection(ui: &mut Ui, desk: &Desk) {
    items(ui, desk, &[keys::CLEAR_OUTSIDE, keys::SHRINK, keys::FILL]);
    let mut percent = desk.fill_density * 100.0;
    ui.horizontal(|ui| {
        ui.add_space(8.0);
        ui.weak("Density");
        if ui.add(egui::Slider::new(&mut percent, 1.0..=100.0).integer().show_value(false)).changed() {
            desk.order(Command::SetFillDensity(percent / 100.0));
        }
        ui.label(format!("{percent:.0}%"));
    });
}

fn view(ui: &mut Ui, desk: &Desk) {
    let (workbench, settings) = (&desk.workbench, desk.workbench.settings());
    items(ui, desk, &[keys::ZOOM_IN, keys::ZOOM_OUT, keys::FIT]);
    keys::KEEP_FITTING.switch(ui, desk, desk.navigator.keeps_fitting);
    keys::FOLLOW.switch(ui, desk, workbench.following().is_some() || workbench.is_finding_motion());
    ui.separator();
    keys::OVERLAY.switch(ui, desk, workbench.overlay());
    keys::GRID.switch(ui, desk, settings.grid);
    keys::AGES.switch(ui, desk, settings.age_colors);
    ui.separator();
    for (theme, name) in
        [(ThemeName::Dark, "Dark"), (ThemeName::Light, "Light"), (ThemeName::HighContrast, "High contrast")]
    {
        if ui.selectable_label(settings.theme == theme, name).clicked() {
            desk.order(Action::Set(Setting::Theme(theme)));
        }
    }
    ui.separator();
    items(ui, desk, &[keys::FULL_SCREEN, keys::HELP]);
}

fn run(ui: &mut Ui, desk: &Desk) {
    let speed = desk.workbench.status().speed;
    items(ui, desk, &[keys::RUN, keys::NEXT, keys::STEP, keys::BACK, keys::GO_TO, keys::RESET]);
    ui.separator();
    items(ui, desk, &[keys::FASTER, keys::SLOWER]);
    keys::FLAT_OUT.switch(ui, desk, speed == Speed::FlatOut);
    keys::DOUBLING.switch(ui, desk, speed == Speed::Doubling);
    ui.separator();
    keys::SETTLE.switch(ui, desk, desk.workbench.stops_when_settled());
}
