//! The present generation, in an engine or out of one.
//!
//! An edited or restored pattern is shown straight from its tree, and goes into the engine only when that is needed.
//! So a stroke costs no reloading, and a pattern that no engine takes can still be seen, edited and saved.

use std::time::Duration;

use num_bigint::BigUint;

use super::notice::Notice;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::engine::{EngineKind, Options, Stats, Universe, registry};
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::rule::Rule;
use crate::view::{Frame, ViewRequest};

pub(super) struct CurrentPattern {
    kind: &'static EngineKind,
    /// Its memory is the engine's present share.
    options: Options,
    /// The engine's share while there is no work in the background.
    usual_memory: u64,
    overlay: bool,
    cells: Whereabouts,
    stepping_time: Duration,
    /// Why `auto` has taken over from the chosen engine, until the user has been told.
    refusal: Option<Notice>,
}

enum Whereabouts {
    InEngine {
        universe: Box<Universe>,
        /// A copy of this generation, if one has been taken.
        snapshot: Option<Pattern>,
    },
    Outside {
        pattern: Pattern,
        /// The engine that held other cells before, whose caches and board may serve again.
        spare: Option<Box<Universe>>,
    },
}

impl CurrentPattern {
    pub(super) fn start(pattern: Pattern, kind: &'static EngineKind, options: Options) -> Result<Self> {
        let universe = Box::new(Universe::start(&pattern, kind, &options)?);
        let cells = Whereabouts::InEngine { universe, snapshot: Some(pattern) };
        let usual_memory = options.memory;
        Ok(Self { kind, options, usual_memory, overlay: false, cells, stepping_time: Duration::ZERO, refusal: None })
    }

    #[cfg(browser)]
    pub(super) fn unloaded(pattern: Pattern, kind: &'static EngineKind, options: Options) -> Self {
        let cells = Whereabouts::Outside { pattern, spare: None };
        let usual_memory = options.memory;
        Self { kind, options, usual_memory, overlay: false, cells, stepping_time: Duration::ZERO, refusal: None }
    }

    pub(super) fn kind(&self) -> &'static EngineKind {
        self.kind
    }

    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    /// The bytes that the engine has given up for work in the background.
    pub(super) fn lent_memory(&self) -> u64 {
        self.usual_memory.saturating_sub(self.options.memory)
    }

    /// All the time that [`Self::advance_toward`] has taken.
    pub(super) fn stepping_time(&self) -> Duration {
        self.stepping_time
    }

    pub(super) fn take_refusal(&mut self) -> Option<Notice> {
        self.refusal.take()
    }

    pub(super) fn is_loaded(&self) -> bool {
        self.universe().is_some()
    }

    pub(super) fn generation(&self) -> &BigUint {
        match &self.cells {
            Whereabouts::InEngine { universe, .. } => universe.generation(),
            Whereabouts::Outside { pattern, .. } => &pattern.generation,
        }
    }

    pub(super) fn rule(&self) -> &Rule {
        match &self.cells {
            Whereabouts::InEngine { universe, .. } => universe.rule(),
            Whereabouts::Outside { pattern, .. } => &pattern.rule,
        }
    }

    /// The present pattern, if having it asks nothing of the engine.
    pub(super) fn cached_pattern(&self) -> Option<&Pattern> {
        match &self.cells {
            Whereabouts::InEngine { snapshot, .. } => snapshot.as_ref(),
            Whereabouts::Outside { pattern, .. } => Some(pattern),
        }
    }

    pub(super) fn pattern(&mut self) -> Result<Pattern> {
        self.pattern_unless_stopped(&Control::default())
    }

    /// If `control` stops, copying a huge pattern out of its engine may fail with an error of kind `Interrupted`.
    pub(super) fn pattern_unless_stopped(&mut self, control: &Control) -> Result<Pattern> {
        match &mut self.cells {
            Whereabouts::InEngine { snapshot: Some(pattern), .. } | Whereabouts::Outside { pattern, .. } => {
                Ok(pattern.clone())
            }
            Whereabouts::InEngine { universe, snapshot } => {
                let pattern = universe.pattern_unless_stopped(control)?;
                *snapshot = Some(pattern.clone());
                Ok(pattern)
            }
        }
    }

    pub(super) fn population_and_bounds(&mut self) -> Result<(BigUint, Option<Rect>)> {
        match &mut self.cells {
            Whereabouts::InEngine { snapshot: Some(pattern), .. } | Whereabouts::Outside { pattern, .. } => {
                Ok((pattern.population(), pattern.bounds()))
            }
            Whereabouts::InEngine { universe, .. } => Ok((universe.population()?, universe.bounds()?)),
        }
    }

    pub(super) fn view(&mut self, request: &ViewRequest) -> Result<Frame> {
        match &mut self.cells {
            Whereabouts::InEngine { universe, .. } => universe.view(request),
            Whereabouts::Outside { pattern, .. } => Ok(Frame::of_cells(&pattern.cells, pattern.rule.grid(), request)),
        }
    }

    /// Takes other cells, without loading them yet.
    pub(super) fn replace(&mut self, pattern: Pattern) {
        let spare = self.take_engine(pattern.clone());
        self.cells = Whereabouts::Outside { pattern, spare };
    }

    /// Puts the pattern into the engine, or into `auto` if the engine refuses it.
    pub(super) fn load(&mut self) -> Result<()> {
        let Whereabouts::Outside { pattern, .. } = &self.cells else { return Ok(()) };
        let pattern = pattern.clone();
        let loaded = match self.take_engine(pattern.clone()) {
            Some(mut spare) => spare.load(&pattern).map(|()| *spare),
            None => Universe::start(&pattern, self.kind, &self.options),
        };
        let universe = match loaded {
            Ok(universe) => universe,
            Err(refusal) if self.kind == registry::DEFAULT => return Err(refusal),
            // The chosen engine may well take it once the memory is back.
            Err(refusal) if refusal.kind() == ErrorKind::OutOfMemory && self.lent_memory() > 0 => return Err(refusal),
            Err(refusal) => {
                let universe = Universe::start(&pattern, registry::DEFAULT, &self.options)?;
                self.refusal = Some(Notice::warning(format!("{refusal}; switched to {}", registry::DEFAULT.name)));
                universe
            }
        };
        self.adopt(universe, pattern);
        Ok(())
    }

    /// Works toward `target` until it is reached or `control` says to stop.
    pub(super) fn advance_toward(&mut self, target: &BigUint, control: &Control) -> Result<()> {
        let began = Instant::now();
        self.load()?;
        let Whereabouts::InEngine { universe, snapshot } = &mut self.cells else { return Ok(()) };
        let outcome = universe.advance_toward(target, control);
        if snapshot.as_ref().is_some_and(|old| old.generation != *universe.generation()) {
            *snapshot = None;
        }
        self.stepping_time += began.elapsed();
        outcome
    }

    /// On an error the present engine carries on.
    pub(super) fn switch(&mut self, kind: &'static EngineKind) -> Result<()> {
        let pattern = self.pattern()?;
        let universe = Universe::start(&pattern, kind, &self.options)?;
        self.adopt(universe, pattern);
        Ok(())
    }

    /// Leaves an engine that has failed for another, on the CPU, that holds `pattern`.
    pub(super) fn recover(&mut self, pattern: Pattern) -> Result<()> {
        self.cells = Whereabouts::Outside { pattern, spare: None };
        for kind in registry::replacements_for(self.kind) {
            if self.switch(kind).is_ok() {
                return Ok(());
            }
        }
        Err(Error::unsupported("no other engine can take the pattern"))
    }

    /// Drops the engine, so that the next is built with these options. Its share of memory stays as it is.
    pub(super) fn replace_options(&mut self, options: Options) -> Result<()> {
        self.options = options.with_memory(self.options.memory);
        self.release_engine()
    }

    pub(super) fn release_engine(&mut self) -> Result<()> {
        self.cells = Whereabouts::Outside { pattern: self.pattern()?, spare: None };
        Ok(())
    }

    /// Holds the engine to `share` bytes, unless its cells need more to grow by a quarter.
    pub(super) fn set_memory(&mut self, share: u64) -> Result<()> {
        let mut bytes = share;
        if share < self.options.memory {
            let held = self.shrink_to(share - share / 5)?;
            bytes = (held + held / 4).clamp(share, self.options.memory);
        }
        self.options.memory = bytes;
        self.apply_budget(bytes)
    }

    /// What the engine leaves of its share, for another that runs while it stands still. It drops its caches if that
    /// would be less than a quarter.
    pub(super) fn spare_memory(&mut self) -> Result<u64> {
        let share = self.options.memory;
        let held = self.shrink_to(share - share / 4)?;
        self.apply_budget(share)?;
        Ok(share.saturating_sub(held))
    }

    pub(super) fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
        if let Whereabouts::InEngine { universe, .. } = &mut self.cells {
            universe.set_overlay(is_on);
        }
    }

    /// A finite engine's board, if it holds the present cells.
    pub(super) fn board(&self) -> Option<Rect> {
        self.universe()?.board()
    }

    /// The first generation that the edge of that board has changed.
    pub(super) fn clipped_at(&self) -> Option<BigUint> {
        self.universe()?.clipped_at()
    }

    /// Whether the latest engine, even a spare one, has a finite board.
    pub(super) fn has_finite_engine(&self) -> bool {
        self.latest_engine().is_some_and(|universe| universe.board().is_some())
    }

    pub(super) fn stats(&self) -> Stats {
        self.latest_engine().map(Universe::stats).unwrap_or_default()
    }

    pub(super) fn engine_label(&self) -> String {
        self.latest_engine().map_or_else(|| self.kind.name.to_owned(), Universe::engine_label)
    }

    /// Returns what the engine holds afterwards.
    fn shrink_to(&mut self, bytes: u64) -> Result<u64> {
        self.apply_budget(bytes)?;
        Ok(self.latest_engine().map_or(0, Universe::memory))
    }

    fn apply_budget(&mut self, bytes: u64) -> Result<()> {
        match &mut self.cells {
            Whereabouts::InEngine { universe, .. } | Whereabouts::Outside { spare: Some(universe), .. } => {
                universe.set_budget(bytes)
            }
            Whereabouts::Outside { spare: None, .. } => Ok(()),
        }
    }

    fn universe(&self) -> Option<&Universe> {
        match &self.cells {
            Whereabouts::InEngine { universe, .. } => Some(universe),
            Whereabouts::Outside { .. } => None,
        }
    }

    fn latest_engine(&self) -> Option<&Universe> {
        match &self.cells {
            Whereabouts::InEngine { universe, .. } => Some(universe),
            Whereabouts::Outside { spare, .. } => spare.as_deref(),
        }
    }

    /// Leaves `pattern` in the engine's place.
    fn take_engine(&mut self, pattern: Pattern) -> Option<Box<Universe>> {
        match std::mem::replace(&mut self.cells, Whereabouts::Outside { pattern, spare: None }) {
            Whereabouts::InEngine { universe, .. } => Some(universe),
            Whereabouts::Outside { spare, .. } => spare,
        }
    }

    fn adopt(&mut self, mut universe: Universe, pattern: Pattern) {
        universe.set_overlay(self.overlay);
        self.kind = universe.kind();
        self.cells = Whereabouts::InEngine { universe: Box::new(universe), snapshot: Some(pattern) };
    }
}
