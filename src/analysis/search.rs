//! Running a pattern until its future is known, and giving the verdict.

use std::collections::VecDeque;
use std::ops::{ControlFlow, RangeInclusive};

use super::apgcode::{self, Speller};
use super::future::Future;
use super::orbit::{Orbits, Physics};
use super::run::{Run, Time};
use super::separate::{Ash, Bitmap};
use super::{Census, GaveUp, Identity, Motion, Verdict, escape};
use crate::base::error::{ErrorKind, Result};
use crate::engine::{EngineKind, Options, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// No search goes further, and no period is longer, so that every count is exact as a JSON number.
const FARTHEST: u64 = 1 << 52;
/// Generations watched at the start for the pattern's own return, whatever its size.
const FIRST_WINDOW: u64 = 1024;
/// Long enough for the objects that soups commonly leave.
const SHORT_WINDOW: u64 = 32;
/// Bounds a longer window: its generations, times the pattern's occupied leaves.
const WINDOW_WORK: u64 = 1 << 22;
/// A generation costs at least as much as this many leaves.
const LEAST_LEAVES: u64 = 16;
const LONGEST_LEAD_IN: u64 = 256;
/// The largest pattern that is taken apart, in cells and in levels of its tree.
const MOST_SEPARATED: (u64, u32) = (1 << 21, 58);
/// How many of the latest looks are remembered.
const REMEMBERED: usize = 3;

/// How to look at a pattern.
#[derive(Clone, Debug)]
pub(crate) struct IdentifyOptions {
    /// The longest lifespan, and the longest period of any one object, to look for.
    pub max_generations: u64,
    pub engine: &'static EngineKind,
    pub options: Options,
}

impl IdentifyOptions {
    pub(crate) const DEFAULT_GENERATIONS: u64 = 1_000_000;

    pub(crate) fn new(options: &Options) -> Self {
        Self { max_generations: Self::DEFAULT_GENERATIONS, engine: registry::DEFAULT, options: options.clone() }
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
    search: &IdentifyOptions,
    control: &Control,
    progress: &mut dyn FnMut(u64),
) -> Result<Identity> {
    let physics = Physics::new(&pattern.rule);
    let mut inquiry = Inquiry {
        run: Run::start(pattern, search.engine, &search.options, control, progress)?,
        pattern,
        physics: &physics,
        limit: search.max_generations.min(FARTHEST),
        most_cells: MOST_SEPARATED.0.min(search.options.memory / 256),
        checkpoints: VecDeque::new(),
    };
    let (verdict, census) = inquiry.conduct().or_else(|error| match error.kind() {
        ErrorKind::Interrupted => Ok((inquiry.unknown(GaveUp::Cancelled), None)),
        ErrorKind::OutOfMemory => Ok((inquiry.unknown(GaveUp::OutOfMemory), None)),
        _ => Err(error),
    })?;
    Ok(Identity { verdict, census, start: pattern.generation.clone() })
}

struct Inquiry<'a> {
    run: Run<'a>,
    pattern: &'a Pattern,
    physics: &'a Physics,
    limit: u64,
    /// The largest population to take apart.
    most_cells: u64,
    /// Where the latest looks began, oldest first.
    checkpoints: VecDeque<Pattern>,
}

/// What a look that proved nothing can tell the next.
struct Unsettled {
    populations: RangeInclusive<u64>,
    /// A collision is due at this time.
    until: Time,
}

impl Inquiry<'_> {
    fn unknown(&self, reason: GaveUp) -> Verdict {
        Verdict::Unknown { looked: (self.run.farthest - self.run.first).min(self.limit), reason }
    }

    fn conduct(&mut self) -> Result<(Verdict, Option<Census>)> {
        let future = match self.find_future()? {
            Ok(future) => future,
            Err(reason) => return Ok((self.unknown(reason), None)),
        };
        let known: Vec<_> = [self.pattern].into_iter().chain(&self.checkpoints).cloned().collect();
        let settled = future.beginning(&mut self.run, &known, self.physics)?;
        let lifespan = self.run.time_of(&settled.generation) - self.run.first;
        let (whole, longest_period, ash) = match future {
            Future::Recurs(motion) => (Some(motion), motion.period, self.ash_of(&settled, motion.period)?),
            Future::Drifts(ash) => {
                let motions = || ash.objects.iter().map(|object| object.orbit.motion);
                let whole = motions().next().and_then(|first| motions().try_fold(first, |a, b| a.joined(b, FARTHEST)));
                (whole, motions().map(|motion| motion.period).max().unwrap_or(0), Some(ash))
            }
        };
        if lifespan > self.limit || (lifespan == 0 && longest_period > self.limit) {
            return Ok((self.unknown(GaveUp::AtLimit), None));
        }
        if settled.cells.is_empty() {
            return Ok((Verdict::Dies { lifespan }, None));
        }

        let speller = Speller::new(&self.pattern.rule, self.physics);
        let mut orbits = Orbits::new(self.physics, self.run.control);
        let place = (&self.run.epoch, &self.run.anchor, self.pattern.rule.grid());
        let census = ash.map(|ash| Census::take(&ash, place, &speller, &mut orbits)).transpose()?;
        let Some(motion) = whole.filter(|_| lifespan == 0) else { return Ok((Verdict::Settles { lifespan }, census)) };
        // The census has already put a lone object together, if it lies across a grid's seam.
        let apgcode = match census.as_ref().map(|census| &census.rows[..]) {
            Some([row]) if row.count() == 1 && row.motion() == motion && row.apgcode.starts_with('x') => {
                row.apgcode.clone()
            }
            _ => self.code_of_whole(motion, &speller)?,
        };
        Ok((Verdict::Periodic { motion, name: speller.name(&apgcode), apgcode }, census))
    }

    fn find_future(&mut self) -> Result<Result<Future, GaveUp>> {
        let end = self.run.first + self.limit;
        let mut seen = VecDeque::<RangeInclusive<u64>>::new();
        let (mut window, mut separates, mut attempts) = (FIRST_WINDOW.min(self.limit), false, 0u32);
        loop {
            let is_last = separates && self.run.now() >= end;
            let unsettled = match self.look(window, separates)? {
                ControlFlow::Break(future) => return Ok(Ok(future)),
                ControlFlow::Continue(unsettled) => unsettled,
            };
            if self.run.is_outgrown()? {
                return Ok(Err(GaveUp::Outgrown));
            }
            if is_last {
                // One more look, for slower objects.
                let window = self.affordable(FIRST_WINDOW / 2, WINDOW_WORK / 32)?;
                let future = if window > SHORT_WINDOW { self.look(window, true)?.break_value() } else { None };
                let population = self.run.population()?;
                let is_starved = population > self.most_cells && population <= MOST_SEPARATED.0;
                return Ok(future.ok_or(if is_starved { GaveUp::OutOfMemory } else { GaveUp::AtLimit }));
            }
            remember(&mut seen, unsettled.populations);
            let now = self.run.now();
            self.run.advance_to((now + now / 4).min(end).max(now).next_multiple_of(2))?;

            // A settled pattern keeps to the populations that it has had. One that does not is not worth taking apart,
            // and nor is one with a collision still to come.
            let (now, population) = (self.run.now(), self.run.population()?);
            let is_familiar = seen.iter().any(|range| *range.start() <= population)
                && seen.iter().any(|range| population <= *range.end());
            let is_promising = is_familiar && unsettled.until < now;
            separates = is_familiar || now >= end;
            attempts += u32::from(is_promising);
            // Short windows keep ships apart from what they pass, and ever longer ones catch long periods.
            window = if is_promising && attempts % 2 == 0 && now < end {
                // Only every fourth of them gets the full allowance, or a large pattern would repeat the same dear look.
                let work = WINDOW_WORK >> (2 * 3u32.saturating_sub(attempts.trailing_zeros()));
                self.affordable((SHORT_WINDOW << (attempts / 2).min(32)).min(now / 4), work)?
            } else {
                SHORT_WINDOW
            };
        }
    }

    /// `window`, shortened to what `work` pays for at the pattern's present size.
    fn affordable(&mut self, window: u64, work: u64) -> Result<u64> {
        Ok(window.min(work / self.run.tree()?.leaf_count().max(LEAST_LEAVES)).max(SHORT_WINDOW))
    }

    /// Watches the next generations, and gives the pattern's future if they show it.
    fn look(&mut self, window: u64, separates: bool) -> Result<ControlFlow<Future, Unsettled>> {
        let mut envelope = None;
        if separates && self.pattern.rule.grid().is_none() && self.is_small()? {
            // A lead-in joins the sparks that a slow ship leaves behind to the ship that made them.
            let lead_in = if window > SHORT_WINDOW { window.min(LONGEST_LEAD_IN) } else { 0 };
            self.run.watch(lead_in, Some(envelope.insert(Bitmap::default())))?;
            self.run.advance_to(self.run.now().next_multiple_of(2))?;
        }
        remember(&mut self.checkpoints, self.run.pattern()?);
        if self.run.population()? == 0 {
            self.run.check_unclipped()?;
            return Ok(ControlFlow::Break(Future::Drifts(Ash { found: self.run.now(), ..Ash::default() })));
        }
        let (watched, exposure) = match envelope {
            Some(envelope) => self.run.expose(window, envelope).map(|(watched, exposure)| (watched, Some(exposure)))?,
            None => (self.run.watch(window, None)?, None),
        };
        if let Some(motion) = watched.recurrence {
            return Ok(ControlFlow::Break(Future::Recurs(motion)));
        }
        let mut unsettled = Unsettled { populations: watched.populations, until: 0 };
        if let Some(exposure) = exposure
            && let Some(ash) = exposure.separate(None, &mut Orbits::new(self.physics, self.run.control))?
        {
            match escape::clash(&ash.objects, escape::FOR_EVER, self.physics, self.run.control)? {
                None => return Ok(ControlFlow::Break(Future::Drifts(ash))),
                Some(age) => unsettled.until = ash.found.saturating_add_signed(age),
            }
        }
        Ok(ControlFlow::Continue(unsettled))
    }

    /// Whether the present cells are few and near enough to be taken apart.
    fn is_small(&mut self) -> Result<bool> {
        Ok(self.run.population()? <= self.most_cells && self.run.tree()?.level() <= MOST_SEPARATED.1)
    }

    /// The objects of a pattern that returns after `period`, unless they are too many or too large.
    fn ash_of(&mut self, settled: &Pattern, period: u64) -> Result<Option<Ash>> {
        let mut orbits = Orbits::new(self.physics, self.run.control);
        let held = |ash: &Ash| ash.held_by_edge.iter().map(Vec::len).sum::<usize>();
        let mut best: Option<Ash> = None;
        // Over a whole period, a ship that circles a grid joins all that it passes, so shorter windows may do better.
        let grid = self.pattern.rule.grid();
        let shorter = [256, SHORT_WINDOW, 4].into_iter().filter(|&window| grid.is_some() && window < period);
        for window in [period].into_iter().chain(shorter) {
            self.run.load(settled)?;
            self.run.advance_to(self.run.now().next_multiple_of(2))?;
            if !self.is_small()? {
                break;
            }
            let exposure = self.run.expose(window, Bitmap::default())?.1;
            let ash = match exposure.separate(grid, &mut orbits)? {
                None => exposure.whole(&mut orbits)?,
                ash => ash,
            };
            best = best.into_iter().chain(ash).min_by_key(held);
            if best.as_ref().is_some_and(|ash| held(ash) == 0) {
                break;
            }
        }
        Ok(best)
    }

    fn code_of_whole(&mut self, motion: Motion, speller: &Speller) -> Result<String> {
        let oversized = apgcode::oversized(self.pattern.population(), motion);
        self.run.load(self.pattern)?;
        let (mut phases, mut held) = (Vec::new(), 0);
        for time in (self.run.first.next_multiple_of(2)..).take(motion.period as usize) {
            self.run.advance_to(time)?;
            let cells = self.run.tree()?;
            let population = cells.root().population();
            if population > apgcode::MOST_CELLS as u64 || held > apgcode::MOST_CELLS_IN_ALL {
                return Ok(oversized);
            }
            let Ok(cells) = cells.cells() else { return Ok(oversized) };
            phases.push(cells.collect());
            held += population as usize;
        }
        Ok(speller.code(&phases, motion))
    }
}

fn remember<T>(latest: &mut VecDeque<T>, item: T) {
    if latest.len() == REMEMBERED {
        latest.pop_front();
    }
    latest.push_back(item);
}
