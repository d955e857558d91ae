//! Objects that return by themselves while the rest of a scene does as it likes, in any rule.
//!
//! As in [`separate`](crate::analysis::separate), the envelope of some generations is cut into groups that cannot have
//! affected each other. Here each group is then looked for in the recorded generations, so no rule has to be stepped.

use rustc_hash::FxHashMap;

use crate::analysis::cell_rule::{Cell, StateCell, cells_in};
use crate::analysis::motion::Motion;
use crate::analysis::run::{AnalysisRun, is_flipping};
use crate::base::error::Result;
use crate::platform::control::Control;
use crate::rule::Rule;

/// The cells that a recording may hold, over all its generations.
const MOST_CELLS: u64 = 1 << 20;
/// The memory budget that each of them needs.
const BYTES_PER_CELL: u64 = 128;

/// Consecutive generations, about their run's anchor.
pub(super) struct RecordedRun {
    frames: Vec<Vec<StateCell>>,
    rule: Rule,
}

/// The frames of a recording in which to look for objects.
#[derive(Clone, Copy)]
pub(super) struct FrameSpan {
    /// The envelope starts here, so that it joins a slow ship's earlier sparks to the ship.
    pub first: usize,
    /// The frame whose groups must return.
    pub reference: usize,
    pub last: usize,
}

impl FrameSpan {
    /// Long enough for gliders, the standard spaceships and common ash, and so short that neighbours stay apart.
    pub(super) const fn brief(first: usize) -> Self {
        Self { first, reference: first, last: first + 4 }
    }
}

pub(super) struct IsolatedObject {
    pub motion: Motion,
    /// One period, from the reference frame on.
    pub phases: Vec<Vec<StateCell>>,
}

impl RecordedRun {
    /// The present generation and the next `generations`, or as many of them as `memory` allows.
    pub(super) fn take(run: &mut AnalysisRun<'_>, generations: usize, memory: u64) -> Result<Self> {
        let mut recorded = Self { frames: Vec::new(), rule: run.pattern()?.rule };
        let mut cells_left = MOST_CELLS.min(memory / BYTES_PER_CELL);
        let start = run.now();
        for age in 0..=generations as u64 {
            run.advance_to(start + age)?;
            if !run.is_small(cells_left)? {
                break;
            }
            let frame = cells_in(&run.states()?)?;
            cells_left -= frame.len() as u64;
            recorded.frames.push(frame);
        }
        Ok(recorded)
    }

    /// The occupied cells of a frame, or `None` if the recording ends before it.
    pub(super) fn population(&self, frame: usize) -> Option<usize> {
        self.frames.get(frame).map(Vec::len)
    }

    /// The groups that return within the span. There are none if the recording ends too soon.
    pub(super) fn objects(&self, span: FrameSpan, control: &Control) -> Result<Vec<IsolatedObject>> {
        let Some(frames) = self.frames.get(span.first..=span.last) else { return Ok(Vec::new()) };
        let groups = EnvelopeGroups::of(frames, self.rule.reach().max(1).into(), control)?;
        let mut phases_by_group = vec![Vec::new(); groups.count];
        for frame in &self.frames[span.reference..=span.last] {
            control.check()?;
            for phases in &mut phases_by_group {
                phases.push(Vec::new());
            }
            let age = phases_by_group.first().map_or(0, |phases| phases.len() - 1);
            for &(cell, state) in frame {
                phases_by_group[groups.group_of(cell)][age].push((cell, state));
            }
        }
        Ok(phases_by_group.into_iter().filter_map(|phases| self.object(phases)).collect())
    }

    fn object(&self, mut phases: Vec<Vec<StateCell>>) -> Option<IsolatedObject> {
        phases[0].sort_unstable();
        let &(start, _) = phases[0].first()?;
        let period_unit = 1 + usize::from(self.rule.alternates());
        for period in (period_unit..phases.len()).step_by(period_unit) {
            if phases[period].len() != phases[0].len() {
                continue;
            }
            phases[period].sort_unstable();
            let (end, _) = phases[period][0];
            let (dx, dy) = (end.0 - start.0, end.1 - start.1);
            let moved = phases[0].iter().map(|&((x, y), state)| ((x + dx, y + dy), state));
            if moved.eq(phases[period].iter().copied()) && !is_flipping(self.rule.family(), (dx, dy)) {
                phases.truncate(period);
                let motion = Motion { period: period as u64, dx, dy };
                return Some(IsolatedObject { motion, phases });
            }
        }
        None
    }
}

/// The envelope of some frames, in squares as wide as the rule's reach. Those of different groups share no neighbour.
pub(super) struct EnvelopeGroups {
    reach: i64,
    group_by_square: FxHashMap<Cell, usize>,
    pub count: usize,
}

impl EnvelopeGroups {
    const UNASSIGNED: usize = usize::MAX;

    pub(super) fn of(frames: &[Vec<StateCell>], reach: i64, control: &Control) -> Result<Self> {
        let mut groups = Self { reach, group_by_square: FxHashMap::default(), count: 0 };
        let mut squares = Vec::new();
        for frame in frames {
            control.check()?;
            for &(cell, _) in frame {
                let square = groups.square_of(cell);
                if groups.group_by_square.insert(square, Self::UNASSIGNED).is_none() {
                    squares.push(square);
                }
            }
        }
        for square in squares {
            if groups.group_by_square[&square] == Self::UNASSIGNED {
                groups.add_group(square, control)?;
            }
        }
        Ok(groups)
    }

    /// The cell must be in the envelope.
    pub(super) fn group_of(&self, cell: Cell) -> usize {
        self.group_by_square[&self.square_of(cell)]
    }

    fn square_of(&self, (x, y): Cell) -> Cell {
        (x.div_euclid(self.reach), y.div_euclid(self.reach))
    }

    fn add_group(&mut self, seed: Cell, control: &Control) -> Result<()> {
        let mut pending = vec![seed];
        while let Some((x, y)) = pending.pop() {
            control.check()?;
            for dy in -2..=2 {
                for dx in -2..=2 {
                    let near = (x + dx, y + dy);
                    if let Some(group) = self.group_by_square.get_mut(&near)
                        && *group == Self::UNASSIGNED
                    {
                        *group = self.count;
                        pending.push(near);
                    }
                }
            }
        }
        self.count += 1;
        Ok(())
    }
}
