//! The top bar: menus, tools and panels.

use egui::Ui;

use super::context::UiContext;
use super::icons::Icon;
use super::widgets::{divider, from_right, is_narrow, menu, menu_with_slider, row};
use super::{icons, states};
use crate::app::command::{Command, DialogKind, PanelKind};
use crate::app::keys::{self, Binding};
use crate::base::number;
use crate::base::text::{excerpt, printable};
use crate::edit::{PasteMode, SymmetryKind};
use crate::rule::{CellShape, Family};
use crate::session::{Action, Setting, ThemeName, Tool, file_name};
use crate::sim::Speed;

/// In a narrower bar the panels share one menu.
const PANEL_BUTTONS_WIDTH: f32 = 410.0;
/// From these widths of the bar, the first four tools have buttons, and then all do.
const COMMON_TOOLS_WIDTH: f32 = 640.0;
const ALL_TOOLS_WIDTH: f32 = 1150.0;
/// The bookmarks' menu lists this many labels.
const MOST_LISTED_LABELS: usize = 20;
const TOOLS: [(Binding, Icon, Tool); 9] = [
    (keys::PAN, icons::PAN, Tool::Pan),
    (keys::DRAW, icons::DRAW, Tool::Draw),
    (keys::ERASE, icons::ERASE, Tool::Erase),
    (keys::SELECT, icons::SELECT, Tool::Select),
    (keys::LASSO, icons::LASSO, Tool::Lasso),
    (keys::LINE, icons::LINE, Tool::Line),
    (keys::RECTANGLE, icons::RECTANGLE, Tool::Rectangle),
    (keys::FLOOD, icons::FLOOD, Tool::Flood),
    (keys::LABEL, icons::LABEL, Tool::Label),
];

pub(in crate::app) fn show(ui: &mut Ui, context: &mut UiContext<'_>) {
    let document = context.session.document();
    let tool_buttons = match ui.available_width() {
        ALL_TOOLS_WIDTH.. => TOOLS.len(),
        COMMON_TOOLS_WIDTH.. => 4,
        _ => 0,
    };
    row(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        menu(ui, "File", |ui| file(ui, context));
        menu_with_slider(ui, "Edit", |ui| edit(ui, context));
        menu(ui, "View", |ui| view(ui, context));
        menu(ui, "Run", |ui| run(ui, context));
        menu(ui, "Tools", |ui| tools(ui, context));
        let gap = if is_narrow(ui) { 0.0 } else { 12.0 };
        divider(ui, gap);
        for (binding, icon, tool) in &TOOLS[..tool_buttons] {
            context.icon_button(ui, binding, icon, document.editor.tool() == *tool);
        }
        if context.session.status().rule.states() > 2 {
            states::picker(ui, context);
        }
        divider(ui, gap);
        context.icon_button(ui, &keys::FIT, &icons::FIT, context.viewport.navigator.keeps_fitting);
        if tool_buttons > 0 {
            context.text_button(ui, &keys::OVERLAY, "Overlay", document.overlay());
            context.text_button(ui, &keys::PREVIEW, "Preview", document.previewer.is_on());
        }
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
        (keys::SEARCH, PanelKind::Search),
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
    context.menu_items(ui, &[keys::NEW, keys::OPEN, keys::OPEN_TYPED, keys::OPEN_CLIPBOARD]);
    let recent = &context.session.settings().recent_files;
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in recent {
                let item = ui.button(file_name(path)).on_hover_text(printable(&path.to_string_lossy()));
                if item.clicked() {
                    context.give(Action::OpenFile(path.clone()));
                } else if item.middle_clicked() {
                    context.give(Action::OpenFileInTab(path.clone()));
                    ui.close();
                }
            }
        })
    });
    ui.separator();
    context.menu_items(ui, &[keys::NEW_TAB, keys::CLOSE_TAB]);
    ui.separator();
    context.menu_items(ui, &[keys::SAVE, keys::SAVE_AS, keys::SAVE_TYPED]);
    #[cfg(browser)]
    context.menu_items(ui, &[keys::COPY_LINK]);
    ui.separator();
    context.menu_items(ui, &[keys::PICTURE, keys::ANIMATION]);
    ui.separator();
    context.menu_items(ui, &[keys::RUN_SCRIPT]);
    if !cfg!(browser) {
        ui.separator();
        context.menu_items(ui, &[keys::QUIT]);
    }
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
    let has_subject = has_selection || editor.piece().is_some();
    ui.add_enabled_ui(has_subject, |ui| context.menu_items(ui, &[keys::CUT, keys::COPY, keys::CLEAR]));
    context.menu_items(ui, &[keys::PASTE, keys::SELECT_ALL]);
    ui.separator();
    ui.add_enabled_ui(has_subject, |ui| {
        context.menu_items(ui, &[keys::TURN_RIGHT, keys::TURN_LEFT, keys::FLIP_ACROSS, keys::FLIP_DOWN]);
        context.menu_items(ui, &[keys::ADVANCE_PIECE, keys::REWIND_PIECE]);
    });
    if let Some(piece) = editor.piece() {
        ui.menu_button("How it lands", |ui| modes(ui, context, piece.mode));
        context.menu_items(ui, &[keys::PUT_DOWN]);
    }
    ui.separator();
    ui.add_enabled_ui(has_subject, |ui| more_for_selection(ui, context));
    ui.separator();
    let can_have_history = matches!(status.rule.family(), Family::TwoState(_) | Family::Marked(_));
    ui.add_enabled_ui(can_have_history, |ui| context.menu_toggle(ui, &keys::HISTORY, status.rule.marking().is_some()));
}

/// The ways in which a piece can land.
pub(super) fn modes(ui: &mut Ui, context: &mut UiContext<'_>, chosen: PasteMode) {
    for (mode, meaning) in [
        (PasteMode::Or, "adds its cells"),
        (PasteMode::Copy, "replaces the whole rectangle"),
        (PasteMode::Xor, "toggles the cells beneath"),
        (PasteMode::And, "keeps only the cells beneath its own"),
    ] {
        if ui.add(egui::Button::selectable(mode == chosen, format!("{mode:?}")).shortcut_text(meaning)).clicked() {
            context.give(Action::SetPasteMode(mode));
            ui.close();
        }
    }
}

pub(super) fn more_for_selection(ui: &mut Ui, context: &mut UiContext<'_>) {
    context.menu_items(ui, &[keys::ADVANCE_OUTSIDE, keys::CLEAR_OUTSIDE, keys::SHRINK, keys::FILL]);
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
    context.menu_items(ui, &[keys::GO_TO_CELL, keys::PREVIOUS_VIEW]);
    ui.menu_button("Bookmarks", |ui| bookmarks(ui, context));
    ui.separator();
    context.menu_toggle(ui, &keys::PREVIEW, document.previewer.is_on());
    context.menu_toggle(ui, &keys::LANES, document.previewer.shows_lanes());
    context.menu_toggle(ui, &keys::ENVELOPE, document.envelope.is_on());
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
    context.menu_items(ui, &[keys::FULL_SCREEN, keys::HELP, keys::TOUR]);
}

/// Labels are listed too, as the bookmarks that a file keeps.
fn bookmarks(ui: &mut Ui, context: &mut UiContext<'_>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    context.menu_items(ui, &[keys::ADD_BOOKMARK]);
    let bookmarks = &context.viewport.bookmarks;
    if !bookmarks.is_empty() {
        context.menu_items(ui, &[keys::NEXT_BOOKMARK]);
        if ui.selectable_label(false, "Forget them all").clicked() {
            context.give(Command::ClearBookmarks);
        }
        ui.separator();
    }
    for (place, view) in bookmarks.iter().enumerate() {
        let middle = view.cell_at(view.middle());
        let name = format!("{}   x {}, y {}", place + 1, number::short(&middle.x), number::short(&middle.y));
        if ui.selectable_label(false, name).clicked() {
            context.give(Command::GoToBookmark(place));
        }
    }
    for label in context.session.document().labels().iter().take(MOST_LISTED_LABELS) {
        if ui.selectable_label(false, format!("“{}”", excerpt(&printable(&label.text)))).clicked() {
            context.give(Command::GoToCell(label.cell.clone()));
        }
    }
}

fn tools(ui: &mut Ui, context: &mut UiContext<'_>) {
    let editor = &context.session.document().editor;
    for (binding, _, tool) in &TOOLS {
        context.menu_toggle(ui, binding, editor.tool() == *tool);
    }
    ui.separator();
    ui.weak(if editor.selection().is_some() { "Symmetry about the selection" } else { "Symmetry about the view" });
    for (kind, name) in [
        (SymmetryKind::None, "None"),
        (SymmetryKind::LeftRight, "Left and right"),
        (SymmetryKind::TopBottom, "Top and bottom"),
        (SymmetryKind::Diagonal, "Diagonal"),
        (SymmetryKind::BothMirrors, "Both axes"),
        (SymmetryKind::HalfTurn, "Half turn"),
        (SymmetryKind::QuarterTurn, "Quarter turn"),
        (SymmetryKind::Full, "All eight ways"),
    ] {
        if ui.selectable_label(editor.symmetry().kind == kind, name).clicked() {
            context.give(Action::SetSymmetry(kind));
        }
    }
}

fn run(ui: &mut Ui, context: &mut UiContext<'_>) {
    let speed = context.session.status().speed;
    context.menu_items(
        ui,
        &[keys::RUN, keys::NEXT, keys::STEP, keys::BACK, keys::GO_TO, keys::SET_GENERATION, keys::RESET],
    );
    ui.separator();
    context.menu_items(ui, &[keys::FASTER, keys::SLOWER]);
    context.menu_toggle(ui, &keys::FLAT_OUT, speed == Speed::FlatOut);
    context.menu_toggle(ui, &keys::DOUBLING, speed == Speed::Doubling);
    context.menu_toggle(ui, &keys::STEP_SIZE, matches!(speed, Speed::Strobe { .. }));
    ui.separator();
    context.menu_toggle(ui, &keys::SETTLE, context.session.document().settle_watcher.is_on());
}
