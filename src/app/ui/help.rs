//! The list of keys, made from the key table.

use egui::{RichText, Ui};

use super::from_right;
use crate::app::keys::SECTIONS;
use crate::engine::registry;
use crate::render::ThemeColors;

const COLUMN_WIDTH: f32 = 236.0;
const MOUSE: [(&str, &str); 4] =
    [("Zoom", "Wheel, pinch"), ("Use the tool", "Left drag"), ("Pan", "Middle drag"), ("Draw", "Right drag")];

/// Labels with their keys, under a heading.
type Section = (&'static str, Vec<(&'static str, String)>);

/// The width that suits a window.
pub(super) fn width(window: f32) -> f32 {
    ((window - 60.0) / COLUMN_WIDTH).floor().clamp(1.0, 4.0) * COLUMN_WIDTH
}

pub(super) fn show(ui: &mut Ui, colors: &ThemeColors) {
    let count = (ui.available_width() / COLUMN_WIDTH).round().max(1.0) as usize;
    let height = ui.ctx().content_rect().height() - 90.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - 6.0);
        ui.spacing_mut().item_spacing = egui::vec2(22.0, 1.0);
        ui.columns(count, |columns| {
            for (heading, lines) in sections() {
                let shortest = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()));
                let Some(ui) = shortest else { return };
                ui.label(RichText::new(heading).color(colors.accent));
                for (label, keys) in lines {
                    ui.allocate_ui_with_layout(
                        egui::vec2(ui.available_width(), 15.0),
                        egui::Layout::left_to_right(egui::Align::Center),
                        |ui| {
                            ui.spacing_mut().item_spacing.x = 4.0;
                            ui.label(RichText::new(label.trim_end_matches('…')).size(12.5).weak());
                            from_right(ui, |ui| _ = ui.label(RichText::new(keys).size(12.5)));
                        },
                    );
                }
                ui.add_space(10.0);
            }
        });
    });
}

fn sections() -> Vec<Section> {
    let bound = SECTIONS.iter().map(|&(heading, bindings)| {
        let lines = bindings.chunk_by(|a, b| a.label == b.label).map(|alike| match alike {
            [one] => (one.label, one.chords().collect::<Vec<_>>().join("  ")),
            // The four arrows share a line.
            _ => (alike[0].label, alike[0].shortcut().replace("Left", "Arrows")),
        });
        (heading, lines.collect())
    });
    let mouse = MOUSE.map(|(label, gesture)| (label, gesture.to_owned())).to_vec();
    let engines = registry::ENGINES.iter().filter_map(|kind| Some((kind.name, kind.key?.to_string())));
    let mut sections: Vec<Section> = [("Mouse", mouse)].into_iter().chain(bound).collect();
    sections.insert(sections.len() - 1, ("Engines", engines.collect()));
    sections
}
