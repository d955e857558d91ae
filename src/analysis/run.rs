//! A pattern running in an engine, with the clock and the coordinates that the analysis uses.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::bitmap::Bitmap;
use super::cell_rule::Cell;
use super::motion::Motion;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::number::{grouped, saturating_u64};
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::{Cells, Pattern, StateTree, Tree};
use crate::platform::control::Control;
use crate::rule::Family;

/// A pattern is followed until it has this many cells, or twice as many as at its start if that is more.
pub(super) const MOST_POPULATION: u64 = 1 << 21;
/// The largest tree whose cells are listed one by one. It leaves room for arithmetic on their positions.
const MOST_LISTED_LEVEL: u32 = 58;

/// Generations since an even one, so that a time's parity picks the phase of a B0 rule.
pub(super) type Time = u64;

pub(super) struct AnalysisRun<'a> {
    universe: Universe,
    pub control: &'a Control,
    progress: &'a mut dyn FnMut(u64),
    /// The generation of time 0.
    pub epoch: BigUint,
    /// The time of the pattern that was given: 0 or 1.
    pub first: Time,
    /// The latest time reached so far.
    pub farthest: Time,
    /// The cell of the plane that machine coordinates start from.
    pub anchor: Point,
    pub most_population: BigUint,
    period_unit: u64,
}

/// Whether it has no cells, and never will have.
pub(super) fn is_dead(pattern: &Pattern) -> bool {
    pattern.cells.is_empty() && !pattern.rule.family().fills_empty_space()
}

/// Whether cells that are moved this far behave differently, as triangles do when they then point the other way.
pub(super) fn is_flipping(family: &Family, (dx, dy): Cell) -> bool {
    family.is_triangular() && (dx ^ dy) & 1 == 1
}

/// What [`AnalysisRun::watch`] saw.
pub(super) struct Observation {
    /// The first return of the cells that the watch began with.
    pub recurrence: Option<Motion>,
    pub populations: RangeInclusive<u64>,
}

impl<'a> AnalysisRun<'a> {
    pub(super) fn start(
        pattern: &Pattern,
        engine: &'static EngineKind,
        options: &Options,
        control: &'a Control,
        progress: &'a mut dyn FnMut(u64),
    ) -> Result<Self> {
        let first = Time::from(pattern.generation.bit(0));
        Ok(Self {
            universe: Universe::start(pattern, engine, options)?,
            control,
            progress,
            epoch: &pattern.generation - first,
            first,
            farthest: first,
            anchor: if pattern.rule.grid().is_some() { Point::default() } else { pattern.cells.anchor.clone() },
            period_unit: 1 + u64::from(pattern.rule.alternates()),
            most_population: (pattern.population() * 2u8).max(MOST_POPULATION.into()),
        })
    }

    pub(super) fn now(&self) -> Time {
        self.time_of(self.universe.generation())
    }

    pub(super) fn time_of(&self, generation: &BigUint) -> Time {
        saturating_u64(&(generation - &self.epoch))
    }

    pub(super) fn pattern(&mut self) -> Result<Pattern> {
        self.universe.pattern()
    }

    /// The present cells about [`Self::anchor`].
    pub(super) fn states(&mut self) -> Result<StateTree> {
        Ok(self.pattern()?.cells.tree_at(&self.anchor))
    }

    /// The occupied cells about [`Self::anchor`].
    pub(super) fn tree(&mut self) -> Result<Tree> {
        Ok(self.states()?.occupied().clone())
    }

    /// Whether the occupied cells are few and near enough to be listed.
    pub(super) fn is_small(&mut self, most_cells: u64) -> Result<bool> {
        if self.population()? > most_cells {
            return Ok(false);
        }
        let tree = self.tree()?;
        Ok(tree.root().population() <= most_cells && tree.level() <= MOST_LISTED_LEVEL)
    }

    pub(super) fn population(&mut self) -> Result<u64> {
        Ok(saturating_u64(&self.universe.population()?))
    }

    pub(super) fn is_outgrown(&mut self) -> Result<bool> {
        Ok(self.universe.population()? > self.most_population)
    }

    /// Returns to an earlier pattern of this run.
    pub(super) fn load(&mut self, pattern: &Pattern) -> Result<()> {
        if *self.universe.generation() == pattern.generation { Ok(()) } else { self.universe.load(pattern) }
    }

    pub(super) fn advance_to(&mut self, time: Time) -> Result<()> {
        if self.now() >= time {
            return Ok(());
        }
        self.control.check()?;
        let outcome = self.universe.run_to(&(&self.epoch + time), self.control, |universe| {
            let now = saturating_u64(&(universe.generation() - &self.epoch));
            (self.progress)(self.farthest.max(now) - self.first);
        });
        self.farthest = self.farthest.max(self.now());
        outcome
    }

    pub(super) fn advance_to_even_time(&mut self) -> Result<()> {
        self.advance_to(self.now().next_multiple_of(2))
    }

    /// Fails if the edge of a finite engine's board has changed the cells.
    pub(super) fn check_unclipped(&self) -> Result<()> {
        let Some(generation) = self.universe.clipped_at() else { return Ok(()) };
        Err(Error::unsupported(format!(
            "the pattern reaches the edge of the board of {} at generation {}; use auto, or a larger --board",
            self.universe.kind().name,
            grouped(generation)
        )))
    }

    /// Steps one generation at a time until the present cells return, die or outgrow the search, `window` times at
    /// most. Every cell that lives meanwhile is added to `envelope`.
    pub(super) fn watch(&mut self, window: u64, mut envelope: Option<&mut Bitmap>) -> Result<Observation> {
        let began = self.now();
        let before = self.pattern()?;
        let population_before = before.population();
        let bounds_before = before.bounds();
        let mut least = saturating_u64(&population_before);
        let mut most = least;
        let mut recurrence = None;
        for period in 1..=window {
            self.advance_to(began + period)?;
            if let Some(envelope) = envelope.as_deref_mut() {
                envelope.add(&self.tree()?)?;
            }
            let population = self.universe.population()?;
            least = least.min(saturating_u64(&population));
            most = most.max(saturating_u64(&population));
            if population == population_before
                && period % self.period_unit == 0
                && let Some((dx, dy)) = self.offset_from(&before, bounds_before.as_ref())?
            {
                recurrence = Some(Motion { period, dx, dy });
                break;
            }
            let has_died = population == BigUint::ZERO && is_dead(&self.pattern()?);
            if has_died || population > self.most_population {
                break;
            }
        }
        self.check_unclipped()?;
        Ok(Observation { recurrence, populations: least..=most })
    }

    /// How far `before` must move to become the present cells, if it can.
    fn offset_from(&mut self, before: &Pattern, bounds: Option<&Rect>) -> Result<Option<(i64, i64)>> {
        let (then, now) = match (bounds, self.universe.bounds()?) {
            (Some(then), Some(now)) => (then, now),
            // Under a rule that fills empty space, no cells at all can be a phase of an oscillator.
            (None, None) => return Ok(Some((0, 0))),
            _ => return Ok(None),
        };
        let offset = &now.top_left() - &then.top_left();
        let Ok(dx) = i64::try_from(&offset.x) else { return Ok(None) };
        let Ok(dy) = i64::try_from(&offset.y) else { return Ok(None) };
        // Movement along a grid's bounded axis ends at its edge, so it is no spaceship's.
        let meets_edge =
            before.rule.grid().is_some_and(|grid| (dx != 0 && grid.width > 0) || (dy != 0 && grid.height > 0));
        let is_flipped = is_flipping(before.rule.family(), (dx, dy));
        let is_same =
            !meets_edge && !is_flipped && then.moved(&offset) == now && self.holds(&before.cells.moved(&offset))?;
        Ok(is_same.then_some((dx, dy)))
    }

    /// Whether these are exactly the present cells.
    pub(super) fn holds(&mut self, cells: &Cells) -> Result<bool> {
        Ok(self.pattern()?.cells == *cells)
    }
}
