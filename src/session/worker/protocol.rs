//! What the page and the simulation's worker tell each other.

use serde::{Deserialize, Serialize};

use crate::engine::{EngineKind, Options};
use crate::pattern::{Pattern, StateTree};
use crate::rule::Rule;
use crate::sim::{HistoryBudget, Input, Output, Resumption};

#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "each is encoded as soon as it is made")]
pub(super) enum ToWorker {
    Start(WorkerStart),
    Inputs(Vec<Input>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct WorkerStart {
    pub pattern: Pattern,
    pub engine: &'static EngineKind,
    pub options: Options,
    pub history: HistoryBudget,
    pub resumption: Option<Resumption>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FromWorker {
    /// Each with what [`RepeatedParts::leave_out`] has said of it.
    pub outputs: Vec<(Output, [bool; 3])>,
    pub checkpoint: Option<SentCheckpoint>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SentCheckpoint {
    pub timeline: u64,
    /// An encoded `Pattern`. The page has no use for it unless the worker dies.
    pub pattern: Vec<u8>,
}

/// The parts of frames and statuses that can be large and seldom change, as they were last sent. Each end has a copy.
#[derive(Default)]
pub(super) struct RepeatedParts {
    rule: Rule,
    edited_rule: Rule,
    edited_cells: StateTree,
}

impl RepeatedParts {
    /// Empties the parts that are as before, and says which those are.
    pub(super) fn leave_out(&mut self, output: &mut Output) -> [bool; 3] {
        match output {
            Output::Frame(frame) => [empty_if_same(&mut frame.rule, &mut self.rule), false, false],
            Output::Status(status) => [
                empty_if_same(&mut status.rule, &mut self.rule),
                empty_if_same(&mut status.last_edited.rule, &mut self.edited_rule),
                empty_if_same(&mut status.last_edited.cells.tree, &mut self.edited_cells),
            ],
            _ => [false; 3],
        }
    }

    pub(super) fn put_back(&mut self, output: &mut Output, [rule, edited_rule, edited_cells]: [bool; 3]) {
        match output {
            Output::Frame(frame) => refill(&mut frame.rule, &mut self.rule, rule),
            Output::Status(status) => {
                refill(&mut status.rule, &mut self.rule, rule);
                refill(&mut status.last_edited.rule, &mut self.edited_rule, edited_rule);
                refill(&mut status.last_edited.cells.tree, &mut self.edited_cells, edited_cells);
            }
            _ => {}
        }
    }
}

fn empty_if_same<T: Clone + Default + PartialEq>(part: &mut T, last: &mut T) -> bool {
    let is_same = part == last;
    // Even an equal part is kept, so that the next comparison finds shared nodes and ends at once.
    last.clone_from(part);
    if is_same {
        *part = T::default();
    }
    is_same
}

fn refill<T: Clone>(part: &mut T, last: &mut T, was_emptied: bool) {
    if was_emptied {
        part.clone_from(last);
    } else {
        last.clone_from(part);
    }
}
