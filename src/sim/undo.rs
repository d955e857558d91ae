//! The states that undo and redo go back to, within a memory budget.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::change::Change;
use super::status::Version;
use super::timeline::Timeline;
use crate::edit::Region;
use crate::pattern::{Node, Pattern, StateTree};

const MOST_STEPS: usize = 4096;

/// All that undo brings back.
pub(super) struct SavedState {
    pub pattern: Pattern,
    pub version: Version,
    pub origin: Origin,
    pub selection: Option<Region>,
    pub timeline: Timeline,
}

/// What a second reset goes back to: the opened pattern, with the edits made at its own generation.
#[derive(Clone)]
pub(super) struct Origin {
    pub pattern: Pattern,
    pub revision: u64,
}

struct UndoStep {
    /// What lies between `state` and the next state toward the present.
    change: Change,
    state: SavedState,
    /// The memory that its cells do not share with those of that next state.
    bytes: u64,
}

pub(super) struct UndoList {
    /// Both have the step nearest to the present last.
    past: VecDeque<UndoStep>,
    future: VecDeque<UndoStep>,
    budget: u64,
}

#[derive(Clone, Copy)]
pub(super) enum UndoDirection {
    Undo,
    Redo,
}

impl UndoList {
    pub(super) fn new(budget: u64) -> Self {
        Self { past: VecDeque::new(), future: VecDeque::new(), budget }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.past.iter().chain(&self.future).map(|step| step.bytes).sum()
    }

    pub(super) fn set_budget(&mut self, budget: u64) {
        self.budget = budget;
        self.trim();
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.budget);
    }

    /// The change that a step in `direction` would undo or redo.
    pub(super) fn next_change(&self, direction: UndoDirection) -> Option<Change> {
        let steps = match direction {
            UndoDirection::Undo => &self.past,
            UndoDirection::Redo => &self.future,
        };
        steps.back().map(|step| step.change)
    }

    /// Records a state that `change` has replaced with the cells of `next`.
    pub(super) fn push(&mut self, change: Change, state: SavedState, next: &StateTree) {
        self.future.clear();
        let bytes = unshared_bytes(&state.pattern.cells.tree, next);
        self.past.push_back(UndoStep { change, state, bytes });
        self.trim();
    }

    /// Notes that the last change has gone on to the cells of `next`.
    pub(super) fn extend(&mut self, next: &StateTree) {
        if let Some(step) = self.past.pop_back() {
            self.push(step.change, step.state, next);
        }
    }

    /// Trades the present for the state one step in `direction`, if there is one.
    pub(super) fn step(&mut self, direction: UndoDirection, present: SavedState) -> Option<SavedState> {
        let (from, to) = match direction {
            UndoDirection::Undo => (&mut self.past, &mut self.future),
            UndoDirection::Redo => (&mut self.future, &mut self.past),
        };
        let step = from.pop_back()?;
        let bytes = unshared_bytes(&present.pattern.cells.tree, &step.state.pattern.cells.tree);
        to.push_back(UndoStep { change: step.change, state: present, bytes });
        self.trim();
        Some(step.state)
    }

    /// Joins runs before it forgets an edit, and always keeps one step each way.
    fn trim(&mut self) {
        while self.bytes() > self.budget || self.past.len() > MOST_STEPS {
            if self.past.len() > 1 {
                self.past.remove(self.first_joinable_run().unwrap_or(0));
            } else if self.future.len() > 1 {
                self.future.pop_front();
            } else {
                break;
            }
        }
    }

    /// A run that directly follows another, and is not the latest step.
    fn first_joinable_run(&self) -> Option<usize> {
        let is_run = |index: usize| self.past[index].change == Change::Run;
        (1..self.past.len() - 1).find(|&index| is_run(index - 1) && is_run(index))
    }
}

/// The memory in `tree` that `other` does not have in the same place, at a cost that follows their differences.
fn unshared_bytes(tree: &StateTree, other: &StateTree) -> u64 {
    let level = tree.level().max(other.level());
    let mut other_planes = other.planes();
    let mut nodes = 0;
    for plane in tree.planes() {
        let other_root = other_planes.next().map_or(Node::EMPTY, |other| other.root_at(level));
        nodes += unshared_nodes(&plane.root_at(level), &other_root, &mut FxHashSet::default());
    }
    nodes * Node::BYTES
}

fn unshared_nodes(node: &Node, other: &Node, counted: &mut FxHashSet<usize>) -> u64 {
    if node.is_empty() || node.id() == other.id() {
        return 0;
    }
    if node.is_shared() {
        let is_new = counted.insert(node.id());
        if !is_new {
            return 0;
        }
    }
    let mut nodes = 1;
    for (child, other_child) in node.children().iter().zip(other.children()) {
        nodes += unshared_nodes(child, other_child, counted);
    }
    nodes
}
