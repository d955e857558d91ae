//! A row of a list of patterns: a thumbnail, a title, and a little text.

use std::ops::Range;

use egui::{Align, Color32, Label, Layout, Rect, Response, RichText, Sense, TextureHandle, Ui, UiBuilder, Vec2, vec2};

use crate::app::ui::widgets::{from_left, from_right};
use crate::render::ThemeColors;

const PADDING: f32 = 4.0;
const ROUNDING: f32 = 4.0;
/// The thumbnail of a taller row stays this size, to leave room for the text.
const LARGEST_PICTURE: f32 = 60.0;

pub(super) struct Card<'a> {
    pub height: f32,
    pub picture: Option<&'a TextureHandle>,
    pub title: &'a str,
    pub is_chosen: bool,
}

/// A scrolling list in which only the rows in view are made.
pub(super) fn list(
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
pub(super) fn picture_pixels(ui: &Ui, height: f32) -> u32 {
    ((picture_side(height) - PADDING) * ui.pixels_per_point()).round() as u32
}

/// Where a row has its thumbnail.
pub(super) fn picture_frame(row: Rect) -> Rect {
    let side = picture_side(row.height());
    Rect::from_center_size(row.left_center() + vec2(PADDING + side / 2.0, 0.0), Vec2::splat(side))
}

fn picture_side(height: f32) -> f32 {
    (height - 2.0 * PADDING).min(LARGEST_PICTURE)
}

/// Text cut short after `rows` rows.
pub(super) fn text(ui: &mut Ui, text: RichText, rows: usize) {
    let mut job = egui::text::LayoutJob::default();
    text.append_to(&mut job, ui.style(), egui::FontSelection::Default, Align::Min);
    job.wrap.max_width = ui.available_width();
    job.wrap.max_rows = rows;
    job.wrap.break_anywhere = rows == 1;
    ui.add(Label::new(ui.painter().layout_job(job)));
}

/// Fills a row that is chosen or pointed at.
pub(super) fn highlight(ui: &Ui, row: &Response, is_chosen: bool, colors: &ThemeColors) {
    if is_chosen || row.contains_pointer() || row.has_focus() {
        let fill = if is_chosen { colors.accent.gamma_multiply(0.2) } else { colors.text.gamma_multiply(0.06) };
        ui.painter().rect_filled(row.rect, ROUNDING, fill);
    }
}

impl Card<'_> {
    /// For a white picture, which is given the colour of cells.
    pub(super) fn show(
        self,
        ui: &mut Ui,
        colors: &ThemeColors,
        corner: impl FnOnce(&mut Ui),
        body: impl FnOnce(&mut Ui),
    ) -> Response {
        self.show_tinted(ui, colors, colors.cell, corner, body)
    }

    /// `corner` is laid out from the right end of the title's line, and `body` below that line.
    pub(super) fn show_tinted(
        self,
        ui: &mut Ui,
        colors: &ThemeColors,
        tint: Color32,
        corner: impl FnOnce(&mut Ui),
        body: impl FnOnce(&mut Ui),
    ) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), self.height), Sense::click());
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, self.is_chosen, self.title));
        highlight(ui, &response, self.is_chosen, colors);
        let frame = picture_frame(rect);
        ui.painter().rect_filled(frame, ROUNDING, colors.canvas);
        if let Some(picture) = self.picture {
            egui::Image::new(picture).tint(tint).paint_at(ui, frame.shrink(PADDING / 2.0));
        }

        // The scroll bar floats over the right margin.
        let text_area =
            rect.shrink(PADDING).with_min_x(frame.right() + 2.0 * PADDING).with_max_x(rect.right() - 3.0 * PADDING);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(text_area).layout(Layout::top_down(Align::Min)));
        ui.style_mut().interaction.selectable_labels = false;
        let spacing = ui.spacing_mut();
        spacing.item_spacing = vec2(PADDING, 1.0);
        spacing.interact_size.y = 18.0;
        spacing.button_padding = vec2(6.0, 0.0);
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                corner(ui);
                from_left(ui, |ui| text(ui, RichText::new(self.title).color(colors.text), 1));
            });
        });
        body(&mut ui);
        response
    }
}
