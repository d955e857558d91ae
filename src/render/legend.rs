//! The card that explains the overlay, in the window and in pictures.

use egui::{Align, Layout, Rect, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder, vec2};

use super::shading::Shading;
use crate::palette::ThemeColors;
use crate::view::MarkKind;

const WIDTH: f32 = 204.0;
const KEYS: [(MarkKind, &str); 10] = [
    (MarkKind::Chunk, "chunk"),
    (MarkKind::Hit, "hit"),
    (MarkKind::Miss, "miss"),
    (MarkKind::Asleep, "asleep"),
    (MarkKind::Awake, "awake"),
    (MarkKind::Ships, "ships going one way"),
    (MarkKind::Rest, "all else"),
    (MarkKind::Examined, "examined"),
    (MarkKind::Count(4), "neighbour count"),
    (MarkKind::BoardEdge, "board's edge"),
];

#[derive(Clone, Debug)]
pub(crate) struct Legend {
    pub title: String,
    pub summary: &'static str,
    pub figures: Vec<(&'static str, String)>,
}

impl Legend {
    /// Draws the card in the top left corner of `canvas`, with a key to the marks that are in `shading`.
    pub(crate) fn show(&self, ui: &mut Ui, canvas: Rect, colors: &ThemeColors, shading: &Shading) {
        ui.scope_builder(UiBuilder::new().max_rect(canvas.shrink(10.0)), |ui| self.card(ui, colors, shading));
    }

    fn card(&self, ui: &mut Ui, colors: &ThemeColors, shading: &Shading) {
        let card = egui::Frame::new().inner_margin(10).corner_radius(8).stroke(Stroke::new(1.0, colors.border));
        card.fill(colors.panel.gamma_multiply(0.94)).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().button_padding.y = 0.0;
            ui.label(RichText::new(&self.title).size(15.0).color(colors.accent));
            ui.label(RichText::new(self.summary).size(12.0).weak());
            ui.separator();
            for (label, value) in &self.figures {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(*label).size(12.0).weak());
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.add(egui::Label::new(RichText::new(value).size(12.0)).truncate())
                    });
                });
            }
            let is_shown = |kind| shading.marks.iter().any(|mark| key_group(mark.kind) == key_group(kind));
            let keys: Vec<_> = KEYS.into_iter().filter(|&(kind, _)| is_shown(kind)).collect();
            for row in keys.chunks(2) {
                ui.horizontal(|ui| {
                    for &(kind, name) in row {
                        key(ui, colors, kind, name);
                    }
                });
            }
        });
    }
}

/// Kinds with the same result are listed together, so that the key does not flicker as one of them comes and goes.
fn key_group(kind: MarkKind) -> MarkKind {
    match kind {
        MarkKind::Miss => MarkKind::Hit,
        MarkKind::Awake => MarkKind::Asleep,
        MarkKind::Rest => MarkKind::Ships,
        MarkKind::Count(_) => MarkKind::Count(1),
        other => other,
    }
}

fn key(ui: &mut Ui, colors: &ThemeColors, kind: MarkKind, name: &str) {
    let (color, tint) = colors.mark(kind);
    let fill = color.gamma_multiply(if kind == MarkKind::BoardEdge { 0.0 } else { 1.6 * tint });
    let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
    ui.painter().rect(swatch, 2, fill, Stroke::new(1.0, color), StrokeKind::Inside);
    ui.label(RichText::new(name).size(12.0));
}
