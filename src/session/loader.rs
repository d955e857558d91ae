//! Reading a file or the clipboard's text in the background, to open it.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::action::DocumentId;
use super::records::file_name;
use crate::base::error::{Error, Result};
use crate::format::{self, BundleChoice, Loaded, ReadOptions};
use crate::library;
use crate::platform::task::{Context, Task, Tasks};
use crate::source::{self, SourceFile};

/// The window is woken for each such share of a file.
const PROGRESS_STEP: f64 = 0.01;

/// Dropping it cancels the reading.
pub(crate) struct Loader {
    name: String,
    /// The document whose pattern it is to replace, unless it is for a new tab.
    pub(super) replaces: Option<DocumentId>,
    task: Task<LoadOutcome, f64>,
}

pub(super) enum LoadOutcome {
    /// The file is `None` if what was named is no file, such as a built-in pattern.
    Pattern(Box<Loaded>, Option<SourceFile>),
    /// A zip archive with several patterns.
    Choice(BundleChoice),
}

impl Loader {
    /// `path` may be anything that the command line takes as a pattern.
    pub(super) fn of_file(
        path: PathBuf,
        replaces: Option<DocumentId>,
        rule_folders: Vec<PathBuf>,
        memory: u64,
        tasks: &Tasks,
    ) -> Self {
        let name = file_name(&path);
        Self { name, replaces, task: tasks.spawn(move |context| load(path, &rule_folders, memory, context)) }
    }

    pub(super) fn of_clipboard(text: String, rule_folders: Vec<PathBuf>, memory: u64, tasks: &Tasks) -> Self {
        let task = tasks.spawn(move |context| {
            let control = context.control.clone();
            let options =
                ReadOptions { rule_folders: &rule_folders, memory: Some(memory), control, ..ReadOptions::default() };
            let loaded =
                format::read(text.as_bytes(), &options).map_err(|error| error.at("cannot open the clipboard"))?;
            Ok(LoadOutcome::Pattern(Box::new(loaded), None))
        });
        Self { name: "the clipboard".to_owned(), replaces: None, task }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn share_done(&self) -> f64 {
        self.task.progress().unwrap_or(0.0)
    }

    pub(super) fn poll(&self) -> Option<Result<LoadOutcome>> {
        self.task.poll()
    }
}

fn load(path: PathBuf, rule_folders: &[PathBuf], memory: u64, context: &Context<f64>) -> Result<LoadOutcome> {
    if library::is_script(&path) {
        return Err(Error::invalid(format!("{} is a script, and only File > Run script runs one", file_name(&path))));
    }
    let reported = Cell::new(0.0);
    let on_progress = |share: f64| {
        if share - reported.get() >= PROGRESS_STEP {
            reported.set(share);
            context.report(share);
        }
    };
    // To the command line "-" is standard input, which a window would wait on for ever.
    let path = if source::is_standard_input(&path) { Path::new(".").join(path) } else { path };
    let control = context.control.clone();
    let options = ReadOptions {
        rule_folders,
        memory: Some(memory),
        control,
        on_progress: Some(&on_progress),
        ..ReadOptions::default()
    };
    match source::load_with(&path, &options) {
        Ok(loaded) => {
            let file = SourceFile::of(&path, &loaded);
            Ok(LoadOutcome::Pattern(Box::new(loaded), file))
        }
        Err(error) => format::choice_in(&path, &context.control).map(LoadOutcome::Choice).ok_or(error),
    }
}
