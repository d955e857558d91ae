//! What the fronts of one velocity leave between themselves and the source.
//!
//! A stream repeats along its length, so it is studied wrapped around a cylinder, where it has no ends.

use num_integer::Integer;

use super::proof::Front;
use super::sorted_cells::SortedCells;
use super::sweep::dot;
use crate::analysis::cell_rule::{Cell, StateCell, moved, positions};
use crate::analysis::motion::Motion;
use crate::analysis::orbit::{Object, Orbit, OrbitFinder};
use crate::analysis::primes::prime_factors;
use crate::analysis::run::is_flipping;
use crate::analysis::separate::ASH_PERIOD;
use crate::analysis::split::split_wrapped;
use crate::base::error::Result;
use crate::rule::Family;

/// A cylinder is at least this far around, so that an object does not meet itself on it.
const LEAST_CIRCUMFERENCE: i64 = 256;
/// The cells that a cylinder may hold, over all its phases.
const MOST_CELLS: usize = 1 << 22;

pub(super) struct Stream {
    /// One repeat, wrapped by `spacing`.
    cells: SortedCells,
    spacing: Cell,
    /// How many repeats are added in each lag.
    repeats: u64,
    /// How its fronts move over the plane in a lag.
    pub motion: Motion,
}

/// A stream around a cylinder, as separate objects that all move with its fronts.
pub(super) struct StreamObjects {
    pub objects: Vec<Object>,
    /// How many of the stream's repeats they make.
    repeats: u64,
    circumference: Cell,
}

impl Stream {
    /// `source` is the source's motion in a lag. `None` if the fronts with this step are only debris.
    pub(super) fn behind(fronts: &[Front], step: Cell, source: Motion, family: &Family) -> Option<Self> {
        let changes = fronts.iter().filter(|front| front.step == step).flat_map(|front| front.change.iter());
        let cells = SortedCells::xor_of(changes.map(|(cell, state)| (wrap(cell, step), state)));
        if cells.is_empty() {
            return None;
        }
        let motion = Motion { period: source.period, dx: source.dx + step.0, dy: source.dy + step.1 };
        let mut stream = Self { cells, spacing: step, repeats: 1, motion };
        for factor in prime_factors(step.0.gcd(&step.1).unsigned_abs()) {
            stream.shorten(factor, family);
        }
        Some(stream)
    }

    /// Divides the spacing by `factor`, if the cells repeat that often.
    fn shorten(&mut self, factor: u64, family: &Family) {
        let spacing = (self.spacing.0 / factor as i64, self.spacing.1 / factor as i64);
        let moved = self.cells.moved(spacing);
        let wrapped = SortedCells::xor_of(moved.iter().map(|(cell, state)| (wrap(cell, self.spacing), state)));
        if wrapped == self.cells && !is_flipping(family, spacing) {
            self.cells = SortedCells::xor_of(self.cells.iter().filter(|&(cell, _)| wrap(cell, spacing) == cell));
            self.spacing = spacing;
            self.repeats *= factor;
        }
    }

    /// One repeat, cut where the stream has its widest gap.
    pub(super) fn sample(&self) -> SortedCells {
        SortedCells::xor_of(unwrap(&Vec::from_iter(self.cells.iter()), self.spacing))
    }

    /// Its objects. `None` if it is all of a piece, as a wick is, or if they move otherwise than
    /// its fronts, which are then making or destroying them.
    pub(super) fn objects(&self, finder: &mut OrbitFinder<'_>) -> Result<Option<StreamObjects>> {
        let (dx, dy) = self.spacing;
        let repeats = 2 + LEAST_CIRCUMFERENCE / dx.abs().max(dy.abs());
        let circumference = (dx * repeats, dy * repeats);
        let mut cells = Vec::new();
        for repeat in 0..repeats {
            cells.extend(self.cells.moved((dx * repeat, dy * repeat)).iter());
        }
        let Some(orbit) = self.orbit(sorted_around(cells, circumference), circumference, finder)? else {
            return Ok(None);
        };

        let mut objects = Vec::new();
        for part in split_wrapped(&orbit, |cell| wrap(cell, circumference), finder.rule, finder.control)? {
            match finder.object(&unwrap(&part, circumference), orbit.motion.period)? {
                Some(object) if object.orbit.motion.has_velocity_of(self.motion) => objects.push(object),
                _ => return Ok(None),
            }
        }
        Ok(Some(StreamObjects { objects, repeats: repeats as u64, circumference }))
    }

    /// Runs cells on a cylinder until they return, moved at the velocity of the fronts.
    fn orbit(&self, cells: Vec<StateCell>, circumference: Cell, finder: &OrbitFinder<'_>) -> Result<Option<Orbit>> {
        let mut cells_in_all = cells.len();
        let mut phases = vec![cells];
        for period in 1..=self.motion.period {
            finder.control.check()?;
            let last = phases.len() - 1;
            let next = finder.rule.step_wrapped(&phases[last], last % 2 == 1, |cell| wrap(cell, circumference));
            if period % finder.rule.period_unit() as u64 == 0
                && let Some(motion) = self.motion.within(period)
                && next
                    == sorted_around(phases[0].iter().map(|&cell| moved(cell, (motion.dx, motion.dy))), circumference)
            {
                return Ok(Some(Orbit::new(phases, motion)));
            }
            cells_in_all += next.len();
            // Noticing common ash saves running a puffer's trail through the puffer's whole period.
            let is_ash_at_rest = period == ASH_PERIOD && next == phases[0];
            if next.is_empty() || (is_ash_at_rest && self.motion.moves()) || cells_in_all > MOST_CELLS {
                break;
            }
            phases.push(next);
        }
        Ok(None)
    }

    /// How many objects of a kind are added in `period` generations, if `count` of them are among `objects` and the
    /// answer is whole.
    pub(super) fn added_in(&self, period: u64, count: usize, objects: &StreamObjects) -> Option<u64> {
        let added = count as u128 * u128::from(self.repeats) * u128::from(period);
        let (whole, rest) = added.div_rem(&(u128::from(objects.repeats) * u128::from(self.motion.period)));
        if rest == 0 { u64::try_from(whole).ok() } else { None }
    }
}

impl StreamObjects {
    /// Whether the stream looks the same after a period to something that moves in this way.
    pub(super) fn repeats_with(&self, motion: Motion) -> bool {
        let at = |age| self.objects.iter().flat_map(move |object| object.cells_at(age));
        let expected = at(0).map(|cell| moved(cell, (motion.dx, motion.dy)));
        sorted_around(expected, self.circumference) == sorted_around(at(motion.period as i64), self.circumference)
    }
}

/// Moves a cell by a multiple of `circumference`, into the band that runs from the origin to there.
fn wrap(cell: Cell, circumference: Cell) -> Cell {
    let (along, around) = (dot(cell, circumference), dot(circumference, circumference));
    // Most cells are there already, and division is slow.
    if (0..around).contains(&along) {
        return cell;
    }
    let turns = along.div_euclid(around) as i64;
    (cell.0 - turns * circumference.0, cell.1 - turns * circumference.1)
}

fn sorted_around(cells: impl IntoIterator<Item = StateCell>, circumference: Cell) -> Vec<StateCell> {
    let mut wrapped: Vec<_> = cells.into_iter().map(|(cell, state)| (wrap(cell, circumference), state)).collect();
    wrapped.sort_unstable();
    wrapped
}

/// Wrapped cells in the same order, laid flat by cutting the cylinder at the widest gap between them.
fn unwrap(cells: &[StateCell], circumference: Cell) -> Vec<StateCell> {
    let mut distances: Vec<_> = positions(cells).map(|cell| dot(cell, circumference)).collect();
    distances.sort_unstable();
    if let Some(&first) = distances.first() {
        distances.push(first + dot(circumference, circumference));
    }
    let last_before_gap = distances.windows(2).max_by_key(|pair| pair[1] - pair[0]).map_or(0, |pair| pair[0]);
    let laid_flat = |&cell: &StateCell| {
        let is_before_gap = dot(cell.0, circumference) <= last_before_gap;
        if is_before_gap { moved(cell, circumference) } else { cell }
    };
    cells.iter().map(laid_flat).collect()
}
