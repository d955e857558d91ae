//! Offering back the edits of windows that closed without saving them.

use std::mem::take;
use std::path::Path;

use super::action::Answer;
use super::event::{Event, Question};
use super::slot::AutosaveSlot;
use crate::base::error::Result;
use crate::pattern::Pattern;
use crate::platform::storage;
use crate::platform::task::{Task, Tasks};

/// A question names this many patterns, and counts the rest.
const MOST_NAMED: usize = 6;

pub(super) struct Recovery {
    tasks: Tasks,
    offered: Vec<AutosaveSlot>,
    discarding: Option<Task<()>>,
    reading: Option<Task<Vec<Result<Recovered>>>>,
}

pub(super) struct Recovered {
    pub pattern: Pattern,
    pub slot: AutosaveSlot,
}

/// Tidies the folder at launch, and finds up to `most` sets of edits to offer.
pub(super) fn scan(folder: &Path, most: usize) -> Vec<AutosaveSlot> {
    storage::remove_abandoned_temporaries(folder);
    AutosaveSlot::find_abandoned(folder, most)
}

impl Recovery {
    pub(super) fn new(offered: Vec<AutosaveSlot>, tasks: &Tasks) -> Self {
        Self { tasks: tasks.clone(), offered, discarding: None, reading: None }
    }

    pub(super) fn question(&self) -> Option<Question> {
        let mut names: Vec<_> = self.offered.iter().take(MOST_NAMED).map(AutosaveSlot::name).collect();
        if self.offered.len() > MOST_NAMED {
            names.push(format!("{} more", self.offered.len() - MOST_NAMED));
        }
        let last = names.pop()?;
        let listed = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
        Some(Question {
            text: format!("Lifescope closed with unsaved changes to {listed}. Bring them back?"),
            answers: &[(Answer::Accept, "Recover"), (Answer::Discard, "Discard"), (Answer::Cancel, "Ask me next time")],
        })
    }

    pub(super) fn is_discarding(&self) -> bool {
        self.discarding.is_some()
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        let slots = take(&mut self.offered);
        match answer {
            Answer::Accept => {
                let read = |slot: AutosaveSlot| Ok(Recovered { pattern: slot.read()?, slot });
                self.reading = Some(self.tasks.spawn(move |_| Ok(slots.into_iter().map(read).collect())));
            }
            Answer::Discard => {
                self.discarding = Some(self.tasks.spawn(move |_| {
                    for slot in slots {
                        slot.remove();
                    }
                    Ok(())
                }));
            }
            Answer::Alternative | Answer::Cancel => {}
        }
    }

    /// The latest edits come last.
    pub(super) fn poll(&mut self, events: &mut Vec<Event>) -> Vec<Recovered> {
        Task::take_finished(&mut self.discarding);
        let Some(outcomes) = Task::take_finished(&mut self.reading) else { return Vec::new() };
        let mut all = Vec::new();
        for outcome in outcomes.unwrap_or_else(|error| vec![Err(error)]).into_iter().rev() {
            match outcome {
                Ok(recovered) => all.push(recovered),
                Err(error) => events.push(error.at("cannot recover").into()),
            }
        }
        all
    }
}
