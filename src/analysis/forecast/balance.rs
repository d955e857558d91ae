//! What a scene ends with, set against what it began with.
//!
//! The scene's guns and eaters are there in the end too, and are no part of its result. So an object at rest is
//! *debris* only if it was not there at the start, and one that was there and is gone has been *destroyed*.

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::isolated::{EnvelopeGroups, FrameSpan, RecordedRun};
use crate::analysis::apgcode::ApgcodeEncoder;
use crate::analysis::cell_rule::{Cell, CellRule, StateCell, cells_in};
use crate::analysis::census::Census;
use crate::analysis::growth::Emitter;
use crate::analysis::motion::Motion;
use crate::analysis::orbit::{Object, OrbitFinder};
use crate::analysis::run::AnalysisRun;
use crate::analysis::separate::{ASH_PERIOD, Ash};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::pattern::{Blend, Pattern, StateTree};

/// The longest that a scene's final state is watched.
const LONGEST_WATCH: u64 = 1 << 12;
/// An object that has this many of the scene's first cells grew out of them, as a gun's eaten stream does.
const LEAST_CELLS_KEPT: usize = 24;

#[derive(Default)]
pub(super) struct Balance {
    /// Those that escape; or with a `stream_period`, those that escape in each such period.
    pub ships: Vec<KindCount>,
    pub stream_period: Option<u64>,
    pub debris: Vec<KindCount>,
    pub destroyed: Vec<KindCount>,
    /// Of all that stays, if that is not too long to count.
    pub period: Option<u64>,
}

/// The objects of one kind.
pub(super) struct KindCount {
    pub label: String,
    pub count: u64,
    pub motions: Vec<Motion>,
}

/// Draws up the balance of a scene that has a census, on the plane and without B0.
pub(super) struct BalanceTaker<'a> {
    run: AnalysisRun<'a>,
    scene: &'a Pattern,
    rule: &'a CellRule,
    first_cells: FxHashSet<Cell>,
    /// The cells of each object that is at rest and alone at the start, until it is seen in the final state.
    missing: Vec<Vec<StateCell>>,
}

impl<'a> BalanceTaker<'a> {
    /// `run` has just been started on `scene`. `None` if that has too many cells.
    pub(super) fn new(
        mut run: AnalysisRun<'a>,
        scene: &'a Pattern,
        rule: &'a CellRule,
        memory: u64,
    ) -> Result<Option<Self>> {
        let first = run.tree()?;
        let span = FrameSpan::brief(0);
        let recorded = RecordedRun::take(&mut run, span.last, memory)?;
        if recorded.population(span.last).is_none() {
            return Ok(None);
        }
        let mut missing = Vec::new();
        for mut object in recorded.objects(span, run.control)? {
            if !object.motion.moves() {
                missing.push(object.phases.swap_remove(0));
            }
        }
        Ok(Some(Self { run, scene, rule, first_cells: first.cells()?.collect(), missing }))
    }

    /// For a scene that is the objects of `census` after `lifespan` generations.
    pub(super) fn of_settled(mut self, census: &Census, lifespan: u64) -> Result<Balance> {
        let first_age = self.run.first as i64 - self.run.time_of(&census.found) as i64;
        let mut balance = Balance { debris: self.debris_in(census, first_age), ..Balance::default() };
        let mut at_rest = Some(Motion::STILL);
        for row in &census.rows {
            if row.motion().moves() {
                let motions = row.objects.iter().map(|object| object.orbit.motion).collect();
                balance.ships.push(KindCount { label: row.label(), count: row.count() as u64, motions });
            } else {
                at_rest = at_rest.and_then(|motion| motion.joined(row.motion(), u32::MAX.into()));
            }
        }
        balance.period = at_rest.map(|motion| motion.period);

        self.run.advance_to(self.run.first + lifespan)?;
        self.watch(balance.period.map_or(LONGEST_WATCH, |period| period.min(LONGEST_WATCH)))?;
        balance.destroyed = self.destroyed()?;
        Ok(balance)
    }

    /// For a scene that is `gun` after `age` generations. `None` if its period is too long to watch.
    pub(super) fn of_gun(mut self, gun: &Emitter, age: u64) -> Result<Option<Balance>> {
        let period = gun.motion.period.lcm(&ASH_PERIOD);
        if period > LONGEST_WATCH {
            return Ok(None);
        }
        // In the same phase as at the start, the gun's own cells are among the first ones.
        self.run.advance_to(self.run.first + age.next_multiple_of(period))?;
        let steady = cells_in(&self.watch(period)?)?;
        let groups = EnvelopeGroups::of(std::slice::from_ref(&steady), 1, self.run.control)?;
        let mut cells_by_group = vec![Vec::new(); groups.count];
        for (cell, state) in steady {
            cells_by_group[groups.group_of(cell)].push((cell, state));
        }

        let mut ships = Vec::new();
        for emitted in gun.emits.iter().flatten() {
            ships.push(KindCount {
                label: emitted.label.clone(),
                count: emitted.count,
                motions: emitted.streams.clone(),
            });
        }
        Ok(Some(Balance {
            ships,
            stream_period: Some(gun.motion.period),
            debris: self.debris_in(&self.census_of(&cells_by_group)?, 0),
            destroyed: self.destroyed()?,
            period: Some(gun.motion.period),
        }))
    }

    /// Looks for the missing objects in the next generations. Returns the cells that lived in every sixth of them.
    fn watch(&mut self, generations: u64) -> Result<StateTree> {
        let start = self.run.now();
        let mut steady = self.run.states()?;
        for age in 0..generations {
            self.run.advance_to(start + age)?;
            let tree = self.run.states()?;
            self.missing.retain(|cells| !cells.iter().all(|&((x, y), state)| tree.state(&Point::new(x, y)) == state));
            if age % ASH_PERIOD == 0 {
                steady = steady.blended(&tree, Blend::And);
            }
        }
        Ok(steady)
    }

    fn destroyed(&self) -> Result<Vec<KindCount>> {
        let rows = self.census_of(&self.missing)?.rows;
        Ok(rows.iter().map(|row| KindCount::at_rest(row.label(), row.count())).collect())
    }

    /// Of those groups that are common ash.
    fn census_of(&self, groups: &[Vec<StateCell>]) -> Result<Census> {
        let mut finder = OrbitFinder::new(self.rule, self.run.control);
        let mut ash = Ash::default();
        for cells in groups {
            ash.objects.extend(finder.object(cells, ASH_PERIOD)?);
        }
        let encoder = ApgcodeEncoder::new(&self.scene.rule, self.rule);
        Census::take(&ash, self.scene.generation.clone(), Point::default(), None, &encoder, &mut finder)
    }

    /// `first_age` is the age that the census's objects would have had at the start.
    fn debris_in(&self, census: &Census, first_age: i64) -> Vec<KindCount> {
        let mut debris = Vec::new();
        for row in census.rows.iter().filter(|row| !row.motion().moves()) {
            let count = row.objects.iter().filter(|object| !self.was_there(object, first_age)).count();
            if count > 0 {
                debris.push(KindCount::at_rest(row.label(), count));
            }
        }
        debris.sort_by_key(|kind| std::cmp::Reverse(kind.count));
        debris
    }

    fn was_there(&self, object: &Object, first_age: i64) -> bool {
        let cells = object.cells_at(first_age).count();
        let kept = object.cells_at(first_age).filter(|(cell, _)| self.first_cells.contains(cell)).count();
        kept >= cells.min(LEAST_CELLS_KEPT)
    }
}

impl KindCount {
    fn at_rest(label: String, count: usize) -> Self {
        Self { label, count: count as u64, motions: Vec::new() }
    }
}
