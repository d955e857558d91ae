//! What a user can ask for.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::settings::Setting;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::edit::{PasteMode, Transform};
use crate::engine::EngineKind;
use crate::pattern::{Metadata, Pattern};
use crate::rule::Rule;
use crate::sim::Speed;
use crate::source::SourceFile;

/// Keys, menus, buttons and the pointer all come down to these.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    ToggleRunning,
    Pause,
    OneGeneration,
    OneStep,
    OneGenerationBack,
    /// Pauses at a generation on the timeline.
    Scrub(BigUint),
    GoTo(BigUint),
    Reset,
    Faster,
    Slower,
    SetSpeed(Speed),
    ToggleStopWhenSettled,
    /// Follows the spaceship that is the selection, or else the whole pattern.
    ToggleFollow,
    /// Works out the populations that a fast run passed over.
    FillGraph,

    PickEngine(&'static EngineKind),
    NextEngine,
    PreviousEngine,
    ToggleOverlay,

    PickTool(Tool),
    /// The state to draw and fill in. It takes up the pencil, or for state 0 the eraser.
    PickState(u8),
    NextState,
    PreviousState,
    /// The pointer is now over this cell.
    Hover(Point),
    /// `cell_pixels` is the width of a cell on the screen.
    Press {
        cell: Point,
        button: Button,
        cell_pixels: f64,
    },
    Release,
    /// Gives up the first there is of: a question, a drag, a paste, a load, a go-to, the selection.
    Cancel,

    SelectAll,
    ShrinkSelection,
    ClearInside,
    ClearOutside,
    /// Of the paste if there is one, and else of the selection.
    Transform(Transform),
    /// With this share of the cells alive.
    FillAtRandom(f64),
    MoveSelection(Point),
    Cut,
    Copy,
    /// The system clipboard's text, or why it cannot be read.
    Paste(Result<String>),
    PasteLastCopy,
    Stamp(Pattern),
    SetPasteMode(PasteMode),
    SetRule(Rule),
    /// Adds `History` to a two-state rule, or takes its suffix off.
    ToggleHistory,
    SetMetadata(Metadata),
    Undo,
    Redo,

    New,
    /// A pattern, with the file that saving should write.
    Open(Pattern, Option<SourceFile>),
    /// A file, or anything else that the command line takes as a pattern. It loads in the background.
    OpenFile(PathBuf),
    Save,
    /// `may_replace` if the user has already agreed to write over a file of that name.
    SaveAs {
        path: PathBuf,
        may_replace: bool,
    },
    Quit,
    Answer(Answer),
    Set(Setting),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Pan,
    /// A stroke that starts on a cell in the drawing state erases.
    Draw,
    Erase,
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    /// Places the paste, or uses the tool.
    Primary,
    /// Draws, with any tool.
    Secondary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Accept,
    /// A second way to go ahead.
    Alternative,
    Discard,
    Cancel,
}
