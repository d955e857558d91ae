//! The status line: the pattern's figures on the left, and the pointer and the scale on the right.

use egui::{Label, RichText, TextStyle, Ui};

use super::context::UiContext;
use super::states;
use super::widgets::{big_number, from_left, from_right, row};
use crate::app::{keys, title};
use crate::base::{number, text};
use crate::edit::SymmetryKind;
use crate::render::Camera;
use crate::rule::CellShape;
use crate::session::Action;

const GAP: f32 = 12.0;
/// The envelope is said to lag only once it is this many generations behind.
const ENVELOPE_LAG: u32 = 100;
/// A long name must leave room for the pattern's figures.
const MOST_SHARE_FOR_STATE: f32 = 0.4;

pub(in crate::app) fn show(ui: &mut Ui, context: &mut UiContext<'_>) {
    let style = ui.style_mut();
    style.override_font_id = Some(egui::FontId::proportional(12.5));
    style.override_text_style = Some(TextStyle::Small);
    style.spacing.item_spacing.x = 4.0;
    row(ui, |ui| {
        from_right(ui, |ui| {
            ui.label(scale(&context.viewport.navigator.camera)).on_hover_text("Cells to pixels");
            ui.weak("scale");
            if let Some(cell) = context.viewport.mouse.cell() {
                for (axis, coordinate) in [("y", &cell.y), ("x", &cell.x)] {
                    ui.add_space(GAP);
                    big_number(ui, coordinate);
                    ui.weak(axis);
                }
            }
            if let Some(state) = context.viewport.pointed_state().filter(|_| context.session.status().rule.states() > 2)
            {
                ui.add_space(GAP);
                ui.scope(|ui| {
                    ui.set_max_width(ui.available_width() * MOST_SHARE_FOR_STATE);
                    ui.add(Label::new(states::label(context, state)).truncate());
                });
                states::swatch(ui, context, state, 11.0);
            }
            ui.add_space(GAP);
            from_left(ui, |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                figures(ui, context);
            });
        });
    });
}

fn figures(ui: &mut Ui, context: &mut UiContext<'_>) {
    let document = context.session.document();
    let status = document.status();
    let colors = context.colors;
    let link = |ui: &mut Ui, text: RichText| {
        ui.add_space(GAP);
        ui.add(Label::new(text).sense(egui::Sense::click()).truncate())
    };
    ui.add_space(4.0);
    context.bind(ui.add(Label::new(RichText::new("gen").weak()).sense(egui::Sense::click())), &keys::GO_TO);
    big_number(ui, &status.generation);
    ui.add_space(GAP);
    ui.weak("pop");
    big_number(ui, &status.population);
    context.bind(link(ui, text::excerpt(&status.rule.to_string()).into()), &keys::PATTERN);
    if status.rule.shape() == CellShape::Hexagon && !context.session.settings().hexagons {
        context.bind(link(ui, RichText::new("show hexagons").color(colors.accent)), &keys::HEXAGONS);
    }
    if let Some(generation) = &status.clipped_at {
        let generation = number::short(generation);
        let explanation = format!(
            "Cells reached the board's edge, so from generation {generation} they differ from the unbounded plane."
        );
        link(ui, RichText::new(format!("clipped since gen {generation}")).color(colors.warning))
            .on_hover_text(explanation);
    }
    if document.follower.is_on() {
        let text = match document.follower.motion() {
            Some(motion) => format!("following {}", motion.velocity()),
            None => "finding the velocity…".to_owned(),
        };
        context.bind(link(ui, RichText::new(text).color(colors.accent)), &keys::FOLLOW);
    }
    if document.settle_watcher.is_on() {
        context.bind(link(ui, RichText::new("stops when settled").color(colors.accent)), &keys::SETTLE);
    }
    if let Some(traced) = document.envelope.generation() {
        let is_behind = traced + ENVELOPE_LAG < status.generation;
        let text = if is_behind { format!("envelope to gen {}", number::short(traced)) } else { "envelope".to_owned() };
        context.bind(link(ui, RichText::new(text).color(colors.accent)), &keys::ENVELOPE);
    }
    if document.editor.symmetry().kind != SymmetryKind::None {
        let label = link(ui, RichText::new("symmetric").color(colors.accent));
        if label.on_hover_text("Drawing is mirrored. Click to stop that.").clicked() {
            context.give(Action::SetSymmetry(SymmetryKind::None));
        }
    }
    if document.has_unsaved_edits() {
        context.bind(link(ui, RichText::new("unsaved").weak()), &keys::SAVE);
    }
    if status.is_running {
        link(ui, RichText::new(format!("{} gen/s", title::rate(status.rate))).weak()).on_hover_text("Measured speed");
    }
}

/// Cells to pixels, as Golly writes it: `1:8` close up, and `64:1` or `2^100:1` far out.
fn scale(camera: &Camera) -> String {
    let rounded = |ratio: f64| {
        if ratio < 9.95 { format!("{ratio:.1}").replace(".0", "") } else { number::grouped(ratio.round()) }
    };
    match camera.zoom() {
        zoom @ 0.0.. => format!("1:{}", rounded(zoom.exp2())),
        zoom @ -20.0.. => format!("{}:1", rounded((-zoom).exp2())),
        zoom => format!("2^{:.0}:1", -zoom),
    }
}
