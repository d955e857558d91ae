//! The library panel: the built-in patterns and users' folders, to open or to stamp.

pub(super) mod card;
mod previews;

use std::path::PathBuf;

use egui::{Align, Layout, RichText, Ui};

use super::Host;
use crate::app::job::Job;
use crate::base::error::Result;
use crate::base::text::printable;
use crate::library::folders::{self, Listing};
use crate::library::{Category, ENTRIES, Query};
use crate::pattern::Pattern;
use crate::session::{Action, Setting};
use card::Card;
use previews::{Previews, Source};

const ROW_HEIGHT: f32 = 72.0;

#[derive(Default)]
pub(crate) struct Library {
    search: String,
    filter: Filter,
    /// The users' folders that `shelves` and `listing` are about.
    folders: Option<Vec<PathBuf>>,
    listing: Option<Job<Vec<Shelf>>>,
    shelves: Vec<Shelf>,
    /// What passes the search and the filter, unless that has to be worked out again.
    items: Option<Vec<Item>>,
    previews: Previews,
    stamping: Option<Job<Pattern>>,
}

#[derive(Clone, Default, PartialEq, Debug, Hash)]
enum Filter {
    #[default]
    Everything,
    Category(Category),
    /// A user's folder, or Golly's.
    Shelf(Option<PathBuf>),
}

/// The files of a user's folder, or of Golly's.
struct Shelf {
    folder: Option<PathBuf>,
    listing: Result<Listing>,
}

struct Item {
    source: Source,
    title: String,
    /// Who found it, or where it is kept.
    origin: String,
}

impl Library {
    pub(crate) fn show(&mut self, ui: &mut Ui, host: &mut Host<'_>) {
        self.keep_up(ui.ctx(), host);
        let before = (self.search.clone(), self.filter.clone());
        ui.add(egui::TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Add folder…").clicked() {
                    host.add_library_folder();
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.filter_menu(ui));
            });
        });
        self.shelf_notes(ui, host);
        if before != (self.search.clone(), self.filter.clone()) {
            self.items = None;
        }
        ui.separator();

        let items = self.items.take().unwrap_or_else(|| self.matching());
        if items.is_empty() {
            let note = if self.listing.is_some() { "Looking through the folders…" } else { "No patterns found." };
            ui.label(RichText::new(note).color(host.colors.faint));
        }
        // Each search scrolls from the top.
        card::list(ui, (self.search.clone(), self.filter.clone()), ROW_HEIGHT, items.len(), |ui, visible| {
            let sources: Vec<_> = items[visible.clone()].iter().map(|item| item.source.clone()).collect();
            self.previews.update(ui.ctx(), &sources, card::picture_pixels(ui, ROW_HEIGHT));
            items[visible].iter().for_each(|item| self.row(ui, host, item));
        });
        self.items = Some(items);
    }

    /// Lists the folders when they change, and collects the work that has finished.
    fn keep_up(&mut self, ctx: &egui::Context, host: &mut Host<'_>) {
        let folders = &host.workbench.settings().library_folders;
        if self.folders.as_ref() != Some(folders) {
            let added = self.folders.as_ref().and_then(|known| folders.iter().find(|folder| !known.contains(folder)));
            self.filter = added.map_or(Filter::Everything, |folder| Filter::Shelf(Some(folder.clone())));
            let folders = self.folders.insert(folders.clone()).clone();
            self.items = None;
            self.listing = Some(Job::start(ctx, move |control| {
                let own = folders
                    .into_iter()
                    .map(|folder| Shelf { listing: folders::list(&folder, control), folder: Some(folder) });
                let golly = folders::list_golly(control).map(|listing| Shelf { folder: None, listing: Ok(listing) });
                Ok(own.chain(golly).collect())
            }));
        }
        if let Some(outcome) = self.listing.as_ref().and_then(Job::finished) {
            (self.listing, self.items) = (None, None);
            outcome.map_or_else(|error| host.notify(error), |shelves| self.shelves = shelves);
        }
        if let Some(outcome) = self.stamping.as_ref().and_then(Job::finished) {
            self.stamping = None;
            match outcome {
                Ok(pattern) => host.act(Action::Stamp(pattern)),
                Err(error) => host.notify(error),
            }
        }
    }

    fn filter_menu(&mut self, ui: &mut Ui) {
        let menu = egui::ComboBox::from_id_salt("library filter").width(ui.available_width()).height(400.0).truncate();
        menu.selected_text(self.filter.label()).show_ui(ui, |ui| {
            let categories = Category::ALL.map(Filter::Category);
            let shelves = self.shelves.iter().map(|shelf| Filter::Shelf(shelf.folder.clone()));
            for filter in [Filter::Everything].into_iter().chain(categories).chain(shelves) {
                let label = filter.label();
                ui.selectable_value(&mut self.filter, filter, label);
            }
        });
    }

    /// What there is to say about the chosen folder, and the way to remove it.
    fn shelf_notes(&self, ui: &mut Ui, host: &mut Host<'_>) {
        let Filter::Shelf(Some(folder)) = &self.filter else { return };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Remove").on_hover_text("Take this folder off the list; its files stay").clicked() {
                    host.act(Action::Set(Setting::RemoveLibraryFolder(folder.clone())));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    card::text(ui, RichText::new(printable(&folder.to_string_lossy())).color(host.colors.faint), 1);
                });
            });
        });
        match self.shelves.iter().find(|shelf| shelf.folder.as_ref() == Some(folder)).map(|shelf| &shelf.listing) {
            Some(Err(error)) => _ = ui.colored_label(host.colors.error, error.to_string()),
            Some(Ok(Listing { is_partial: true, .. })) => {
                ui.colored_label(host.colors.warning, "This folder is too large to list in full.");
            }
            _ => {}
        }
    }

    fn matching(&self) -> Vec<Item> {
        let query = Query::new(&self.search);
        let admits = |filter: Filter| self.filter == Filter::Everything || self.filter == filter;
        let mut items = Vec::new();
        for (index, entry) in ENTRIES.iter().enumerate() {
            if admits(Filter::Category(entry.category)) && entry.matches(&query) {
                let (title, origin) = (entry.title.to_owned(), entry.discoverer.to_owned());
                items.push(Item { source: Source::BuiltIn(index), title, origin });
            }
        }
        for shelf in &self.shelves {
            let filter = Filter::Shelf(shelf.folder.clone());
            let (label, listing) = (filter.label(), shelf.listing.as_ref().ok().filter(|_| admits(filter)));
            let files = listing.into_iter().flat_map(|listing| &listing.files).filter(|file| file.matches(&query));
            items.extend(files.map(|file| Item {
                source: Source::File(file.path.clone()),
                title: file.name.clone(),
                origin: if file.place.is_empty() { label.clone() } else { format!("{label}/{}", file.place) },
            }));
        }
        items.sort_by_cached_key(|item| {
            (!item.title.eq_ignore_ascii_case(self.search.trim()), !query.matches(&[&item.title]))
        });
        items
    }

    fn row(&mut self, ui: &mut Ui, host: &mut Host<'_>, item: &Item) {
        let preview = self.previews.get(&item.source);
        let description = match item.source {
            Source::BuiltIn(index) => ENTRIES[index].description,
            Source::File(_) => preview.map_or("", |preview| &preview.description),
        };
        let picture = preview.and_then(|preview| preview.picture.as_ref());
        let mut stamps = false;
        let stamp =
            |ui: &mut Ui| stamps = ui.button("Stamp").on_hover_text("Place a copy in the present pattern").clicked();
        let body = |ui: &mut Ui| {
            let has_failed = preview.is_some() && picture.is_none();
            let description = RichText::new(description).small();
            card::text(ui, if has_failed { description.color(host.colors.warning) } else { description }, 2);
            card::text(ui, RichText::new(&item.origin).small().color(host.colors.faint), 1);
        };
        let card = Card { height: ROW_HEIGHT, picture, title: &item.title, is_chosen: false };
        let response = card.show(ui, host, stamp, body).on_hover_cursor(egui::CursorIcon::PointingHand);
        if response.on_hover_text_at_pointer("Click to open").clicked() {
            host.act(match &item.source {
                Source::BuiltIn(index) => Action::Open(ENTRIES[*index].pattern(), None),
                Source::File(path) => Action::OpenFile(path.clone()),
            });
        }
        if stamps {
            let source = item.source.clone();
            self.stamping = Some(Job::start(ui.ctx(), move |control| source.load(control)));
        }
    }
}

impl Filter {
    fn label(&self) -> String {
        match self {
            Self::Everything => "All patterns".to_owned(),
            Self::Category(category) => category.label().to_owned(),
            Self::Shelf(None) => "Golly".to_owned(),
            Self::Shelf(Some(folder)) => printable(&folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy()),
        }
    }
}
