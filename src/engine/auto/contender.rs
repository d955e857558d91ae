//! An engine with a stopwatch.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::error::Result;
use crate::base::number::saturating_u64;
use crate::engine::hashlife;
use crate::engine::interface::{Engine, Setup};
use crate::engine::kind::EngineKind;
use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// A shorter jump costs HashLife nearly as much, since it must pass over the whole pattern anyway.
const FIRST_LAP: u32 = 64;
/// For that reason a leader's laps start at this share of a longer way, up to this length. If another engine is
/// faster, that shows once the lap is overdue, so about that share of its time is all that can be lost.
const LEADERS_SHARE: u32 = 16;
const LONGEST_FIRST_LAP: u32 = 4096;
/// After 2 to this power generations nothing but HashLife can compete, and it is quickest in one jump.
const RUNAWAY_POWER: u64 = 32;
/// Shorter times say more about the machine's mood than about the engine.
const LEAST_SAMPLE: Duration = Duration::from_millis(2);
/// Engines that go generation by generation are timed over this long.
const FULL_SAMPLE: Duration = Duration::from_millis(16);

/// HashLife shows no progress until a jump ends, and speeds up as jumps grow, so it is run in laps that double.
pub(super) struct Contender {
    pub kind: &'static EngineKind,
    pub engine: Box<dyn Engine>,
    /// Counted from where `auto` was loaded.
    pub generation: BigUint,
    loaded_at: BigUint,
    lap_end: BigUint,
    /// The generations and the time since the rate was last measured.
    sample: (f64, Duration),
    /// Generations a second.
    rate: Option<f64>,
    /// The generation at which it took over from an engine that had run out of memory.
    rescued_at: Option<BigUint>,
}

impl Contender {
    pub(super) fn start(kind: &'static EngineKind, setup: Setup<'_>, generation: BigUint) -> Result<Self> {
        Ok(Self {
            kind,
            engine: kind.start(setup)?,
            loaded_at: generation.clone(),
            lap_end: generation.clone(),
            generation,
            sample: (0.0, Duration::ZERO),
            rate: None,
            rescued_at: None,
        })
    }

    pub(super) fn load(&mut self, setup: Setup<'_>, generation: BigUint) -> Result<()> {
        if !self.engine.reload(setup)? {
            self.engine = self.kind.start(setup)?;
        }
        (self.loaded_at, self.lap_end, self.generation) = (generation.clone(), generation.clone(), generation);
        (self.sample, self.rate) = ((0.0, Duration::ZERO), None);
        Ok(())
    }

    pub(super) fn is_hashlife(&self) -> bool {
        self.kind == &hashlife::KIND
    }

    pub(super) fn memory(&self) -> u64 {
        self.engine.stats().memory
    }

    /// Roughly how many leaves the pattern would expand to, without walking it.
    pub(super) fn estimate_leaves(&mut self) -> Result<u64> {
        // Ash and circuitry have about 16 cells in an occupied leaf, and tiles take about 128 bytes for each.
        Ok(if self.is_hashlife() { saturating_u64(&(self.engine.population()? / 16u8)) } else { self.memory() / 128 })
    }

    pub(super) fn mark_last_resort(&mut self) {
        self.rescued_at = Some(self.generation.clone());
    }

    pub(super) fn is_last_resort(&self) -> bool {
        self.rescued_at.as_ref() == Some(&self.generation)
    }

    /// Generations a second, lately. Work that was too quick to time counts as if it had taken a whole sample.
    pub(super) fn rate_at_least(&self) -> f64 {
        self.rate.unwrap_or(0.0).max(self.sample.0 / self.sample.1.max(LEAST_SAMPLE).as_secs_f64())
    }

    /// The same, but without limit until something is known. A lap that is overdue counts before it ends.
    pub(super) fn rate_at_best(&self) -> f64 {
        let measured = self.rate.map_or(f64::INFINITY, |_| self.rate_at_least());
        if self.sample.1 < LEAST_SAMPLE {
            return measured;
        }
        measured.min((self.sample.0 + as_float(&(&self.lap_end - &self.generation))) / self.sample.1.as_secs_f64())
    }

    /// Works toward `goal` until the control says to stop, and as a challenger in steps no longer than `longest`.
    pub(super) fn run(&mut self, goal: &BigUint, longest: Option<&BigUint>, control: &Control) -> Result<()> {
        while self.generation < *goal {
            if self.lap_end <= self.generation || self.lap_end > *goal {
                let left = goal - &self.generation;
                let share = if longest.is_none() { &left / LEADERS_SHARE } else { BigUint::ZERO };
                let first = share.clamp(FIRST_LAP.into(), LONGEST_FIRST_LAP.into());
                let done = (&self.generation - &self.loaded_at).max(first).bits();
                let lap = (self.is_hashlife() && done <= RUNAWAY_POWER).then(|| BigUint::from(1u8) << (done - 1));
                self.lap_end = &self.generation + lap.iter().chain(longest).fold(&left, Ord::min);
            }
            let started = Instant::now();
            let progress = self.engine.advance(&(&self.lap_end - &self.generation), control);
            self.sample = (self.sample.0 + as_float(&progress.generations), self.sample.1 + started.elapsed());
            self.generation += &progress.generations;
            progress.error.map_or(Ok(()), Err)?;

            let is_lap_done = self.generation == self.lap_end;
            let is_measured = if self.is_hashlife() {
                is_lap_done && self.sample.1 >= LEAST_SAMPLE
            } else {
                self.sample.1 >= FULL_SAMPLE || (self.rate.is_none() && self.sample.1 >= LEAST_SAMPLE)
            };
            if is_measured && self.sample.0 > 0.0 {
                let (generations, time) = std::mem::take(&mut self.sample);
                self.rate = Some(generations / time.as_secs_f64());
            }
            if control.should_stop() {
                break;
            }
        }
        Ok(())
    }
}

fn as_float(generations: &BigUint) -> f64 {
    generations.to_f64().unwrap_or(f64::INFINITY)
}
