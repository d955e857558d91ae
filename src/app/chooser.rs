//! Asking for a path: with the system's dialog, or with one of our own where there is none.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::time::Duration;

use egui::{RichText, Ui};

use super::job::Job;
use super::ui::{dialog, dialog_buttons};
use crate::base::text::printable;
use crate::platform::clock::Instant;
use crate::sim::Wake;

/// A dialog that is "cancelled" sooner than this never appeared.
const HUMAN_DELAY: Duration = Duration::from_millis(500);
/// Entries listed from one folder.
const MOST_ENTRIES: usize = 5000;

#[derive(Clone)]
pub(super) struct Wanted {
    pub title: String,
    pub kind: PathKind,
    pub folder: PathBuf,
}

#[derive(Clone, PartialEq)]
pub(super) enum PathKind {
    Open,
    /// With a suggested name.
    Save(String),
    Folder,
}

pub(super) struct Chooser {
    wanted: Wanted,
    /// What the system's dialog gave, and how long it was open.
    system: Option<Job<(Option<PathBuf>, Duration)>>,
    text: String,
    /// A folder, and its entries' names. Those of folders end in a separator.
    listing: Option<(PathBuf, Vec<String>)>,
    /// Whether the field should take the keyboard, and select the name that it suggests.
    needs_focus: bool,
    is_replacing: bool,
}

impl Chooser {
    pub(super) fn typed(wanted: Wanted) -> Self {
        let name = if let PathKind::Save(name) = &wanted.kind { name } else { "" };
        let text = wanted.folder.join(name).display().to_string();
        Self { wanted, system: None, text, listing: None, needs_focus: true, is_replacing: false }
    }

    pub(super) fn system(wanted: Wanted, wake: &Wake) -> Self {
        let Wanted { title, kind, folder } = wanted.clone();
        let job = Job::waking(wake, move |_| {
            let dialog = rfd::FileDialog::new().set_title(title).set_directory(folder);
            let began = Instant::now();
            let path = match kind {
                PathKind::Open => dialog
                    .add_filter("Patterns", crate::format::READ_ENDINGS)
                    .add_filter("All files", &["*"])
                    .pick_file(),
                PathKind::Save(name) => dialog.set_file_name(name).save_file(),
                PathKind::Folder => dialog.pick_folder(),
            };
            Ok((path, began.elapsed()))
        });
        Self { system: Some(job), ..Self::typed(wanted) }
    }

    /// `Some` once the user has chosen a path or cancelled.
    pub(super) fn show(&mut self, ctx: &egui::Context) -> Option<Option<PathBuf>> {
        if let Some(job) = &self.system {
            match job.finished() {
                Some(Ok((path, time))) if path.is_some() || time > HUMAN_DELAY => return Some(path),
                Some(_) => self.system = None,
                None => {}
            }
        }
        let (answer, is_dismissed) = dialog(ctx, &self.wanted.title.clone(), 460.0, |ui| {
            if self.system.is_none() {
                return self.browse(ui);
            }
            ui.label("Choose in the system's file dialog.");
            match dialog_buttons(ui, &["Type a path instead", "Cancel"])? {
                0 => self.system.take().and(None),
                _ => Some(None),
            }
        });
        answer.or(is_dismissed.then_some(None))
    }

    fn browse(&mut self, ui: &mut Ui) -> Option<Option<PathBuf>> {
        let mut field = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        self.is_replacing &= !field.response.changed();
        // Typing a whole path over the suggested one starts afresh.
        if let Some(root) = self.text.rfind("//").max(self.text.rfind("/~/")).filter(|&root| root > 0) {
            self.text.drain(..=root);
            ui.ctx().request_repaint();
        }
        let (folder, name) = self.text.split_at(self.text.rfind(is_separator).map_or(0, |index| index + 1));
        let (folder, name) = (folder.to_owned(), name.to_owned());
        if !ui.is_sizing_pass() && std::mem::take(&mut self.needs_focus) {
            let [start, end] = [&folder, &self.text].map(|text| egui::text::CCursor::new(text.chars().count()));
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
            field.state.store(ui.ctx(), field.response.id);
            field.response.request_focus();
        }
        let is_picked = self.list(ui, &folder, &name);

        let (path, is_saving) = (self.resolve(&self.text), matches!(self.wanted.kind, PathKind::Save(_)));
        if self.is_replacing {
            ui.colored_label(ui.visuals().warn_fg_color, "That file exists. Replace it?");
        }
        let verb = match self.wanted.kind {
            PathKind::Save(_) if self.is_replacing => "Replace",
            PathKind::Save(_) => "Save",
            PathKind::Open => "Open",
            PathKind::Folder => "Choose",
        };
        match dialog_buttons(ui, &[verb, "Cancel"]).or(is_picked.then_some(0))? {
            0 if path.is_dir() && self.wanted.kind != PathKind::Folder => {
                self.text = path.join("").display().to_string()
            }
            0 if is_saving && path.is_file() && !self.is_replacing => self.is_replacing = true,
            0 => return Some(Some(path)),
            _ => return Some(None),
        }
        self.needs_focus = true;
        None
    }

    /// Lists the folder that has been typed so far. Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, folder: &str, name: &str) -> bool {
        let place = self.resolve(folder);
        self.listing.take_if(|(listed, _)| *listed != place);
        let (_, entries) = self.listing.get_or_insert_with(|| (place.clone(), entries(&place)));
        let filter =
            if self.wanted.kind == PathKind::Open && !entries.iter().any(|entry| entry == name) { name } else { "" };
        let filter = filter.to_lowercase();
        let shown: Vec<_> = entries.iter().filter(|entry| entry.to_lowercase().contains(&filter)).collect();
        let (mut is_picked, row_height) = (false, 21.0);
        let height = (ui.ctx().content_rect().height() - 200.0).clamp(60.0, 250.0);
        egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(5).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
            area.show_rows(ui, row_height, shown.len(), |ui, rows| {
                for &entry in &shown[rows] {
                    let is_folder = entry.ends_with(is_separator);
                    let color = if is_folder { ui.visuals().hyperlink_color } else { ui.visuals().text_color() };
                    let button = egui::Button::selectable(entry == name, RichText::new(printable(entry)).color(color));
                    let row =
                        ui.add(button.truncate().right_text("").min_size(egui::vec2(ui.available_width(), row_height)));
                    if row.clicked() {
                        let chosen = if entry.starts_with("..") {
                            place.parent().unwrap_or(&place).join("")
                        } else {
                            place.join(entry)
                        };
                        let kept = if is_folder && filter.is_empty() && self.wanted.kind != PathKind::Open {
                            name
                        } else {
                            ""
                        };
                        self.text = format!("{}{kept}", chosen.display());
                        (self.needs_focus, self.is_replacing) = (true, false);
                    }
                    is_picked |= row.double_clicked() && !is_folder;
                }
            });
        });
        is_picked
    }

    /// Expands `~`, and takes a relative path from the starting folder.
    fn resolve(&self, text: &str) -> PathBuf {
        let text = text.trim().trim_matches('"');
        match Path::new(text).strip_prefix("~").ok().zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.wanted.folder.join(text),
        }
    }
}

/// The way up, then folders, then files, without hidden ones.
fn entries(folder: &Path) -> Vec<String> {
    let found = folder.read_dir().into_iter().flatten().flatten().take(MOST_ENTRIES).filter_map(|entry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        Some(if entry.path().is_dir() { format!("{name}{MAIN_SEPARATOR}") } else { name })
    });
    let mut names: Vec<_> = found.collect();
    names.sort_by_cached_key(|name| (!name.ends_with(is_separator), name.to_lowercase()));
    folder.parent().map(|_| format!("..{MAIN_SEPARATOR}")).into_iter().chain(names).collect()
}
