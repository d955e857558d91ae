//! The present generation, in an engine or out of one.
//!
//! An edited or restored pattern is shown straight from its tree, and goes into the engine only when that is needed.
//! So a stroke costs no reloading, and a pattern that no engine takes can still be seen, edited and saved.

use num_bigint::BigUint;

use super::Notice;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::engine::{EngineKind, Options, Stats, Universe, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::view::{Frame, ViewRequest};

pub(super) struct Host {
    kind: &'static EngineKind,
    options: Options,
    overlay: bool,
    state: State,
    pub notices: Vec<Notice>,
}

enum State {
    /// With a snapshot, if one has been taken of this generation.
    Loaded(Box<Universe>, Option<Pattern>),
    /// With the engine that held other cells before, whose caches and board may serve again.
    Unloaded(Pattern, Option<Box<Universe>>),
}

impl Host {
    pub(super) fn start(pattern: Pattern, kind: &'static EngineKind, options: Options) -> Result<Self> {
        let state = State::Loaded(Box::new(Universe::start(&pattern, kind, &options)?), Some(pattern));
        Ok(Self { kind, options, overlay: false, state, notices: Vec::new() })
    }

    pub(super) fn kind(&self) -> &'static EngineKind {
        self.kind
    }

    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    pub(super) fn is_loaded(&self) -> bool {
        matches!(self.state, State::Loaded(..))
    }

    pub(super) fn generation(&self) -> &BigUint {
        match &self.state {
            State::Loaded(universe, _) => universe.generation(),
            State::Unloaded(pattern, _) => &pattern.generation,
        }
    }

    /// The present pattern, if having it asks nothing of the engine.
    pub(super) fn at_hand(&self) -> Option<&Pattern> {
        match &self.state {
            State::Loaded(_, snapshot) => snapshot.as_ref(),
            State::Unloaded(pattern, _) => Some(pattern),
        }
    }

    pub(super) fn pattern(&mut self) -> Result<Pattern> {
        match &mut self.state {
            State::Loaded(_, Some(pattern)) | State::Unloaded(pattern, _) => Ok(pattern.clone()),
            State::Loaded(universe, snapshot) => Ok(snapshot.insert(universe.pattern()?).clone()),
        }
    }

    pub(super) fn set(&mut self, pattern: Pattern) {
        let spare = self.take_engine(pattern.clone());
        self.state = State::Unloaded(pattern, spare);
    }

    /// Puts the pattern into the engine, or into `auto` if the engine refuses it.
    pub(super) fn load(&mut self) -> Result<()> {
        let State::Unloaded(pattern, _) = &self.state else { return Ok(()) };
        let pattern = pattern.clone();
        let loaded = match self.take_engine(pattern.clone()) {
            Some(mut spare) => spare.load(&pattern).map(|()| *spare),
            None => Universe::start(&pattern, self.kind, &self.options),
        };
        let universe = loaded.or_else(|refusal| {
            if self.kind == registry::DEFAULT {
                return Err(refusal);
            }
            let universe = Universe::start(&pattern, registry::DEFAULT, &self.options)?;
            self.notices.push(Notice::warning(format!("{refusal}; switched to {}", registry::DEFAULT.name)));
            Ok(universe)
        })?;
        self.adopt(universe, pattern);
        Ok(())
    }

    pub(super) fn advance(&mut self, target: &BigUint, control: &Control) -> Result<()> {
        self.load()?;
        let State::Loaded(universe, snapshot) = &mut self.state else { return Ok(()) };
        let outcome = universe.advance_toward(target, control);
        snapshot.take_if(|old| old.generation != *universe.generation());
        outcome
    }

    /// On an error the present engine carries on.
    pub(super) fn switch(&mut self, kind: &'static EngineKind) -> Result<()> {
        match &mut self.state {
            State::Loaded(universe, _) => universe.switch(kind)?,
            State::Unloaded(pattern, _) => {
                let pattern = pattern.clone();
                self.adopt(Universe::start(&pattern, kind, &self.options)?, pattern);
            }
        }
        self.kind = kind;
        Ok(())
    }

    pub(super) fn set_options(&mut self, options: Options) -> Result<()> {
        self.options = options;
        self.state = State::Unloaded(self.pattern()?, None);
        Ok(())
    }

    /// Leaves an engine that has failed for another, on the CPU, that holds `pattern`.
    pub(super) fn recover(&mut self, pattern: Pattern) -> Result<()> {
        self.state = State::Unloaded(pattern, None);
        let mut names = ["tiles", "hashlife", "dense"];
        names.sort_by_key(|&name| name == self.kind.name);
        let is_taken = names.into_iter().any(|name| registry::find(name).and_then(|kind| self.switch(kind)).is_ok());
        if is_taken { Ok(()) } else { Err(Error::unsupported("no other engine can take the pattern")) }
    }

    pub(super) fn set_overlay(&mut self, is_on: bool) {
        self.overlay = is_on;
        if let State::Loaded(universe, _) = &mut self.state {
            universe.set_overlay(is_on);
        }
    }

    pub(super) fn view(&mut self, request: &ViewRequest) -> Result<Frame> {
        match &mut self.state {
            State::Loaded(universe, _) => universe.view(request),
            State::Unloaded(pattern, _) => Ok(Frame::of_cells(&pattern.cells, pattern.rule.grid(), request)),
        }
    }

    pub(super) fn population_and_bounds(&mut self) -> Result<(BigUint, Option<Rect>)> {
        match &mut self.state {
            State::Loaded(_, Some(pattern)) | State::Unloaded(pattern, _) => {
                Ok((pattern.population(), pattern.bounds()))
            }
            State::Loaded(universe, None) => Ok((universe.population()?, universe.bounds()?)),
        }
    }

    /// The engine, if it holds the present cells.
    pub(super) fn universe(&self) -> Option<&Universe> {
        if let State::Loaded(universe, _) = &self.state { Some(universe) } else { None }
    }

    /// A finite engine's board, on the plane.
    pub(super) fn board(&self) -> Option<Rect> {
        self.universe()?.board()
    }

    pub(super) fn stats(&self) -> Stats {
        self.latest_universe().map(Universe::stats).unwrap_or_default()
    }

    pub(super) fn engine_label(&self) -> String {
        self.latest_universe().map_or_else(|| self.kind.name.to_owned(), Universe::engine_label)
    }

    fn latest_universe(&self) -> Option<&Universe> {
        match &self.state {
            State::Loaded(universe, _) => Some(universe),
            State::Unloaded(_, spare) => spare.as_deref(),
        }
    }

    fn take_engine(&mut self, pattern: Pattern) -> Option<Box<Universe>> {
        match std::mem::replace(&mut self.state, State::Unloaded(pattern, None)) {
            State::Loaded(universe, _) => Some(universe),
            State::Unloaded(_, spare) => spare,
        }
    }

    fn adopt(&mut self, mut universe: Universe, pattern: Pattern) {
        universe.set_overlay(self.overlay);
        self.kind = universe.kind();
        self.state = State::Loaded(Box::new(universe), Some(pattern));
    }
}
