//! Small groups of cells, run alone on the unbounded plane until they return.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cell_rule::{Cell, CellRule, StateCell, area_of, moved, positions};
use super::motion::Motion;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::platform::control::Control;

/// The cells that one orbit may hold, over all its phases.
const MOST_CELLS: usize = 1 << 21;

/// Every phase of a still life, an oscillator or a spaceship.
#[derive(Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Orbit {
    /// Each is sorted, and the first is an even generation.
    pub phases: Vec<Vec<StateCell>>,
    pub motion: Motion,
    /// Around all the phases.
    pub area: Area,
}

impl Orbit {
    pub(super) fn new(phases: Vec<Vec<StateCell>>, motion: Motion) -> Self {
        let area = area_of(positions(phases.iter().flatten())).unwrap_or(Area::new(0, 0, 0, 0));
        Self { phases, motion, area }
    }

    /// `shape` is sorted, and starts with the cell at the origin.
    fn find(shape: &[StateCell], longest_period: u64, rule: &CellRule, control: &Control) -> Result<Option<Self>> {
        let mut phases = vec![shape.to_vec()];
        let mut cells_in_all = shape.len();
        while phases.len() as u64 <= longest_period && cells_in_all <= MOST_CELLS {
            control.check()?;
            let period = phases.len();
            let last = period - 1;
            let next = rule.step(&phases[last], last % 2 == 1);
            let Some(&((dx, dy), _)) = next.first() else { break };
            let next_shape = next.iter().map(|&cell| moved(cell, (-dx, -dy)));
            if period % rule.period_unit() == 0 && next_shape.eq(shape.iter().copied()) {
                return Ok(Some(Self::new(phases, Motion { period: period as u64, dx, dy })));
            }
            cells_in_all += next.len();
            phases.push(next);
        }
        Ok(None)
    }
}

/// An orbit in its place.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Object {
    pub orbit: Arc<Orbit>,
    /// Where the orbit's origin is, at the time when the object was found.
    pub origin: Cell,
}

impl Object {
    /// Cells that have no orbit of their own, taken as they stand.
    pub(super) fn motionless(cells: Vec<StateCell>) -> Self {
        Self { orbit: Arc::new(Orbit::new(vec![cells], Motion::STILL)), origin: (0, 0) }
    }

    /// The cells `age` generations after the object was found, or before if it had always been alone.
    pub(super) fn cells_at(&self, age: i64) -> impl Iterator<Item = StateCell> {
        let Motion { period, dx, dy } = self.orbit.motion;
        let periods = age.div_euclid(period as i64);
        let phase = age.rem_euclid(period as i64);
        let left = self.origin.0 + periods * dx;
        let top = self.origin.1 + periods * dy;
        self.orbit.phases[phase as usize].iter().map(move |&cell| moved(cell, (left, top)))
    }

    /// Around its first period.
    pub(super) fn area(&self) -> Area {
        let area = self.orbit.area;
        Area::new(self.origin.0 + area.left, self.origin.1 + area.top, area.width(), area.height())
    }
}

/// Finds objects, running each shape only once.
pub(super) struct OrbitFinder<'a> {
    pub rule: &'a CellRule,
    pub control: &'a Control,
    known: FxHashMap<Vec<StateCell>, Arc<Orbit>>,
}

impl<'a> OrbitFinder<'a> {
    pub(super) fn new(rule: &'a CellRule, control: &'a Control) -> Self {
        Self { rule, control, known: FxHashMap::default() }
    }

    /// The object that cells of an even generation make, if they return within `longest_period` generations.
    pub(super) fn object(&mut self, cells: &[StateCell], longest_period: u64) -> Result<Option<Object>> {
        let Some(origin) = positions(cells).min() else { return Ok(None) };
        let mut shape: Vec<_> = cells.iter().map(|&cell| moved(cell, (-origin.0, -origin.1))).collect();
        shape.sort_unstable();
        if let Some(orbit) = self.known.get(&shape) {
            return Ok((orbit.motion.period <= longest_period).then(|| Object { orbit: Arc::clone(orbit), origin }));
        }
        let Some(orbit) = Orbit::find(&shape, longest_period, self.rule, self.control)? else { return Ok(None) };
        let orbit = Arc::new(orbit);
        self.known.insert(shape, Arc::clone(&orbit));
        Ok(Some(Object { orbit, origin }))
    }
}
