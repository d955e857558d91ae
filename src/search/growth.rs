//! apgsearch's codes for what never repeats, which it tells apart by how the population rises.

use md5::{Digest, Md5};

use super::cache::BoundedCache;
use super::catalog::relative_to_first;
use super::engines::{SoupEngines, SoupRun};
use crate::analysis::{self, ObjectAnalyzer, StateCell, independent_groups, tree_of};
use crate::base::error::Result;
use crate::pattern::{Cells, Node, Pattern};
use crate::platform::control::Control;
use crate::rule::Rule;

pub(super) const PATHOLOGICAL: &str = "PATHOLOGICAL";

/// The generations for which a soup is watched to find its parts. Where it has a known lag, that will do.
const LONGEST_WATCH: u64 = 1280;
const SHORTEST_WATCH: u64 = 256;
/// Nearly all debris is this small, and returns this soon. Only the few other parts are put in an engine.
const DEBRIS_CELLS: usize = 100;
const DEBRIS_PERIOD: u64 = 30;
const LONGEST_PERIOD: u64 = 7680;
const FATE_CACHE_BYTES: usize = 4 << 20;

/// A `yl` has a period below this, and must keep to it for this long.
const LINEAR_SPAN: usize = 4800;
/// A part runs this long before its population is read. It may lack some of its own debris that was still burning.
const WARM_UP: u64 = 2400;
/// A part that passes this many cells while its population is read has no `yl` code.
const MOST_LINEAR_POPULATION: i64 = 400_000;

const POWER_READINGS: u64 = 8000;
const POWER_STRIDE: u64 = 128;
/// Only regular growth can be followed for all the readings. The measure is the different squares in its quadtree: at
/// any one reading, and summed over them all.
const MOST_NODES: u64 = 1 << 15;
const MOST_NODES_IN_ALL: u64 = 1 << 24;
/// Chaos has well under this many cells for each different square.
const REGULAR_CELLS_PER_NODE: u64 = 256;

pub(super) fn is_linear(code: &str) -> bool {
    code.starts_with("yl")
}

/// What a part of a soup does when it runs alone.
#[derive(Clone)]
enum PartFate {
    Repeats,
    Named(String),
    TooChaotic,
}

/// Names what a soup has that does not repeat.
pub(super) struct GrowthNamer {
    pub engines: SoupEngines,
    analyzer: ObjectAnalyzer,
    /// By a part's sorted cells, relative to the first. A replicator's copies are alike, and each is costly to name.
    fates: BoundedCache<Vec<StateCell>, PartFate>,
}

impl GrowthNamer {
    pub(super) fn new(engines: SoupEngines, analyzer: ObjectAnalyzer) -> Self {
        Self { engines, analyzer, fates: BoundedCache::new(FATE_CACHE_BYTES) }
    }

    /// The `yl` code of each source in an even generation of a soup that is proved to gain `gain` cells in every `lag`.
    ///
    /// This is much quicker than [`Self::name_parts`], but gives `None` unless the parts account for that gain.
    pub(super) fn name_sources(
        &self,
        soup: &Pattern,
        lag: u64,
        gain: u64,
        control: &Control,
    ) -> Result<Option<Vec<String>>> {
        if lag >= LINEAR_SPAN as u64 {
            return Ok(None);
        }
        let mut codes = Vec::new();
        let mut gain_left = gain as i64;
        let parts = self.parts(soup, lag.clamp(SHORTEST_WATCH, LONGEST_WATCH), control)?;
        let lag = lag as usize;
        for copies in parts.chunk_by(|a, b| a == b) {
            if self.is_debris(&copies[0], control)? {
                continue;
            }
            let Some(mut series) = self.populations(&pattern_of(&copies[0], &soup.rule), 3 * lag, control)? else {
                return Ok(None);
            };
            let gain = series[lag] - series[0];
            if (0..2 * lag).any(|time| series[time + lag] - series[time] != gain) {
                return Ok(None);
            }
            for time in 3 * lag..3 * LINEAR_SPAN {
                series.push(series[time - lag] + gain);
            }
            if let Some(code) = linear_code(&series) {
                gain_left -= gain * copies.len() as i64;
                codes.extend(std::iter::repeat_n(code, copies.len()));
            }
        }
        Ok((gain_left == 0).then_some(codes))
    }

    /// A code for each part of an even generation that does not repeat, or `None` if it is too chaotic to follow.
    pub(super) fn name_parts(&mut self, soup: &Pattern, control: &Control) -> Result<Option<Vec<String>>> {
        let mut codes = Vec::new();
        for part in self.parts(soup, LONGEST_WATCH, control)? {
            match self.fate(part, &soup.rule, control)? {
                PartFate::Repeats => {}
                PartFate::Named(code) => codes.push(code),
                // The larger parts would most likely be as slow to give up on.
                PartFate::TooChaotic => return Ok(codes.iter().any(|code| code != PATHOLOGICAL).then_some(codes)),
            }
        }
        Ok(Some(codes))
    }

    /// Each relative to its first cell, the smallest first.
    fn parts(&self, soup: &Pattern, watch: u64, control: &Control) -> Result<Vec<Vec<StateCell>>> {
        let groups = independent_groups(soup, watch, self.engines.tiles, &self.engines.options, control)?;
        let mut parts: Vec<_> = groups.iter().map(|group| relative_to_first(group)).collect();
        parts.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        Ok(parts)
    }

    fn is_debris(&self, part: &[StateCell], control: &Control) -> Result<bool> {
        Ok(part.len() <= DEBRIS_CELLS && self.analyzer.follow(part, DEBRIS_PERIOD, control)?.is_some())
    }

    fn fate(&mut self, part: Vec<StateCell>, rule: &Rule, control: &Control) -> Result<PartFate> {
        if let Some(fate) = self.fates.get(&part) {
            return Ok(fate.clone());
        }
        let pattern = pattern_of(&part, rule);
        let fate = if self.is_debris(&part, control)? {
            PartFate::Repeats
        } else if let Some(series) = self.populations(&pattern, 3 * LINEAR_SPAN, control)?
            && let Some(code) = linear_code(&series)
        {
            PartFate::Named(code)
        } else if analysis::motion(&pattern, LONGEST_PERIOD, &self.engines.options, control)?.is_some() {
            PartFate::Repeats
        } else {
            let code = power_code(self.engines.start(&pattern, self.engines.hashlife)?, control)?;
            code.map_or(PartFate::TooChaotic, |code| PartFate::Named(code.to_owned()))
        };
        let bytes = size_of_val(&part[..]);
        Ok(self.fates.insert(part, fate, bytes).clone())
    }

    /// One code for a soup that is too large to take apart, or `None` if it is too chaotic to follow.
    pub(super) fn name_explosion(&self, soup: &Pattern, control: &Control) -> Result<Option<Vec<String>>> {
        let mut run = self.engines.start(soup, self.engines.hashlife)?;
        if run.population()? < REGULAR_CELLS_PER_NODE * different_nodes(&mut run)? {
            return Ok(None);
        }
        Ok(power_code(run, control)?.map(|code| vec![code.to_owned()]))
    }

    /// In so many generations running, or `None` if it rises too fast.
    fn populations(&self, part: &Pattern, generations: usize, control: &Control) -> Result<Option<Vec<i64>>> {
        let mut run = self.engines.start(part, self.engines.tiles)?;
        run.advance(WARM_UP, control)?;
        let mut populations = Vec::new();
        while populations.len() < generations {
            let population = run.read_population(control)?;
            if population > MOST_LINEAR_POPULATION {
                return Ok(None);
            }
            populations.push(population);
        }
        Ok(Some(populations))
    }
}

fn pattern_of(cells: &[StateCell], rule: &Rule) -> Pattern {
    Pattern { rule: rule.clone(), ..Cells::from(tree_of(cells.iter().copied())).into() }
}

/// By the power of the age that the summed population follows, or `None` if that is too chaotic to follow.
pub(super) fn power_code(mut run: SoupRun, control: &Control) -> Result<Option<&'static str>> {
    let mut by_reading = LineFit::default();
    let mut by_age = LineFit::default();
    let mut sum = 1.0;
    let mut next_check = 1;
    let mut nodes_in_all = 0;
    for reading in 0..POWER_READINGS {
        run.advance(POWER_STRIDE, control)?;
        sum += run.population()? as f64;
        by_reading.add(((reading + 1) as f64).ln(), sum.ln());
        by_age.add((LINEAR_SPAN as f64 + (reading * POWER_STRIDE) as f64).ln(), sum.ln());
        if reading == next_check {
            let nodes = different_nodes(&mut run)?;
            let until_next = reading.div_ceil(4).min(POWER_READINGS - reading);
            nodes_in_all += nodes * until_next;
            if nodes > MOST_NODES || nodes_in_all > MOST_NODES_IN_ALL {
                return Ok(None);
            }
            next_check += until_next;
        }
    }
    Ok(Some(match by_age.slope() {
        _ if by_reading.slope() < 1.15 => PATHOLOGICAL,
        ..1.65 => "zz_REPLICATOR",
        ..2.1 => "zz_LINEAR",
        ..2.9 => "zz_EXPLOSIVE",
        _ => "zz_QUADRATIC",
    }))
}

/// The run must be in HashLife, whose snapshots share all equal squares.
fn different_nodes(run: &mut SoupRun) -> Result<u64> {
    Ok(run.pattern()?.cells.tree.occupied().bytes() / Node::BYTES)
}

/// The `yl` code of a population that rises by a periodic amount.
fn linear_code(populations: &[i64]) -> Option<String> {
    let gain = |time: usize, over: usize| populations[time + over] - populations[time];
    let repeats = |over: usize, lag: usize| (0..LINEAR_SPAN).all(|time| gain(time, over) == gain(time + lag, over));
    let period = (1..LINEAR_SPAN).find(|&lag| repeats(lag, lag))?;
    let debris_period = (1..=period).find(|&lag| repeats(period, lag))?;

    // The sums of the gains, of their squares and of their cubes, which apgsearch lets overflow.
    let [sum, squares, cubes] = [1, 2, 3].map(|power| {
        let terms = (0..period).map(|time| (gain(time, debris_period) as i32).wrapping_pow(power));
        terms.fold(0, i32::wrapping_add)
    });
    (sum != 0).then(|| format!("yl{period}_{debris_period}_{sum}_{}", md5_text(&format!("{squares}#{cubes}"))))
}

pub(super) fn md5_text(text: &str) -> String {
    Md5::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The sums for a least-squares line.
#[derive(Default)]
struct LineFit {
    points: f64,
    x: f64,
    y: f64,
    xx: f64,
    xy: f64,
}

impl LineFit {
    fn add(&mut self, x: f64, y: f64) {
        self.points += 1.0;
        self.x += x;
        self.y += y;
        self.xx += x * x;
        self.xy += x * y;
    }

    fn slope(&self) -> f64 {
        (self.points * self.xy - self.x * self.y) / (self.points * self.xx - self.x * self.x)
    }
}
