//! Timing one engine.
//!
//! The clock runs only while the engine advances, so loading, counting cells and checking them cost it nothing. The
//! engine is paused for a sample by its control, which keeps its unfinished work, and not by being given small steps.

use std::time::Duration;

use num_bigint::BigUint;

use super::Goal;
use super::referee::Referee;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::engine::{EngineKind, Universe};
use crate::platform::clock::Instant;
use crate::platform::control::Control;

pub(super) const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sample {
    pub seconds: f64,
    pub generation: BigUint,
    pub population: BigUint,
    pub memory: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    Finished,
    Cancelled,
    /// The engine refused the pattern, or could not go on.
    Failed(Error),
}

/// One engine's part in a race.
#[derive(Clone, Debug)]
pub(crate) struct EngineRun {
    pub engine: &'static EngineKind,
    /// The first is at 0 seconds. An engine that refused the pattern has none.
    pub samples: Vec<Sample>,
    /// The first generation at which a finite board's edge changed the cells.
    pub clipped_at: Option<BigUint>,
    /// The graphics adapter that did the stepping.
    pub adapter: Option<String>,
    /// The engine that `auto` was using at the end.
    pub choice: Option<&'static str>,
    /// `None` while it runs.
    pub ending: Option<Ending>,
}

impl EngineRun {
    pub(super) fn new(engine: &'static EngineKind) -> Self {
        Self { engine, samples: Vec::new(), clipped_at: None, adapter: None, choice: None, ending: None }
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.samples.last().map_or(0.0, |sample| sample.seconds)
    }

    /// Whether a sample still shows what the unbounded plane would.
    pub(super) fn is_exact(&self, sample: &Sample) -> bool {
        self.clipped_at.as_ref().is_none_or(|first| sample.generation < *first)
    }
}

/// Drives an engine in steps of 2^k generations, each ending at a multiple of its size. So every engine passes
/// through the powers of two, where the referee looks, and one that jumps can take ever longer jumps.
pub(super) struct Runner {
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

impl Runner {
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

    /// Adds the lane's next sample, and says if it was the last.
    pub(super) fn sample(
        &mut self,
        run: &mut EngineRun,
        referee: &mut Referee,
        control: &Control,
    ) -> Result<Option<Ending>> {
        limits::check_generation(&self.finish)?;
        let outcome = if run.samples.is_empty() { Ok(()) } else { self.run_to_next_sample(referee, control) };
        let generation = self.universe.generation().clone();
        let population = match run.samples.last() {
            Some(last) if last.generation == generation => last.population.clone(),
            _ => self.universe.population().map_err(|error| outcome.clone().err().unwrap_or(error))?,
        };
        let stats = self.universe.stats();
        run.samples.push(Sample { seconds: self.clock.as_secs_f64(), generation, population, memory: stats.memory });
        (run.clipped_at, run.adapter, run.choice) = (self.universe.clipped_at(), stats.adapter, stats.choice);
        outcome?;
        let is_finished = *self.universe.generation() >= self.finish || self.time_left().is_zero();
        Ok(is_finished.then_some(Ending::Finished).or_else(|| control.should_stop().then_some(Ending::Cancelled)))
    }

    fn run_to_next_sample(&mut self, referee: &mut Referee, control: &Control) -> Result<()> {
        let past_the_last = Duration::from_nanos((self.clock.as_nanos() % SAMPLE_INTERVAL.as_nanos()) as u64);
        let due = self.clock + (SAMPLE_INTERVAL - past_the_last).min(self.time_left());
        while self.clock < due && *self.universe.generation() < self.finish && !control.should_stop() {
            let steps_done = (self.universe.generation() - &self.start) >> self.step_log2;
            let target = (&self.start + ((steps_done + 1u8) << self.step_log2)).min(self.finish.clone());

            let before = self.universe.generation().clone();
            let (slice, began) = (control.within(due - self.clock), Instant::now());
            let outcome = self.universe.advance_toward(&target, &slice);
            self.clock += began.elapsed();
            outcome?;

            if *self.universe.generation() == target {
                let distance = &target - &self.start;
                if Referee::looks_after(&distance) || target == self.finish {
                    referee.look(&mut self.universe)?;
                }
                self.choose_step(&distance);
            } else {
                self.is_gradual |= *self.universe.generation() > before;
            }
        }
        Ok(())
    }

    /// The step doubles. But against the clock a jump stays small beside the time left, since one that is
    /// unfinished at the end counts for nothing.
    fn choose_step(&mut self, distance: &BigUint) {
        let took = self.clock - std::mem::replace(&mut self.step_began, self.clock);
        if std::mem::take(&mut self.is_gradual) || took < SAMPLE_INTERVAL.max(self.time_left() / 16) {
            self.step_log2 = (self.step_log2 + 1).min(distance.bits() - 1);
        } else if took > self.time_left() / 2 {
            self.step_log2 = self.step_log2.saturating_sub(1);
        }
    }

    fn time_left(&self) -> Duration {
        self.time_limit.map_or(Duration::MAX, |limit| limit.saturating_sub(self.clock))
    }
}
