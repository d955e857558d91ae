//! Thumbnails for the library's rows, made off the window's thread as the rows come into view.

use std::mem::take;
use std::path::PathBuf;
use std::time::Duration;

use egui::TextureHandle;
use rustc_hash::FxHashMap;

use super::thumbnail::thumbnail;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number::short;
use crate::format::{self, ReadOptions};
use crate::library::ENTRIES;
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::task::{Task, Tasks};

/// A file that takes longer than this to read goes without a thumbnail.
const LONGEST_READ: Duration = Duration::from_secs(2);
const MOST_LOADING: usize = 2;
/// Past this many, those out of view are forgotten.
const MOST_KEPT: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum LibrarySource {
    /// A place in [`ENTRIES`].
    BuiltIn(usize),
    File(PathBuf),
}

impl LibrarySource {
    pub(super) fn load(&self, control: &Control) -> Result<Pattern> {
        match self {
            Self::BuiltIn(index) => Ok(ENTRIES[*index].pattern()),
            Self::File(path) => {
                let options = ReadOptions { control: control.clone(), ..ReadOptions::default() };
                Ok(format::read_file(path, &options)?.pattern)
            }
        }
    }
}

pub(super) struct Preview {
    pub picture: Option<TextureHandle>,
    /// The population, the rule and the first comment; or why there is no picture.
    pub description: String,
}

#[derive(Default)]
pub(super) struct Previews {
    /// The side of the pictures, in pixels.
    side: u32,
    ready: FxHashMap<LibrarySource, Preview>,
    loading: Vec<(LibrarySource, Task<Preview>)>,
}

impl Previews {
    pub(super) fn get(&self, source: &LibrarySource) -> Option<&Preview> {
        self.ready.get(source)
    }

    /// Collects what is ready, and works toward having a preview for each of `visible`.
    pub(super) fn update(&mut self, egui: &egui::Context, tasks: &Tasks, visible: &[LibrarySource], side: u32) {
        if side != self.side {
            *self = Self { side, ..Self::default() };
        }
        self.poll();
        self.loading.retain(|(source, _)| visible.contains(source));
        if self.ready.len() > MOST_KEPT {
            self.ready.retain(|source, _| visible.contains(source));
        }
        for source in visible {
            let is_known = self.ready.contains_key(source) || self.loading.iter().any(|(other, _)| other == source);
            if !is_known && self.loading.len() < MOST_LOADING {
                self.start(source.clone(), egui.clone(), tasks);
            }
        }
    }

    fn poll(&mut self) {
        for (source, task) in take(&mut self.loading) {
            let preview = match task.poll() {
                None => {
                    self.loading.push((source, task));
                    continue;
                }
                Some(Ok(preview)) => preview,
                Some(Err(error)) => Preview::failed(&source, &error),
            };
            self.ready.insert(source, preview);
        }
    }

    fn start(&mut self, source: LibrarySource, egui: egui::Context, tasks: &Tasks) {
        let side = self.side;
        let to_load = source.clone();
        let task = tasks.spawn(move |task| {
            let pattern = to_load.load(&task.control.within(LONGEST_READ))?;
            Ok(Preview::of(&pattern, &egui, side))
        });
        self.loading.push((source, task));
    }
}

impl Preview {
    fn of(pattern: &Pattern, ctx: &egui::Context, side: u32) -> Self {
        let comment = pattern.metadata.comments.iter().find(|comment| !comment.trim().is_empty());
        let description = format!(
            "{} cells, {}. {}",
            short(pattern.population()),
            pattern.rule,
            comment.map_or("", |comment| comment.trim())
        );
        Self { picture: Some(thumbnail(ctx, &pattern.cells, side)), description }
    }

    fn failed(source: &LibrarySource, error: &Error) -> Self {
        let message = error.to_string();
        let cause = match source {
            _ if error.kind() == ErrorKind::Interrupted => "Too large for a preview.",
            // The row already names the file.
            LibrarySource::File(path) => message.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&message),
            LibrarySource::BuiltIn(_) => &message,
        };
        Self { picture: None, description: cause.to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_visible_row_gets_a_picture_or_the_reason_why_not() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, text: &str| {
            std::fs::write(folder.path().join(name), text).unwrap();
            LibrarySource::File(folder.path().join(name))
        };
        let visible = [
            LibrarySource::BuiltIn(0),
            file("good.rle", "#C A row.\n3o!"),
            file("bad.rle", "x = 1, y = 1, rule = B9\no!"),
        ];
        let egui = egui::Context::default();
        let tasks = Tasks::new(std::sync::Arc::new(|| {}));
        let mut previews = Previews::default();
        while visible.iter().any(|source| previews.get(source).is_none()) {
            previews.update(&egui, &tasks, &visible, 32);
            std::thread::sleep(Duration::from_millis(1));
        }
        let [built_in, good, bad] = visible.each_ref().map(|source| previews.get(source).unwrap());
        assert_eq!([built_in, good, bad].map(|preview| preview.picture.is_some()), [true, true, false]);
        assert_eq!(good.description, "3 cells, B3/S23. A row.");
        assert!(bad.description.starts_with("line 1: "), "{}", bad.description);
    }
}
