//! What passes between a script and whoever runs it.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::options::WindowChanges;
use super::view::LayerView;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::engine::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::folders::Folders;
use crate::source::SourceFile;

/// Its methods are called on the script's thread, and may block.
pub(crate) trait ScriptHost {
    /// Whether scenes are wanted before the last one.
    fn is_watching(&self) -> bool;

    fn show(&mut self, scene: ScriptScene);

    /// `None` if there is no window, or it has yet to catch up with the last scene.
    fn canvas(&mut self) -> Option<CanvasState>;

    /// The cell under the pointer.
    fn pointer(&mut self) -> Option<Point>;

    /// A line for the status bar, which replaces the last.
    fn set_message(&mut self, text: &str, is_error: bool);

    fn warn(&mut self, text: &str);

    /// `None` if the user has cancelled.
    fn ask(&mut self, prompt: ScriptPrompt) -> Option<String>;

    fn clipboard(&mut self) -> Result<String>;

    fn set_clipboard(&mut self, text: String);

    /// In Golly's words, such as `key a none`. From the first call on, keys and clicks are kept for the script.
    fn next_event(&mut self) -> Option<String>;

    /// Gives keys and clicks back to the window.
    fn release_events(&mut self);

    /// Has the window act on an event that was kept.
    fn do_event(&mut self, event: &str);

    /// A file's pattern as the host's layers hold it. A window counts the places of labels from another origin than a file.
    fn as_in_layer(&self, pattern: Pattern) -> Pattern {
        pattern
    }

    /// The inverse of [`Self::as_in_layer`].
    fn as_in_file(&self, pattern: Pattern) -> Pattern {
        pattern
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ScriptPrompt {
    Text {
        title: String,
        prompt: String,
        initial: String,
    },
    /// Any answer goes on.
    Note {
        text: String,
        is_warning: bool,
        can_cancel: bool,
    },
    /// Answered by `yes` or `no`.
    SaveChanges {
        query: String,
        text: String,
    },
    OpenFile {
        title: String,
        folder: PathBuf,
        name: String,
    },
    SaveFile {
        title: String,
        folder: PathBuf,
        name: String,
    },
    Folder {
        title: String,
        folder: PathBuf,
    },
}

/// The window's side of the layer that it shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CanvasState {
    pub view: LayerView,
    /// In pixels.
    pub size: [u32; 2],
    pub drawing_state: u8,
}

/// A pattern that is open when the script starts.
pub(crate) struct StartingLayer {
    pub present: Pattern,
    /// What a reset goes back to.
    pub start: Pattern,
    pub is_edited_since_start: bool,
    pub name: String,
    pub file: Option<SourceFile>,
    pub selection: Option<Rect>,
    pub step: BigUint,
}

/// The layers as they now stand.
#[derive(Clone, Debug)]
pub(crate) struct ScriptScene {
    pub layers: Vec<LayerScene>,
    /// A place in `layers`.
    pub current: usize,
    pub window: WindowChanges,
}

/// What is `None` has not changed since the last scene.
#[derive(Clone, Debug)]
pub(crate) struct LayerScene {
    /// The starting layers are numbered from 0 in their order, and no number is used twice.
    pub id: usize,
    pub pattern: Option<PatternScene>,
    pub selection: Option<Option<Rect>>,
    pub view: Option<LayerView>,
    pub step: Option<BigUint>,
}

#[derive(Clone, Debug)]
pub(crate) struct PatternScene {
    pub present: Pattern,
    pub start: Pattern,
    /// Whether the script has done more than run the pattern, or reset it along its timeline.
    pub is_edited: bool,
    /// Whether the script has put another pattern in the place of the one that it found.
    pub is_replaced: bool,
    /// The file that the script has opened.
    pub file: Option<SourceFile>,
}

impl StartingLayer {
    pub(crate) fn new(pattern: Pattern, file: Option<SourceFile>) -> Self {
        let file_name = file.as_ref().and_then(|file| file.path.file_name()).map(|name| name.to_string_lossy());
        let name = file_name.as_deref().or(pattern.name()).unwrap_or("untitled").to_owned();
        Self {
            start: pattern.clone(),
            present: pattern,
            is_edited_since_start: false,
            name,
            file,
            selection: None,
            step: 1u8.into(),
        }
    }
}

pub(crate) struct ScriptSetup {
    pub script: PathBuf,
    /// At least one.
    pub layers: Vec<StartingLayer>,
    pub current: usize,
    pub most_layers: usize,
    /// How the window stands, as far as there is one.
    pub window: WindowChanges,
    pub engine: &'static EngineKind,
    /// Its memory is for all that the script does.
    pub options: Options,
    pub rule_folders: Vec<PathBuf>,
    /// With `None`, nothing is stored.
    pub folders: Option<Folders>,
    /// Stopping it stops the script. A script that tidies up resumes it, once.
    pub control: Control,
    /// Whether standard output is needed for something else than `print` and `io.write`.
    pub prints_to_standard_error: bool,
}
