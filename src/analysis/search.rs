//! Running a pattern until its future is known, and giving the verdict.
//!
//! The search alternates *leaps*, each a quarter of the pattern's age, with *probes*, which watch a *window* of
//! generations one by one.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::activity::Activity;
use super::apgcode::{self, ApgcodeEncoder};
use super::bitmap::Bitmap;
use super::cell_rule::{CellRule, cells_in};
use super::census::Census;
use super::escape;
use super::growth::{Growth, GrowthSearch};
use super::identity::{GaveUp, Identity, LeftOut, Verdict};
use super::marks::without_marks;
use super::motion::Motion;
use super::orbit::OrbitFinder;
use super::prediction::Prediction;
use super::run::{AnalysisRun, MOST_POPULATION, Time, is_dead};
use super::separate::{Ash, Recording};
use crate::base::error::{ErrorKind, Result};
use crate::base::number::saturating_u64;
use crate::engine::{EngineKind, Options, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// No search goes further, and no period is longer, so that every count is exact as a JSON number.
pub(super) const FARTHEST: u64 = 1 << 52;
/// Generations watched at the start for the pattern's own return, whatever its size.
const FIRST_WINDOW: u64 = 1024;
/// Long enough for the objects that soups commonly leave.
const SHORT_WINDOW: u64 = 32;
/// Bounds a longer window: its generations, times the pattern's occupied leaves.
const WINDOW_WORK: u64 = 1 << 22;
/// A generation costs at least as much as this many leaves.
const LEAST_LEAVES: u64 = 16;
const LONGEST_LEAD_IN: u64 = 256;
/// The largest pattern that is taken apart.
const MOST_SEPARATED_CELLS: u64 = 1 << 21;
/// The memory budget that taking a pattern apart needs for each of its cells.
const BYTES_PER_SEPARATED_CELL: u64 = 256;
/// How many of the latest probes are remembered.
const REMEMBERED_PROBES: usize = 3;

/// How far to search, and with what.
#[derive(Clone, Debug)]
pub(crate) struct IdentifyOptions {
    /// The longest lifespan, and the longest period of any one object, to look for.
    pub max_generations: u64,
    /// A pattern is followed until it has this many cells, or twice as many as at its start if that is more.
    pub max_population: u64,
    /// Saves time where only the final objects matter. Whatever settles is then said to settle, at the generation that
    /// proved it.
    pub wants_only_census: bool,
    pub engine: &'static EngineKind,
    pub options: Options,
}

impl IdentifyOptions {
    pub(crate) const DEFAULT_GENERATIONS: u64 = 1_000_000;

    pub(crate) fn new(options: &Options) -> Self {
        Self {
            max_generations: Self::DEFAULT_GENERATIONS,
            max_population: MOST_POPULATION,
            wants_only_census: false,
            engine: registry::DEFAULT,
            options: options.clone(),
        }
    }

    /// How much of the longest search `generations` are, from 0 to 1.
    pub(crate) fn share(&self, generations: u64) -> f64 {
        (generations as f64 / self.max_generations.clamp(1, FARTHEST) as f64).min(1.0)
    }
}

/// What `pattern` is, or becomes. `progress` is told the generations run so far.
///
/// A search that is stopped, or runs out of memory, ends as [`Verdict::Unknown`].
pub(crate) fn identify(
    pattern: &Pattern,
    settings: &IdentifyOptions,
    control: &Control,
    progress: &mut dyn FnMut(u64),
) -> Result<Identity> {
    if let Some(live_cells) = without_marks(pattern)? {
        return Ok(Identity { left_out: Some(LeftOut::Marks), ..identify(&live_cells, settings, control, progress)? });
    }
    let rule = CellRule::of(&pattern.rule);
    let most_cells = MOST_SEPARATED_CELLS.min(settings.options.memory / BYTES_PER_SEPARATED_CELL);
    let mut search = IdentitySearch {
        run: AnalysisRun::start(pattern, settings.engine, &settings.options, control, progress)?,
        pattern,
        rule: rule.as_ref(),
        limit: settings.max_generations.min(FARTHEST),
        most_cells,
        wants_only_census: settings.wants_only_census,
        growth: GrowthSearch::new(pattern, rule.as_ref(), &settings.options, most_cells),
        checkpoints: VecDeque::new(),
    };
    search.run.most_population = (pattern.population() * 2u8).max(settings.max_population.into());
    match search.find_identity() {
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(search.unknown(GaveUp::Cancelled)),
        Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(search.unknown(GaveUp::OutOfMemory)),
        outcome => outcome,
    }
}

struct IdentitySearch<'a> {
    run: AnalysisRun<'a>,
    pattern: &'a Pattern,
    /// `None` if patterns in the rule are not taken apart.
    rule: Option<&'a CellRule>,
    limit: u64,
    /// The largest population to take apart.
    most_cells: u64,
    wants_only_census: bool,
    growth: GrowthSearch<'a>,
    /// Where the latest probes began, oldest first.
    checkpoints: VecDeque<Pattern>,
}

enum SearchOutcome {
    Predicted(Prediction),
    Grows(Growth),
    GaveUp(GaveUp),
}

enum ProbeOutcome {
    Proved(Prediction),
    Unsettled {
        populations: RangeInclusive<u64>,
        /// When a collision is due, or 0 if none is known.
        collision: Time,
    },
}

impl IdentitySearch<'_> {
    fn identity(&self, verdict: Verdict) -> Identity {
        let left_out = self.rule.is_none().then_some(LeftOut::Objects);
        Identity { left_out, ..Identity::new(verdict, self.pattern.generation.clone()) }
    }

    fn looked(&self) -> u64 {
        (self.run.farthest - self.run.first).min(self.limit)
    }

    fn unknown(&self, reason: GaveUp) -> Identity {
        self.identity(Verdict::Unknown { looked: self.looked(), reason })
    }

    fn grows(&self, growth: Growth) -> Identity {
        self.identity(Verdict::Grows { looked: self.looked(), growth })
    }

    fn find_identity(&mut self) -> Result<Identity> {
        match self.find_future()? {
            SearchOutcome::Predicted(prediction) => self.identity_from(prediction),
            SearchOutcome::Grows(growth) => Ok(self.grows(growth)),
            SearchOutcome::GaveUp(reason) => match self.growth.take_proved() {
                Some(growth) => Ok(self.grows(growth)),
                None => Ok(self.unknown(reason)),
            },
        }
    }

    fn identity_from(&mut self, prediction: Prediction) -> Result<Identity> {
        let mut known = vec![self.pattern.clone()];
        known.extend(self.checkpoints.iter().cloned());
        let settled = match self.checkpoints.back() {
            Some(proved) if self.wants_only_census => proved.clone(),
            _ => prediction.beginning(&mut self.run, &known, self.rule)?,
        };
        let lifespan = self.run.time_of(&settled.generation) - self.run.first;

        let is_past_limit = lifespan > self.limit || (lifespan == 0 && prediction.longest_period() > self.limit);
        if is_past_limit && !self.wants_only_census {
            return Ok(self.unknown(GaveUp::AtLimit));
        }
        if is_dead(&settled) {
            return Ok(self.identity(Verdict::Dies { lifespan }));
        }

        let whole_motion = prediction.whole_motion(FARTHEST);
        let Some(rule) = self.rule else {
            return Ok(match whole_motion {
                Some(motion) if lifespan == 0 => Identity {
                    activity: self.activity(motion, None)?,
                    ..self.identity(Verdict::Periodic { motion, apgcode: None, name: None })
                },
                final_motion => Identity { final_motion, ..self.identity(Verdict::Settles { lifespan }) },
            });
        };
        let ash = match prediction {
            Prediction::Recurs(motion) => self.ash_of(&settled, motion.period, rule)?,
            Prediction::Objects(ash) => Some(ash),
        };
        let encoder = ApgcodeEncoder::new(&self.pattern.rule, rule);
        let census = match &ash {
            Some(ash) => Some(self.census(ash, &encoder, rule)?),
            None => None,
        };
        let Some(motion) = whole_motion.filter(|_| lifespan == 0 && !self.wants_only_census) else {
            return Ok(Identity { census, ..self.identity(Verdict::Settles { lifespan }) });
        };
        let apgcode = self.code_of_whole(motion, census.as_ref(), &encoder)?;
        let verdict = Verdict::Periodic { motion, name: encoder.name(&apgcode), apgcode: Some(apgcode) };
        Ok(Identity { census, activity: self.activity(motion, ash.as_ref())?, ..self.identity(verdict) })
    }

    /// Of the given pattern, which returns in this way. `ash` is its objects, if they are known.
    fn activity(&mut self, motion: Motion, ash: Option<&Ash>) -> Result<Option<Activity>> {
        let measured = match ash {
            _ if motion == Motion::STILL => return Ok(None),
            Some(ash) if !motion.moves() && self.pattern.rule.grid().is_none() => {
                Activity::of_separate(&ash.objects, &self.run.anchor, self.most_cells, self.run.control)
            }
            _ => Activity::of_whole(self.pattern, motion, self.most_cells, &mut self.run),
        };
        match measured {
            // The verdict is worth more than these figures.
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(None),
            measured => measured,
        }
    }

    fn find_future(&mut self) -> Result<SearchOutcome> {
        let end = self.run.first + self.limit;
        let mut recent_populations = VecDeque::<RangeInclusive<u64>>::new();
        let mut window = if self.wants_only_census { SHORT_WINDOW } else { FIRST_WINDOW.min(self.limit) };
        let mut separates = false;
        let mut promising_probes = 0;
        loop {
            let is_last = separates && self.run.now() >= end;
            let (populations, collision) = match self.probe(window, separates)? {
                ProbeOutcome::Proved(prediction) => return Ok(SearchOutcome::Predicted(prediction)),
                ProbeOutcome::Unsettled { populations, collision } => (populations, collision),
            };
            if self.run.is_outgrown()? {
                return Ok(SearchOutcome::GaveUp(GaveUp::Outgrown));
            }
            if is_last {
                return self.probe_at_limit();
            }
            remember(&mut recent_populations, populations);
            self.leap(end)?;
            if let Some(growth) = self.growth.look(&mut self.run, end)? {
                return Ok(SearchOutcome::Grows(growth));
            }

            // A settled pattern keeps to the populations that it has had. One that does not is not worth taking apart,
            // and one with a collision still to come is not worth a long window.
            let now = self.run.now();
            let population = self.run.population()?;
            let is_familiar = recent_populations.iter().any(|range| *range.start() <= population)
                && recent_populations.iter().any(|range| population <= *range.end());
            separates = is_familiar || now >= end;

            // Short windows keep ships apart from what they pass, and ever longer ones catch long periods.
            window = SHORT_WINDOW;
            if is_familiar && collision < now {
                promising_probes += 1;
                if promising_probes % 2 == 0 && now < end {
                    window = self.long_window(promising_probes / 2)?;
                }
            }
        }
    }

    /// Advances by a quarter of the pattern's age, to an even time, and not much past `end`.
    fn leap(&mut self, end: Time) -> Result<()> {
        let now = self.run.now();
        // A soup that is already old would only waste the many probes that a young one needs.
        let head_start = if self.wants_only_census { saturating_u64(&self.run.epoch) / 4 } else { 0 };
        let target = (now + (now + head_start) / 4).min(end).max(now);
        self.run.advance_to(target.next_multiple_of(2))
    }

    /// The length of the `number`th long window, from 1. Each is twice the last, as far as the work allowed pays for.
    fn long_window(&mut self, number: u32) -> Result<u64> {
        // Most get only part of the work, or a large pattern would repeat the same costly probe each time.
        let work = match number % 4 {
            0 => WINDOW_WORK,
            2 => WINDOW_WORK / 4,
            _ => WINDOW_WORK / 16,
        };
        let wanted = (SHORT_WINDOW << number.min(32)).min(self.run.now() / 4);
        self.affordable(wanted, work)
    }

    /// `window`, shortened to what `work` pays for at the pattern's present size.
    fn affordable(&mut self, window: u64, work: u64) -> Result<u64> {
        let leaves = self.run.tree()?.leaf_count().max(LEAST_LEAVES);
        Ok(window.min(work / leaves).max(SHORT_WINDOW))
    }

    /// One more probe, for objects of longer periods, before giving up.
    fn probe_at_limit(&mut self) -> Result<SearchOutcome> {
        let window = self.affordable(FIRST_WINDOW / 2, WINDOW_WORK / 32)?;
        if window > SHORT_WINDOW
            && let ProbeOutcome::Proved(prediction) = self.probe(window, true)?
        {
            return Ok(SearchOutcome::Predicted(prediction));
        }
        let population = self.run.population()?;
        let lacked_memory = self.rule.is_some() && population > self.most_cells && population <= MOST_SEPARATED_CELLS;
        Ok(SearchOutcome::GaveUp(if lacked_memory { GaveUp::OutOfMemory } else { GaveUp::AtLimit }))
    }

    /// Watches the next generations for a return of the whole pattern and, if `separates`, for one of each object.
    fn probe(&mut self, window: u64, separates: bool) -> Result<ProbeOutcome> {
        let mut envelope = None;
        if separates
            && self.rule.is_some()
            && self.pattern.rule.grid().is_none()
            && self.run.is_small(self.most_cells)?
        {
            // A lead-in joins the sparks that a slow ship leaves behind to the ship that made them.
            let lead_in = if window > SHORT_WINDOW { window.min(LONGEST_LEAD_IN) } else { 0 };
            let mut lead_in_cells = Bitmap::default();
            self.run.watch(lead_in, Some(&mut lead_in_cells))?;
            self.run.advance_to_even_time()?;
            envelope = Some(lead_in_cells);
        }
        let present = self.run.pattern()?;
        let has_died = is_dead(&present);
        remember(&mut self.checkpoints, present);
        if has_died {
            self.run.check_unclipped()?;
            return Ok(ProbeOutcome::Proved(Prediction::Objects(Ash { found: self.run.now(), ..Ash::default() })));
        }

        let (recording, observation) = match envelope {
            Some(envelope) => {
                let (recording, observation) = Recording::take(&mut self.run, window, envelope)?;
                (Some(recording), observation)
            }
            None => (None, self.run.watch(window, None)?),
        };
        if let Some(motion) = observation.recurrence {
            return Ok(ProbeOutcome::Proved(Prediction::Recurs(motion)));
        }
        let mut collision = 0;
        if let (Some(recording), Some(rule)) = (recording, self.rule)
            && let Some(ash) = recording.separate(None, &mut OrbitFinder::new(rule, self.run.control))?
        {
            match escape::find_interaction(&ash.objects, escape::FOR_EVER, rule, self.run.control)? {
                None => return Ok(ProbeOutcome::Proved(Prediction::Objects(ash))),
                Some(age) => collision = ash.found.saturating_add_signed(age),
            }
        }
        Ok(ProbeOutcome::Unsettled { populations: observation.populations, collision })
    }

    /// The objects of a pattern that returns after `period`, unless they are too many or too large.
    fn ash_of(&mut self, settled: &Pattern, period: u64, rule: &CellRule) -> Result<Option<Ash>> {
        let grid = self.pattern.rule.grid();
        let mut windows = vec![period];
        // Over a whole period, a ship that circles a grid joins all that it passes, so shorter windows may do better.
        if grid.is_some() {
            windows.extend([256, SHORT_WINDOW, 4].into_iter().filter(|&window| window < period));
        }

        let mut finder = OrbitFinder::new(rule, self.run.control);
        let mut best: Option<Ash> = None;
        for window in windows {
            self.run.load(settled)?;
            self.run.advance_to_even_time()?;
            if !self.run.is_small(self.most_cells)? {
                break;
            }
            let (recording, _) = Recording::take(&mut self.run, window, Bitmap::default())?;
            let mut ash = recording.separate(grid, &mut finder)?;
            if ash.is_none() {
                ash = recording.whole(&mut finder)?;
            }
            let Some(ash) = ash else { continue };
            if ash.cells_held_by_edge() == 0 {
                return Ok(Some(ash));
            }
            if best.as_ref().is_none_or(|best| ash.cells_held_by_edge() < best.cells_held_by_edge()) {
                best = Some(ash);
            }
        }
        Ok(best)
    }

    fn census(&self, ash: &Ash, encoder: &ApgcodeEncoder, rule: &CellRule) -> Result<Census> {
        let found = &self.run.epoch + ash.found;
        let mut finder = OrbitFinder::new(rule, self.run.control);
        Census::take(ash, found, self.run.anchor.clone(), self.pattern.rule.grid(), encoder, &mut finder)
    }

    fn code_of_whole(&mut self, motion: Motion, census: Option<&Census>, encoder: &ApgcodeEncoder) -> Result<String> {
        // A lone object may lie across a grid's seam, and the census has already put it together.
        if let Some(census) = census
            && let [row] = &census.rows[..]
            && row.count() == 1
            && row.motion() == motion
            && row.apgcode.starts_with('x')
        {
            return Ok(row.apgcode.clone());
        }

        let oversized = apgcode::oversized(self.pattern.population(), motion);
        self.run.load(self.pattern)?;
        let first_even = self.run.first.next_multiple_of(2);
        let mut phases = Vec::new();
        let mut cells_in_all = 0;
        for time in first_even..first_even + motion.period {
            self.run.advance_to(time)?;
            let tree = self.run.states()?;
            let population = tree.occupied().root().population();
            if population > apgcode::MOST_CELLS as u64 || cells_in_all > apgcode::MOST_CELLS_IN_ALL {
                return Ok(oversized);
            }
            let Ok(cells) = cells_in(&tree) else { return Ok(oversized) };
            phases.push(cells);
            cells_in_all += population as usize;
        }
        Ok(encoder.code(&phases, motion))
    }
}

fn remember<T>(latest: &mut VecDeque<T>, item: T) {
    if latest.len() == REMEMBERED_PROBES {
        latest.pop_front();
    }
    latest.push_back(item);
}
