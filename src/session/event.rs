//! What the session asks of its window.

use std::path::PathBuf;

use super::action::Answer;
use crate::base::error::Error;
use crate::base::geometry::Point;
use crate::format::BundleChoice;
use crate::script::ScriptPrompt;
use crate::sim::Notice;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Notice(Notice),
    /// The front tab has opened another pattern.
    Opened,
    /// Put this on the system clipboard.
    Copied(String),
    /// Ask where to save, suggesting this. Reply with `Action::SaveAs`, or with [`Answer::Cancel`].
    NeedsSavePath(PathBuf),
    /// A zip archive has several patterns. Offer them, and reply with `Action::OpenFile` or not at all.
    ChoosePattern(BundleChoice),
    /// Ask for the text of a label at or near this cell. Reply with `Action::SetLabel`, or not at all.
    EditLabel(Point),
    /// Reply with `Action::AnswerScript`, as to the next.
    ScriptPrompt(ScriptPrompt),
    ScriptNeedsClipboard,
    /// The script has no use for this `Action::ScriptEvent`, so do what is usual for it.
    ScriptEventReturned(String),
    KeepFitting(bool),
    Quit,
}

impl From<Notice> for Event {
    fn from(notice: Notice) -> Self {
        Self::Notice(notice)
    }
}

impl From<Error> for Event {
    fn from(error: Error) -> Self {
        Self::Notice(error.into())
    }
}

pub(super) fn warn_of(warnings: Vec<String>, events: &mut Vec<Event>) {
    for warning in warnings {
        events.push(Notice::warning(warning).into());
    }
}

/// Something to put to the user, in a dialog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    pub text: String,
    /// With their labels, the default first.
    pub answers: &'static [(Answer, &'static str)],
}
