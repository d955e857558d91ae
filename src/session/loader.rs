//! Reading a file in the background, to open it.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::records::file_name;
use crate::base::error::Result;
use crate::format::{Loaded, ReadOptions};
use crate::platform::task::{Context, Task, Tasks};
use crate::source;

/// The window is woken for each such share of a file.
const PROGRESS_STEP: f64 = 0.01;

/// Dropping it cancels the reading.
pub(crate) struct Loader {
    name: String,
    task: Task<LoadedFile, f64>,
}

pub(super) struct LoadedFile {
    pub loaded: Loaded,
    /// `None` if what was named is no file, such as a built-in pattern.
    pub path: Option<PathBuf>,
}

impl Loader {
    /// `path` may be anything that the command line takes as a pattern.
    pub(super) fn start(path: PathBuf, memory: u64, tasks: &Tasks) -> Self {
        Self { name: file_name(&path), task: tasks.spawn(move |context| load(path, memory, context)) }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn share_done(&self) -> f64 {
        self.task.progress().unwrap_or(0.0)
    }

    pub(super) fn poll(&self) -> Option<Result<LoadedFile>> {
        self.task.poll()
    }
}

fn load(path: PathBuf, memory: u64, context: &Context<f64>) -> Result<LoadedFile> {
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
    let options =
        ReadOptions { memory: Some(memory), control, on_progress: Some(&on_progress), ..ReadOptions::default() };
    let loaded = source::load_with(&path, &options)?;
    Ok(LoadedFile { loaded, path: source::is_file(&path).then_some(path) })
}
