//! What the cells of an oscillator or a spaceship do in the course of a period.
//!
//! A pattern is stepped through its period, unless it is a field of separate oscillators. Those may take aeons to
//! return all together, so each period among them is measured by itself.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::cell_rule::{Cell, tree_of};
use super::motion::Motion;
use super::orbit::Object;
use super::primes::prime_factors;
use super::run::AnalysisRun;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::base::number::grouped;
use crate::pattern::{Blend, Cells, Pattern, StateTree, Tree};
use crate::platform::control::Control;

/// Bounds the stepping of a whole pattern: its period, times the bytes of its tree.
const MOST_BYTES_STEPPED: u64 = 1 << 29;
/// Bounds the stepping of separate oscillators: the cells in all their phases.
const MOST_CELLS_STEPPED: usize = 1 << 24;
/// The most generations over which the populations of separate oscillators are added up.
const LONGEST_SUM: usize = 1 << 21;

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Activity {
    /// How many cells change their state in a generation, on average.
    pub heat: f64,
    /// `None` if too many periods share factors for their extremes to be found.
    pub populations: Option<RangeInclusive<BigUint>>,
    /// `None` for a spaceship.
    pub roles: Option<CellRoles>,
}

/// Which of an oscillator's cells change, and how often.
#[derive(Clone, Debug, Default)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct CellRoles {
    /// How many cells change.
    pub rotor: BigUint,
    /// How many are occupied and never change.
    pub stator: BigUint,
    /// The cells that have each period, with the stator under 1. `None` if they change too often to be recorded.
    pub period_map: Option<BTreeMap<u64, Cells>>,
}

impl Activity {
    /// Steps `pattern` through one period, if that is not too much work. `most_changes` bounds the period map.
    pub(super) fn of_whole(
        pattern: &Pattern,
        motion: Motion,
        most_changes: u64,
        run: &mut AnalysisRun<'_>,
    ) -> Result<Option<Self>> {
        run.load(pattern)?;
        let start = run.now();
        let mut recorder = ChangeRecorder::new(run.states()?, !motion.moves(), most_changes);
        let mut least = pattern.population();
        let mut most = least.clone();
        let mut bytes_stepped = 0;
        for age in 1..=motion.period {
            // The phases so far stand for the rest, so that a hopeless case costs little.
            bytes_stepped += recorder.latest.bytes();
            if (bytes_stepped / age).saturating_mul(motion.period) > MOST_BYTES_STEPPED {
                return Ok(None);
            }
            run.advance_to(start + age)?;
            recorder.add(run.states()?);
            let population = run.pattern()?.population();
            least = least.min(population.clone());
            most = most.max(population);
        }
        let heat = recorder.heat();
        let roles = (!motion.moves()).then(|| recorder.roles(&run.anchor));
        Ok(Some(Self { heat, populations: Some(least..=most), roles }))
    }

    /// Measures still lifes and oscillators that never share a cell, if that is not too much work.
    pub(super) fn of_separate(
        objects: &[Object],
        anchor: &Point,
        most_changes: u64,
        control: &Control,
    ) -> Result<Option<Self>> {
        let mut by_period = BTreeMap::<u64, Vec<&Object>>::new();
        let mut cells_in_all = 0;
        for object in objects {
            by_period.entry(object.orbit.motion.period).or_default().push(object);
            cells_in_all += object.orbit.phases.iter().map(Vec::len).sum::<usize>();
            if cells_in_all > MOST_CELLS_STEPPED {
                return Ok(None);
            }
        }

        let mut heat = 0.0;
        let mut roles = CellRoles { period_map: Some(BTreeMap::new()), ..CellRoles::default() };
        let mut cycles = Vec::new();
        for (period, objects) in by_period {
            let phase = |age| tree_of(objects.iter().flat_map(|object| object.cells_at(age)));
            let mut recorder = ChangeRecorder::new(phase(0), true, most_changes);
            let mut populations = Vec::new();
            for age in 1..=period as i64 {
                control.check()?;
                let cells = phase(age);
                populations.push(cells.occupied().root().population() as i64);
                recorder.add(cells);
            }
            heat += recorder.heat();
            roles.add(recorder.roles(anchor));
            cycles.push(populations);
        }
        let negated = cycles.iter().map(|cycle| cycle.iter().map(|population| -population).collect()).collect();
        let extremes = greatest_sum(negated, control)?.zip(greatest_sum(cycles, control)?);
        let populations = extremes.map(|(least, most)| least.unsigned_abs().into()..=most.unsigned_abs().into());
        Ok(Some(Self { heat, populations, roles: Some(roles) }))
    }

    /// Each figure as text, after a word that names it.
    pub(super) fn figures(&self) -> Vec<(&'static str, String)> {
        let mut figures = Vec::new();
        if let Some(populations) = &self.populations {
            let (least, most) = (grouped(populations.start()), grouped(populations.end()));
            figures.push(("cells", if least == most { least } else { format!("{least} to {most}") }));
        }
        figures.push(("heat", format!("{:.1}", self.heat)));
        let Some(roles) = &self.roles else { return figures };
        figures.push(("rotor", grouped(&roles.rotor)));
        figures.push(("stator", grouped(&roles.stator)));

        let mut rotor_periods = Vec::new();
        for (period, cells) in roles.period_map.iter().flat_map(|map| map.range(2..)) {
            rotor_periods.push(format!("{} at p{period}", grouped(cells.population())));
        }
        if rotor_periods.len() > 1 {
            figures.push(("periods", rotor_periods.join(", ")));
        }
        figures
    }
}

impl CellRoles {
    /// Takes in another oscillator, which shares no cell with this one.
    fn add(&mut self, other: Self) {
        self.rotor += other.rotor;
        self.stator += other.stator;
        let (Some(map), Some(other_map)) = (&mut self.period_map, other.period_map) else {
            self.period_map = None;
            return;
        };
        for (period, cells) in other_map {
            let known = map.entry(period).or_default();
            *known = known.blended(&cells, Blend::Or);
        }
    }
}

/// Takes the generations of one period in turn.
struct ChangeRecorder {
    latest: StateTree,
    generations: u64,
    change_count: BigUint,
    /// `None` for a spaceship.
    rotor: Option<Tree>,
    /// `None` for a spaceship, and past `most_changes`.
    changes: Option<Vec<CellChange>>,
    most_changes: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CellChange {
    cell: Cell,
    generation: u64,
    /// The exclusive or of the states before and after.
    flipped_bits: u8,
}

impl ChangeRecorder {
    fn new(first: StateTree, stays_put: bool, most_changes: u64) -> Self {
        Self {
            latest: first,
            generations: 0,
            change_count: BigUint::ZERO,
            rotor: stays_put.then(Tree::default),
            changes: stays_put.then(Vec::new),
            most_changes,
        }
    }

    fn add(&mut self, next: StateTree) {
        let changed = self.latest.differences(&next);
        self.change_count += changed.population();
        if let Some(rotor) = &mut self.rotor {
            *rotor = rotor.blended(&changed, Blend::Or);
        }
        match (&mut self.changes, changed.cells()) {
            (Some(changes), Ok(cells)) if self.change_count <= self.most_changes.into() => {
                let is_two_state = self.latest.is_two_state() && next.is_two_state();
                for cell in cells {
                    let state_in = |tree: &StateTree| tree.state(&Point::new(cell.0, cell.1));
                    let flipped_bits = if is_two_state { 1 } else { state_in(&self.latest) ^ state_in(&next) };
                    changes.push(CellChange { cell, generation: self.generations, flipped_bits });
                }
            }
            _ => self.changes = None,
        }
        self.latest = next;
        self.generations += 1;
    }

    fn heat(&self) -> f64 {
        self.change_count.to_f64().unwrap_or(f64::INFINITY) / self.generations as f64
    }

    fn roles(self, anchor: &Point) -> CellRoles {
        let rotor = self.rotor.unwrap_or_default();
        let stator = self.latest.occupied().blended(&rotor, Blend::Subtract);
        let mut roles = CellRoles { rotor: rotor.population(), stator: stator.population(), period_map: None };
        let Some(mut changes) = self.changes else { return roles };

        changes.sort_unstable();
        let mut by_period = BTreeMap::<u64, Vec<Cell>>::new();
        for of_cell in changes.chunk_by(|a, b| a.cell == b.cell) {
            by_period.entry(cell_period(of_cell, self.generations)).or_default().push(of_cell[0].cell);
        }
        let placed = |tree: Tree| Cells { tree: tree.into(), anchor: anchor.clone() };
        let mut map = BTreeMap::new();
        if !stator.is_empty() {
            map.insert(1, placed(stator));
        }
        for (period, cells) in by_period {
            map.insert(period, placed(cells.into_iter().collect()));
        }
        roles.period_map = Some(map);
        roles
    }
}

/// The least period of one cell, given its changes in order over a multiple of that.
fn cell_period(mut changes: &[CellChange], mut period: u64) -> u64 {
    for factor in prime_factors(period.gcd(&(changes.len() as u64))) {
        let (first_part, rest) = changes.split_at(changes.len() / factor as usize);
        let shorter = period / factor;
        let is_repeat = |(a, b): (&CellChange, &CellChange)| {
            b.generation == a.generation + shorter && b.flipped_bits == a.flipped_bits
        };
        let is_back_in_first_state = first_part.iter().fold(0, |bits, change| bits ^ change.flipped_bits) == 0;
        if is_back_in_first_state && changes.iter().zip(rest).all(is_repeat) {
            changes = first_part;
            period = shorter;
        }
    }
    period
}

/// The greatest sum that cycles of numbers ever have as they all turn together, unless finding it is too much work.
///
/// A time's remainders by different primes are independent. So the cycles whose lengths have some prime are added up,
/// the best remainder for that prime is taken for each remainder by the others, and that prime is gone.
fn greatest_sum(mut cycles: Vec<Vec<i64>>, control: &Control) -> Result<Option<i64>> {
    while let Some(prime) = cycles.iter().filter_map(|cycle| prime_factors(cycle.len() as u64).pop()).max() {
        let prime = prime as usize;
        let (joined, others): (Vec<_>, Vec<_>) = cycles.into_iter().partition(|cycle| cycle.len() % prime == 0);
        let mut length = 1;
        for cycle in &joined {
            length = cycle.len().saturating_mul(length / length.gcd(&cycle.len()));
            if length > LONGEST_SUM {
                return Ok(None);
            }
        }
        let mut length_without_prime = length;
        while length_without_prime % prime == 0 {
            length_without_prime /= prime;
        }
        let mut best = vec![i64::MIN; length_without_prime];
        for time in 0..length {
            control.check()?;
            let sum = joined.iter().map(|cycle| cycle[time % cycle.len()]).sum();
            let greatest = &mut best[time % length_without_prime];
            *greatest = (*greatest).max(sum);
        }
        cycles = others;
        cycles.push(best);
    }
    Ok(Some(cycles.iter().flatten().sum()))
}
