//! The kinds of change that can be undone.

use crate::edit::Edit;

/// Changes of one kind that follow each other directly, such as the lines of a stroke, are undone as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Change {
    Drawing,
    Clear,
    Fill,
    Move,
    Paste,
    Rule,
    Advance,
    Generation,
    Opening,
    Reset,
    Run,
    Rewind,
    Script,
}

impl Change {
    pub(super) fn of(edit: &Edit) -> Self {
        match edit {
            Edit::Paint(..) | Edit::Flood { .. } => Self::Drawing,
            Edit::ClearInside(_) | Edit::ClearOutside(_) => Self::Clear,
            Edit::Fill { .. } => Self::Fill,
            Edit::PutDown(piece) if piece.clip.cells.is_empty() => Self::Clear,
            Edit::PutDown(piece) if piece.is_lifted() => Self::Move,
            Edit::PutDown(_) => Self::Paste,
            Edit::Advanced(_) => Self::Advance,
            Edit::Generation(_) => Self::Generation,
            Edit::Rule(_) => Self::Rule,
        }
    }

    /// Completes "Undo ...".
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Drawing => "drawing",
            Self::Clear => "clear",
            Self::Fill => "random fill",
            Self::Move => "move",
            Self::Paste => "paste",
            Self::Rule => "rule change",
            Self::Advance => "advance",
            Self::Generation => "change of generation",
            Self::Opening => "opening",
            Self::Reset => "reset",
            Self::Run => "run",
            Self::Rewind => "rewind",
            Self::Script => "script",
        }
    }
}
