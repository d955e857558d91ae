//! Timing one engine.
//!
//! The clock runs only while the engine advances, so loading, counting cells and checking them cost it nothing. The
//! engine is paused for a sample by its control, which keeps its unfinished work, and not by being given small steps.

use std::time::Duration;

use num_bigint::BigUint;

use super::agreement::CellComparer;
use super::engine_run::{Ending, EngineRun, SAMPLE_INTERVAL, Sample};
use super::goal::Goal;
use crate::base::error::Result;
use crate::base::limits;
use crate::engine::Universe;
use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// Drives an engine in steps of 2^k generations, each ending at a multiple of its size. So every engine passes
/// through the powers of two, where cells are compared, and one that jumps can take ever longer jumps.
pub(super) struct TimedRunner {
    universe: Universe,
    start: BigUint,
    finish: BigUint,
    time_limit: Option<Duration>,
    clock: Duration,
    step_log2: u64,
    step_began: Duration,
    /// Whether the engine has shown progress in the middle of this step, and so loses little by not finishing it.
    is_gradual: bool,
}

impl TimedRunner {
    pub(super) fn new(universe: Universe, goal: &Goal) -> Self {
        let start = universe.generation().clone();
        let (finish, time_limit) = match goal {
            Goal::Time(time) => (BigUint::from(1u8) << limits::GENERATION_LOG2, Some(*time)),
            Goal::Generations(generations) => (&start + generations, None),
        };
        Self {
            universe,
            start,
            finish,
            time_limit,
            clock: Duration::ZERO,
            step_log2: 0,
            step_began: Duration::ZERO,
            is_gradual: false,
        }
    }

    /// Adds the run's next sample, and gives its ending if that was the last.
    pub(super) fn sample(
        &mut self,
        run: &mut EngineRun,
        comparer: &mut CellComparer,
        control: &Control,
    ) -> Result<Option<Ending>> {
        limits::check_generation(&self.finish)?;
        let advanced = if run.samples.is_empty() { Ok(()) } else { self.run_to_next_sample(comparer, control) };
        // An engine that has failed still has its last generation recorded.
        let recorded = self.record(run);
        advanced?;
        recorded?;
        if *self.universe.generation() >= self.finish || self.time_left().is_zero() {
            Ok(Some(Ending::Finished))
        } else if control.should_stop() {
            Ok(Some(Ending::Cancelled))
        } else {
            Ok(None)
        }
    }

    fn record(&mut self, run: &mut EngineRun) -> Result<()> {
        let generation = self.universe.generation().clone();
        let population = match run.samples.last() {
            Some(last) if last.generation == generation => last.population.clone(),
            _ => self.universe.population()?,
        };
        let stats = self.universe.stats();
        run.samples.push(Sample { seconds: self.clock.as_secs_f64(), generation, population, memory: stats.memory });
        run.clipped_at = self.universe.clipped_at();
        run.adapter = stats.adapter;
        run.choice = stats.choice;
        // Before its first generation an engine would seem to need no work at all.
        if *self.universe.generation() > self.start {
            run.work = stats.work;
        }
        Ok(())
    }

    fn run_to_next_sample(&mut self, comparer: &mut CellComparer, control: &Control) -> Result<()> {
        let into_interval = Duration::from_nanos((self.clock.as_nanos() % SAMPLE_INTERVAL.as_nanos()) as u64);
        let due = self.clock + (SAMPLE_INTERVAL - into_interval).min(self.time_left());
        while self.clock < due && *self.universe.generation() < self.finish && !control.should_stop() {
            let target = self.end_of_step();
            let before = self.universe.generation().clone();
            let slice = control.within(due - self.clock);
            let began = Instant::now();
            let outcome = self.universe.advance_toward(&target, &slice);
            self.clock += began.elapsed();
            outcome?;

            if *self.universe.generation() == target {
                let distance = &target - &self.start;
                if CellComparer::is_due_after(&distance) || target == self.finish {
                    comparer.compare(&mut self.universe)?;
                }
                self.choose_step(&distance);
            } else if *self.universe.generation() > before {
                self.is_gradual = true;
            }
        }
        Ok(())
    }

    fn end_of_step(&self) -> BigUint {
        let steps_done = (self.universe.generation() - &self.start) >> self.step_log2;
        let end = &self.start + ((steps_done + 1u8) << self.step_log2);
        end.min(self.finish.clone())
    }

    /// The step doubles. But with a time limit a jump stays short beside the time left, since one that is
    /// unfinished at the end counts for nothing.
    fn choose_step(&mut self, distance: &BigUint) {
        let took = self.clock - self.step_began;
        if self.is_gradual || took < SAMPLE_INTERVAL.max(self.time_left() / 16) {
            self.step_log2 = (self.step_log2 + 1).min(distance.bits() - 1);
        } else if took > self.time_left() / 2 {
            self.step_log2 = self.step_log2.saturating_sub(1);
        }
        self.step_began = self.clock;
        self.is_gradual = false;
    }

    fn time_left(&self) -> Duration {
        self.time_limit.map_or(Duration::MAX, |limit| limit.saturating_sub(self.clock))
    }
}
