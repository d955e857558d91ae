//! An engine with a stopwatch.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::control::Control;
use crate::engine::{Engine, EngineKind, Setup, hashlife, saturating_u64};
use crate::error::Result;

/// The first lap is 2 to this power generations: as many as HashLife's base case takes at once.
const FIRST_POWER: u32 = 4;
/// Once a lap of 2 to this power is done, nothing but HashLife can compete, and it is quickest in one jump.
const RUNAWAY_POWER: u32 = 32;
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
    lap_power: u32,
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
            lap_end: generation.clone(),
            generation,
            lap_power: FIRST_POWER,
            sample: (0.0, Duration::ZERO),
            rate: None,
            rescued_at: None,
        })
    }

    pub(super) fn load(&mut self, setup: Setup<'_>, generation: BigUint) -> Result<()> {
        if !self.engine.reload(setup)? {
            self.engine = self.kind.start(setup)?;
        }
        (self.lap_end, self.generation) = (generation.clone(), generation);
        (self.lap_power, self.sample, self.rate) = (FIRST_POWER, (0.0, Duration::ZERO), None);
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

    /// Generations a second, lately. A lap that is overdue counts against it before it ends.
    pub(super) fn rate(&self) -> Option<f64> {
        let at_best = (self.sample.0 + as_float(&(&self.lap_end - &self.generation))) / self.sample.1.as_secs_f64();
        self.rate.map(|rate| if self.sample.1 > LEAST_SAMPLE { rate.min(at_best) } else { rate })
    }

    /// Works toward `goal` until the control says to stop, in steps no longer than `longest`.
    pub(super) fn run(&mut self, goal: &BigUint, longest: Option<&BigUint>, control: &Control) -> Result<()> {
        while self.generation < *goal {
            if self.lap_end <= self.generation || self.lap_end > *goal {
                let left = goal - &self.generation;
                let lap = (self.is_hashlife() && self.lap_power <= RUNAWAY_POWER)
                    .then(|| BigUint::from(1u8) << self.lap_power);
                self.lap_end = &self.generation + lap.iter().chain(longest).fold(&left, Ord::min);
            }
            let started = Instant::now();
            let progress = self.engine.advance(&(&self.lap_end - &self.generation), control);
            self.sample = (self.sample.0 + as_float(&progress.generations), self.sample.1 + started.elapsed());
            self.generation += &progress.generations;
            progress.error.map_or(Ok(()), Err)?;

            let is_lap_done = self.generation == self.lap_end;
            if is_lap_done && progress.generations.bits() > self.lap_power.into() {
                self.lap_power += 1;
            }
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
