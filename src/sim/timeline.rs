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

    /// The same timeline with the fewest checkpoints that describe it.
    pub(super) fn outline(&self) -> Self {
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
            (self.id, self.end) = (new_id(), pattern.generation.clone());
        }
        self.clipped_at.take_if(|clipped| *clipped > pattern.generation);
        self.checkpoints.retain(|checkpoint| checkpoint.pattern.generation < pattern.generation);
        let is_pinned = self.checkpoints.last().is_none_or(|last| last.board != board);
        let bytes = pattern.cells.tree.bytes();
        self.checkpoints.push(Checkpoint { pattern, board, engine: None, bytes, is_pinned });
    }

    pub(super) fn reach(&mut self, generation: &BigUint, engine: &'static str) {
        if let Some(last) = self.checkpoints.last_mut().filter(|_| *generation > self.end) {
            let is_first_run = last.pattern.generation == self.end;
            last.engine = Some(engine).filter(|_| is_first_run || last.engine == Some(engine));
            self.end = generation.clone();
        }
    }

    /// Forgets the generations after `end`, which is on the timeline.
    pub(super) fn end_at(&mut self, end: &BigUint) {
        self.checkpoints.truncate(self.index_before(end) + 1);
        self.clipped_at.take_if(|clipped| *clipped > *end);
        self.end = end.clone();
    }

    /// Adds a checkpoint and thins out the rest to `budget` bytes. Returns whether there was room for it.
    pub(super) fn keep(&mut self, pattern: Pattern, budget: u64) -> bool {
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
        while (self.bytes() > budget || self.checkpoints.len() > MOST_CHECKPOINTS)
            && let Some(index) = self.least_useful(&present)
        {
            let dropped = self.checkpoints.remove(index);
            self.checkpoints[index - 1].absorb(&dropped);
        }
        true
    }

    /// The checkpoint that leaves the smallest gap for its distance from the present, so gaps widen with distance.
    fn least_useful(&self, present: &BigUint) -> Option<usize> {
        let generation = |index: usize| self.checkpoints.get(index).map_or(&self.end, |at| &at.pattern.generation);
        let apart = |a: &BigUint, b: &BigUint| approximately(&(a.max(b) - a.min(b)));
        let candidates = (0..self.checkpoints.len())
            .filter(|&index| !self.checkpoints[index].is_pinned && generation(index) != present)
            .map(|index| {
                (index, apart(generation(index - 1), generation(index + 1)) / apart(generation(index), present))
            });
        candidates.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    fn index_before(&self, generation: &BigUint) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.pattern.generation <= *generation).saturating_sub(1)
    }
}

impl Checkpoint {
    /// Takes over the generations of the next checkpoint.
    fn absorb(&mut self, next: &Self) {
        self.engine = self.engine.filter(|_| self.engine == next.engine);
    }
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
            timeline.reach(&generation.into(), "tiles");
            assert!(timeline.keep(at(generation), budget) && timeline.bytes() <= budget);
        }
        for generation in 0..=1000u32 {
            let replay = generation - u32::try_from(&timeline.before(&generation.into()).pattern.generation).unwrap();
            assert!(replay <= (1000 - generation) / 2 + 1, "generation {generation} needs {replay} replayed");
        }
        assert!(!timeline.keep(Pattern { generation: 1u8.into(), ..soup(640, 640, "B3/S23", 1) }, budget));
    }
}
