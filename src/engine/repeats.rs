//! Skipping ahead on a bounded grid. It has only so many states, so every pattern on it comes to repeat.
//!
//! The cells are compared with an earlier generation, which is moved up to the present whenever the distance to it has
//! doubled (Brent's method). Comparisons are a power of two apart, so what is found is an even multiple of the period.

use std::time::Duration;

use num_bigint::BigUint;

use super::interface::{Engine, Progress};
use super::snapshot;
use crate::base::error::Result;
use crate::base::number::saturating_u64;
use crate::pattern::StateTree;
use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// A shorter run starts no search.
const LEAST_RUN: u64 = 4096;
/// The least generations between comparisons, and the first distance at which the earlier generation is replaced.
const LEAST_STRIDE: u64 = 64;
const FIRST_DISTANCE: u64 = 1024;
/// Stepping gets this many times as long as comparing.
const STEPPING_PER_COMPARING: u32 = 32;
/// A run that is longer than this can end only by skipping, so comparing gets as long as stepping.
const LONGEST_STEPPED_RUN: u64 = 1 << 40;

/// Advances one engine on a bounded grid. It must be replaced when the engine is given other cells.
#[derive(Default)]
pub(super) struct RepeatSkipper {
    search: Option<PeriodSearch>,
    period: Option<u64>,
}

struct PeriodSearch {
    /// Of the earlier generation.
    population: BigUint,
    /// Copied only once the population has recurred, which it seldom does in chaos.
    cells: Option<StateTree>,
    /// The generations since then, and how many there may be.
    distance: u64,
    longest_distance: u64,
    /// The cells are compared at distances that are multiples of this.
    stride: u64,
    /// Since the stride was chosen.
    stepping_time: Duration,
    comparing_time: Duration,
}

impl RepeatSkipper {
    /// As [`Engine::advance`]. It keeps a copy of the cells only while `budget` has room for one beside the engine.
    pub(super) fn advance(
        &mut self,
        engine: &mut dyn Engine,
        generations: &BigUint,
        budget: u64,
        control: &Control,
    ) -> Progress {
        let mut done = BigUint::ZERO;
        loop {
            let left = generations - &done;
            if self.period.is_some() || (self.search.is_none() && left < LEAST_RUN.into()) {
                self.forget_search();
                engine.set_later_generations(BigUint::ZERO);
                let stepped = self.period.map_or(left.clone(), |period| &left % period);
                let progress = engine.advance(&stepped, control);
                return Progress { generations: generations - stepped + progress.generations, ..progress };
            }
            if let Err(error) = self.search_on(engine, &mut done, saturating_u64(&left), budget, control) {
                return Progress::failed(done, error);
            }
            if done == *generations || control.should_stop() {
                return Progress::done(done);
            }
        }
    }

    /// Frees the copy of the cells. A period that has been found is kept.
    pub(super) fn forget_search(&mut self) {
        self.search = None;
    }

    /// Steps toward the next comparison, by at most `left`, and makes it if it is reached.
    fn search_on(
        &mut self,
        engine: &mut dyn Engine,
        done: &mut BigUint,
        left: u64,
        budget: u64,
        control: &Control,
    ) -> Result<()> {
        let search = match &mut self.search {
            Some(search) => search,
            None => self.search.insert(PeriodSearch::new(engine.population()?, FIRST_DISTANCE, LEAST_STRIDE)),
        };
        let to_comparison = search.stride - search.distance % search.stride;
        engine.set_later_generations(left.saturating_sub(to_comparison).into());
        let started = Instant::now();
        let progress = engine.advance(&to_comparison.min(left).into(), control);
        search.stepping_time += started.elapsed();
        let stepped = saturating_u64(&progress.generations);
        search.distance += stepped;
        *done += stepped;
        if let Some(error) = progress.error {
            return Err(error);
        }
        if stepped == to_comparison {
            let started = Instant::now();
            self.period = search.compare(engine, budget, control)?;
            search.comparing_time += started.elapsed();
            search.fit_stride(if left > LONGEST_STEPPED_RUN { 1 } else { STEPPING_PER_COMPARING });
        }
        Ok(())
    }
}

impl PeriodSearch {
    fn new(population: BigUint, longest_distance: u64, stride: u64) -> Self {
        let [stepping_time, comparing_time] = [Duration::ZERO; 2];
        Self { population, cells: None, distance: 0, longest_distance, stride, stepping_time, comparing_time }
    }

    /// Returns the distance to the earlier generation, if the engine has the same cells again.
    fn compare(&mut self, engine: &mut dyn Engine, budget: u64, control: &Control) -> Result<Option<u64>> {
        let population = engine.population()?;
        // The earlier cells and the present ones each take about as much as the engine.
        if population == self.population && engine.stats().memory <= budget / 3 {
            let Some(cells) = snapshot::unless_paused(engine, control)? else { return Ok(None) };
            match &self.cells {
                Some(earlier) if *earlier == cells => return Ok(Some(self.distance)),
                Some(_) => snapshot::discard(cells),
                None => {
                    self.cells = Some(cells);
                    self.distance = 0;
                }
            }
        }
        if self.distance >= self.longest_distance {
            let stride = (self.stride / 2).max(LEAST_STRIDE);
            *self = Self::new(population, self.longest_distance.saturating_mul(2), stride);
        }
        Ok(None)
    }

    /// Doubles the stride if comparing has taken more than its share of the time.
    fn fit_stride(&mut self, stepping_per_comparing: u32) {
        if self.distance > 0 && self.comparing_time * stepping_per_comparing > self.stepping_time {
            self.stride = self.stride.saturating_mul(2).min(LONGEST_STEPPED_RUN);
            self.stepping_time = Duration::ZERO;
            self.comparing_time = Duration::ZERO;
        }
    }
}

impl Drop for PeriodSearch {
    fn drop(&mut self) {
        if let Some(cells) = self.cells.take() {
            snapshot::discard(cells);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::conformance::stopped;
    use crate::engine::fast_tests::start;
    use crate::engine::interface::Setup;
    use crate::engine::{Options, Universe};
    use crate::pattern::Pattern;
    use crate::testing::{assert_same_cells, picture, reference, rule, state_soup};

    fn glider(rule_text: &str) -> Pattern {
        Pattern { rule: rule(rule_text), ..picture(".o. ..o ooo").into() }
    }

    /// The pattern at `generation`, from the reference's own first repeat at an even distance.
    fn expected_at(pattern: &Pattern, generation: &BigUint) -> Pattern {
        let mut seen = vec![pattern.clone()];
        loop {
            let next = reference(seen.last().unwrap(), 2);
            if let Some(first) = seen.iter().position(|earlier| earlier.cells == next.cells) {
                let into_cycle = saturating_u64(&((generation - 2 * first) % (2 * (seen.len() - first))));
                return reference(&seen[first], into_cycle);
            }
            seen.push(next);
        }
    }

    #[test]
    fn every_grid_and_family_reaches_a_vast_generation() {
        let gliders = ["B3/S23:T20", "B3/S23:T9,7", "B3/S23:T12+1,10", "B3/S23:K10*,12", "B3/S23:C12,10", "B3/S23:P9"];
        let soups = ["B03/S23:T8,8", "345/2/4:T9,9", "LifeHistory:S10", "WireWorld:T8,8", "R2,C0,S6-9,B7-8,NM:T10,10"];
        let patterns = gliders.map(glider).into_iter().chain(soups.map(|rule| state_soup(6, 6, rule, 3)));
        for pattern in patterns {
            let generation = BigUint::from(2u8).pow(100) + 37u8;
            let mut universe = Universe::new(&pattern).unwrap();
            universe.advance(generation.clone()).unwrap();
            assert_eq!(*universe.generation(), generation);
            let expected = expected_at(&pattern, &generation);
            assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, &pattern.rule.to_string());
        }
    }

    #[test]
    fn a_run_in_slices_finds_the_period_too() {
        let pattern = glider("B3/S23:T20,30");
        let generation = BigUint::from(10u8).pow(30) + 5u8;
        let mut universe = start(&pattern, "dense", &Options::default());
        while *universe.generation() < generation {
            universe.advance_toward(&generation, &stopped()).unwrap();
        }
        assert_same_cells(&universe.pattern().unwrap().cells, &expected_at(&pattern, &generation).cells, "slices");
    }

    #[test]
    fn a_period_that_is_longer_than_each_step_is_found_too() {
        let pattern = glider("B3/S23:T51,53");
        let setup = Setup {
            tree: &pattern.cells.tree,
            rule: &pattern.rule,
            is_odd: false,
            options: &Options::default(),
            control: &Control::default(),
        };
        let mut engine = crate::engine::tiles::KIND.start(setup).unwrap();
        let mut skipper = RepeatSkipper::default();
        for _ in 0..10_000 {
            if skipper.period.is_some() {
                break;
            }
            assert!(skipper.advance(&mut *engine, &LEAST_RUN.into(), u64::MAX, &Control::default()).error.is_none());
        }
        assert_eq!(skipper.period.map(|period| period % (4 * 51 * 53)), Some(0));
    }

    #[test]
    fn the_period_of_one_pattern_is_not_used_for_the_next() {
        let mut universe = Universe::new(&Pattern { rule: rule("B3/S23:T21"), ..picture("oo oo").into() }).unwrap();
        universe.advance(1u64 << 50).unwrap();
        let pattern = glider("B3/S23:T21");
        universe.load(&pattern).unwrap();
        universe.advance(1u64 << 50).unwrap();
        let expected = expected_at(&pattern, &(1u64 << 50).into());
        assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, "reloaded");
    }
}
