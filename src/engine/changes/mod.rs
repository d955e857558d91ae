//! `changes`: looks only at the cells beside one that has just changed.
//!
//! A generation lists those cells, examines each by the rule's decision diagram, and then writes all the new states at
//! once. So its cost follows the number of changes, and not the size of the pattern. It wins where a few cells move over
//! a large, still field, as a turmite does. It is far slower than the vector engines wherever much happens.

mod field;

use std::sync::Arc;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, EngineKind, LeafCost, Role};
use super::stats::{Figure, Stats};
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, Rect};
use crate::base::number::saturating_u64;
use crate::pattern::{StateLeaf, StateTree};
use crate::platform::control::Control;
use crate::rule::{CENTER, Diagram, Rule};
use crate::view::{Canvas, MarkKind};
use field::{CHUNK_BYTES, CellPlace, ChunkField};

pub(super) const KIND: EngineKind = EngineKind {
    name: "changes",
    key: None,
    summary: "Looks only at the cells beside one that has just changed, in a multi-state rule.",
    runs,
    capabilities: Capabilities { role: Role::Fast, leaf_cost: LeafCost::Bytes(CHUNK_BYTES), ..Capabilities::DEFAULT },
    build: |setup| Ok(Box::new(ChangeList::new(setup)?)),
};

/// Cells listed or examined between looks at the clock.
const POLL_CELLS: usize = 1 << 14;
/// Lists and chunks grow for at most this many cells at a time, so that the budget is checked often.
const BATCH_CELLS: usize = 64;
/// Empty chunks are freed whenever the number of chunks has doubled, but not while there are fewer than this.
const LEAST_SWEEP: usize = 256;

fn runs(rule: &Rule) -> Result<(), &'static str> {
    match rule.family() {
        family if family.fills_empty_space() => Err("rules in which empty space stays empty"),
        family if family.has_diagram() => Ok(()),
        _ => Err("multi-state rules on the 3x3 neighbourhood, and rule tables"),
    }
}

struct ChangeList {
    field: ChunkField,
    diagram: Arc<Diagram>,
    /// The offsets from a cell of those that look at it.
    readers: Vec<(i8, i8)>,
    /// The cells that the last generation changed. At first, that is taken to be all the occupied ones.
    changed: Vec<CellPlace>,
    /// How many of `changed` have had their readers put in `listed`.
    followed: usize,
    /// The cells that are still to be examined.
    listed: Vec<CellPlace>,
    /// The changes that have been found for the next generation, and the new states.
    found: Vec<CellPlace>,
    new_states: Vec<u8>,
    /// The number of chunks at which the empty ones are next freed.
    sweep_at: usize,
    lives_in_odd_states: bool,
    budget: u64,
}

impl ChangeList {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let diagram =
            setup.rule.family().diagram().ok_or_else(|| Error::unsupported("changes needs a multi-state rule"))?;
        let budget = setup.options.memory;
        let chunks = setup.tree.leaf_count();
        let population = setup.tree.occupied().root().population();
        let list_bytes = population.saturating_mul(size_of::<CellPlace>() as u64);
        if chunks.saturating_mul(CHUNK_BYTES).saturating_add(list_bytes) > budget {
            return Err(budget::exceeded("in changes, this pattern", budget));
        }
        let mut field = ChunkField::with_capacity(setup.rule.grid(), chunks as usize);
        let mut changed = Vec::with_capacity(population as usize);
        for (x, y, leaf) in setup.tree.leaves()? {
            changed.extend(field.add_leaf(x, y, leaf));
        }
        Ok(Self {
            readers: readers(&diagram),
            diagram,
            sweep_at: LEAST_SWEEP,
            field,
            changed,
            followed: 0,
            listed: Vec::new(),
            found: Vec::new(),
            new_states: Vec::new(),
            lives_in_odd_states: setup.rule.lives_in_odd_states(),
            budget,
        })
    }

    /// Does a batch of the next generation. Returns how many cells that took, and whether it was the last.
    fn work(&mut self) -> Result<(usize, bool)> {
        if self.followed < self.changed.len() {
            let count = BATCH_CELLS.min(self.changed.len() - self.followed);
            self.make_room(9 * count, 0)?;
            for &place in &self.changed[self.followed..][..count] {
                self.field.list_readers(place, &self.readers, &mut self.listed);
            }
            self.followed += count;
            return Ok((count, false));
        }
        let count = BATCH_CELLS.min(self.listed.len());
        self.make_room(0, count)?;
        for place in self.listed.drain(self.listed.len() - count..) {
            let square = self.field.take_square(place, &self.readers);
            let state = self.diagram.next(&square);
            if state != square[CENTER] {
                self.found.push(place);
                self.new_states.push(state);
            }
        }
        let is_last = self.listed.is_empty();
        if is_last {
            self.write_changes();
        }
        Ok((count, is_last))
    }

    fn write_changes(&mut self) {
        for (&place, &state) in self.found.iter().zip(&self.new_states) {
            self.field.set(place, state);
        }
        std::mem::swap(&mut self.changed, &mut self.found);
        self.found.clear();
        self.new_states.clear();
        self.followed = 0;
        if self.field.chunk_count() >= self.sweep_at {
            self.field.free_empty_chunks(self.changed.iter().copied());
            self.sweep_at = LEAST_SWEEP.max(2 * self.field.chunk_count());
        }
    }

    /// Makes room within the budget to list so many more cells, each perhaps in a new chunk, and to find so many.
    #[inline]
    fn make_room(&mut self, listed: usize, found: usize) -> Result<()> {
        let has_room = self.field.chunk_count() + listed <= self.field.capacity()
            && self.listed.len() + listed <= self.listed.capacity()
            && self.found.len() + found <= self.found.capacity().min(self.new_states.capacity());
        if has_room { Ok(()) } else { self.grow(listed, found) }
    }

    #[cold]
    fn grow(&mut self, listed: usize, found: usize) -> Result<()> {
        let chunks = grown(self.field.capacity(), self.field.chunk_count() + listed);
        let listed = grown(self.listed.capacity(), self.listed.len() + listed);
        let found = grown(self.found.capacity(), self.found.len() + found);
        let new_states = found.max(self.new_states.capacity());
        if bytes(chunks, self.changed.capacity() + listed + found, new_states) > self.budget {
            return Err(budget::exceeded("in changes, the next generation", self.budget));
        }
        self.field.grow_to(chunks);
        self.listed.reserve_exact(listed - self.listed.len());
        self.found.reserve_exact(found - self.found.len());
        self.new_states.reserve_exact(new_states - self.new_states.len());
        Ok(())
    }

    fn memory(&self) -> u64 {
        let places = self.changed.capacity() + self.listed.capacity() + self.found.capacity();
        bytes(self.field.capacity(), places, self.new_states.capacity())
    }
}

fn bytes(chunks: usize, places: usize, states: usize) -> u64 {
    chunks as u64 * CHUNK_BYTES + (places * size_of::<CellPlace>() + states) as u64
}

/// The capacity to have for `needed` items.
fn grown(capacity: usize, needed: usize) -> usize {
    if needed <= capacity { capacity } else { needed + needed / 4 }
}

fn readers(diagram: &Diagram) -> Vec<(i8, i8)> {
    // A cell that has just appeared must be examined itself, even under a rule that ignores the centre.
    let is_read = |index: &usize| *index == CENTER || diagram.levels().iter().any(|level| level.input == *index);
    (0..9).filter(is_read).map(|index| (1 - index as i8 % 3, 1 - index as i8 / 3)).collect()
}

impl Engine for ChangeList {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let asked = saturating_u64(generations);
        let mut done = 0;
        let mut since_poll = 0;
        while done < asked {
            if self.changed.is_empty() {
                return Progress::done(generations.clone());
            }
            match self.work() {
                Ok((cells, is_last)) => {
                    since_poll += cells;
                    done += u64::from(is_last);
                }
                Err(error) => return Progress::failed(done, error),
            }
            if since_poll >= POLL_CELLS {
                since_poll = 0;
                if control.should_stop() {
                    break;
                }
            }
        }
        Progress::done(done)
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        Ok(StateTree::from_leaves(self.field.leaves().map(|(x, y, leaf)| (x, y, *leaf))))
    }

    fn population(&mut self) -> Result<BigUint> {
        let count = |(_, _, leaf): (_, _, &StateLeaf)| u64::from(leaf.population(self.lives_in_odd_states));
        Ok(self.field.leaves().map(count).sum::<u64>().into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let bounds = self.field.leaves().filter_map(|(x, y, leaf)| leaf.occupied().bounds(x, y));
        Ok(bounds.reduce(Area::union).map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        for (x, y, leaf) in self.field.leaves() {
            canvas.add_state_leaf(x, y, leaf);
        }
        if canvas.wants_marks() {
            for &place in &self.changed {
                let (x, y) = self.field.position(place);
                canvas.mark(Area::new(x, y, 1, 1), MarkKind::Awake);
            }
        }
        Ok(())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
    }

    fn spare_bytes(&self) -> u64 {
        let occupied = self.field.leaves().filter(|(_, _, leaf)| !leaf.is_empty()).count();
        self.memory().saturating_sub(bytes(occupied, self.changed.len(), 0))
    }

    fn stats(&self) -> Stats {
        let figures = vec![
            ("changed cells", Figure::Count(self.changed.len() as u64)),
            ("chunks", Figure::Count(self.field.chunk_count() as u64)),
        ];
        Stats { memory: self.memory(), figures, ..Stats::default() }
    }
}
