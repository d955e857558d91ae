//! An engine whose speed is measured as it runs.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::error::Result;
use crate::base::number::saturating_u64;
use crate::engine::interface::{Engine, Setup};
use crate::engine::kind::{EngineKind, LeafCost};
use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// A shorter jump costs nearly as much, since it must pass over the whole pattern anyway.
const SHORTEST_JUMP: u32 = 64;
/// So a leader with far to go starts with one part in this many of the way. If another engine is faster, that shows
/// once the jump is overdue, and only about that part of the time is lost.
const LEADERS_JUMP_DIVISOR: u32 = 16;
const LONGEST_FIRST_JUMP: u32 = 4096;
/// After 2 to this power generations only jumping can compete, and the rest is quickest in one jump.
pub(super) const UNRIVALLED_POWER: u64 = 32;
/// Shorter timings are mostly noise.
const LEAST_SAMPLE: Duration = Duration::from_millis(2);
/// Engines that go generation by generation are timed over this long.
const FULL_SAMPLE: Duration = Duration::from_millis(16);
/// Two rates are alike if neither is this many times the other.
const STEADY_RATIO: f64 = 1.5;
/// About what ash and circuitry have in an occupied leaf.
const CELLS_PER_LEAF: u8 = 16;

/// The part that an engine runs in, which decides how long its steps are.
#[derive(Clone, Copy)]
pub(super) enum RunAs<'a> {
    Leader,
    /// Held to steps of the caller's size, since those are what it would have to take as the leader.
    Challenger {
        longest_step: &'a BigUint,
    },
}

/// It is run in *steps*. A jump shows no progress until it ends, and longer jumps are faster, so the steps of an
/// engine that jumps are powers of two that keep doubling.
pub(super) struct TimedEngine {
    pub kind: &'static EngineKind,
    pub engine: Box<dyn Engine>,
    /// Counted from where `auto` was loaded, as are the next two.
    pub generation: BigUint,
    loaded_at: BigUint,
    step_end: BigUint,
    /// The work since the rate was last measured.
    sample: RateSample,
    /// Generations a second.
    rate: Option<f64>,
    /// The one that was measured before that.
    earlier_rate: Option<f64>,
}

#[derive(Default)]
struct RateSample {
    generations: f64,
    time: Duration,
}

impl TimedEngine {
    pub(super) fn new(kind: &'static EngineKind, engine: Box<dyn Engine>, generation: BigUint) -> Self {
        Self {
            kind,
            engine,
            loaded_at: generation.clone(),
            step_end: generation.clone(),
            generation,
            sample: RateSample::default(),
            rate: None,
            earlier_rate: None,
        }
    }

    pub(super) fn start(kind: &'static EngineKind, setup: Setup<'_>, generation: BigUint) -> Result<Self> {
        Ok(Self::new(kind, kind.start(setup)?, generation))
    }

    /// Swaps in other cells, keeping any cache, and starts timing afresh.
    pub(super) fn load(&mut self, setup: Setup<'_>, generation: BigUint) -> Result<()> {
        if !self.engine.reload(setup)? {
            self.engine = self.kind.start(setup)?;
        }
        self.loaded_at = generation.clone();
        self.step_end = generation.clone();
        self.generation = generation;
        self.sample = RateSample::default();
        self.rate = None;
        self.earlier_rate = None;
        Ok(())
    }

    pub(super) fn has_cache(&self) -> bool {
        self.kind.capabilities.has_cache
    }

    pub(super) fn memory(&self) -> u64 {
        self.engine.stats().memory
    }

    /// Roughly how many leaves the pattern would expand to, without walking it.
    pub(super) fn estimate_leaves(&mut self) -> Result<u64> {
        Ok(match self.kind.capabilities.leaf_cost {
            LeafCost::Bytes(each) => self.memory() / each,
            LeafCost::Shared => saturating_u64(&(self.engine.population()? / CELLS_PER_LEAF)),
        })
    }

    /// A lower bound on recent generations a second. Work that was too quick to time counts as a whole sample.
    pub(super) fn rate_at_least(&self) -> f64 {
        let in_this_sample = self.sample.generations / self.sample.time.max(LEAST_SAMPLE).as_secs_f64();
        self.rate.unwrap_or(0.0).max(in_this_sample)
    }

    /// An upper bound, infinite until something is known. A step that is overdue lowers it before it ends.
    pub(super) fn rate_at_most(&self) -> f64 {
        let measured = if self.rate.is_some() { self.rate_at_least() } else { f64::INFINITY };
        if self.sample.time < LEAST_SAMPLE {
            return measured;
        }
        let rest_of_step = as_float(&(&self.step_end - &self.generation));
        let if_it_ended_now = (self.sample.generations + rest_of_step) / self.sample.time.as_secs_f64();
        measured.min(if_it_ended_now)
    }

    /// Whether it is in a jump that is longer than a challenger's first.
    pub(super) fn is_in_long_jump(&self) -> bool {
        self.kind.capabilities.jumps && self.step_end > &self.generation + SHORTEST_JUMP
    }

    /// Whether its last two rates are alike, so that neither the pattern nor a cache seems to be changing its speed.
    pub(super) fn is_steady(&self) -> bool {
        let (Some(rate), Some(earlier)) = (self.rate, self.earlier_rate) else { return false };
        rate.max(earlier) < STEADY_RATIO * rate.min(earlier)
    }

    /// The least time that it needs to reach `goal`, unless it speeds up.
    pub(super) fn seconds_to(&self, goal: &BigUint) -> f64 {
        let rate = if self.rate.is_some() { self.rate_at_least() } else { self.rate_at_most() };
        as_float(&(goal - &self.generation)) / rate
    }

    /// Works toward `goal` until the control says to stop.
    pub(super) fn run(&mut self, goal: &BigUint, run_as: RunAs<'_>, control: &Control) -> Result<()> {
        while self.generation < *goal {
            let can_resume_step = self.generation < self.step_end && self.step_end <= *goal;
            if !can_resume_step {
                self.step_end = &self.generation + self.next_step(goal, run_as);
            }
            self.engine.set_later_generations(goal - &self.step_end);
            let started = Instant::now();
            let progress = self.engine.advance(&(&self.step_end - &self.generation), control);
            self.sample.generations += as_float(&progress.generations);
            self.sample.time += started.elapsed();
            self.generation += progress.generations;
            if let Some(error) = progress.error {
                return Err(error);
            }
            if self.is_sample_complete() {
                self.earlier_rate = self.rate;
                self.rate = Some(self.sample.generations / self.sample.time.as_secs_f64());
                self.sample = RateSample::default();
            }
            if control.should_stop() {
                break;
            }
        }
        Ok(())
    }

    fn next_step(&self, goal: &BigUint, run_as: RunAs<'_>) -> BigUint {
        let mut step = goal - &self.generation;
        if self.kind.capabilities.jumps {
            let first_jump = match run_as {
                RunAs::Leader => (&step / LEADERS_JUMP_DIVISOR).clamp(SHORTEST_JUMP.into(), LONGEST_FIRST_JUMP.into()),
                RunAs::Challenger { .. } => SHORTEST_JUMP.into(),
            };
            // As far again as it has come, rounded down to a power of two.
            let power = (&self.generation - &self.loaded_at).max(first_jump).bits() - 1;
            if power < UNRIVALLED_POWER {
                step = step.min(BigUint::from(1u8) << power);
            }
        }
        match run_as {
            RunAs::Leader => step,
            RunAs::Challenger { longest_step } => step.min(longest_step.clone()),
        }
    }

    fn is_sample_complete(&self) -> bool {
        if self.sample.generations == 0.0 {
            return false;
        }
        if self.kind.capabilities.jumps {
            return self.generation == self.step_end && self.sample.time >= LEAST_SAMPLE;
        }
        // A rough first figure is better than none.
        let wanted = if self.rate.is_some() { FULL_SAMPLE } else { LEAST_SAMPLE };
        self.sample.time >= wanted
    }
}

fn as_float(generations: &BigUint) -> f64 {
    generations.to_f64().unwrap_or(f64::INFINITY)
}
