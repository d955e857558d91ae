//! A row of a list of patterns: a thumbnail, a title, and a little text.

use std::ops::Range;

use egui::{Align, Label, Layout, Rect, Response, RichText, Sense, TextureHandle, Ui, UiBuilder, Vec2, vec2};

use crate::app::panels::Host;

const PADDING: f32 = 4.0;
const ROUNDING: f32 = 4.0;
/// The thumbnail of a taller row stays this size, to leave room for the text.
const LARGEST_PICTURE: f32 = 60.0;

pub(in crate::app::panels) struct Card<'a> {
    pub height: f32,
    pub picture: Option<&'a TextureHandle>,
    pub title: &'a str,
    pub is_chosen: bool,
}

/// A scrolling list in which only the rows in view are made.
pub(in crate::app::panels) fn list(
    ui: &mut Ui,
    id: impl std::hash::Hash + std::fmt::Debug,
    height: f32,
    count: usize,
    show: impl FnOnce(&mut Ui, Range<usize>),
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show_rows(ui, height, count, show);
}

/// The side of the thumbnail in a row of that height, in the display's pixels.
pub(in crate::app::panels) fn picture_pixels(ui: &Ui, height: f32) -> u32 {
    ((picture_side(height) - PADDING) * ui.pixels_per_point()).round() as u32
}

fn picture_side(height: f32) -> f32 {
    (height - 2.0 * PADDING).min(LARGEST_PICTURE)
}

/// Text cut short after `rows` rows.
pub(in crate::app::panels) fn text(ui: &mut Ui, text: RichText, rows: usize) {
    let mut job = egui::text::LayoutJob::default();
    text.append_to(&mut job, ui.style(), egui::FontSelection::Default, Align::Min);
    (job.wrap.max_width, job.wrap.max_rows, job.wrap.break_anywhere) = (ui.available_width(), rows, rows == 1);
    ui.add(Label::new(ui.painter().layout_job(job)));
}

impl Card<'_> {
    /// `corner` is laid out from the right end of the title's line, and `body` below that line.
    pub(in crate::app::panels) fn show(
        self,
        ui: &mut Ui,
        host: &Host<'_>,
        corner: impl FnOnce(&mut Ui),
        body: impl FnOnce(&mut Ui),
    ) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), self.height), Sense::click());
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, self.is_chosen, self.title));
        if self.is_chosen || response.contains_pointer() || response.has_focus() {
            let fill = if self.is_chosen {
                host.colors.accent.gamma_multiply(0.2)
            } else {
                host.colors.text.gamma_multiply(0.06)
            };
            ui.painter().rect_filled(rect, ROUNDING, fill);
        }
        let side = picture_side(self.height);
        let frame = Rect::from_center_size(rect.left_center() + vec2(PADDING + side / 2.0, 0.0), Vec2::splat(side));
        ui.painter().rect_filled(frame, ROUNDING, host.colors.canvas);
        if let Some(picture) = self.picture {
            egui::Image::new(picture).tint(host.colors.cell).paint_at(ui, frame.shrink(PADDING / 2.0));
        }

        // The scroll bar floats over the right margin.
        let words =
            rect.shrink(PADDING).with_min_x(frame.right() + 2.0 * PADDING).with_max_x(rect.right() - 3.0 * PADDING);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(words).layout(Layout::top_down(Align::Min)));
        ui.style_mut().interaction.selectable_labels = false;
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.interact_size.y, spacing.button_padding) =
            (vec2(PADDING, 1.0), 18.0, vec2(6.0, 0.0));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                corner(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    text(ui, RichText::new(self.title).color(host.colors.text), 1);
                });
            });
        });
        body(&mut ui);
        response
    }
}
