//! The list of keys, made from the key table.

use egui::{RichText, Ui};

use crate::app::keys::{Binding, SECTIONS};
use crate::app::ui::widgets::from_right;
use crate::engine::registry;
use crate::render::ThemeColors;

const COLUMN_WIDTH: f32 = 236.0;
/// A longer line gives only its first chord.
const MOST_LINE_CHARS: usize = 32;
const MOUSE: [(&str, &str); 5] = [
    ("Zoom", "Wheel, pinch"),
    ("Use the tool", "Left drag"),
    ("Pan", "Middle drag"),
    ("Draw", "Right drag"),
    ("Select an object", "Double-click"),
];

struct HelpSection {
    heading: &'static str,
    lines: Vec<HelpLine>,
}

struct HelpLine {
    label: &'static str,
    keys: String,
}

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
            for section in sections() {
                let shortest = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()));
                let Some(ui) = shortest else { return };
                ui.label(RichText::new(section.heading).color(colors.accent));
                for line in section.lines {
                    show_line(ui, line);
                }
                ui.add_space(10.0);
            }
        });
    });
}

fn show_line(ui: &mut Ui, line: HelpLine) {
    let size = egui::vec2(ui.available_width(), 15.0);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.label(RichText::new(line.label.trim_end_matches('…')).size(12.5).weak());
        from_right(ui, |ui| ui.label(RichText::new(line.keys).size(12.5)));
    });
}

fn sections() -> Vec<HelpSection> {
    let gestures = MOUSE.map(|(label, gesture)| HelpLine { label, keys: gesture.to_owned() });
    let mut sections = vec![HelpSection { heading: "Mouse", lines: gestures.into() }];
    for &(heading, bindings) in SECTIONS {
        let lines = bindings.chunk_by(|a, b| a.label == b.label).map(line_of).collect();
        sections.push(HelpSection { heading, lines });
    }
    let engines =
        registry::ENGINES.iter().filter_map(|kind| Some(HelpLine { label: kind.name, keys: kind.key?.into() }));
    sections.insert(sections.len() - 1, HelpSection { heading: "Engines", lines: engines.collect() });
    sections
}

/// One line for the bindings that share a label, as the four arrows do.
fn line_of(bindings: &[Binding]) -> HelpLine {
    let first = &bindings[0];
    let all_keys = first.chords().collect::<Vec<_>>().join("  ");
    let keys = match bindings.len() {
        1 if first.label.len() + all_keys.len() <= MOST_LINE_CHARS => all_keys,
        1 => first.shortcut(),
        _ => first.shortcut().replace("Left", "Arrows"),
    };
    HelpLine { label: first.label, keys }
}
