//! A shorter way to the same identity, for a series of small patterns such as a search through collisions makes.
//!
//! The general [`search`](super::search) watches generations one by one and analyses each object afresh, which takes
//! milliseconds. Here the pattern only leaps. After each leap its cells are cut into clusters, which are looked up among
//! the [`known`] ones. Once all are known and none will ever disturb another, that is a [`Prediction`] like any other.
//! A pattern that does not soon come to this is left to the general search.

mod known;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::activity::Activity;
use super::identity::{GaveUp, Identity, LeftOut, Verdict};
use super::marks::without_marks;
use super::motion::Motion;
use super::prediction::Prediction;
use super::run::{AnalysisRun, Time};
use super::search::{FARTHEST, IdentifyOptions, identify};
use super::separate::Ash;
use crate::base::error::Result;
use crate::engine::registry;
use crate::pattern::{Pattern, StateTree};
use crate::platform::control::Control;
use known::{KnownClusters, LONGEST_PERIOD};

/// Past any of these, the general search is the better one.
const MOST_CELLS: u64 = 2000;
const MOST_LEVEL: u32 = 40;
const LATEST_TIME: Time = 8192;
/// A leap is about a quarter of the age, rounded up to a multiple of this: whole rounds of `tiles`.
const SHORTEST_LEAP: Time = 32;

/// Identifies patterns, and remembers their clusters for as long as they keep to one rule.
#[derive(Default)]
pub(crate) struct QuickIdentifier {
    known: Option<KnownClusters>,
}

impl QuickIdentifier {
    /// As [`identify`] does, except that a stop may also give an error.
    pub(crate) fn identify(
        &mut self,
        pattern: &Pattern,
        settings: &IdentifyOptions,
        control: &Control,
    ) -> Result<Identity> {
        if let Some(live_cells) = without_marks(pattern)? {
            return Ok(Identity { left_out: Some(LeftOut::Marks), ..self.identify(&live_cells, settings, control)? });
        }
        match self.try_quickly(pattern, settings, control)? {
            Some(identity) => Ok(identity),
            None => identify(pattern, settings, control, &mut |_| {}),
        }
    }

    fn try_quickly(
        &mut self,
        pattern: &Pattern,
        settings: &IdentifyOptions,
        control: &Control,
    ) -> Result<Option<Identity>> {
        if !is_small(&pattern.cells.tree) || settings.max_generations < LONGEST_PERIOD {
            return Ok(None);
        }
        if self.known.as_ref().is_none_or(|known| !known.can_serve(&pattern.rule)) {
            self.known = KnownClusters::new(&pattern.rule);
        }
        let Some(known) = &mut self.known else { return Ok(None) };
        let mut search = QuickSearch { pattern, settings, control, known, seen: FxHashSet::default() };
        match search.settle()? {
            Some((ash, lifespan)) => search.identity(ash, lifespan),
            None => Ok(None),
        }
    }
}

fn is_small(tree: &StateTree) -> bool {
    tree.occupied().root().population() <= MOST_CELLS && tree.level() <= MOST_LEVEL
}

struct QuickSearch<'a> {
    pattern: &'a Pattern,
    settings: &'a IdentifyOptions,
    control: &'a Control,
    known: &'a mut KnownClusters,
    /// Hashes of the unknown clusters that the pattern has had so far.
    seen: FxHashSet<u64>,
}

impl QuickSearch<'_> {
    /// What the pattern ends as, and after how many generations.
    fn settle(&mut self) -> Result<Option<(Ash, u64)>> {
        // One that has already settled needs no engine.
        let first = Time::from(self.pattern.generation.bit(0));
        if let Some(ash) = self.known.ash_of(&self.pattern.cells.tree, first, &mut self.seen, self.control)? {
            return Ok(Some((ash, 0)));
        }

        let mut no_progress = |_| {};
        let tiles = registry::find("tiles")?;
        let mut run = AnalysisRun::start(self.pattern, tiles, &self.settings.options, self.control, &mut no_progress)?;
        let mut checkpoints = vec![self.pattern.clone()];
        while run.now() < LATEST_TIME {
            run.advance_to(run.now() + (run.now() / 4 + 1).next_multiple_of(SHORTEST_LEAP))?;
            let present = run.pattern()?;
            let tree = present.cells.tree_at(&run.anchor);
            if !is_small(&tree) {
                break;
            }
            checkpoints.push(present);
            if let Some(ash) = self.known.ash_of(&tree, run.now(), &mut self.seen, self.control)? {
                let prediction =
                    Prediction::Objects(Ash { found: ash.found, objects: ash.objects.clone(), ..Ash::default() });
                let settled = prediction.beginning(&mut run, &checkpoints, Some(&self.known.cell_rule))?;
                return Ok(Some((ash, run.time_of(&settled.generation) - first)));
            }
        }
        Ok(None)
    }

    /// `None` if the pattern returns as a whole, but only after long.
    fn identity(&mut self, ash: Ash, lifespan: u64) -> Result<Option<Identity>> {
        let identity = |verdict| Identity::new(verdict, self.pattern.generation.clone());
        let limit = self.settings.max_generations;
        if lifespan > limit {
            return Ok(Some(identity(Verdict::Unknown { looked: limit, reason: GaveUp::AtLimit })));
        }
        if ash.objects.is_empty() {
            return Ok(Some(identity(Verdict::Dies { lifespan })));
        }
        let census = self.known.census(&ash, self.pattern, self.control)?;
        let Some(motion) = ash.whole_motion(FARTHEST).filter(|_| lifespan == 0) else {
            return Ok(Some(Identity { census: Some(census), ..identity(Verdict::Settles { lifespan }) }));
        };
        if motion.period > LONGEST_PERIOD {
            return Ok(None);
        }

        let phase = |age| ash.objects.iter().flat_map(|object| object.cells_at(age)).collect();
        let apgcode = match &census.rows[..] {
            [row] if row.count() == 1 => row.apgcode.clone(),
            _ => self.known.encoder.code(&(0..motion.period as i64).map(phase).collect::<Vec<_>>(), motion),
        };
        let activity = if motion == Motion::STILL { None } else { self.activity(&ash, motion)? };
        let verdict = Verdict::Periodic { motion, name: self.known.encoder.name(&apgcode), apgcode: Some(apgcode) };
        Ok(Some(Identity { census: Some(census), activity, ..identity(verdict) }))
    }

    fn activity(&self, ash: &Ash, motion: Motion) -> Result<Option<Activity>> {
        const MOST_CHANGES: u64 = 2 * MOST_CELLS * LONGEST_PERIOD;
        if !motion.moves() {
            return Activity::of_separate(&ash.objects, &self.pattern.cells.anchor, MOST_CHANGES, self.control);
        }
        let mut no_progress = |_| {};
        let tiles = registry::find("tiles")?;
        let mut run = AnalysisRun::start(self.pattern, tiles, &self.settings.options, self.control, &mut no_progress)?;
        Activity::of_whole(self.pattern, motion, MOST_CHANGES, &mut run)
    }
}
