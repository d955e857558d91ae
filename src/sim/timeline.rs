//! Checkpoints from which any generation since the last edit can be replayed.
//!
//! Every unbounded engine gives the same cells, but a finite board gives its own. So each checkpoint records the
//! board on which the generations after it were run, and a change of board is always a checkpoint.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use crate::base::geometry::Rect;
use crate::base::number::approximately;
use crate::pattern::Pattern;

const MOST_CHECKPOINTS: usize = 256;

#[derive(Clone)]
pub(super) struct Checkpoint {
    pub pattern: Pattern,
    pub board: Option<Rect>,
    /// The engine that ran every generation from here to the next checkpoint, if one did.
    pub engine: Option<&'static str>,
    bytes: u64,
    /// The first checkpoint and those at which the board changes, which are never dropped.
    is_pinned: bool,
}

pub(super) struct Timeline {
    id: u64,
    /// In order of generation. There is always one.
    checkpoints: Vec<Checkpoint>,
    end: BigUint,
    /// The first generation at which a board's edge changed the cells.
    pub clipped_at: Option<BigUint>,
}

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Timeline {
    pub(super) fn new(pattern: Pattern) -> Self {
        let end = pattern.generation.clone();
        // Its size is measured when it first runs, since a stroke makes a timeline at every move of the pointer.
        let first = Checkpoint { pattern, board: None, engine: None, bytes: 0, is_pinned: true };
        Self { id: new_id(), checkpoints: vec![first], end, clipped_at: None }
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn first(&self) -> &Pattern {
        &self.checkpoints[0].pattern
    }

    pub(super) fn range(&self) -> RangeInclusive<BigUint> {
        self.first().generation.clone()..=self.end.clone()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.checkpoints.iter().map(|checkpoint| checkpoint.bytes).sum()
    }

    /// The same timeline with only its pinned checkpoints, which is cheap enough to keep with each undo step.
    pub(super) fn thinned(&self) -> Self {
        let mut checkpoints: Vec<Checkpoint> = Vec::new();
        for checkpoint in &self.checkpoints {
            match checkpoints.last_mut() {
                Some(last) if !checkpoint.is_pinned => last.absorb(checkpoint),
                _ => checkpoints.push(checkpoint.clone()),
            }
        }
        Self { id: self.id, checkpoints, end: self.end.clone(), clipped_at: self.clipped_at.clone() }
    }

    /// The last checkpoint at or before `generation`.
    pub(super) fn before(&self, generation: &BigUint) -> &Checkpoint {
        &self.checkpoints[self.index_before(generation)]
    }

    /// Whether running on from `generation` on `board` can only retrace the timeline, or extend it.
    pub(super) fn continues(&self, generation: &BigUint, board: Option<&Rect>) -> bool {
        let index = self.index_before(generation);
        self.checkpoints[index].board.as_ref() == board
            && !self.checkpoints[index + 1..].iter().any(|later| later.is_pinned)
    }

    /// Forgets what came after `pattern`, which is about to run on `board`.
    pub(super) fn branch(&mut self, pattern: Pattern, board: Option<Rect>) {
        if pattern.generation < self.end {
            self.id = new_id();
            self.end = pattern.generation.clone();
        }
        self.forget_clipping_after(&pattern.generation);
        self.checkpoints.retain(|checkpoint| checkpoint.pattern.generation < pattern.generation);
        let is_pinned = self.checkpoints.last().is_none_or(|last| last.board != board);
        let bytes = pattern.cells.tree.bytes();
        self.checkpoints.push(Checkpoint { pattern, board, engine: None, bytes, is_pinned });
    }

    /// Notes that `engine` has run to `generation`, which may lie past the end so far.
    pub(super) fn extend_to(&mut self, generation: &BigUint, engine: &'static str) {
        if *generation <= self.end {
            return;
        }
        if let Some(last) = self.checkpoints.last_mut() {
            let is_first_run = last.pattern.generation == self.end;
            let has_one_engine = is_first_run || last.engine == Some(engine);
            last.engine = has_one_engine.then_some(engine);
        }
        self.end = generation.clone();
    }

    /// Forgets the generations after `end`, which is on the timeline.
    pub(super) fn end_at(&mut self, end: &BigUint) {
        self.checkpoints.truncate(self.index_before(end) + 1);
        self.forget_clipping_after(end);
        self.end = end.clone();
    }

    /// Adds a checkpoint and thins out the rest to `budget` bytes. Returns whether there was room for it.
    pub(super) fn add_checkpoint(&mut self, pattern: Pattern, budget: u64) -> bool {
        let index = self.index_before(&pattern.generation);
        if self.checkpoints[0].bytes == 0 {
            self.checkpoints[0].bytes = self.first().cells.tree.bytes();
        }
        if self.checkpoints[index].pattern.generation == pattern.generation {
            return true;
        }
        let bytes = pattern.cells.tree.bytes();
        let pinned: u64 = self.checkpoints.iter().filter(|old| old.is_pinned).map(|old| old.bytes).sum();
        if pinned + bytes > budget {
            return false;
        }
        let present = pattern.generation.clone();
        let checkpoint = Checkpoint { pattern, bytes, is_pinned: false, ..self.checkpoints[index].clone() };
        self.checkpoints.insert(index + 1, checkpoint);
        self.thin_out(budget, &present);
        true
    }

    /// Drops checkpoints until they fit in `budget` bytes, or only those are left that must stay.
    pub(super) fn thin_out(&mut self, budget: u64, present: &BigUint) {
        while self.bytes() > budget || self.checkpoints.len() > MOST_CHECKPOINTS {
            let Some(index) = self.least_useful(present) else { break };
            let dropped = self.checkpoints.remove(index);
            self.checkpoints[index - 1].absorb(&dropped);
        }
    }

    fn forget_clipping_after(&mut self, generation: &BigUint) {
        if self.clipped_at.as_ref().is_some_and(|clipped| clipped > generation) {
            self.clipped_at = None;
        }
    }

    /// The checkpoint that leaves the smallest gap for its distance from the present, so gaps widen with distance.
    fn least_useful(&self, present: &BigUint) -> Option<usize> {
        let generation = |index: usize| self.checkpoints.get(index).map_or(&self.end, |at| &at.pattern.generation);
        let usefulness = |index: usize| {
            let gap_without_it = distance(generation(index - 1), generation(index + 1));
            gap_without_it / distance(generation(index), present)
        };
        (0..self.checkpoints.len())
            .filter(|&index| !self.checkpoints[index].is_pinned && generation(index) != present)
            .min_by(|&a, &b| usefulness(a).total_cmp(&usefulness(b)))
    }

    fn index_before(&self, generation: &BigUint) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.pattern.generation <= *generation).saturating_sub(1)
    }
}

impl Checkpoint {
    /// Takes over the generations of the next checkpoint.
    fn absorb(&mut self, next: &Self) {
        if self.engine != next.engine {
            self.engine = None;
        }
    }
}

fn distance(a: &BigUint, b: &BigUint) -> f64 {
    approximately(&(a.max(b) - a.min(b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::soup;

    #[test]
    fn checkpoints_keep_to_the_budget_and_are_densest_near_the_present() {
        let at = |generation: u32| Pattern { generation: generation.into(), ..soup(64, 64, "B3/S23", 1) };
        let budget = 40 * at(0).cells.tree.bytes();
        let mut timeline = Timeline::new(at(0));
        for generation in 1..=1000 {
            timeline.extend_to(&generation.into(), "tiles");
            assert!(timeline.add_checkpoint(at(generation), budget) && timeline.bytes() <= budget);
        }
        for generation in 0..=1000u32 {
            let replay = generation - u32::try_from(&timeline.before(&generation.into()).pattern.generation).unwrap();
            assert!(replay <= (1000 - generation) / 2 + 1, "generation {generation} needs {replay} replayed");
        }
        assert!(!timeline.add_checkpoint(Pattern { generation: 1u8.into(), ..soup(640, 640, "B3/S23", 1) }, budget));
    }
}
