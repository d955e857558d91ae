//! Offering back the edits of a window that closed without saving them.

use std::path::{Path, PathBuf};

use super::action::Answer;
use super::event::{Event, Question};
use super::slot::AutosaveSlot;
use crate::pattern::Pattern;
use crate::platform::storage;
use crate::platform::task::{Task, Tasks};

pub(super) struct Recovery {
    tasks: Tasks,
    /// `None` if nothing is stored.
    folder: Option<PathBuf>,
    offered: Option<AutosaveSlot>,
    /// Removes the edits that were discarded, and finds the next to offer.
    discarding: Option<Task<Option<AutosaveSlot>>>,
    reading: Option<Task<Recovered>>,
}

pub(super) struct Recovered {
    pub pattern: Pattern,
    pub slot: AutosaveSlot,
}

/// Tidies the folder at launch, and finds the first edits to offer.
pub(super) fn scan(folder: &Path) -> Option<AutosaveSlot> {
    storage::remove_abandoned_temporaries(folder);
    AutosaveSlot::find_abandoned(folder)
}

impl Recovery {
    pub(super) fn new(folder: Option<PathBuf>, offered: Option<AutosaveSlot>, tasks: &Tasks) -> Self {
        Self { tasks: tasks.clone(), folder, offered, discarding: None, reading: None }
    }

    pub(super) fn question(&self) -> Option<Question> {
        let name = self.offered.as_ref()?.name();
        Some(Question {
            text: format!("Lifescope closed with unsaved changes to {name}. Bring them back?"),
            answers: &[(Answer::Accept, "Recover"), (Answer::Discard, "Discard"), (Answer::Cancel, "Ask me next time")],
        })
    }

    pub(super) fn is_discarding(&self) -> bool {
        self.discarding.is_some()
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        let Some(slot) = self.offered.take() else { return };
        match answer {
            Answer::Accept => {
                self.reading = Some(self.tasks.spawn(|_| Ok(Recovered { pattern: slot.read()?, slot })));
            }
            Answer::Discard => {
                let folder = self.folder.clone();
                self.discarding = Some(self.tasks.spawn(move |_| {
                    slot.remove();
                    Ok(folder.as_deref().and_then(AutosaveSlot::find_abandoned))
                }));
            }
            Answer::Alternative | Answer::Cancel => {}
        }
    }

    pub(super) fn poll(&mut self, events: &mut Vec<Event>) -> Option<Recovered> {
        if let Some(Ok(next)) = Task::take_finished(&mut self.discarding) {
            self.offered = next;
        }
        match Task::take_finished(&mut self.reading)? {
            Ok(recovered) => Some(recovered),
            Err(error) => {
                events.push(error.at("cannot recover").into());
                None
            }
        }
    }
}
