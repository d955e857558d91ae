//! Thumbnails for the library's rows, made off the window's thread as the rows come into view.

use std::mem::take;
use std::path::PathBuf;
use std::time::Duration;

use egui::TextureHandle;
use rustc_hash::FxHashMap;

use crate::app::panels::thumbnail::colored_thumbnail;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number::{grouped, short};
use crate::library::LibrarySource;
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::task::{Task, Tasks};
use crate::render::Theme;

/// A file that takes longer than this to read goes without a thumbnail.
const LONGEST_READ: Duration = Duration::from_secs(2);
const MOST_LOADING: usize = 2;
/// Past this many, those out of view are forgotten.
const MOST_KEPT: usize = 256;

pub(super) struct Preview {
    pub picture: Option<TextureHandle>,
    /// The population, the rule and the first comment; or why there is no picture.
    pub description: String,
    pub kind: PreviewKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PreviewKind {
    /// Perhaps one that is too large for a picture.
    Pattern,
    /// A zip archive with several patterns. The picture is the first one's.
    Bundle,
    Unreadable,
}

/// All that a preview depends on, apart from its pattern.
#[derive(Clone, Default, PartialEq)]
pub(super) struct PreviewSetup {
    /// The side of the pictures, in pixels.
    pub side: u32,
    pub theme: Theme,
    pub rule_folders: Vec<PathBuf>,
}

#[derive(Default)]
pub(super) struct Previews {
    setup: PreviewSetup,
    ready: FxHashMap<LibrarySource, Preview>,
    loading: Vec<(LibrarySource, Task<Preview>)>,
}

impl Previews {
    pub(super) fn get(&self, source: &LibrarySource) -> Option<&Preview> {
        self.ready.get(source)
    }

    /// Collects what is ready, and works toward having a preview for each of `visible`.
    pub(super) fn update(
        &mut self,
        egui: &egui::Context,
        tasks: &Tasks,
        visible: &[LibrarySource],
        setup: PreviewSetup,
    ) {
        if setup != self.setup {
            *self = Self { setup, ..Self::default() };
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
        let setup = self.setup.clone();
        let to_load = source.clone();
        let task = tasks.spawn(move |task| Preview::load(&to_load, &egui, &setup, &task.control.within(LONGEST_READ)));
        self.loading.push((source, task));
    }
}

impl Preview {
    fn load(source: &LibrarySource, egui: &egui::Context, setup: &PreviewSetup, control: &Control) -> Result<Self> {
        let picture = |pattern: &Pattern| colored_thumbnail(egui, pattern, setup.theme, setup.side);
        let error = match source.load(&setup.rule_folders, control) {
            Ok(pattern) => {
                return Ok(Self {
                    picture: Some(picture(&pattern)),
                    description: describe(&pattern),
                    kind: PreviewKind::Pattern,
                });
            }
            Err(error) => error,
        };
        let choice = source.choice(control).ok_or(error)?;
        // The others can be opened even if the first cannot.
        let first = LibrarySource::File(choice.path_of(&choice.names[0])).load(&setup.rule_folders, control);
        Ok(Self {
            picture: first.ok().as_ref().map(picture),
            description: format!("A zip archive of {} patterns.", grouped(choice.names.len())),
            kind: PreviewKind::Bundle,
        })
    }

    fn failed(source: &LibrarySource, error: &Error) -> Self {
        if error.kind() == ErrorKind::Interrupted {
            return Self { picture: None, description: "Too large for a preview.".into(), kind: PreviewKind::Pattern };
        }
        let message = error.to_string();
        let cause = match source {
            // The row already names the file.
            LibrarySource::File(path) => message.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&message),
            _ => &message,
        };
        Self { picture: None, description: cause.to_owned(), kind: PreviewKind::Unreadable }
    }
}

fn describe(pattern: &Pattern) -> String {
    let comment = pattern.metadata.comments.iter().map(|comment| comment.trim()).find(|comment| !comment.is_empty());
    format!("{} cells, {}. {}", short(pattern.population()), pattern.rule, comment.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::format::tests::zip_of;

    fn file(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> LibrarySource {
        std::fs::write(folder.join(name), bytes).unwrap();
        LibrarySource::File(folder.join(name))
    }

    fn previews_of(visible: &[LibrarySource], rule_folders: Vec<PathBuf>) -> Previews {
        let egui = egui::Context::default();
        let tasks = Tasks::new(std::sync::Arc::new(|| {}));
        let setup = PreviewSetup { side: 32, theme: Theme::Dark, rule_folders };
        let mut previews = Previews::default();
        while visible.iter().any(|source| previews.get(source).is_none()) {
            previews.update(&egui, &tasks, visible, setup.clone());
            std::thread::sleep(Duration::from_millis(1));
        }
        previews
    }

    #[test]
    fn each_visible_row_gets_a_picture_or_the_reason_why_not() {
        let folder = tempfile::tempdir().unwrap();
        let visible = [
            LibrarySource::BuiltIn(0),
            file(folder.path(), "good.rle", "#C A row.\n3o!"),
            file(folder.path(), "bad.rle", "x = 1, y = 1, rule = B9\no!"),
        ];
        let previews = previews_of(&visible, Vec::new());
        let [built_in, good, bad] = visible.each_ref().map(|source| previews.get(source).unwrap());
        assert_eq!([built_in, good, bad].map(|preview| preview.picture.is_some()), [true, true, false]);
        assert_eq!(good.description, "3 cells, B3/S23. A row.");
        assert_eq!(bad.kind, PreviewKind::Unreadable);
        assert!(bad.description.starts_with("line 1: "), "{}", bad.description);
    }

    #[test]
    fn zip_archives_and_patterns_whose_rules_are_elsewhere_get_pictures() {
        let folder = tempfile::tempdir().unwrap();
        let rules = tempfile::tempdir().unwrap();
        let table = "@RULE Still\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
        let pair = "x = 2, y = 1, rule = Still\nAB!";
        file(rules.path(), "Still.rule", table);
        let visible = [
            file(folder.path(), "pair.rle", pair),
            file(folder.path(), "one.zip", zip_of(&[("pair.rle", pair), ("Still.rule", table)])),
            file(folder.path(), "two.zip", zip_of(&[("pair.rle", pair), ("row.rle", "3o!")])),
        ];
        let previews = previews_of(&visible, vec![rules.path().into()]);
        let found = visible.each_ref().map(|source| previews.get(source).unwrap());
        assert!(found.iter().all(|preview| preview.picture.is_some()));
        assert_eq!(
            found.map(|preview| (preview.description.trim(), preview.kind == PreviewKind::Bundle)),
            [("2 cells, Still.", false), ("2 cells, Still.", false), ("A zip archive of 2 patterns.", true)]
        );
    }
}
