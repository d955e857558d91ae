//! A pattern's comments, in a fixed-width font and unwrapped so that tables and diagrams keep their shape.

use std::ops::Range;

use egui::text::{CCursor, LayoutJob};
use egui::{Key, Response, TextBuffer, TextEdit, TextFormat, TextStyle, Ui};

use crate::app::ui::widgets::{from_left, from_right, row};
use crate::base::number::grouped;
use crate::render::ThemeColors;

const LEAST_HEIGHT: f32 = 140.0;
/// More matches than this are neither marked nor counted.
const MOST_MATCHES: usize = 5000;

#[derive(Default)]
pub(super) struct CommentsField {
    pub text: String,
    search: String,
    /// Which of the matches is shown.
    current: usize,
}

impl CommentsField {
    /// Takes the rest of the panel. Returns the response of the text.
    pub(super) fn show(&mut self, ui: &mut Ui, colors: &ThemeColors) -> Response {
        let has_moved = self.search_row(ui, colors);
        let (search, current) = (self.search.as_str(), self.current);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _width: f32| {
            let text = text.as_str();
            ui.painter().layout_job(marked(ui, text, &matches(text, search), current, colors))
        };
        let height = (ui.clip_rect().bottom() - ui.cursor().top() - 18.0).max(LEAST_HEIGHT);
        let frame = egui::Frame::new().fill(colors.canvas).corner_radius(4).inner_margin(4);
        let area = egui::ScrollArea::both().id_salt("comments").auto_shrink(false).animated(false);
        let show_text = |ui: &mut Ui| {
            let field = TextEdit::multiline(&mut self.text).font(TextStyle::Monospace).frame(egui::Frame::NONE);
            let output = field.layouter(&mut layouter).min_size(ui.available_size()).show(ui);
            if has_moved && let Some(found) = matches(&self.text, search).get(current) {
                let place =
                    |byte: usize| output.galley.pos_from_cursor(CCursor::new(self.text[..byte].chars().count()));
                let rect = place(found.start).union(place(found.end)).translate(output.galley_pos.to_vec2());
                ui.scroll_to_rect(rect.expand2(egui::vec2(16.0, height / 3.0)), None);
                ui.ctx().request_repaint();
            }
            output.response.response
        };
        frame.show(ui, |ui| area.max_height(height).min_scrolled_height(height).show(ui, show_text).inner).inner
    }

    /// Returns whether there is another match to show.
    fn search_row(&mut self, ui: &mut Ui, colors: &ThemeColors) -> bool {
        let count = matches(&self.text, &self.search).len();
        let mut steps = 0;
        let mut is_new_search = false;
        row(ui, |ui| {
            ui.weak("Comments");
            from_right(ui, |ui| {
                for (label, step, tip) in
                    [("Next", 1, "Next match (Enter)"), ("Back", -1, "Previous match (Shift+Enter)")]
                {
                    if ui.add_enabled(count > 0, egui::Button::new(label)).on_hover_text(tip).clicked() {
                        steps += step;
                    }
                }
                // Always there, so that the field after it keeps its id and with that the keyboard.
                let tally = match count {
                    _ if self.search.is_empty() => egui::RichText::new(""),
                    0 => egui::RichText::new("none").color(colors.warning),
                    _ => format!("{} of {}", grouped(self.current.min(count - 1) + 1), grouped(count)).into(),
                };
                ui.label(tally.small());
                let field = TextEdit::singleline(&mut self.search).hint_text("Find").return_key(None);
                let field = from_left(ui, |ui| ui.add(field.desired_width(f32::INFINITY)));
                is_new_search = field.changed();
                if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                    steps += if ui.input(|input| input.modifiers.shift) { -1 } else { 1 };
                }
            });
        });
        let position = if is_new_search { 0 } else { self.current as isize + steps };
        self.current = position.rem_euclid(count.max(1) as isize) as usize;
        is_new_search || steps != 0
    }
}

/// The bytes of each occurrence, whatever the case of its ASCII letters.
fn matches(text: &str, search: &str) -> Vec<Range<usize>> {
    if search.is_empty() {
        return Vec::new();
    }
    let (text, search) = (text.to_ascii_lowercase(), search.to_ascii_lowercase());
    text.match_indices(&search).take(MOST_MATCHES).map(|(start, _)| start..start + search.len()).collect()
}

fn marked(ui: &Ui, text: &str, matches: &[Range<usize>], current: usize, colors: &ThemeColors) -> LayoutJob {
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), colors.text);
    let mut job = LayoutJob::default();
    let mut end = 0;
    for (index, found) in matches.iter().enumerate() {
        let format = if index == current {
            TextFormat { background: colors.accent, color: colors.canvas, ..plain.clone() }
        } else {
            TextFormat { background: colors.accent.gamma_multiply(0.3), ..plain.clone() }
        };
        job.append(&text[end..found.start], 0.0, plain.clone());
        job.append(&text[found.clone()], 0.0, format);
        end = found.end;
    }
    job.append(&text[end..], 0.0, plain);
    job
}
