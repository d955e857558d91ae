//! Asking for a path: with the system's dialog, or with one of our own where there is none.

use std::path::PathBuf;
use std::time::Duration;

use egui::Ui;

use super::browser::{PathBrowser, PathKind};
use super::modal::{self, Choice, Decision};
use crate::app::command::PathEntry;
use crate::base::text::printable;
use crate::platform::clock::Instant;
use crate::platform::storage;
use crate::platform::task::{Task, Tasks};
#[cfg(browser)]
use crate::{base::error::Result, platform::web::page};

const WIDTH: f32 = 460.0;
/// A dialog that is "cancelled" sooner than this never appeared.
const HUMAN_DELAY: Duration = Duration::from_millis(500);

pub(super) struct PathChooser {
    title: String,
    kind: PathKind,
    entry: PathEntry,
    tasks: Tasks,
    /// Finds the folder to start in. Nothing is shown until it has.
    locating: Option<Task<PathBuf>>,
    system_dialog: Option<Task<SystemAnswer>>,
    /// Shown when there is no system dialog.
    browser: Option<PathBrowser>,
    /// Why the system's dialog gave nothing.
    failure: Option<String>,
}

enum SystemAnswer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

impl PathChooser {
    /// It starts in `folder` if that exists, and else in the working folder.
    pub(super) fn new(title: &str, kind: PathKind, folder: Option<PathBuf>, entry: PathEntry, tasks: &Tasks) -> Self {
        let locating = tasks.spawn(|_| match folder {
            Some(folder) if storage::is_folder(&folder) => Ok(folder),
            _ => storage::working_folder(),
        });
        Self {
            title: printable(title),
            kind,
            entry,
            tasks: tasks.clone(),
            locating: Some(locating),
            system_dialog: None,
            browser: None,
            failure: None,
        }
    }

    pub(super) fn is_checking(&self) -> bool {
        self.browser.as_ref().is_some_and(PathBrowser::is_checking)
    }

    pub(super) fn show(&mut self, egui: &egui::Context) -> Decision<PathBuf> {
        if let Some(folder) = Task::take_finished(&mut self.locating) {
            self.start_in(folder.unwrap_or_default());
        }
        match Task::take_finished(&mut self.system_dialog) {
            Some(Ok(SystemAnswer::Chosen(path))) => return Decision::Made(path),
            Some(Ok(SystemAnswer::Cancelled)) => return Decision::Cancelled,
            Some(Err(error)) => self.failure = Some(error.to_string()),
            Some(Ok(SystemAnswer::NoDialog)) | None => {}
        }
        let Some(browser) = &mut self.browser else { return Decision::Pending };
        modal::show(egui, &self.title, WIDTH, |ui| match self.system_dialog {
            Some(_) => show_waiting(ui, &mut self.system_dialog),
            None => {
                if let Some(failure) = &self.failure {
                    ui.colored_label(ui.visuals().error_fg_color, failure);
                }
                browser.show(ui)
            }
        })
    }

    fn start_in(&mut self, folder: PathBuf) {
        self.browser = Some(PathBrowser::new(self.kind.clone(), folder.clone(), &self.tasks));
        // A page is not asked where to save: the name is typed, and the file is downloaded.
        #[cfg(browser)]
        if self.entry == PathEntry::SystemDialog && matches!(self.kind, PathKind::Open(..)) {
            self.system_dialog = Some(self.tasks.spawn_async(ask_browser()));
        }
        #[cfg(not(browser))]
        if self.entry == PathEntry::SystemDialog {
            let title = self.title.clone();
            let kind = self.kind.clone();
            self.system_dialog = Some(self.tasks.spawn(move |_| Ok(ask_system(&title, kind, folder))));
        }
    }
}

fn show_waiting(ui: &mut Ui, system_dialog: &mut Option<Task<SystemAnswer>>) -> Decision<PathBuf> {
    ui.label("Choose in the system's file dialog.");
    match modal::confirm_or_cancel(ui, "Type a path instead") {
        Some(Choice::Confirm) => *system_dialog = None,
        Some(Choice::Cancel) => return Decision::Cancelled,
        None => {}
    }
    Decision::Pending
}

#[cfg(browser)]
async fn ask_browser() -> Result<SystemAnswer> {
    Ok(storage::adopt(&page::pick_files().await?).map_or(SystemAnswer::Cancelled, SystemAnswer::Chosen))
}

#[cfg(not(browser))]
fn ask_system(title: &str, kind: PathKind, folder: PathBuf) -> SystemAnswer {
    let dialog = rfd::FileDialog::new().set_title(title).set_directory(folder);
    let began = Instant::now();
    let path = match kind {
        // A Mac merges the filters into one and has no wildcard, which would leave no way to choose any other file.
        PathKind::Open(..) if cfg!(target_os = "macos") => dialog.pick_file(),
        PathKind::Open(name, endings) => dialog.add_filter(name, endings).add_filter("All files", &["*"]).pick_file(),
        PathKind::Save(name) => dialog.set_file_name(name).save_file(),
        PathKind::Folder => dialog.pick_folder(),
    };
    match path {
        Some(path) => SystemAnswer::Chosen(path),
        None if began.elapsed() > HUMAN_DELAY => SystemAnswer::Cancelled,
        None => SystemAnswer::NoDialog,
    }
}
