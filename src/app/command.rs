//! What keys, menus and buttons ask for.

use std::sync::Arc;

use glam::DVec2;

use crate::base::error::Error;
use crate::base::geometry::{Point, Rect};
use crate::bench::Results;
use crate::export::{Animation, Framing};
use crate::search::Haul;
use crate::session::Action;
use crate::sim::Notice;

/// An action of the session, or something that needs a window.
#[allow(clippy::large_enum_variant, reason = "most commands are actions, and a frame has only a few")]
pub(super) enum Command {
    Act(Action),
    /// In octaves, about the pointer.
    Zoom(f64),
    /// In shares of the canvas.
    Scroll(DVec2),
    Fit,
    KeepFitting,
    FitTo(Rect),
    /// Moves the camera, unless it already shows the rectangle well.
    Reveal(Rect),
    GoToCell(Point),
    PreviousView,
    AddBookmark,
    /// By its place in the list.
    GoToBookmark(usize),
    NextBookmark,
    ClearBookmarks,
    CloseCaption,
    ToggleGrid,
    ToggleAges,
    ToggleIcons,
    ToggleHexagons,
    ToggleFullScreen,
    TogglePanel(PanelKind),
    ToggleDialog(DialogKind),
    StartTour,
    Escape,
    Paste,
    OpenClipboard,
    #[cfg(browser)]
    CopyLink,
    /// Makes the state under the pointer the one to draw in.
    PickPointedState,
    Fill,
    SetFillDensity(f64),
    Open(PathEntry),
    SaveAs(PathEntry),
    RunScript,
    AddLibraryFolder,
    ExportPicture,
    /// An animation, or else a picture.
    Export(Framing, Option<Animation>),
    ExportRaceSamples(Arc<Results>),
    ExportRacePlot(Arc<Results>),
    OpenHaul,
    ExportHaul(Arc<Haul>),
    Notify(Notice),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PanelKind {
    Library,
    Pattern,
    Identify,
    Graph,
    Race,
    Search,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DialogKind {
    Help,
    Prompt(Prompt),
    Export,
}

/// What a dialog with one line of text asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prompt {
    GoTo,
    SetGeneration,
    StepSize,
    GoToCell,
    Label,
}

/// How a path is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathEntry {
    SystemDialog,
    Typed,
}

impl Command {
    /// Why it cannot be given, if this is a browser and it needs the desktop program.
    pub(super) fn why_not_here(&self) -> Option<&'static str> {
        match self {
            _ if !cfg!(browser) => None,
            Self::RunScript => Some("Lua needs the desktop program"),
            Self::AddLibraryFolder => Some("folders need the desktop program"),
            Self::ExportRacePlot(_) => Some("plot files need the desktop program"),
            Self::Act(Action::Quit) => Some("close the browser's tab instead"),
            _ => None,
        }
    }

    /// Whether holding the key down does it again and again.
    pub(super) fn repeats(&self) -> bool {
        use Action::{Faster, MoveSelection, OneGeneration, OneGenerationBack, OneStep, Redo, Slower, Undo};
        match self {
            Self::Zoom(_) | Self::Scroll(_) | Self::Act(Action::NextState | Action::PreviousState) => true,
            Self::Act(Action::AdvancePiece | Action::RewindPiece | Action::AdvanceOutside) => true,
            Self::Act(action) => matches!(
                action,
                OneGeneration | OneStep | OneGenerationBack | Faster | Slower | Undo | Redo | MoveSelection(_)
            ),
            _ => false,
        }
    }
}

impl From<Action> for Command {
    fn from(action: Action) -> Self {
        Self::Act(action)
    }
}

impl From<Error> for Command {
    fn from(error: Error) -> Self {
        Self::Notify(error.into())
    }
}

impl PanelKind {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Library => "Library",
            Self::Pattern => "Pattern",
            Self::Identify => "Identify",
            Self::Graph => "Graph",
            Self::Race => "Race",
            Self::Search => "Search",
        }
    }
}
