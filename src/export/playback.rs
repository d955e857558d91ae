//! The engine whose generations are drawn, and how it shares its memory with one that looks ahead of it.

use num_bigint::BigUint;

use super::progress::ExportProgress;
use crate::base::error::{ErrorKind, Result};
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// What a [`Playback`] runs.
pub(super) struct PlaybackSetup<'a> {
    pub pattern: &'a Pattern,
    pub engine: &'static EngineKind,
    pub options: &'a Options,
    pub overlay: bool,
    /// The generation to run to before anything is looked at.
    pub first_generation: BigUint,
}

pub(super) struct Playback<'a> {
    setup: PlaybackSetup<'a>,
    control: &'a Control,
    report: &'a mut dyn FnMut(ExportProgress),
    /// `None` before its first use, and after it was dropped to make room.
    universe: Option<Universe>,
}

impl<'a> Playback<'a> {
    pub(super) fn new(
        setup: PlaybackSetup<'a>,
        control: &'a Control,
        report: &'a mut dyn FnMut(ExportProgress),
    ) -> Self {
        Self { setup, control, report, universe: None }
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
        let PlaybackSetup { pattern, engine, options, overlay, first_generation } = &self.setup;
        let mut universe = Universe::start(pattern, engine, options)?;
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
    /// If the two do not fit, `work` gets the whole budget, and this engine later runs again from the pattern. Loading
    /// the cells back would be quicker, but would lose the overlay's marks and a finite board's place.
    pub(super) fn look_ahead<T>(&mut self, work: impl Fn(&Pattern, &Options) -> Result<T>) -> Result<T> {
        let options = self.setup.options;
        let half = options.memory / 2;
        let overlay = self.setup.overlay;
        let universe = self.universe()?;
        let cells = universe.pattern()?;

        // A cache may have filled the budget. Freeing it would change what an overlay shows.
        if !overlay {
            universe.set_budget(half)?;
        }
        let held = universe.memory();
        if held <= half {
            let outcome = work(&cells, &options.clone().with_memory(options.memory - held));
            let ran_out = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory);
            if !ran_out {
                universe.set_budget(options.memory)?;
                return outcome;
            }
        }
        self.universe = None;
        work(&cells, options)
    }
}
