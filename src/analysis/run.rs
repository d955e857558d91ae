//! A pattern running in an engine, with the clock and the coordinates that the analysis uses.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::BigUint;

use super::Motion;
use super::orbit::stride;
use super::separate::{Bitmap, Exposure};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::number::grouped;
use crate::base::number::saturating_u64;
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::{Cells, Pattern, Tree};
use crate::platform::control::Control;

/// How often a long leap reports its progress.
const SLICE: Duration = Duration::from_millis(100);
/// A pattern is followed until it has this many cells, or twice as many as at its start if that is more.
const MOST_POPULATION: u64 = 1 << 21;

/// Generations since an even one, so that a time's parity picks the phase of a B0 rule.
pub(super) type Time = u64;

pub(super) struct Run<'a> {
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
    most_population: BigUint,
    stride: u64,
}

/// What [`Run::watch`] saw.
pub(super) struct Watched {
    /// The first return of the cells that the watch began with.
    pub recurrence: Option<Motion>,
    pub populations: RangeInclusive<u64>,
}

/// Ends the work in hand, if that was asked for.
pub(super) fn poll(control: &Control) -> Result<()> {
    if control.should_stop() { Err(Error::new(ErrorKind::Interrupted, "cancelled")) } else { Ok(()) }
}

impl<'a> Run<'a> {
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
            stride: stride(&pattern.rule.phases()) as u64,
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
    pub(super) fn tree(&mut self) -> Result<Tree> {
        Ok(self.pattern()?.cells.tree_at(&self.anchor))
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
        let target = &self.epoch + time;
        while *self.universe.generation() < target {
            poll(self.control)?;
            let outcome = self.universe.advance_toward(&target, &self.control.within(SLICE));
            self.farthest = self.farthest.max(self.now());
            (self.progress)(self.farthest - self.first);
            outcome?;
        }
        Ok(())
    }

    /// Fails if a finite engine has stopped following the pattern faithfully.
    pub(super) fn check_unclipped(&self) -> Result<()> {
        self.universe.clipped_at().map_or(Ok(()), |generation| {
            Err(Error::unsupported(format!(
                "the pattern reaches the edge of the board of {} at generation {}; use auto, or a larger --board",
                self.universe.kind().name,
                grouped(generation)
            )))
        })
    }

    /// Steps one generation at a time until the present cells return, die or outgrow the search, `window` times at
    /// most. Every cell that lives meanwhile is added to `envelope`.
    pub(super) fn watch(&mut self, window: u64, mut envelope: Option<&mut Bitmap>) -> Result<Watched> {
        let (began, before) = (self.now(), self.pattern()?);
        let (population, bounds) = (before.population(), before.bounds());
        let (mut least, mut most) = (saturating_u64(&population), saturating_u64(&population));
        let mut recurrence = None;
        for period in 1..=window {
            self.advance_to(began + period)?;
            if let Some(envelope) = envelope.as_deref_mut() {
                envelope.add(&self.tree()?)?;
            }
            let present = self.universe.population()?;
            (least, most) = (least.min(saturating_u64(&present)), most.max(saturating_u64(&present)));
            if present == population && period % self.stride == 0 {
                recurrence = self.offset_from(&before, bounds.as_ref())?.map(|(dx, dy)| Motion { period, dx, dy });
            }
            if recurrence.is_some() || present == BigUint::ZERO || present > self.most_population {
                break;
            }
        }
        self.check_unclipped()?;
        Ok(Watched { recurrence, populations: least..=most })
    }

    /// [`Self::watch`] from an even time, adding the present cells and those that follow to `envelope`.
    pub(super) fn expose(&mut self, window: u64, mut envelope: Bitmap) -> Result<(Watched, Exposure)> {
        let (time, cells) = (self.now(), self.tree()?);
        envelope.add(&cells)?;
        let watched = self.watch(window, Some(&mut envelope))?;
        Ok((watched, Exposure { time, cells, envelope, window: self.now() - time }))
    }

    /// How far `before` must move to become the present cells, if it can.
    fn offset_from(&mut self, before: &Pattern, bounds: Option<&Rect>) -> Result<Option<(i64, i64)>> {
        let (Some(then), Some(now)) = (bounds, self.universe.bounds()?) else { return Ok(None) };
        let offset = &now.top_left() - &then.top_left();
        let (Ok(dx), Ok(dy)) = (i64::try_from(&offset.x), i64::try_from(&offset.y)) else { return Ok(None) };
        // What moves toward an edge does not go on so for ever.
        let meets_edge =
            before.rule.grid().is_some_and(|grid| (dx != 0 && grid.width > 0) || (dy != 0 && grid.height > 0));
        let is_same = !meets_edge && then.moved(&offset) == now && self.holds(&before.cells.moved(&offset))?;
        Ok(is_same.then_some((dx, dy)))
    }

    /// Whether these are exactly the present cells.
    pub(super) fn holds(&mut self, cells: &Cells) -> Result<bool> {
        Ok(self.pattern()?.cells == *cells)
    }
}
