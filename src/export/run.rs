//! The engine whose generations are drawn, and how it shares its memory with one that looks ahead of it.

use num_bigint::BigUint;

use super::progress::ExportProgress;
use crate::base::error::{ErrorKind, Result};
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::Pattern;
use crate::platform::arena;
use crate::platform::control::Control;

/// What an [`ExportRun`] runs.
pub(super) struct ExportRunSetup<'a> {
    pub pattern: &'a Pattern,
    pub engine: &'static EngineKind,
    pub options: &'a Options,
    pub overlay: bool,
    /// The generation to run to before anything is looked at.
    pub first_generation: BigUint,
}

pub(super) struct ExportRun<'a> {
    setup: ExportRunSetup<'a>,
    control: &'a Control,
    report: &'a mut dyn FnMut(ExportProgress),
    /// `None` before its first use, and after it was dropped to make room.
    universe: Option<Universe>,
    /// The first generation, if a dropped universe can start again from there.
    first_cells: Option<Pattern>,
}

impl<'a> ExportRun<'a> {
    pub(super) fn new(
        setup: ExportRunSetup<'a>,
        control: &'a Control,
        report: &'a mut dyn FnMut(ExportProgress),
    ) -> Self {
        Self { setup, control, report, universe: None, first_cells: None }
    }

    pub(super) fn report(&mut self, progress: ExportProgress) {
        (self.report)(progress);
    }

    /// If there is none, it is started and run to the first generation.
    pub(super) fn universe(&mut self) -> Result<&mut Universe> {
        let universe = match self.universe.take() {
            Some(universe) => universe,
            None => self.run_to_first_generation()?,
        };
        Ok(self.universe.insert(universe))
    }

    fn run_to_first_generation(&mut self) -> Result<Universe> {
        let ExportRunSetup { pattern, engine, options, overlay, first_generation } = &self.setup;
        let first_cells = self.first_cells.take();
        let mut universe = Universe::start(first_cells.as_ref().unwrap_or(pattern), engine, options)?;
        universe.set_overlay(*overlay);
        universe.run_to(first_generation, self.control, |universe| {
            (self.report)(ExportProgress::Running {
                done: universe.generation() - &pattern.generation,
                of: first_generation - &pattern.generation,
            });
        })?;
        Ok(universe)
    }

    /// Gives `work` the first generation's cells, and options for one engine at a time that keep it and this one
    /// within the budget together. Call it before advancing the universe.
    ///
    /// If the two do not fit, this engine is dropped, `work` gets the whole budget, and the engine is started again
    /// when it is next needed.
    pub(super) fn look_ahead<T>(&mut self, work: impl Fn(&Pattern, &Options) -> Result<T>) -> Result<T> {
        let options = self.setup.options;
        let universe = self.universe()?;
        let cells = universe.pattern()?;
        let held = universe.memory();
        // With less than half, a caching engine might crawl instead of failing.
        if held <= options.memory / 2 {
            match work(&cells, &options.clone().with_memory(options.memory - held)) {
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {}
                outcome => return outcome,
            }
        }

        self.universe = None;
        arena::release_freed_heap();
        // The cells alone do not give the overlay's marks or a finite board's place. Those take a second run.
        if !self.setup.overlay && !self.setup.engine.capabilities.has_finite_board {
            self.first_cells = Some(cells.clone());
        }
        let outcome = work(&cells, options);
        arena::release_freed_heap();
        outcome
    }
}
