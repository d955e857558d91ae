//! The library's search field, list and keys.

use std::mem::take;
use std::sync::Arc;

use egui::{Key, Modifiers, Rect, Response, RichText, Ui, UiBuilder};
use rustc_hash::FxHashSet;

use super::contents::LibraryContents;
use super::previews::{PreviewSetup, Previews};
use super::row_list::{ITEM_HEIGHT, RowList};
use super::row_view::{FolderView, ItemView, RowClick};
use crate::app::appearance;
use crate::app::command::Command;
use crate::app::panels::card;
use crate::app::panels::context::PanelContext;
use crate::app::ui::widgets::{from_right, row};
use crate::base::text::printable;
use crate::library::{LibraryFolder, LibraryItem, LibraryNode, LibrarySource, matching_rows, tree_rows};
use crate::pattern::Pattern;
use crate::platform::task::Task;
use crate::session::{Action, Setting};

const INDENT: f32 = 10.0;
const DETAILS_SHARE_OF_HEIGHT: f32 = 0.2;
/// A lower panel has no room for the details.
const LEAST_HEIGHT_FOR_DETAILS: f32 = 200.0;
const KEYS_HINT: &str = "Click to open, or Ctrl+click for a new tab. While the pointer is here, the arrow keys move \
                         through the list, Enter opens and Shift+Enter stamps.";

pub(in crate::app::panels) struct LibraryPanel {
    search: String,
    contents: LibraryContents,
    /// By their keys.
    open_folders: FxHashSet<String>,
    list: RowList,
    previews: Previews,
    loading: Option<(Task<Pattern>, RowClick)>,
    /// The key of a folder that is to get the cursor once it has been listed.
    added_folder: Option<String>,
    has_pointer: bool,
    /// Whether keys have moved the cursor since a pattern was last opened. Otherwise Enter runs the pattern.
    is_browsing: bool,
    scrolls_to_cursor: bool,
}

impl Default for LibraryPanel {
    fn default() -> Self {
        let contents = LibraryContents::default();
        let mut panel = Self {
            search: String::new(),
            open_folders: [contents.roots()[0].key.clone()].into_iter().collect(),
            contents,
            list: RowList::default(),
            previews: Previews::default(),
            loading: None,
            added_folder: None,
            has_pointer: false,
            is_browsing: false,
            scrolls_to_cursor: false,
        };
        panel.update_rows();
        panel
    }
}

impl LibraryPanel {
    /// The files are looked at again when the panel is next shown.
    pub(in crate::app::panels) fn close(&mut self) {
        self.contents.mark_stale();
        self.previews = Previews::default();
        self.has_pointer = false;
    }

    pub(in crate::app::panels) fn wants_key(&self, chord: &str) -> bool {
        match chord {
            "Up" | "Down" | "Left" | "Right" => self.has_pointer,
            "Enter" | "Shift+Enter" => self.has_pointer && self.is_browsing,
            _ => false,
        }
    }

    pub(in crate::app::panels) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        self.poll(context);
        self.has_pointer = ui.rect_contains_pointer(ui.max_rect());
        let field_id = ui.make_persistent_id("search");
        let is_typing = ui.memory(|memory| memory.has_focus(field_id));
        // Before the field is shown, or it would take the keys.
        if is_typing || (self.has_pointer && !ui.ctx().text_edit_focused()) {
            self.handle_keys(ui, context, is_typing.then_some(field_id));
        }
        if self.search_row(ui, context, field_id).changed() {
            self.update_rows();
            self.list.cursor = None;
            if self.is_searching() {
                self.list.move_cursor(0);
            }
        }
        ui.separator();

        if ui.available_height() > LEAST_HEIGHT_FOR_DETAILS {
            let frame = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..Default::default() });
            let details = egui::Panel::bottom("library details")
                .exact_size(ui.available_height() * DETAILS_SHARE_OF_HEIGHT)
                .frame(frame);
            details.show(ui, |ui| self.show_details(ui, context));
        }
        if self.list.rows().is_empty() {
            ui.weak(if self.contents.is_listing() { "Looking through the folders…" } else { "No patterns found." });
        }
        // The search is the list's id, so that each one scrolls from the top.
        let area = egui::ScrollArea::vertical().id_salt(&self.search).auto_shrink(false).animated(false);
        let clicked = area.show_viewport(ui, |ui, viewport| self.show_rows(ui, context, viewport)).inner;
        if let Some((index, click)) = clicked {
            self.list.cursor = Some(index);
            self.use_cursor(click, context);
            ui.ctx().request_repaint();
        }
    }

    fn poll(&mut self, context: &mut PanelContext<'_>) {
        if let Some(path) = self.contents.list_if_due(context.session) {
            self.added_folder = Some(LibraryFolder::key_of_added(&path));
        }
        match self.contents.poll() {
            Ok(false) => {}
            Ok(true) => self.show_new_listing(),
            Err(error) => context.give(error),
        }
        if let Some((task, click)) = &self.loading
            && let Some(outcome) = task.poll()
        {
            match (outcome, click) {
                (Ok(pattern), RowClick::Stamp) => context.give(Action::Stamp(pattern)),
                (Ok(pattern), RowClick::OpenInTab) => context.give(Action::OpenInTab(pattern)),
                (Ok(pattern), _) => context.give(Action::Open(pattern, None)),
                (Err(error), _) => context.give(error),
            }
            self.loading = None;
        }
    }

    fn show_new_listing(&mut self) {
        let Some(key) = self.added_folder.take() else { return self.update_rows() };
        self.search.clear();
        self.open_folders.insert(key.clone());
        self.update_rows();
        self.list.move_cursor_to_folder(&key);
        self.scrolls_to_cursor = true;
    }

    fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    fn update_rows(&mut self) {
        let roots = self.contents.roots();
        let rows =
            if self.is_searching() { matching_rows(roots, &self.search) } else { tree_rows(roots, &self.open_folders) };
        self.list.replace(rows);
    }

    fn search_row(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, field_id: egui::Id) -> Response {
        row(ui, |ui| {
            from_right(ui, |ui| {
                if ui.button("Add folder…").clicked() {
                    context.give(Command::AddLibraryFolder);
                }
                let field = egui::TextEdit::singleline(&mut self.search).id(field_id).hint_text("Search");
                ui.add(field.desired_width(f32::INFINITY))
            })
        })
    }

    /// `field_id` is the search field's, if that has the keyboard.
    fn handle_keys(&mut self, ui: &Ui, context: &mut PanelContext<'_>, field_id: Option<egui::Id>) {
        let count = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as isize;
        let (ups, downs) = (count(Modifiers::NONE, Key::ArrowUp), count(Modifiers::NONE, Key::ArrowDown));
        let mut has_moved = ups + downs > 0;
        if has_moved {
            self.list.move_cursor(downs - ups);
        }
        // Otherwise they move through the text.
        if !self.is_searching() {
            for (key, opens) in [(Key::ArrowRight, true), (Key::ArrowLeft, false)] {
                for _ in 0..count(Modifiers::NONE, key) {
                    self.move_sideways(opens);
                    has_moved = true;
                }
            }
        }
        self.is_browsing |= has_moved;
        self.scrolls_to_cursor |= has_moved;

        for (modifiers, click) in [(Modifiers::SHIFT, RowClick::Stamp), (Modifiers::NONE, RowClick::Open)] {
            if count(modifiers, Key::Enter) > 0 {
                let is_on_item = matches!(self.list.at_cursor(), Some(LibraryNode::Item(_)));
                if let Some(field_id) = field_id.filter(|_| is_on_item) {
                    ui.memory_mut(|memory| memory.surrender_focus(field_id));
                }
                self.use_cursor(click, context);
            }
        }
    }

    /// Opens a folder and then enters it, or closes one and then leaves for its parent.
    fn move_sideways(&mut self, opens: bool) {
        match self.list.at_cursor().cloned() {
            Some(LibraryNode::Folder(folder)) if self.open_folders.contains(&folder.key) != opens => {
                self.toggle(&folder)
            }
            Some(LibraryNode::Item(_)) if opens => {}
            _ if opens => self.list.move_cursor(1),
            _ => self.list.move_cursor_to_parent(),
        }
    }

    fn toggle(&mut self, folder: &LibraryFolder) {
        if !self.open_folders.remove(&folder.key) {
            self.open_folders.insert(folder.key.clone());
        }
        self.update_rows();
    }

    fn use_cursor(&mut self, click: RowClick, context: &mut PanelContext<'_>) {
        match self.list.at_cursor().cloned() {
            Some(LibraryNode::Folder(folder)) => match &folder.added_path {
                Some(path) if click == RowClick::RemoveFolder => {
                    context.give(Action::Set(Setting::RemoveLibraryFolder(path.clone())));
                }
                _ => self.toggle(&folder),
            },
            Some(LibraryNode::Item(item)) if item.source.is_pattern() => {
                self.is_browsing = false;
                self.use_item(&item, click, context);
            }
            Some(LibraryNode::Item(item)) if click == RowClick::RunScript => {
                if let LibrarySource::Script(path) = &item.source {
                    self.is_browsing = false;
                    context.give(Action::RunScript(path.clone()));
                }
            }
            _ => {}
        }
    }

    fn use_item(&mut self, item: &LibraryItem, click: RowClick, context: &mut PanelContext<'_>) {
        match (&item.source, click) {
            (LibrarySource::File(path), RowClick::Open) => context.give(Action::OpenFile(path.clone())),
            (LibrarySource::File(path), RowClick::OpenInTab) => context.give(Action::OpenFileInTab(path.clone())),
            _ => {
                let source = item.source.clone();
                let rule_folders = context.session.rule_folders().to_vec();
                let task = context.session.tasks().spawn(move |task| source.load(&rule_folders, &task.control));
                self.loading = Some((task, click));
            }
        }
    }

    /// Makes only the rows in `viewport`. Returns the one that was clicked.
    fn show_rows(&mut self, ui: &mut Ui, context: &PanelContext<'_>, viewport: Rect) -> Option<(usize, RowClick)> {
        ui.set_height(self.list.height());
        let whole = ui.max_rect();
        let rect_of = |list: &RowList, index: usize| {
            let span = list.span(index);
            let left = whole.left() + INDENT * list.rows()[index].depth as f32;
            Rect::from_x_y_ranges(left..=whole.right(), whole.top() + span.start..=whole.top() + span.end)
        };
        if take(&mut self.scrolls_to_cursor)
            && let Some(cursor) = self.list.cursor
        {
            ui.scroll_to_rect(rect_of(&self.list, cursor), None);
            ui.ctx().request_repaint();
        }

        let visible = self.list.between(viewport.top(), viewport.bottom());
        self.update_previews(ui, context, visible.clone());
        let mut clicked = None;
        for index in visible {
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect_of(&self.list, index)));
            let has_cursor = self.list.cursor == Some(index);
            let click = match &self.list.rows()[index].node {
                LibraryNode::Folder(folder) => {
                    let is_open = self.open_folders.contains(&folder.key);
                    FolderView { folder, is_open, has_cursor }.show(ui, context.colors)
                }
                LibraryNode::Item(item) => self.view_of(item, has_cursor).show(ui, context.colors),
            };
            clicked = clicked.or(click.map(|click| (index, click)));
        }
        clicked
    }

    fn view_of<'a>(&'a self, item: &'a Arc<LibraryItem>, has_cursor: bool) -> ItemView<'a> {
        ItemView { item, preview: self.previews.get(&item.source), has_cursor, shows_place: self.is_searching() }
    }

    fn update_previews(&mut self, ui: &Ui, context: &PanelContext<'_>, visible: std::ops::Range<usize>) {
        let mut sources = Vec::new();
        for row in &self.list.rows()[visible] {
            if let LibraryNode::Item(item) = &row.node
                && item.source.is_pattern()
            {
                sources.push(item.source.clone());
            }
        }
        let setup = PreviewSetup {
            side: card::picture_pixels(ui, ITEM_HEIGHT),
            theme: appearance::theme(context.session),
            rule_folders: context.session.rule_folders().to_vec(),
        };
        self.previews.update(ui.ctx(), context.session.tasks(), &sources, setup);
    }

    /// All that the row at the cursor has to cut short.
    fn show_details(&self, ui: &mut Ui, context: &PanelContext<'_>) {
        let colors = context.colors;
        let area = egui::ScrollArea::vertical().id_salt(("details", self.list.cursor)).auto_shrink(false);
        area.show(ui, |ui| match self.list.at_cursor() {
            Some(LibraryNode::Item(item)) => {
                let view = self.view_of(item, true);
                let color = if view.is_unopenable() { colors.warning } else { colors.text };
                ui.label(RichText::new(&item.title).color(colors.accent));
                ui.label(RichText::new(view.description()).color(color));
            }
            Some(LibraryNode::Folder(folder)) if folder.added_path.is_some() => {
                ui.weak(printable(&folder.added_path.clone().unwrap_or_default().to_string_lossy()));
                if let Some(problem) = &folder.problem {
                    ui.colored_label(colors.warning, problem);
                }
            }
            _ => {
                ui.weak(KEYS_HINT);
            }
        });
    }
}
