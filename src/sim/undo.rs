//! The moments that undo and redo go back to, within a memory budget.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Sheet;
use super::timeline::Timeline;
use crate::pattern::{Node, Pattern, Tree};

const MOST_MOMENTS: usize = 4096;
/// The label of a moment that differs from the next only by generations run.
pub(super) const RUN: &str = "run";

pub(super) struct Moment {
    /// What was done next.
    pub label: &'static str,
    pub pattern: Pattern,
    pub sheet: Sheet,
    pub timeline: Timeline,
}

pub(super) struct UndoList {
    /// Each with the bytes that it does not share with the moment after it.
    past: VecDeque<(Moment, u64)>,
    future: VecDeque<(Moment, u64)>,
    budget: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Undo,
    Redo,
}

impl UndoList {
    pub(super) fn new(budget: u64) -> Self {
        Self { past: VecDeque::new(), future: VecDeque::new(), budget }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.past.iter().chain(&self.future).map(|(_, bytes)| bytes).sum()
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.budget);
    }

    pub(super) fn label(&self, direction: Direction) -> Option<&'static str> {
        let moments = match direction {
            Direction::Undo => &self.past,
            Direction::Redo => &self.future,
        };
        moments.back().map(|(moment, _)| moment.label)
    }

    /// Records a moment that has been left for the cells of `next`.
    pub(super) fn push(&mut self, moment: Moment, next: &Tree) {
        self.future.clear();
        let bytes = bytes_beside(&moment.pattern.cells.tree, next);
        self.past.push_back((moment, bytes));
        self.trim();
    }

    /// Notes that what followed the last moment has gone on to the cells of `next`.
    pub(super) fn extend(&mut self, next: &Tree) {
        if let Some((moment, _)) = self.past.pop_back() {
            self.push(moment, next);
        }
    }

    /// Trades the present for the moment in `direction`, if there is one.
    pub(super) fn travel(&mut self, direction: Direction, present: Moment) -> Option<Moment> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.past, &mut self.future),
            Direction::Redo => (&mut self.future, &mut self.past),
        };
        let (moment, _) = from.pop_back()?;
        let bytes = bytes_beside(&present.pattern.cells.tree, &moment.pattern.cells.tree);
        to.push_back((Moment { label: moment.label, ..present }, bytes));
        self.trim();
        Some(moment)
    }

    /// Joins runs before it forgets an edit, and always keeps one moment each way.
    fn trim(&mut self) {
        while self.bytes() > self.budget || self.past.len() > MOST_MOMENTS {
            let is_run = |index: usize| self.past[index].0.label == RUN;
            let joinable = (1..self.past.len().saturating_sub(1)).find(|&index| is_run(index - 1) && is_run(index));
            if self.past.len() > 1 {
                self.past.remove(joinable.unwrap_or(0));
            } else if self.future.len() > 1 {
                self.future.pop_front();
            } else {
                break;
            }
        }
    }
}

/// The memory in `tree` that `other` does not have in the same place, at a cost that follows their differences.
fn bytes_beside(tree: &Tree, other: &Tree) -> u64 {
    fn count(node: &Node, other: &Node, seen: &mut FxHashSet<usize>) -> u64 {
        if node.is_empty() || node.id() == other.id() || (node.is_shared() && !seen.insert(node.id())) {
            return 0;
        }
        1 + node.children().iter().zip(other.children()).map(|(node, other)| count(node, other, seen)).sum::<u64>()
    }
    let level = tree.level().max(other.level());
    count(&tree.root_at(level), &other.root_at(level), &mut FxHashSet::default()) * Node::BYTES
}
