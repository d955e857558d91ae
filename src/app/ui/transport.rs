//! The bottom bar: run and step, the timeline, the speed and the engine.

use egui::{Align2, Rect, Sense, Ui, pos2, vec2};
use num_bigint::BigUint;

use super::menus::menu;
use super::{from_right, icons, row};
use crate::app::desk::Desk;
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

pub(super) fn show(ui: &mut Ui, desk: &Desk) {
    let status = desk.workbench.status();
    row(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        keys::RESET.icon(ui, desk, &icons::RESET, false);
        keys::BACK.icon(ui, desk, &icons::BACK, false);
        keys::RUN.icon(ui, desk, if status.is_running { &icons::PAUSE } else { &icons::RUN }, true);
        keys::NEXT.icon(ui, desk, &icons::NEXT, false);
        keys::STEP.icon(ui, desk, &icons::STEP, false);
        from_right(ui, |ui| {
            // Fixed widths keep the buttons still under the pointer as their labels change.
            let slot = |ui: &mut Ui, width: f32, label: &str, add: fn(&mut Ui, &Desk)| {
                let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
                ui.allocate_ui_with_layout(vec2(width, 24.0), layout, |ui| menu(ui, label, |ui| add(ui, desk))).inner
            };
            slot(ui, 124.0, &status.engine_label, engines).on_hover_text("Engine");
            ui.add(egui::Separator::default().spacing(8.0).shrink(4.0));
            keys::FASTER.icon(ui, desk, &icons::PLUS, false);
            let step =
                format!("Speed. One step is {} generations.", number::short(BigUint::from(1u8) << status.step_log2));
            slot(ui, 92.0, &status.speed.to_string(), speeds)
                .on_hover_text(step.replace(" 1 generations", " 1 generation"));
            keys::SLOWER.icon(ui, desk, &icons::MINUS, false);
            timeline(ui, desk);
        });
    });
}

fn engines(ui: &mut Ui, desk: &Desk) {
    let status = desk.workbench.status();
    for &kind in registry::ENGINES {
        let button = egui::Button::selectable(kind == status.engine, kind.name);
        let refusal = (kind.runs)(&status.rule).err();
        let item =
            ui.add_enabled(refusal.is_none(), button.shortcut_text(kind.key.map(String::from).unwrap_or_default()));
        let item = item.on_disabled_hover_text(format!("It runs only {}.", refusal.unwrap_or_default()));
        if item.on_hover_text(kind.summary).clicked() {
            desk.order(Action::PickEngine(kind));
        }
    }
}

fn speeds(ui: &mut Ui, desk: &Desk) {
    for speed in SPEEDS {
        if ui.selectable_label(speed == desk.workbench.status().speed, speed.to_string()).clicked() {
            desk.order(Action::SetSpeed(speed));
        }
    }
}

/// A slider over the generations since the last edit, however many they are.
fn timeline(ui: &mut Ui, desk: &Desk) {
    let (status, colors) = (desk.workbench.status(), desk.colors());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(0.0), 24.0), Sense::click_and_drag());
    let rail = Rect::from_center_size(rect.center(), vec2(rect.width() - 28.0, 4.0));
    if rail.width() < 8.0 {
        return;
    }
    let (first, last) = (status.timeline.start(), status.timeline.end());
    let length = last - first;
    let generation_at = |x: f32| {
        let notch = (egui::remap_clamp(x, rail.x_range(), 0.0..=1.0) * NOTCHES as f32) as u32;
        first + (&length * notch + NOTCHES / 2) / NOTCHES
    };
    let aim = status.going_to.as_ref().map_or(&status.generation, |(goal, _)| goal).clamp(first, last);
    let share = approximately(&((aim - first) * NOTCHES / (&length).max(&1u8.into()))) as f32 / NOTCHES as f32;
    let knob = pos2(egui::lerp(rail.x_range(), share), rail.center().y);
    ui.painter().rect_filled(rail, 2, colors.border);
    ui.painter().rect_filled(rail.with_max_x(knob.x), 2, colors.accent.gamma_multiply(0.6));
    ui.painter().circle_filled(knob, if response.hovered() { 6.5 } else { 5.0 }, colors.accent);

    let held = response.interact_pointer_pos();
    let has_moved = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta().x != 0.0);
    if let Some(pointer) = held.filter(|_| has_moved) {
        desk.order(Action::Scrub(generation_at(pointer.x)));
    }
    if let Some(pointer) = held.or(response.hover_pos()) {
        let tip = egui::Area::new(egui::Id::unique("timeline"))
            .order(egui::Order::Tooltip)
            .interactable(false)
            .fade_in(false);
        tip.pivot(Align2::CENTER_BOTTOM).fixed_pos(pos2(pointer.x, rect.top() - 8.0)).show(ui.ctx(), |ui| {
            let text = format!("Go to generation {}", number::short(generation_at(pointer.x)));
            super::card(ui).show(ui, |ui| ui.add(egui::Label::new(text).extend()));
        });
    }
}
