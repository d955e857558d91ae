//! When to try for a proof of growth, and with what lag.

use std::collections::VecDeque;

use super::emitter::ProvedGrowth;
use super::proof::prove;
use super::shifts::{Landmarks, likely_shifts};
use super::sorted_cells::SortedCells;
use super::summary::Growth;
use crate::analysis::cell_rule::CellRule;
use crate::analysis::motion::Motion;
use crate::analysis::run::{AnalysisRun, Time, is_flipping};
use crate::base::error::Result;
use crate::base::number::saturating_u64;
use crate::engine::Options;
use crate::pattern::Pattern;

/// How many of the latest leaps show whether the population is rising steadily.
const TREND_LEAPS: usize = 6;
/// In a steady rise, no reading is further from a straight line than the whole rise divided by this.
const STEADINESS: u128 = 16;
/// Nearly every small soup has settled by this age. After it any rise is worth a try, since a large gun's own swings
/// can hide its trend for a long time.
const OLD_AGE: Time = 1 << 16;
/// Bounds the readings of the population in one try: their number, times the pattern's occupied leaves.
const READING_WORK: u64 = 1 << 22;
const LEAST_READINGS: u64 = 1 << 8;
const MOST_READINGS: u64 = 1 << 14;
/// Generations between readings, at least. It is even, and most ships need a multiple of it anyway.
const LEAST_STRIDE: u64 = 4;
/// The population may repeat sooner than the cells do, as when half a period gives a mirror image.
const LAG_MULTIPLES: [usize; 4] = [1, 2, 3, 4];
/// Keeps the proof's arithmetic within machine integers.
const FARTHEST_HORIZON: u64 = 1 << 50;

pub(in crate::analysis) struct GrowthSearch<'a> {
    pattern: &'a Pattern,
    /// `None` if patterns in the rule are not taken apart.
    rule: Option<&'a CellRule>,
    options: &'a Options,
    /// The largest population to make a proof for.
    most_cells: u64,
    /// The time and population after each of the latest leaps, oldest first.
    trend: VecDeque<(Time, u64)>,
    /// When the latest try began.
    tried_at: Time,
    /// Growth that is proved but has no emitter. The source's own frame may yet do, a little later.
    unexplained: Option<Growth>,
}

/// A generation, ready for a proof.
struct GrowthSnapshot {
    pattern: Pattern,
    population: u64,
    cells: SortedCells,
    landmarks: Landmarks,
}

impl<'a> GrowthSearch<'a> {
    pub(in crate::analysis) fn new(
        pattern: &'a Pattern,
        rule: Option<&'a CellRule>,
        options: &'a Options,
        most_cells: u64,
    ) -> Self {
        Self { pattern, rule, options, most_cells, trend: VecDeque::new(), tried_at: 0, unexplained: None }
    }

    /// Call it after each leap. If it makes a try, `run` goes on to an even time, and no further than `end`.
    pub(in crate::analysis) fn look(&mut self, run: &mut AnalysisRun<'_>, end: Time) -> Result<Option<Growth>> {
        if self.pattern.rule.grid().is_some() {
            return Ok(None);
        }
        if self.trend.is_empty() {
            self.trend.push_back((run.first, saturating_u64(&self.pattern.population())));
        } else if self.trend.len() == TREND_LEAPS {
            self.trend.pop_front();
        }
        self.trend.push_back((run.now(), run.population()?));
        if run.now() >= end || !self.is_due(end) || !run.is_small(self.most_cells)? {
            return Ok(None);
        }

        self.tried_at = run.now();
        let Some(lag) = self.find_lag(run, end)? else { return Ok(None) };
        let growth = self.try_multiples(lag, run, end)?;
        run.advance_to_even_time()?;
        match growth {
            Some(Growth { emitter: None, .. }) if self.unexplained.is_none() => {
                self.unexplained = growth;
                Ok(None)
            }
            _ => Ok(growth.or(self.unexplained.take())),
        }
    }

    /// What was proved, for a search that ends before [`Self::look`] has given it.
    pub(in crate::analysis) fn take_proved(&mut self) -> Option<Growth> {
        self.unexplained.take()
    }

    /// Tries are made when the age has doubled, and once more while there is still room before `end`.
    fn is_due(&self, end: Time) -> bool {
        let (then, population_then) = self.trend[0];
        let (now, population) = self.trend[self.trend.len() - 1];
        // This rules out breeders, whose readings would be the most costly.
        let is_at_most_linear =
            2 * u128::from(population) * u128::from(then) <= 3 * u128::from(population_then) * u128::from(now);
        let is_rising = population > population_then && is_at_most_linear;
        let last_chance = end / 5 * 3;
        if self.tried_at < last_chance && last_chance <= now {
            return is_rising;
        }
        now >= 2 * self.tried_at && (self.is_rising_steadily() || (is_rising && now >= OLD_AGE))
    }

    fn is_rising_steadily(&self) -> bool {
        let (first, last) = (self.trend[0], self.trend[self.trend.len() - 1]);
        let since_first = |(time, population): (Time, u64)| {
            (i128::from(time - first.0), i128::from(population) - i128::from(first.1))
        };
        let (span, rise) = since_first(last);
        let is_near_line = |&reading: &(Time, u64)| {
            let (elapsed, risen) = since_first(reading);
            (risen * span).abs_diff(rise * elapsed) <= (rise * span).unsigned_abs() / STEADINESS
        };
        self.trend.len() == TREND_LEAPS && rise > 0 && self.trend.iter().all(is_near_line)
    }

    /// The least lag over which the population gained the same each time, in whichever phase it was read.
    ///
    /// The gain itself may depend on the phase, since a stream of like oscillators can swell and shrink as one.
    fn find_lag(&self, run: &mut AnalysisRun<'_>, end: Time) -> Result<Option<u64>> {
        let start = run.now();
        let window = (start / 4).min((end - start) / 2);
        let affordable = (READING_WORK / run.tree()?.leaf_count().max(1)).clamp(LEAST_READINGS, MOST_READINGS);
        let stride = window.div_ceil(affordable).next_power_of_two().max(LEAST_STRIDE);
        let mut readings = Vec::new();
        for reading in 0..=window / stride {
            run.advance_to(start + reading * stride)?;
            if run.is_outgrown()? {
                return Ok(None);
            }
            readings.push(run.population()?);
        }
        run.check_unclipped()?;

        for lag in 1..readings.len() * 4 / 9 {
            run.control.check()?;
            if readings.windows(2 * lag + 1).all(|span| span[0] + span[2 * lag] == 2 * span[lag]) {
                return Ok((readings[lag] > readings[0]).then_some(lag as u64 * stride));
            }
        }
        Ok(None)
    }

    fn try_multiples(&self, least_lag: u64, run: &mut AnalysisRun<'_>, end: Time) -> Result<Option<Growth>> {
        let start = run.now();
        let reach = u64::from(self.pattern.rule.reach());
        let mut snapshots = Vec::<GrowthSnapshot>::new();
        let mut unexplained = None;
        for multiple in LAG_MULTIPLES {
            let lag = least_lag * multiple as u64;
            let horizon = lag.saturating_mul(reach);
            // Fronts must be two horizons from the source, which they cannot be at a lag near the pattern's age.
            if start + 2 * lag > end || (multiple > 1 && 4 * lag > start) || horizon > FARTHEST_HORIZON {
                break;
            }
            while snapshots.len() <= 2 * multiple {
                if let Some(latest) = snapshots.last() {
                    run.load(&latest.pattern)?;
                    run.advance_to(run.now() + least_lag)?;
                }
                if !run.is_small(self.most_cells)? {
                    return Ok(unexplained);
                }
                snapshots.push(GrowthSnapshot::take(run)?);
            }
            let chosen = [0, multiple, 2 * multiple].map(|index| &snapshots[index]);
            match self.try_lag(chosen, lag, horizon as i64, run)? {
                Some(growth) if growth.emitter.is_some() => return Ok(Some(growth)),
                growth => unexplained = unexplained.or(growth),
            }
        }
        Ok(unexplained)
    }

    fn try_lag(
        &self,
        snapshots: [&GrowthSnapshot; 3],
        lag: u64,
        horizon: i64,
        run: &mut AnalysisRun<'_>,
    ) -> Result<Option<Growth>> {
        let [first, second, _] = snapshots;
        // The cells that change are the same in every lag, so this gain is too.
        let gain = second.population.saturating_sub(first.population);
        if gain == 0 {
            return Ok(None);
        }
        let family = self.pattern.rule.family();
        let mut growth = None;
        for shift in likely_shifts(snapshots.map(|snapshot| &snapshot.landmarks), horizon) {
            let Some(fronts) = prove(snapshots.map(|snapshot| &snapshot.cells), shift, horizon, run.control)? else {
                continue;
            };
            if is_flipping(family, shift) || fronts.iter().any(|front| is_flipping(family, front.step)) {
                continue;
            }
            let proved = ProvedGrowth {
                given: self.pattern,
                snapshot: &first.pattern,
                cells: &first.cells,
                frame: Motion { period: lag, dx: shift.0, dy: shift.1 },
                horizon,
                fronts,
            };
            let emitter = proved.emitter(run, self.rule, self.options)?;
            if emitter.is_some() {
                return Ok(Some(Growth { lag, gain, emitter }));
            }
            growth = Some(Growth { lag, gain, emitter: None });
        }
        Ok(growth)
    }
}

impl GrowthSnapshot {
    fn take(run: &mut AnalysisRun<'_>) -> Result<Self> {
        run.check_unclipped()?;
        let states = run.states()?;
        let cells = SortedCells::of(&states)?;
        let landmarks = Landmarks::of(&cells, states.occupied(), run.control)?;
        Ok(Self { pattern: run.pattern()?, population: run.population()?, cells, landmarks })
    }
}
