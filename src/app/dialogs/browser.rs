//! Our own file dialog: a field for the path, over a list of its folder.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

use egui::text::{CCursor, CCursorRange};
use egui::{Response, RichText, Ui};

use super::modal::{self, Choice, Decision};
use crate::base::text::printable;
use crate::platform::storage::{self, EntryKind};
use crate::platform::task::{Task, Tasks};

/// Entries listed from one folder.
const MOST_ENTRIES: usize = 5000;
const ENTRY_HEIGHT: f32 = 21.0;

#[derive(Clone)]
pub(super) enum PathKind {
    /// With what such files are called, and their endings.
    Open(&'static str, &'static [&'static str]),
    /// With a suggested name.
    Save(String),
    Folder,
}

pub(super) struct PathBrowser {
    kind: PathKind,
    /// Relative paths start here.
    start_folder: PathBuf,
    tasks: Tasks,
    text: String,
    listing: FolderListing,
    /// Finds out what is at the path that has been confirmed.
    checking: Option<Task<(PathBuf, EntryKind)>>,
    /// Whether the field should take the keyboard, and select the name that it suggests.
    needs_focus: bool,
    /// Whether the user has been told that the file exists.
    is_replacing: bool,
}

struct FolderListing {
    folder: PathBuf,
    /// Those of folders end in a separator.
    names: Vec<String>,
    reading: Option<Task<Vec<String>>>,
}

impl PathBrowser {
    pub(super) fn new(kind: PathKind, folder: PathBuf, tasks: &Tasks) -> Self {
        let name = if let PathKind::Save(name) = &kind { name } else { "" };
        Self {
            text: folder.join(name).display().to_string(),
            listing: FolderListing::start(folder.clone(), tasks),
            kind,
            start_folder: folder,
            tasks: tasks.clone(),
            checking: None,
            needs_focus: true,
            is_replacing: false,
        }
    }

    /// Whether a path has been confirmed, and it is not yet known what is there.
    pub(super) fn is_checking(&self) -> bool {
        self.checking.is_some()
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Decision<PathBuf> {
        if let Some(Ok((path, kind))) = Task::take_finished(&mut self.checking)
            && let Some(path) = self.accept(path, kind)
        {
            return Decision::Made(path);
        }
        self.show_field(ui);
        let is_double_clicked = self.show_list(ui);
        if self.is_replacing {
            ui.colored_label(ui.visuals().warn_fg_color, "That file exists. Replace it?");
        }
        let verb = match self.kind {
            PathKind::Save(_) if self.is_replacing => "Replace",
            PathKind::Save(_) => "Save",
            PathKind::Open(..) => "Open",
            PathKind::Folder => "Choose",
        };
        let choice = modal::confirm_or_cancel(ui, verb);
        if choice == Some(Choice::Cancel) {
            return Decision::Cancelled;
        }
        if choice == Some(Choice::Confirm) || is_double_clicked {
            let path = self.resolve(&self.text);
            self.checking = Some(self.tasks.spawn(|_| {
                let kind = storage::kind_of(&path);
                Ok((path, kind))
            }));
        }
        Decision::Pending
    }

    /// Gives back the confirmed path, unless it is a folder to go into or a file to ask about first.
    fn accept(&mut self, path: PathBuf, kind: EntryKind) -> Option<PathBuf> {
        match (kind, &self.kind) {
            (EntryKind::Folder, PathKind::Open(..) | PathKind::Save(_)) => {
                self.text = path.join("").display().to_string()
            }
            (EntryKind::File, PathKind::Save(_)) if !self.is_replacing => self.is_replacing = true,
            _ => return Some(path),
        }
        self.needs_focus = true;
        None
    }

    fn show_field(&mut self, ui: &mut Ui) {
        let mut field = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        if field.response.changed() {
            self.is_replacing = false;
        }
        // Typing a whole path over the suggested name starts afresh.
        let last_root = self.text.rfind("//").max(self.text.rfind("/~/"));
        if let Some(root @ 1..) = last_root {
            self.text.drain(..=root);
            ui.ctx().request_repaint();
        }
        if self.needs_focus && !ui.is_sizing_pass() {
            self.needs_focus = false;
            let (folder, _) = split_path(&self.text);
            let after = |text: &str| CCursor::new(text.chars().count());
            field.state.cursor.set_char_range(Some(CCursorRange::two(after(folder), after(&self.text))));
            field.state.store(ui.ctx(), field.response.id);
            field.response.request_focus();
        }
    }

    /// Lists the folder that has been typed so far. Returns whether a file was double-clicked.
    fn show_list(&mut self, ui: &mut Ui) -> bool {
        let (folder, name) = split_path(&self.text);
        let folder = self.resolve(folder);
        if folder != self.listing.folder {
            self.listing = FolderListing::start(folder, &self.tasks);
        }
        if let Some(Ok(names)) = Task::take_finished(&mut self.listing.reading) {
            self.listing.names = names;
        }
        // When opening, a name that is still being typed narrows the list.
        let is_filtering =
            matches!(self.kind, PathKind::Open(..)) && !self.listing.names.iter().any(|entry| entry == name);
        let filter = if is_filtering { name.to_lowercase() } else { String::new() };
        let shown: Vec<&String> =
            self.listing.names.iter().filter(|entry| entry.to_lowercase().contains(&filter)).collect();

        let Some((entry, button)) = show_entries(ui, &shown, name) else { return false };
        let is_folder = entry.ends_with(is_separator);
        let folder = &self.listing.folder;
        let chosen =
            if entry.starts_with("..") { folder.parent().unwrap_or(folder).join("") } else { folder.join(entry) };
        let kept_name = if is_folder && !matches!(self.kind, PathKind::Open(..)) { name } else { "" };
        self.text = format!("{}{kept_name}", chosen.display());
        self.needs_focus = true;
        self.is_replacing = false;
        button.double_clicked() && !is_folder
    }

    /// Expands `~`, and takes a relative path from the starting folder.
    fn resolve(&self, text: &str) -> PathBuf {
        let text = text.trim().trim_matches('"');
        match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.start_folder.join(text),
        }
    }
}

impl FolderListing {
    fn start(folder: PathBuf, tasks: &Tasks) -> Self {
        let listed = folder.clone();
        Self { folder, names: Vec::new(), reading: Some(tasks.spawn(move |_| Ok(entry_names(&listed)))) }
    }
}

/// The folder, with its last separator, and the name after it.
fn split_path(text: &str) -> (&str, &str) {
    text.split_at(text.rfind(is_separator).map_or(0, |index| index + 1))
}

/// Returns the entry that was clicked, with its button.
fn show_entries<'a>(ui: &mut Ui, entries: &[&'a String], typed_name: &str) -> Option<(&'a str, Response)> {
    let mut clicked = None;
    let height = (ui.ctx().content_rect().height() - 200.0).clamp(60.0, 250.0);
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(5).inner_margin(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
        area.show_rows(ui, ENTRY_HEIGHT, entries.len(), |ui, rows| {
            for &entry in &entries[rows] {
                let is_folder = entry.ends_with(is_separator);
                let color = if is_folder { ui.visuals().hyperlink_color } else { ui.visuals().text_color() };
                let button =
                    egui::Button::selectable(entry == typed_name, RichText::new(printable(entry)).color(color));
                let size = egui::vec2(ui.available_width(), ENTRY_HEIGHT);
                let button = ui.add(button.truncate().right_text("").min_size(size));
                if button.clicked() {
                    clicked = Some((entry.as_str(), button));
                }
            }
        });
    });
    clicked
}

/// The way up, then folders, then files, without hidden ones.
fn entry_names(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    if let Ok(paths) = storage::list(folder) {
        names.extend(paths.take(MOST_ENTRIES).filter_map(|path| entry_name(&path)));
    }
    names.sort_by_cached_key(|name| (!name.ends_with(is_separator), name.to_lowercase()));
    if folder.parent().is_some() {
        names.insert(0, format!("..{MAIN_SEPARATOR}"));
    }
    names
}

fn entry_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?;
    if name.starts_with('.') {
        return None;
    }
    Some(if storage::is_folder(path) { format!("{name}{MAIN_SEPARATOR}") } else { name.to_owned() })
}
