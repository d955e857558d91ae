//! The status line: the pattern's figures on the left, and the pointer and the scale on the right.

use egui::{Label, RichText, TextStyle, Ui};

use super::{big_number, from_right};
use crate::app::desk::Desk;
use crate::app::{keys, title};
use crate::base::number;
use crate::render::Camera;

const GAP: f32 = 12.0;

pub(super) fn show(ui: &mut Ui, desk: &Desk) {
    let style = ui.style_mut();
    style.override_font_id = Some(egui::FontId::proportional(12.5));
    (style.override_text_style, style.spacing.item_spacing.x) = (Some(TextStyle::Small), 4.0);
    super::row(ui, |ui| {
        from_right(ui, |ui| {
            ui.label(scale(&desk.navigator.camera)).on_hover_text("Cells to pixels");
            ui.weak("scale");
            if let Some(cell) = &desk.mouse.cell {
                for (axis, coordinate) in [("y", &cell.y), ("x", &cell.x)] {
                    ui.add_space(GAP);
                    big_number(ui, coordinate);
                    ui.weak(axis);
                }
            }
            ui.add_space(GAP);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                figures(ui, desk);
            });
        });
    });
}

fn figures(ui: &mut Ui, desk: &Desk) {
    let (workbench, status, colors) = (&desk.workbench, desk.workbench.status(), desk.colors());
    let link = |ui: &mut Ui, text: RichText| {
        ui.add_space(GAP);
        ui.add(Label::new(text).sense(egui::Sense::click()).truncate())
    };
    ui.add_space(4.0);
    keys::GO_TO.attach(ui.add(Label::new(RichText::new("gen").weak()).sense(egui::Sense::click())), desk);
    big_number(ui, &status.generation);
    ui.add_space(GAP);
    ui.weak("pop");
    big_number(ui, &status.population);
    keys::PATTERN.attach(link(ui, crate::base::text::excerpt(&status.rule.to_string()).to_string().into()), desk);
    if let Some(generation) = &status.clipped_at {
        let generation = number::short(generation);
        let explanation = format!(
            "Cells reached the board's edge, so from generation {generation} they differ from the unbounded plane."
        );
        link(ui, RichText::new(format!("clipped since gen {generation}")).color(colors.warning))
            .on_hover_text(explanation);
    }
    let searching = workbench.is_finding_motion().then(|| "finding the velocity…".to_owned());
    if let Some(text) = searching.or(workbench.following().map(|motion| format!("following {}", motion.velocity()))) {
        keys::FOLLOW.attach(link(ui, RichText::new(text).color(colors.accent)), desk);
    }
    if workbench.stops_when_settled() {
        keys::SETTLE.attach(link(ui, RichText::new("stops when settled").color(colors.accent)), desk);
    }
    if workbench.has_unsaved_edits() {
        keys::SAVE.attach(link(ui, RichText::new("unsaved").weak()), desk);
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
