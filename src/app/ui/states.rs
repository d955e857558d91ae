//! The state picker in the top bar, and the swatches that stand for states.

use std::sync::{Arc, OnceLock};

use egui::{
    Button, Id, Popup, Rect, Response, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};

use super::context::UiContext;
use super::widgets::ROW_HEIGHT;
use crate::app::{appearance, keys};
use crate::base::text;
use crate::render::{StatePalette, Theme};
use crate::session::Action;

/// More states than this are laid out as a table of swatches, with no names beside them.
const MOST_LISTED: u16 = 32;
/// A list of more states than this takes a second column.
const MOST_IN_COLUMN: u16 = 16;
const SWATCHES_ACROSS: u16 = 16;
const SWATCH_SIDE: f32 = 17.0;
/// The widths of a state's button: in the list, and in the bar with its name and without. They are fixed, so that the
/// bar keeps still.
const LINE_WIDTH: f32 = 230.0;
const NAME_WIDTH: f32 = 140.0;
const NUMBER_WIDTH: f32 = 60.0;
/// With this much of the top bar left, the picker names its state.
const ROOM_FOR_NAME: f32 = 780.0;

/// A button that shows the drawing state, and opens the picker.
pub(super) fn picker(ui: &mut Ui, context: &mut UiContext<'_>) {
    let state = context.session.document().editor.state();
    let button = if ui.available_width() >= ROOM_FOR_NAME {
        state_button(ui, context, state, &label(context, state), false, NAME_WIDTH)
    } else {
        state_button(ui, context, state, &state.to_string(), false, NUMBER_WIDTH)
    };
    let height = ui.ctx().content_rect().height() - 80.0;
    Popup::menu(&button).show(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let states = context.session.status().rule.states();
            if states <= MOST_LISTED {
                list(ui, context, states);
            } else {
                table(ui, context, states);
            }
            ui.separator();
            context.menu_items(ui, &[keys::NEXT_STATE, keys::PREVIOUS_STATE, keys::PICK_STATE]);
        });
    });
    button.on_hover_text(format!("Draw in state {}", label(context, state)));
}

/// A state's number and any name.
pub(super) fn label(context: &UiContext<'_>, state: u8) -> String {
    match context.viewport.scene.palette().name(state) {
        Some(name) => format!("{state}  {}", text::excerpt(&text::printable(name))),
        None => state.to_string(),
    }
}

/// A state's colour or icon, as a widget of its own.
pub(super) fn swatch(ui: &mut Ui, context: &UiContext<'_>, state: u8, side: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    paint_swatch(ui, context, state, rect);
}

fn list(ui: &mut Ui, context: &mut UiContext<'_>, states: u16) {
    let chosen = context.session.document().editor.state();
    let rows = states.div_ceil(states.div_ceil(MOST_IN_COLUMN));
    ui.horizontal_top(|ui| {
        for first in (0..states).step_by(rows.into()) {
            ui.vertical(|ui| {
                ui.set_width(LINE_WIDTH);
                for state in (first..states.min(first + rows)).map(|state| state as u8) {
                    if state_button(ui, context, state, &label(context, state), state == chosen, LINE_WIDTH).clicked() {
                        context.give(Action::PickState(state));
                    }
                }
            });
        }
    });
}

fn table(ui: &mut Ui, context: &mut UiContext<'_>, states: u16) {
    let chosen = context.session.document().editor.state();
    let mut described = chosen;
    let pitch = SWATCH_SIDE + 4.0;
    let size = vec2(SWATCHES_ACROSS.into(), states.div_ceil(SWATCHES_ACROSS).into()) * pitch;
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    for index in 0..states {
        let state = index as u8;
        let corner = area.min + vec2((index % SWATCHES_ACROSS).into(), (index / SWATCHES_ACROSS).into()) * pitch;
        let rect = Rect::from_min_size(corner, Vec2::splat(pitch));
        let response = ui.interact(rect, ui.make_persistent_id(state), Sense::click());
        paint_swatch(ui, context, state, rect.shrink(2.0));
        if response.hovered() {
            described = state;
        }
        if state == chosen || response.hovered() {
            ui.painter().rect_stroke(rect, 3, Stroke::new(2.0, context.colors.accent), StrokeKind::Inside);
        }
        if response.clicked() {
            context.give(Action::PickState(state));
        }
    }
    ui.add_space(4.0);
    ui.label(format!("State {}", label(context, described)));
}

fn state_button(ui: &mut Ui, context: &UiContext<'_>, state: u8, text: &str, is_on: bool, width: f32) -> Response {
    let id = egui::IdSalt::new("swatch");
    let contents = (egui::Atom::custom(id, Vec2::splat(SWATCH_SIDE)), text, egui::Atom::grow());
    let size = vec2(width, ROW_HEIGHT);
    let button = Button::selectable(is_on, contents).truncate().min_size(size);
    let shown = ui.allocate_ui(size, |ui| button.atom_ui(ui)).inner;
    if let Some(rect) = shown.rect(id) {
        paint_swatch(ui, context, state, rect);
    }
    shown.response
}

fn paint_swatch(ui: &Ui, context: &UiContext<'_>, state: u8, rect: Rect) {
    let palette = context.viewport.scene.palette();
    let theme = appearance::theme(context.session);
    if palette.has_icons() && context.session.settings().icons {
        egui::Image::new(&icon(ui.ctx(), palette, theme, state)).corner_radius(2).paint_at(ui, rect);
    } else {
        ui.painter().rect_filled(rect, 2, palette.color(state, theme));
    }
    ui.painter().rect_stroke(rect, 2, Stroke::new(1.0, context.colors.border), StrokeKind::Outside);
}

/// The icons that have been shown. They are kept in egui's memory, and so go with it when a device is lost.
#[derive(Clone)]
struct SwatchIcons {
    palette: Arc<StatePalette>,
    theme: Theme,
    side: u32,
    by_state: Arc<[OnceLock<TextureHandle>; 256]>,
}

fn icon(egui: &egui::Context, palette: &Arc<StatePalette>, theme: Theme, state: u8) -> TextureHandle {
    let id = Id::unique("swatch icons");
    let side = (SWATCH_SIDE * egui.pixels_per_point()).round() as u32;
    let is_current =
        |icons: &SwatchIcons| Arc::ptr_eq(&icons.palette, palette) && (icons.theme, icons.side) == (theme, side);
    let icons = egui.data(|data| data.get_temp(id)).filter(is_current).unwrap_or_else(|| {
        let by_state = Arc::new(std::array::from_fn(|_| Default::default()));
        SwatchIcons { palette: Arc::clone(palette), theme, side, by_state }
    });
    let load = || egui.load_texture("state icon", palette.picture(state, theme, side), TextureOptions::LINEAR);
    let texture = icons.by_state[usize::from(state)].get_or_init(load).clone();
    egui.data_mut(|data| data.insert_temp(id, icons));
    texture
}
