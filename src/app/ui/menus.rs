//! The top bar: menus, tools and panels.

use egui::Ui;

use super::context::UiContext;
use super::widgets::{divider, from_right, menu, menu_with_slider, row};
use super::{icons, states};
use crate::app::command::{Command, DialogKind, PanelKind};
use crate::app::keys;
use crate::base::text::printable;
use crate::rule::{CellShape, Family};
use crate::session::{Action, Setting, ThemeName, Tool, file_name};
use crate::sim::Speed;

/// In a narrower bar the panels share one menu.
const PANEL_BUTTONS_WIDTH: f32 = 350.0;

pub(in crate::app) fn show(ui: &mut Ui, context: &mut UiContext<'_>) {
    row(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        menu(ui, "File", |ui| file(ui, context));
        menu_with_slider(ui, "Edit", |ui| edit(ui, context));
        menu(ui, "View", |ui| view(ui, context));
        menu(ui, "Run", |ui| run(ui, context));
        divider(ui, 12.0);
        for (binding, icon, tool) in [
            (keys::PAN, icons::PAN, Tool::Pan),
            (keys::DRAW, icons::DRAW, Tool::Draw),
            (keys::ERASE, icons::ERASE, Tool::Erase),
            (keys::SELECT, icons::SELECT, Tool::Select),
        ] {
            context.icon_button(ui, &binding, &icon, context.session.document().editor.tool() == tool);
        }
        if context.session.status().rule.states() > 2 {
            states::picker(ui, context);
        }
        divider(ui, 12.0);
        context.icon_button(ui, &keys::FIT, &icons::FIT, context.viewport.navigator.keeps_fitting);
        context.icon_button(ui, &keys::OVERLAY, &icons::OVERLAY, context.session.document().overlay());
        from_right(ui, |ui| panels(ui, context));
    });
}

fn panels(ui: &mut Ui, context: &mut UiContext<'_>) {
    let panels = [
        (keys::LIBRARY, PanelKind::Library),
        (keys::PATTERN, PanelKind::Pattern),
        (keys::IDENTIFY, PanelKind::Identify),
        (keys::GRAPH, PanelKind::Graph),
        (keys::RACE, PanelKind::Race),
    ];
    if ui.available_width() < PANEL_BUTTONS_WIDTH {
        menu(ui, "Panels", |ui| {
            for (binding, kind) in &panels {
                context.menu_toggle(ui, binding, context.open_panel == Some(*kind));
            }
        });
    } else {
        context.text_button(ui, &keys::HELP, "Help", context.open_dialog == Some(DialogKind::Help));
        for (binding, kind) in panels.iter().rev() {
            context.text_button(ui, binding, kind.title(), context.open_panel == Some(*kind));
        }
    }
}

fn file(ui: &mut Ui, context: &mut UiContext<'_>) {
    context.menu_items(ui, &[keys::NEW, keys::OPEN, keys::OPEN_TYPED]);
    let recent = &context.session.settings().recent_files;
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in recent {
                if ui.button(file_name(path)).on_hover_text(printable(&path.to_string_lossy())).clicked() {
                    context.give(Action::OpenFile(path.clone()));
                }
            }
        })
    });
    ui.separator();
    context.menu_items(ui, &[keys::SAVE, keys::SAVE_AS, keys::SAVE_TYPED]);
    ui.separator();
    context.menu_items(ui, &[keys::PICTURE, keys::ANIMATION]);
    ui.separator();
    context.menu_items(ui, &[keys::QUIT]);
}

fn edit(ui: &mut Ui, context: &mut UiContext<'_>) {
    let status = context.session.status();
    let editor = &context.session.document().editor;
    for (binding, change) in [(keys::UNDO, status.undo), (keys::REDO, status.redo)] {
        let label = format!("{} {}", binding.label, change.map_or("", |change| change.label()));
        ui.add_enabled_ui(change.is_some(), |ui| context.labelled_menu_item(ui, &binding, &label, false));
    }
    ui.separator();
    let has_selection = editor.selection().is_some();
    ui.add_enabled_ui(has_selection, |ui| context.menu_items(ui, &[keys::CUT, keys::COPY]));
    context.menu_items(ui, &[keys::PASTE, keys::SELECT_ALL]);
    ui.separator();
    ui.add_enabled_ui(has_selection || editor.is_pasting(), |ui| {
        context.menu_items(ui, &[keys::TURN_RIGHT, keys::TURN_LEFT, keys::FLIP_ACROSS, keys::FLIP_DOWN]);
    });
    ui.separator();
    ui.add_enabled_ui(has_selection, |ui| {
        context.menu_items(ui, &[keys::CLEAR]);
        more_for_selection(ui, context);
    });
    ui.separator();
    let can_have_history = matches!(status.rule.family(), Family::TwoState(_) | Family::Marked(_));
    ui.add_enabled_ui(can_have_history, |ui| context.menu_toggle(ui, &keys::HISTORY, status.rule.marking().is_some()));
}

pub(super) fn more_for_selection(ui: &mut Ui, context: &mut UiContext<'_>) {
    context.menu_items(ui, &[keys::CLEAR_OUTSIDE, keys::SHRINK, keys::FILL]);
    let mut percent = context.fill_density * 100.0;
    ui.horizontal(|ui| {
        ui.add_space(8.0);
        ui.weak("Density");
        if ui.add(egui::Slider::new(&mut percent, 1.0..=100.0).integer().show_value(false)).changed() {
            context.give(Command::SetFillDensity(percent / 100.0));
        }
        ui.label(format!("{percent:.0}%"));
    });
}

fn view(ui: &mut Ui, context: &mut UiContext<'_>) {
    let document = context.session.document();
    let settings = context.session.settings();
    context.menu_items(ui, &[keys::ZOOM_IN, keys::ZOOM_OUT, keys::FIT]);
    context.menu_toggle(ui, &keys::KEEP_FITTING, context.viewport.navigator.keeps_fitting);
    context.menu_toggle(ui, &keys::FOLLOW, document.follower.is_on());
    ui.separator();
    context.menu_toggle(ui, &keys::OVERLAY, document.overlay());
    context.menu_toggle(ui, &keys::GRID, settings.grid);
    context.menu_toggle(ui, &keys::AGES, settings.age_colors);
    context.menu_toggle(ui, &keys::ICONS, settings.icons);
    let is_hexagonal = document.status().rule.shape() == CellShape::Hexagon;
    ui.add_enabled_ui(is_hexagonal, |ui| context.menu_toggle(ui, &keys::HEXAGONS, settings.hexagons));
    ui.separator();
    for (theme, name) in
        [(ThemeName::Dark, "Dark"), (ThemeName::Light, "Light"), (ThemeName::HighContrast, "High contrast")]
    {
        if ui.selectable_label(settings.theme == theme, name).clicked() {
            context.give(Action::Set(Setting::Theme(theme)));
        }
    }
    ui.separator();
    context.menu_items(ui, &[keys::FULL_SCREEN, keys::HELP]);
}

fn run(ui: &mut Ui, context: &mut UiContext<'_>) {
    let speed = context.session.status().speed;
    context.menu_items(ui, &[keys::RUN, keys::NEXT, keys::STEP, keys::BACK, keys::GO_TO, keys::RESET]);
    ui.separator();
    context.menu_items(ui, &[keys::FASTER, keys::SLOWER]);
    context.menu_toggle(ui, &keys::FLAT_OUT, speed == Speed::FlatOut);
    context.menu_toggle(ui, &keys::DOUBLING, speed == Speed::Doubling);
    ui.separator();
    context.menu_toggle(ui, &keys::SETTLE, context.session.document().settle_watcher.is_on());
}
