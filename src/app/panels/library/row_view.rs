//! How the library's folders and items look.

use egui::{Color32, RichText, Sense, Shape, Stroke, Ui, UiBuilder, pos2, vec2};

use super::previews::{Preview, PreviewKind};
use super::row_list::{FOLDER_HEIGHT, ITEM_HEIGHT};
use crate::app::panels::card::{self, Card};
use crate::app::ui::widgets::{from_left, from_right};
use crate::base::number::grouped;
use crate::library::{LibraryFolder, LibraryItem, LibrarySource};
use crate::render::ThemeColors;

/// Of a row that cannot be opened.
const GREYED_OPACITY: f32 = 0.6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowClick {
    /// On the row itself.
    Open,
    OpenInTab,
    Stamp,
    RunScript,
    RemoveFolder,
}

pub(super) struct FolderView<'a> {
    pub folder: &'a LibraryFolder,
    pub is_open: bool,
    pub has_cursor: bool,
}

pub(super) struct ItemView<'a> {
    pub item: &'a LibraryItem,
    pub preview: Option<&'a Preview>,
    pub has_cursor: bool,
    /// Whether the rows around it fail to show where it is kept.
    pub shows_place: bool,
}

impl FolderView<'_> {
    pub(super) fn show(self, ui: &mut Ui, colors: &ThemeColors) -> Option<RowClick> {
        let Self { folder, is_open, has_cursor } = self;
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), FOLDER_HEIGHT), Sense::click());
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_open, &folder.title));
        card::highlight(ui, &response, has_cursor, colors);
        let corners =
            if is_open { [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.5)] } else { [(-2.0, -4.0), (3.5, 0.0), (-2.0, 4.0)] };
        let arrow = corners.map(|(x, y)| pos2(rect.left() + 10.0 + x, rect.center().y + y));
        ui.painter().add(Shape::convex_polygon(arrow.into(), colors.faint, Stroke::NONE));

        let mut click = response.clicked().then_some(RowClick::Open);
        // The scroll bar floats over the right margin.
        let text_area = rect.with_min_x(rect.left() + 22.0).with_max_x(rect.right() - 12.0);
        from_right(&mut ui.new_child(UiBuilder::new().max_rect(text_area)), |ui| {
            ui.label(RichText::new(grouped(folder.count)).small().color(colors.faint));
            if folder.added_path.is_some() && (has_cursor || response.contains_pointer()) {
                let remove = ui.small_button("Remove").on_hover_text("Take this folder off the list; its files stay");
                if remove.clicked() {
                    click = Some(RowClick::RemoveFolder);
                }
            }
            let color = if folder.problem.is_some() { colors.warning } else { colors.text };
            from_left(ui, |ui| card::text(ui, RichText::new(&folder.title).color(color), 1));
        });
        click
    }
}

impl ItemView<'_> {
    /// What there is to say about it: why it cannot be opened, if it cannot.
    pub(super) fn description(&self) -> &str {
        match self.preview {
            Some(preview) if self.item.description.is_empty() || self.is_unopenable() => &preview.description,
            _ => &self.item.description,
        }
    }

    pub(super) fn is_unopenable(&self) -> bool {
        matches!(self.item.source, LibrarySource::OtherFile(_)) || self.is_of_kind(PreviewKind::Unreadable)
    }

    fn is_of_kind(&self, kind: PreviewKind) -> bool {
        self.preview.is_some_and(|preview| preview.kind == kind)
    }

    pub(super) fn show(self, ui: &mut Ui, colors: &ThemeColors) -> Option<RowClick> {
        let item = self.item;
        let can_open = item.source.is_pattern() && !self.is_unopenable();
        if self.is_unopenable() {
            ui.multiply_opacity(GREYED_OPACITY);
        }
        let mut click = None;
        let is_script = matches!(item.source, LibrarySource::Script(_));
        let button = |ui: &mut Ui| {
            if is_script && ui.button("Run").clicked() {
                click = Some(RowClick::RunScript);
            }
            let can_stamp = can_open && !self.is_of_kind(PreviewKind::Bundle);
            if can_stamp && ui.button("Stamp").on_hover_text("Place a copy in the present pattern").clicked() {
                click = Some(RowClick::Stamp);
            }
        };
        let shows_origin = self.shows_place || matches!(item.source, LibrarySource::BuiltIn(_));
        let body = |ui: &mut Ui| {
            let description = self.description().lines().next().unwrap_or_default();
            card::text(ui, RichText::new(description).small(), if shows_origin { 2 } else { 3 });
            if shows_origin {
                card::text(ui, RichText::new(&item.origin).small().color(colors.faint), 1);
            }
        };
        let picture = self.preview.and_then(|preview| preview.picture.as_ref());
        let card = Card { height: ITEM_HEIGHT, picture, title: &item.title, is_chosen: self.has_cursor };
        let mut response = card.show_tinted(ui, colors, Color32::WHITE, button, body);
        if !can_open {
            let sign = if self.is_unopenable() {
                "×"
            } else if is_script {
                "Lua"
            } else {
                "Aa"
            };
            let middle = card::picture_frame(response.rect).center();
            ui.painter().text(
                middle,
                egui::Align2::CENTER_CENTER,
                sign,
                egui::FontId::proportional(20.0),
                colors.faint,
            );
        } else {
            response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        }
        let wants_tab = ui.input(|input| input.modifiers.command);
        if response.middle_clicked() || (response.clicked() && wants_tab) {
            Some(RowClick::OpenInTab)
        } else if response.clicked() {
            Some(RowClick::Open)
        } else {
            click
        }
    }
}
