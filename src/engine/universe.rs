//! A pattern loaded into an engine.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;

use super::interface::{Engine, Setup};
use super::kind::{EngineKind, Role};
use super::options::Options;
use super::registry;
use super::repeats::RepeatSkipper;
use super::shrink::shrink_to_budget;
use super::stats::Stats;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::limits;
use crate::pattern::{Cells, Metadata, Pattern, near_anchor};
use crate::platform::control::Control;
use crate::rule::Rule;
use crate::view::{Canvas, Frame, ViewRequest};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A pattern loaded into an engine, ready to advance.
pub struct Universe {
    engine: Box<dyn Engine>,
    kind: &'static EngineKind,
    options: Options,
    /// The cell of the plane at which the engine has its origin.
    anchor: Point,
    rule: Rule,
    metadata: Metadata,
    generation: BigUint,
    /// The generation at which the engine was given its cells.
    loaded_at: BigUint,
    overlay: bool,
    repeats: RepeatSkipper,
}

impl Universe {
    /// Loads a pattern into the `auto` engine, which runs every rule and picks the fastest method as it goes.
    ///
    /// # Errors
    /// If the pattern does not fit in memory, or has cells outside its rule's bounded grid.
    pub fn new(pattern: &Pattern) -> Result<Self, Error> {
        Self::with_engine(pattern, registry::DEFAULT.name, &Options::default())
    }

    /// Loads a pattern into the engine of that name, as `lifescope engines` lists them.
    ///
    /// # Errors
    /// If there is no such engine, or it cannot take the pattern or its rule.
    pub fn with_engine(pattern: &Pattern, engine: &str, options: &Options) -> Result<Self, Error> {
        // A glider that has flown 2^100 cells is still small enough for any engine.
        let pattern = Pattern { cells: near_anchor(&pattern.cells), ..pattern.clone() };
        Self::start(&pattern, registry::find(engine)?, options)
    }

    /// Advances by exactly this many generations.
    ///
    /// # Errors
    /// If memory runs out or the graphics device fails. The universe then holds the last whole generation.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        let target = &self.generation + generations.into();
        self.run_to(&target, &Control::default(), |_| {})
    }

    /// Advances to `generation`, unless that has already been reached.
    ///
    /// # Errors
    /// As for [`Self::advance`], or if `control` stops it first. Unfinished work is kept, so a second call carries on.
    pub fn advance_to(&mut self, generation: &BigUint, control: &Control) -> Result<(), Error> {
        self.run_to(generation, control, |_| {})
    }

    /// The present generation.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The number of live cells.
    ///
    /// # Errors
    /// If the graphics device that holds the cells has failed.
    pub fn population(&mut self) -> Result<BigUint, Error> {
        self.engine.population()
    }

    /// The smallest rectangle around the live cells, or `None` if there are none.
    ///
    /// # Errors
    /// If the graphics device that holds the cells has failed.
    pub fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        Ok(self.engine.bounds()?.map(|bounds| bounds.moved(&self.anchor)))
    }

    /// The present generation as a pattern, to inspect, write or load into another engine.
    ///
    /// # Errors
    /// If the graphics device that holds the cells has failed.
    pub fn pattern(&mut self) -> Result<Pattern, Error> {
        self.pattern_unless_stopped(&Control::default())
    }

    /// As [`Self::pattern`]. If `control` stops, a huge one may fail with an error of kind `Interrupted`.
    pub(crate) fn pattern_unless_stopped(&mut self, control: &Control) -> Result<Pattern> {
        let cells = Cells { tree: self.engine.snapshot_unless_stopped(control)?, anchor: self.anchor.clone() };
        Ok(Pattern {
            cells,
            rule: self.rule.clone(),
            generation: self.generation.clone(),
            metadata: self.metadata.clone(),
        })
    }

    pub(crate) fn start(pattern: &Pattern, kind: &'static EngineKind, options: &Options) -> Result<Self> {
        let Cells { tree, anchor } = engine_cells(pattern)?;
        let control = &Control::default();
        let setup = Setup { tree: &tree, rule: &pattern.rule, is_odd: pattern.generation.bit(0), options, control };
        Ok(Self {
            engine: registry::start(kind, setup)?,
            kind,
            options: options.clone(),
            anchor,
            rule: pattern.rule.clone(),
            metadata: pattern.metadata.clone(),
            generation: pattern.generation.clone(),
            loaded_at: pattern.generation.clone(),
            overlay: false,
            repeats: RepeatSkipper::default(),
        })
    }

    /// Works toward generation `target` until it is reached or `control` says to stop; call again to go on.
    pub(crate) fn advance_toward(&mut self, target: &BigUint, control: &Control) -> Result<()> {
        limits::check_generation(target)?;
        if *target <= self.generation {
            return Ok(());
        }
        let generations = target - &self.generation;
        // A classic engine is there to show its own cost.
        let progress = if self.rule.grid().is_some() && self.kind.capabilities.role != Role::Classic {
            self.repeats.advance(&mut *self.engine, &generations, self.options.memory, control)
        } else {
            self.engine.advance(&generations, control)
        };
        self.generation += progress.generations;
        match progress.error {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// Runs to generation `target`, and calls `on_progress` a few times a second on the way.
    ///
    /// If `control` stops it first, the error is of kind `Interrupted`, and it holds the last whole generation.
    pub(crate) fn run_to(
        &mut self,
        target: &BigUint,
        control: &Control,
        mut on_progress: impl FnMut(&Self),
    ) -> Result<()> {
        while self.generation < *target {
            self.advance_toward(target, &control.within(PROGRESS_INTERVAL))?;
            on_progress(self);
            if self.generation < *target {
                control.check()?;
            }
        }
        Ok(())
    }

    /// Changes the memory budget. An engine that then holds more frees its cache and its spare room, but never any
    /// cells, so [`Self::memory`] can stay above the budget. On an error nothing is lost.
    ///
    /// Freeing memory may rebuild the engine, which loses an unfinished jump and briefly needs a copy of the cells.
    pub(crate) fn set_budget(&mut self, bytes: u64) -> Result<()> {
        let is_lowered = bytes < self.options.memory;
        self.options.memory = bytes;
        self.engine.set_budget(bytes);
        // Whatever could be freed went when the budget was last lowered.
        if !is_lowered {
            return Ok(());
        }
        self.repeats.forget_search();
        let is_odd = self.generation.bit(0);
        if let Some(rebuilt) = shrink_to_budget(&mut *self.engine, self.kind, &self.rule, is_odd, &self.options)? {
            self.engine = rebuilt;
            self.engine.set_overlay(self.overlay);
        }
        Ok(())
    }

    /// The bytes that the engine holds.
    pub(crate) fn memory(&self) -> u64 {
        self.engine.stats().memory
    }

    /// A finite engine's board, on the plane.
    pub(crate) fn board(&self) -> Option<Rect> {
        Some(Rect::from(self.engine.board()?.area).moved(&self.anchor))
    }

    /// Swaps in another pattern, keeping the engine's caches where it can. On an error nothing changes.
    pub(crate) fn load(&mut self, pattern: &Pattern) -> Result<()> {
        let Cells { tree, anchor } = engine_cells(pattern)?;
        let options = &self.options;
        let control = &Control::default();
        let setup = Setup { tree: &tree, rule: &pattern.rule, is_odd: pattern.generation.bit(0), options, control };
        let can_reload = pattern.rule == self.rule && anchor == self.anchor;
        let is_reloaded = if can_reload { self.engine.reload(setup)? } else { false };
        if !is_reloaded {
            self.engine = registry::start(self.kind, setup)?;
            self.engine.set_overlay(self.overlay);
        }
        self.anchor = anchor;
        self.rule = pattern.rule.clone();
        self.metadata = pattern.metadata.clone();
        self.generation = pattern.generation.clone();
        self.loaded_at = pattern.generation.clone();
        self.repeats = RepeatSkipper::default();
        Ok(())
    }

    /// Turn this on before the step whose marks are to be shown.
    pub(crate) fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
        self.engine.set_overlay(is_on);
    }

    pub(crate) fn view(&mut self, request: &ViewRequest) -> Result<Frame> {
        let mut canvas = Canvas::new(request, &self.anchor);
        self.engine.paint(&mut canvas)?;
        Ok(Frame::of_canvas(canvas, self.rule.grid()))
    }

    pub(crate) fn kind(&self) -> &'static EngineKind {
        self.kind
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }

    pub(crate) fn stats(&self) -> Stats {
        self.engine.stats()
    }

    /// The engine's name, with its present choice if it makes one: `auto (tiles)`.
    pub(crate) fn engine_label(&self) -> String {
        let name = self.kind.name;
        match self.stats().choice {
            Some(choice) => format!("{name} ({choice})"),
            None => name.to_owned(),
        }
    }

    /// The first generation at which a finite board's edge made the cells differ from the unbounded plane.
    pub(crate) fn clipped_at(&self) -> Option<BigUint> {
        Some(&self.loaded_at + self.engine.board()?.clipped_after?)
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Universe({}, {}, generation {})", self.kind.name, self.rule, self.generation)
    }
}

/// The cells as engines expect them: on a bounded grid, anchored at the origin and all inside.
fn engine_cells(pattern: &Pattern) -> Result<Cells> {
    let Some(grid) = pattern.rule.grid() else {
        let mut anchor = pattern.cells.anchor.clone();
        // An engine tells which way a triangle points from its own coordinates.
        if pattern.rule.family().is_triangular() && (&anchor.x + &anchor.y).bit(0) {
            anchor.x += 1;
        }
        return Ok(Cells { tree: pattern.cells.tree_at(&anchor), anchor });
    };
    if !grid.contains(pattern.bounds().as_ref()) {
        return Err(Error::invalid(format!("the pattern has live cells outside the grid of {}", pattern.rule)));
    }
    Ok(pattern.cells.tree_at(&Point::default()).into())
}
