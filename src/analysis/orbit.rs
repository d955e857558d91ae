//! Small groups of cells, run alone on the unbounded plane until they return.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Motion;
use super::run::{Time, poll};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::platform::control::Control;
use crate::rule::{Rule, Transition};

/// The cells that one orbit may hold, over all its phases.
const MOST_CELLS: usize = 1 << 21;

pub(super) type Cell = (i64, i64);

pub(super) fn area_of(cells: impl IntoIterator<Item = Cell>) -> Option<Area> {
    cells.into_iter().map(|(x, y)| Area::new(x, y, 1, 1)).reduce(Area::union)
}

/// What every period is a multiple of. Where the background flashes, stored cells mean something else at odd times.
pub(super) fn stride([even, odd]: &[Transition; 2]) -> usize {
    if even == odd { 1 } else { 2 }
}

/// A rule, for lists of cells.
pub(super) struct Physics {
    pub phases: [Transition; 2],
    /// The places in a neighbourhood that the rule depends on, and the centre: each one's offset and bit.
    pub places: Vec<(Cell, usize)>,
}

impl Physics {
    pub(super) fn new(rule: &Rule) -> Self {
        let phases = rule.phases();
        let matters = |bit: usize| {
            let flips = |phase: &Transition, cells| phase.next(cells) != phase.next(cells ^ bit);
            phases.iter().any(|phase| (0..Transition::NEIGHBORHOODS).any(|cells| flips(phase, cells)))
        };
        let places = (0..9).map(|index| ((index % 3 - 1, index / 3 - 1), 256 >> index));
        Self { phases, places: places.filter(|&(_, bit)| bit == Transition::CENTER || matters(bit)).collect() }
    }

    /// The sites that `cell` has a say in, each with the bit that it sets in the site's neighbourhood.
    pub(super) fn influence(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, usize)> {
        self.places.iter().map(move |&((dx, dy), bit)| ((x - dx, y - dy), bit))
    }

    /// The generation after `cells`, sorted.
    pub(super) fn step(&self, cells: &[Cell], is_odd: bool) -> Vec<Cell> {
        let mut sites = FxHashMap::<Cell, usize>::with_capacity_and_hasher(cells.len() * 4, Default::default());
        for (site, bit) in cells.iter().flat_map(|&cell| self.influence(cell)) {
            *sites.entry(site).or_default() |= bit;
        }
        let transition = &self.phases[usize::from(is_odd)];
        let mut next: Vec<_> =
            sites.into_iter().filter(|&(_, near)| transition.next(near)).map(|(site, _)| site).collect();
        next.sort_unstable();
        next
    }
}

/// Every phase of a still life, an oscillator or a spaceship.
#[derive(Debug)]
pub(super) struct Orbit {
    /// Each is sorted. The first is an even generation, and starts with the cell at the origin.
    pub phases: Vec<Vec<Cell>>,
    pub motion: Motion,
    /// Around all the phases.
    pub area: Area,
}

impl Orbit {
    fn new(phases: Vec<Vec<Cell>>, motion: Motion) -> Self {
        let area = area_of(phases.iter().flatten().copied()).unwrap_or(Area::new(0, 0, 0, 0));
        Self { phases, motion, area }
    }

    fn find(shape: &[Cell], horizon: u64, physics: &Physics, control: &Control) -> Result<Option<Self>> {
        let (mut phases, mut held) = (vec![shape.to_vec()], shape.len());
        while phases.len() as u64 <= horizon && held <= MOST_CELLS {
            poll(control)?;
            let period = phases.len();
            let next = physics.step(&phases[period - 1], period % 2 == 0);
            let Some(&(dx, dy)) = next.first() else { break };
            if period % stride(&physics.phases) == 0
                && next.iter().map(|&(x, y)| (x - dx, y - dy)).eq(shape.iter().copied())
            {
                return Ok(Some(Self::new(phases, Motion { period: period as u64, dx, dy })));
            }
            held += next.len();
            phases.push(next);
        }
        Ok(None)
    }
}

/// An orbit in its place.
#[derive(Clone, Debug)]
pub(super) struct Object {
    pub orbit: Arc<Orbit>,
    /// Where the orbit's origin is, at the time when the object was found.
    pub origin: Cell,
}

impl Object {
    /// Cells that have no orbit of their own, taken as they stand.
    pub(super) fn frozen(cells: Vec<Cell>) -> Self {
        Self { orbit: Arc::new(Orbit::new(vec![cells], Motion::STILL)), origin: (0, 0) }
    }

    /// The cells `age` generations after the object was found, or before if it had always been alone.
    pub(super) fn cells_at(&self, age: i64) -> impl Iterator<Item = Cell> {
        let Motion { period, dx, dy } = self.orbit.motion;
        let (laps, phase) = (age.div_euclid(period as i64), age.rem_euclid(period as i64));
        let (left, top) = (self.origin.0 + laps * dx, self.origin.1 + laps * dy);
        self.orbit.phases[phase as usize].iter().map(move |&(x, y)| (left + x, top + y))
    }

    /// Around its first lap.
    pub(super) fn area(&self) -> Area {
        let area = self.orbit.area;
        Area::new(self.origin.0 + area.left, self.origin.1 + area.top, area.width(), area.height())
    }
}

/// Finds objects, running each shape only once.
pub(super) struct Orbits<'a> {
    pub physics: &'a Physics,
    pub control: &'a Control,
    known: FxHashMap<Vec<Cell>, Arc<Orbit>>,
}

impl<'a> Orbits<'a> {
    pub(super) fn new(physics: &'a Physics, control: &'a Control) -> Self {
        Self { physics, control, known: FxHashMap::default() }
    }

    /// The object that cells of an even generation make, if they return within `horizon` generations.
    pub(super) fn object(&mut self, cells: &[Cell], horizon: Time) -> Result<Option<Object>> {
        let Some(&origin) = cells.iter().min() else { return Ok(None) };
        let mut shape: Vec<_> = cells.iter().map(|&(x, y)| (x - origin.0, y - origin.1)).collect();
        shape.sort_unstable();
        if let Some(orbit) = self.known.get(&shape) {
            return Ok((orbit.motion.period <= horizon).then(|| Object { orbit: Arc::clone(orbit), origin }));
        }
        let Some(orbit) = Orbit::find(&shape, horizon, self.physics, self.control)?.map(Arc::new) else {
            return Ok(None);
        };
        self.known.insert(shape, Arc::clone(&orbit));
        Ok(Some(Object { orbit, origin }))
    }
}
