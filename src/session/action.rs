//! What a user can ask for.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::labels::Label;
use super::settings::Setting;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::edit::{PasteMode, SymmetryKind, Transform};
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
    /// Goes to a generation, and then runs.
    RunFrom(BigUint),
    /// Renumbers the present generation.
    SetGeneration(BigUint),
    Reset,
    Faster,
    Slower,
    SetSpeed(Speed),
    ToggleStopWhenSettled,
    /// Follows the spaceship that is the selection, or else the whole pattern.
    ToggleFollow,
    /// Works out the populations that a fast run passed over.
    FillGraph,
    TogglePreview,
    /// These three also turn the preview on.
    SetPreviewGenerations(u64),
    PreviewFurther,
    PreviewNearer,
    ToggleLanes,
    ToggleEnvelope,

    PickEngine(&'static EngineKind),
    NextEngine,
    PreviousEngine,
    ToggleOverlay,

    PickTool(Tool),
    /// The state to draw and fill in. It takes up the pencil, or for state 0 the eraser.
    PickState(u8),
    NextState,
    PreviousState,
    /// For drawing and random fills, about the middle of the selection or else of the view.
    SetSymmetry(SymmetryKind),
    /// The pointer is now over this cell.
    Hover(Point),
    /// `cell_pixels` is the width of a cell on the screen.
    Press {
        cell: Point,
        button: Button,
        cell_pixels: f64,
    },
    Release,
    /// Ends the first there is of: a question, a drag, a floating piece, a load, a go-to, the selection. A paste is
    /// given up, and a lifted selection put down.
    Cancel,

    SelectAll,
    SelectObject(Point),
    ShrinkSelection,
    ClearOutside,
    /// With this share of the cells alive.
    FillAtRandom(f64),
    // These act on the floating piece if there is one, and else on the selection, which the first four lift.
    MoveSelection(Point),
    Transform(Transform),
    AdvancePiece,
    RewindPiece,
    AdvanceOutside,
    ClearInside,
    Cut,
    Copy,
    PutDown,
    /// Copies a pattern that need not be open, with its rule, name and comments.
    CopyPattern(Pattern),
    /// Keeps a place for a `Paste` whose text is still being fetched, so that keys meant for it do not overtake it.
    ExpectPaste,
    /// The system clipboard's text, or why it cannot be read.
    Paste(Result<String>),
    PasteLastCopy,
    Stamp(Pattern),
    SetPasteMode(PasteMode),
    SetRule(Rule),
    /// Adds `History` to a two-state rule, or takes its suffix off.
    ToggleHistory,
    SetMetadata(Metadata),
    /// Rewords any label at its cell, and with no text removes it. A cell is `cell_pixels` wide on the screen.
    SetLabel {
        label: Label,
        cell_pixels: f64,
    },
    Undo,
    Redo,

    NewTab,
    CloseTab,
    ShowTab(DocumentId),
    NextTab,
    PreviousTab,
    OpenInTab(Pattern),
    OpenFileInTab(PathBuf),
    /// Opens the system clipboard's text in a new tab.
    OpenClipboard(Result<String>),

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
    /// Until it ends, the documents are the script's, and [`Action::Cancel`] stops it.
    RunScript(PathBuf),
    /// Replies to `Event::ScriptPrompt` or `Event::ScriptNeedsClipboard`. `None` cancels.
    AnswerScript(Option<String>),
    /// A key or a click, in Golly's words, for a script that keeps them.
    ScriptEvent(String),
    Quit,
    Answer(Answer),
    Set(Setting),
}

impl Action {
    /// Whether it needs the cells, or changes them, so that a lifted selection must be put down first.
    pub(super) fn needs_selection_down(&self) -> bool {
        use Action::*;
        let moves_in_time = matches!(
            self,
            ToggleRunning
                | OneGeneration
                | OneStep
                | OneGenerationBack
                | Scrub(_)
                | GoTo(_)
                | RunFrom(_)
                | Reset
                | Undo
                | Redo
        );
        let selects = matches!(self, SelectAll | SelectObject(_) | ShrinkSelection | ToggleFollow | SetSymmetry(_));
        let edits = matches!(self, ClearOutside | FillAtRandom(_) | SetRule(_) | ToggleHistory | SetGeneration(_));
        let pastes = matches!(self, Paste(_) | PasteLastCopy | Stamp(_));
        let saves = matches!(self, New | Open(..) | Save | SaveAs { .. } | CloseTab | Quit | RunScript(_));
        moves_in_time || selects || edits || pastes || saves
    }

    /// Whether it leaves the documents as a running script knows them.
    pub(super) fn is_harmless_to_script(&self) -> bool {
        use Action::*;
        let picks = matches!(self, PickTool(_) | PickState(_) | NextState | PreviousState | SetPasteMode(_));
        picks || matches!(self, Hover(_) | Release | Pause | ToggleOverlay | Copy | CopyPattern(_) | Answer(_) | Set(_))
    }
}

/// Names a document for as long as the session lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DocumentId(pub(super) u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Pan,
    /// A stroke that starts on a cell in the drawing state erases.
    Draw,
    Erase,
    Select,
    Lasso,
    Line,
    Rectangle,
    Flood,
    Label,
}

impl Tool {
    pub(crate) fn selects(self) -> bool {
        matches!(self, Self::Select | Self::Lasso)
    }

    pub(crate) fn draws(self) -> bool {
        matches!(self, Self::Draw | Self::Erase | Self::Line | Self::Rectangle | Self::Flood)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    /// Drags the piece or puts it down, or else uses the tool.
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
