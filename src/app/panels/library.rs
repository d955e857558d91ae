//! The library panel: the built-in patterns and users' folders, to open or to stamp.

use std::path::PathBuf;

use egui::{RichText, Ui};

use super::card::{self, Card};
use super::context::PanelContext;
use super::previews::{LibrarySource, PreviewSetup, Previews};
use crate::app::appearance;
use crate::app::command::Command;
use crate::app::ui::widgets::{from_left, from_right};
use crate::base::error::Result;
use crate::base::text::printable;
use crate::library::folders::{self, Listing};
use crate::library::{Category, ENTRIES, Query};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::task::Task;
use crate::session::{Action, Session, Setting, file_name};

const ROW_HEIGHT: f32 = 72.0;

#[derive(Default)]
pub(super) struct LibraryPanel {
    search: String,
    filter: LibraryFilter,
    /// The user's folders when the last listing began.
    listed_paths: Option<Vec<PathBuf>>,
    listing: Option<Task<Vec<ListedFolder>>>,
    folders: Vec<ListedFolder>,
    /// What passes the search and the filter. `None` when that has to be worked out again.
    rows: Option<Vec<LibraryRow>>,
    previews: Previews,
    stamping: Option<Task<Pattern>>,
}

#[derive(Clone, Default, PartialEq, Debug, Hash)]
enum LibraryFilter {
    #[default]
    Everything,
    Category(Category),
    UserFolder(PathBuf),
    Golly,
}

/// The files of a user's folder, or of Golly's.
struct ListedFolder {
    /// The filter that shows these alone.
    filter: LibraryFilter,
    listing: Result<Listing>,
}

struct LibraryRow {
    source: LibrarySource,
    title: String,
    /// Who found it, or where it is kept.
    origin: String,
}

impl LibraryPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        self.list_folders_if_changed(context.session);
        self.poll(context);
        let before = (self.search.clone(), self.filter.clone());
        ui.add(egui::TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                if ui.button("Add folder…").clicked() {
                    context.give(Command::AddLibraryFolder);
                }
                from_left(ui, |ui| self.filter_menu(ui));
            });
        });
        self.folder_notes(ui, context);
        let query = (self.search.clone(), self.filter.clone());
        if query != before {
            self.rows = None;
        }
        ui.separator();

        let rows = self.rows.take().unwrap_or_else(|| self.matching_rows());
        if rows.is_empty() {
            let note = if self.listing.is_some() { "Looking through the folders…" } else { "No patterns found." };
            ui.label(RichText::new(note).color(context.colors.faint));
        }
        // The query is the list's id, so that each search scrolls from the top.
        card::list(ui, query, ROW_HEIGHT, rows.len(), |ui, visible| {
            let visible = &rows[visible];
            let sources: Vec<_> = visible.iter().map(|row| row.source.clone()).collect();
            let setup = PreviewSetup {
                side: card::picture_pixels(ui, ROW_HEIGHT),
                theme: appearance::theme(context.session),
                rule_folders: context.session.rule_folders().to_vec(),
            };
            self.previews.update(ui.ctx(), context.session.tasks(), &sources, setup);
            for row in visible {
                self.show_row(ui, context, row);
            }
        });
        self.rows = Some(rows);
    }

    fn list_folders_if_changed(&mut self, session: &Session) {
        let paths = &session.settings().library_folders;
        if self.listed_paths.as_ref() == Some(paths) {
            return;
        }
        self.filter = LibraryFilter::Everything;
        if let Some(known) = &self.listed_paths
            && let Some(added) = paths.iter().find(|path| !known.contains(path))
        {
            self.filter = LibraryFilter::UserFolder(added.clone());
        }
        self.listed_paths = Some(paths.clone());
        self.rows = None;
        let paths = paths.clone();
        self.listing = Some(session.tasks().spawn(move |task| Ok(list_folders(paths, &task.control))));
    }

    fn poll(&mut self, context: &mut PanelContext<'_>) {
        if let Some(outcome) = Task::take_finished(&mut self.listing) {
            self.rows = None;
            match outcome {
                Ok(folders) => self.folders = folders,
                Err(error) => context.give(error),
            }
        }
        match Task::take_finished(&mut self.stamping) {
            None => {}
            Some(Ok(pattern)) => context.give(Action::Stamp(pattern)),
            Some(Err(error)) => context.give(error),
        }
    }

    fn filter_menu(&mut self, ui: &mut Ui) {
        let mut filters = vec![LibraryFilter::Everything];
        filters.extend(Category::ALL.map(LibraryFilter::Category));
        filters.extend(self.folders.iter().map(|folder| folder.filter.clone()));
        let menu = egui::ComboBox::from_id_salt("library filter").width(ui.available_width()).height(400.0).truncate();
        menu.selected_text(self.filter.label()).show_ui(ui, |ui| {
            for filter in filters {
                let label = filter.label();
                ui.selectable_value(&mut self.filter, filter, label);
            }
        });
    }

    /// What there is to say about the chosen folder, and the way to remove it.
    fn folder_notes(&self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let LibraryFilter::UserFolder(path) = &self.filter else { return };
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                if ui.button("Remove").on_hover_text("Take this folder off the list; its files stay").clicked() {
                    context.give(Action::Set(Setting::RemoveLibraryFolder(path.clone())));
                }
                let shown_path = RichText::new(printable(&path.to_string_lossy())).color(context.colors.faint);
                from_left(ui, |ui| card::text(ui, shown_path, 1));
            });
        });
        let Some(folder) = self.folders.iter().find(|folder| folder.filter == self.filter) else { return };
        match &folder.listing {
            Err(error) => {
                ui.colored_label(context.colors.error, error.to_string());
            }
            Ok(listing) if listing.is_partial => {
                ui.colored_label(context.colors.warning, "This folder is too large to list in full.");
            }
            Ok(_) => {}
        }
    }

    fn matching_rows(&self) -> Vec<LibraryRow> {
        let query = Query::new(&self.search);
        let mut rows = Vec::new();
        for (index, entry) in ENTRIES.iter().enumerate() {
            if self.filter.includes(&LibraryFilter::Category(entry.category)) && entry.matches(&query) {
                rows.push(LibraryRow {
                    source: LibrarySource::BuiltIn(index),
                    title: entry.title.to_owned(),
                    origin: entry.discoverer.to_owned(),
                });
            }
        }
        for folder in self.folders.iter().filter(|folder| self.filter.includes(&folder.filter)) {
            let Ok(listing) = &folder.listing else { continue };
            let label = folder.filter.label();
            for file in listing.files.iter().filter(|file| file.matches(&query)) {
                rows.push(LibraryRow {
                    source: LibrarySource::File(file.path.clone()),
                    title: file.name.clone(),
                    origin: if file.place.is_empty() { label.clone() } else { format!("{label}/{}", file.place) },
                });
            }
        }
        // A title that is the search comes first, then titles that contain it.
        rows.sort_by_cached_key(|row| {
            (!row.title.eq_ignore_ascii_case(self.search.trim()), !query.matches(&[&row.title]))
        });
        rows
    }

    fn show_row(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, row: &LibraryRow) {
        let colors = context.colors;
        let preview = self.previews.get(&row.source);
        let description = match row.source {
            LibrarySource::BuiltIn(index) => ENTRIES[index].description,
            LibrarySource::File(_) => preview.map_or("", |preview| &preview.description),
        };
        let picture = preview.and_then(|preview| preview.picture.as_ref());
        let is_bundle = preview.is_some_and(|preview| preview.is_bundle);
        let has_failed = preview.is_some() && picture.is_none() && !is_bundle;

        let mut is_stamp_clicked = false;
        let stamp_button = |ui: &mut Ui| {
            if !is_bundle {
                is_stamp_clicked = ui.button("Stamp").on_hover_text("Place a copy in the present pattern").clicked();
            }
        };
        let body = |ui: &mut Ui| {
            let description = RichText::new(description).small();
            card::text(ui, if has_failed { description.color(colors.warning) } else { description }, 2);
            card::text(ui, RichText::new(&row.origin).small().color(colors.faint), 1);
        };
        let card = Card { height: ROW_HEIGHT, picture, title: &row.title, is_chosen: false };
        let response = card
            .show_tinted(ui, colors, egui::Color32::WHITE, stamp_button, body)
            .on_hover_cursor(egui::CursorIcon::PointingHand);
        if response.on_hover_text_at_pointer("Click to open").clicked() {
            context.give(match &row.source {
                LibrarySource::BuiltIn(index) => Action::Open(ENTRIES[*index].pattern(), None),
                LibrarySource::File(path) => Action::OpenFile(path.clone()),
            });
        }
        if is_stamp_clicked {
            let source = row.source.clone();
            let rule_folders = context.session.rule_folders().to_vec();
            self.stamping = Some(context.session.tasks().spawn(move |task| source.load(&rule_folders, &task.control)));
        }
    }
}

impl LibraryFilter {
    fn includes(&self, other: &Self) -> bool {
        *self == Self::Everything || self == other
    }

    fn label(&self) -> String {
        match self {
            Self::Everything => "All patterns".to_owned(),
            Self::Category(category) => category.label().to_owned(),
            Self::UserFolder(path) => file_name(path),
            Self::Golly => "Golly".to_owned(),
        }
    }
}

/// The user's folders, then Golly's if it is installed.
fn list_folders(paths: Vec<PathBuf>, control: &Control) -> Vec<ListedFolder> {
    let mut listed = Vec::new();
    for path in paths {
        let listing = folders::list(&path, control);
        listed.push(ListedFolder { filter: LibraryFilter::UserFolder(path), listing });
    }
    if let Some(listing) = folders::list_golly(control) {
        listed.push(ListedFolder { filter: LibraryFilter::Golly, listing: Ok(listing) });
    }
    listed
}
