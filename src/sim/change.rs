//! The kinds of change that can be undone.

use crate::edit::{Edit, Transform};

/// Changes of one kind that follow each other directly, such as the lines of a stroke, are undone as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Drawing,
    Clear,
    Flip,
    Rotation,
    Fill,
    Move,
    Paste,
    Rule,
    Metadata,
    Opening,
    Reset,
    Run,
    Rewind,
}

impl Change {
    pub(super) fn of(edit: &Edit) -> Self {
        match edit {
            Edit::Toggle { .. } | Edit::Line { .. } => Self::Drawing,
            Edit::ClearInside(_) | Edit::ClearOutside(_) => Self::Clear,
            Edit::Transform { how: Transform::FlipLeftRight | Transform::FlipTopBottom, .. } => Self::Flip,
            Edit::Transform { .. } => Self::Rotation,
            Edit::Fill { .. } => Self::Fill,
            Edit::Move { .. } => Self::Move,
            Edit::Paste(..) => Self::Paste,
            Edit::Rule(_) => Self::Rule,
        }
    }

    /// Completes "Undo ...".
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Drawing => "drawing",
            Self::Clear => "clear",
            Self::Flip => "flip",
            Self::Rotation => "rotation",
            Self::Fill => "random fill",
            Self::Move => "move",
            Self::Paste => "paste",
            Self::Rule => "rule change",
            Self::Metadata => "change of name or comments",
            Self::Opening => "opening",
            Self::Reset => "reset",
            Self::Run => "run",
            Self::Rewind => "rewind",
        }
    }
}
