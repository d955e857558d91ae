//! The bottom bar: run and step, the timeline, the speed and the engine.

use egui::{Align2, Rect, Sense, Ui, pos2, vec2};
use num_bigint::BigUint;

use super::context::UiContext;
use super::icons;
use super::widgets::{ROW_HEIGHT, divider, floating_frame, from_right, is_narrow, menu, row};
use crate::app::keys;
use crate::base::number;
use crate::base::number::approximately;
use crate::engine::registry;
use crate::session::Action;
use crate::sim::Speed;

/// The timeline tells this many places apart.
const NOTCHES: u32 = 1 << 20;
const SPEEDS: [Speed; 9] = [
    Speed::Paced(1),
    Speed::Paced(10),
    Speed::Paced(60),
    Speed::Paced(250),
    Speed::Paced(1000),
    Speed::FlatOut,
    Speed::Steps(16),
    Speed::Steps(32),
    Speed::Doubling,
];

pub(in crate::app) fn show(ui: &mut Ui, context: &mut UiContext<'_>) {
    let status = context.session.status();
    let is_narrow = is_narrow(ui);
    row(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        context.icon_button(ui, &keys::RESET, &icons::RESET, false);
        context.icon_button(ui, &keys::BACK, &icons::BACK, false);
        context.icon_button(ui, &keys::RUN, if status.is_running { &icons::PAUSE } else { &icons::RUN }, true);
        context.icon_button(ui, &keys::NEXT, &icons::NEXT, false);
        context.icon_button(ui, &keys::STEP, &icons::STEP, false);
        from_right(ui, |ui| {
            if !is_narrow {
                engine_and_speed(ui, context);
            }
            timeline(ui, context);
        });
    });
    if is_narrow {
        row(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            from_right(ui, |ui| engine_and_speed(ui, context));
        });
    }
}

/// From the right.
fn engine_and_speed(ui: &mut Ui, context: &mut UiContext<'_>) {
    let status = context.session.status();
    fixed_menu(ui, 148.0, &status.engine_label, |ui| engines(ui, context)).on_hover_text("Engine");
    divider(ui, 8.0);
    context.icon_button(ui, &keys::FASTER, &icons::PLUS, false);
    fixed_menu(ui, 92.0, &status.speed.to_string(), |ui| speeds(ui, context)).on_hover_text(speed_hint(&status.step));
    context.icon_button(ui, &keys::SLOWER, &icons::MINUS, false);
}

/// Its fixed width keeps the buttons still under the pointer as the label changes.
fn fixed_menu(ui: &mut Ui, width: f32, label: &str, add: impl FnOnce(&mut Ui)) -> egui::Response {
    let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| menu(ui, label, add)).inner
}

fn speed_hint(step: &BigUint) -> String {
    let unit = if step.bits() == 1 { "generation" } else { "generations" };
    format!("Speed. One step is {} {unit}.", number::short(step))
}

fn engines(ui: &mut Ui, context: &mut UiContext<'_>) {
    let status = context.session.status();
    for &kind in registry::ENGINES {
        let button = egui::Button::selectable(kind == status.engine, kind.name);
        let refusal = kind.check_rule(&status.rule).err();
        let item =
            ui.add_enabled(refusal.is_none(), button.shortcut_text(kind.key.map(String::from).unwrap_or_default()));
        let item = item.on_disabled_hover_text(format!("It runs only {}.", refusal.unwrap_or_default()));
        if item.on_hover_text(kind.summary).clicked() {
            context.give(Action::PickEngine(kind));
        }
    }
    if cfg!(browser) {
        ui.add_enabled(false, egui::Button::selectable(false, "gpu").shortcut_text("a page cannot wait for the card"));
    }
}

fn speeds(ui: &mut Ui, context: &mut UiContext<'_>) {
    for speed in SPEEDS {
        if ui.selectable_label(speed == context.session.status().speed, speed.to_string()).clicked() {
            context.give(Action::SetSpeed(speed));
        }
    }
    ui.separator();
    context.menu_toggle(ui, &keys::STEP_SIZE, matches!(context.session.status().speed, Speed::Strobe { .. }));
}

/// A slider over the generations since the last edit, however many they are.
fn timeline(ui: &mut Ui, context: &mut UiContext<'_>) {
    let status = context.session.status();
    let colors = context.colors;
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(0.0), ROW_HEIGHT), Sense::click_and_drag());
    let rail = Rect::from_center_size(rect.center(), vec2(rect.width() - 28.0, 4.0));
    if rail.width() < 8.0 {
        return;
    }
    let first = status.timeline.start();
    let last = status.timeline.end();
    let length = last - first;
    let generation_at = |x: f32| {
        let notch = (egui::remap_clamp(x, rail.x_range(), 0.0..=1.0) * NOTCHES as f32) as u32;
        first + (&length * notch + NOTCHES / 2) / NOTCHES
    };
    let marked = status.going_to.as_ref().map_or(&status.generation, |going| &going.target).clamp(first, last);
    let notch = (marked - first) * NOTCHES / (&length).max(&1u8.into());
    let share = approximately(&notch) as f32 / NOTCHES as f32;
    let knob = pos2(egui::lerp(rail.x_range(), share), rail.center().y);
    ui.painter().rect_filled(rail, 2, colors.border);
    ui.painter().rect_filled(rail.with_max_x(knob.x), 2, colors.accent.gamma_multiply(0.6));
    ui.painter().circle_filled(knob, if response.hovered() { 6.5 } else { 5.0 }, colors.accent);

    let held = response.interact_pointer_pos();
    let has_moved = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta().x != 0.0);
    if has_moved && let Some(pointer) = held {
        context.give(Action::Scrub(generation_at(pointer.x)));
    }
    if let Some(pointer) = held.or(response.hover_pos()) {
        let tip = egui::Area::new(egui::Id::unique("timeline"))
            .order(egui::Order::Tooltip)
            .interactable(false)
            .fade_in(false);
        tip.pivot(Align2::CENTER_BOTTOM).fixed_pos(pos2(pointer.x, rect.top() - 8.0)).show(ui.ctx(), |ui| {
            let text = format!("Go to generation {}", number::short(generation_at(pointer.x)));
            floating_frame(ui).show(ui, |ui| ui.add(egui::Label::new(text).extend()));
        });
    }
}
