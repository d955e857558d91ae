//! Cutting a pattern into groups that cannot have affected each other.
//!
//! The *envelope* is every cell that was occupied while the pattern was watched. Two cells share a neighbour only if they are
//! within two steps of each other, so parts of the envelope that are further apart ran exactly as they would alone.

use rustc_hash::FxHashMap;

use super::bitmap::Bitmap;
use super::cell_rule::{Cell, StateCell, cells_in, tree_of};
use super::motion::Motion;
use super::orbit::{Object, OrbitFinder};
use super::run::{AnalysisRun, Observation, Time};
use crate::base::error::Result;
use crate::pattern::StateTree;
use crate::platform::control::Control;
use crate::rule::Grid;

/// Cells further apart than this, across or down, have no neighbour in common.
pub(crate) const INTERACTION_RANGE: i64 = 2;
/// Common ash returns in this time.
pub(super) const ASH_PERIOD: u64 = 6;
const VISITS_BETWEEN_POLLS: u64 = 4096;

/// A pattern as objects that each run by themselves.
#[derive(Default)]
pub(super) struct Ash {
    /// When the objects were found: an even time.
    pub found: Time,
    pub objects: Vec<Object>,
    /// On a bounded grid, the groups that need its edges to stay as they are.
    pub held_by_edge: Vec<Vec<StateCell>>,
}

impl Ash {
    /// The objects' age at `time`.
    pub(super) fn age(&self, time: Time) -> i64 {
        time as i64 - self.found as i64
    }

    pub(super) fn tree_at(&self, time: Time) -> StateTree {
        tree_of(self.objects.iter().flat_map(|object| object.cells_at(self.age(time))))
    }

    /// The motion of all the objects as one, if they have the same velocity and return within `longest_period`.
    pub(super) fn whole_motion(&self, longest_period: u64) -> Option<Motion> {
        let mut whole = self.objects.first()?.orbit.motion;
        for object in &self.objects {
            whole = whole.joined(object.orbit.motion, longest_period)?;
        }
        Some(whole)
    }

    pub(super) fn cells_held_by_edge(&self) -> usize {
        self.held_by_edge.iter().map(Vec::len).sum()
    }
}

/// A generation, and an envelope that covers it and the `window` generations that follow it.
pub(super) struct Recording {
    time: Time,
    cells: StateTree,
    envelope: Bitmap,
    window: u64,
}

impl Recording {
    /// Watches a run from an even time, and adds its present cells and those that follow to `envelope`.
    pub(super) fn take(run: &mut AnalysisRun<'_>, window: u64, mut envelope: Bitmap) -> Result<(Self, Observation)> {
        let time = run.now();
        let cells = run.states()?;
        envelope.add(cells.occupied())?;
        let observation = run.watch(window, Some(&mut envelope))?;
        Ok((Self { time, cells, envelope, window: run.now() - time }, observation))
    }

    /// Runs a pattern in a History rule, from an even time and with no marks, and takes its marks as the envelope.
    pub(super) fn from_history(run: &mut AnalysisRun<'_>, window: u64) -> Result<Self> {
        let time = run.now();
        let cells = run.states()?;
        run.advance_to(time + window)?;
        Ok(Self { time, cells, envelope: Bitmap::of(&run.tree()?)?, window })
    }

    /// All the cells as one object.
    pub(super) fn whole(&self, finder: &mut OrbitFinder<'_>) -> Result<Option<Ash>> {
        let object = finder.object(&cells_in(&self.cells)?, self.window)?;
        Ok(object.map(|object| Ash { found: self.time, objects: vec![object], ..Ash::default() }))
    }

    /// The cells of each group on the unbounded plane, whether or not it returns.
    pub(super) fn groups(mut self, control: &Control) -> Result<Vec<Vec<StateCell>>> {
        let states = CellStates::of(&self.cells)?;
        let mut groups = Vec::new();
        for seed in self.cells.occupied().cells()? {
            if self.envelope.remove(seed) {
                groups.push(flood_fill(seed, &states, &mut self.envelope, None, control)?);
            }
        }
        Ok(groups)
    }

    /// The objects; `None` if, on the unbounded plane, some group does not return within the window.
    pub(super) fn separate(&self, grid: Option<Grid>, finder: &mut OrbitFinder<'_>) -> Result<Option<Ash>> {
        let states = CellStates::of(&self.cells)?;
        let mut unvisited = self.envelope.clone();
        let mut ash = Ash { found: self.time, ..Ash::default() };
        for seed in self.cells.occupied().cells()? {
            if !unvisited.remove(seed) {
                continue;
            }
            let group = flood_fill(seed, &states, &mut unvisited, grid, finder.control)?;
            match finder.object(&group, self.window)? {
                Some(object) if grid.is_none() || self.covers(&object, grid) => ash.objects.push(object),
                _ if grid.is_some() => ash.held_by_edge.push(group),
                _ => return Ok(None),
            }
        }
        Ok(Some(ash))
    }

    /// Whether every phase that the object has on the unbounded plane is in the envelope.
    fn covers(&self, object: &Object, grid: Option<Grid>) -> bool {
        let mut cells = (0..object.orbit.motion.period as i64).flat_map(|age| object.cells_at(age));
        cells.all(|(cell, _)| resolve(cell, grid).is_some_and(|cell| self.envelope.contains(cell)))
    }
}

/// A generation in which single cells are quick to look up.
struct CellStates {
    occupied: Bitmap,
    dying: FxHashMap<Cell, u8>,
}

impl CellStates {
    fn of(tree: &StateTree) -> Result<Self> {
        let mut dying = FxHashMap::default();
        if !tree.is_two_state() {
            dying.extend(cells_in(tree)?.into_iter().filter(|&(_, state)| state > 1));
        }
        Ok(Self { occupied: Bitmap::of(tree.occupied())?, dying })
    }

    fn get(&self, cell: Cell) -> Option<u8> {
        self.occupied.contains(cell).then(|| self.dying.get(&cell).copied().unwrap_or(1))
    }
}

/// Removes the part of the envelope around `seed` from `unvisited`, and returns its cells that have `states`.
///
/// Positions run on past a grid's joined edge, so that an object that lies across it keeps its shape.
fn flood_fill(
    seed: Cell,
    states: &CellStates,
    unvisited: &mut Bitmap,
    grid: Option<Grid>,
    control: &Control,
) -> Result<Vec<StateCell>> {
    let mut pending = vec![seed];
    let mut group = Vec::new();
    let mut visits = 0;
    while let Some((x, y)) = pending.pop() {
        if visits % VISITS_BETWEEN_POLLS == 0 {
            control.check()?;
        }
        visits += 1;
        if let Some(state) = resolve((x, y), grid).and_then(|cell| states.get(cell)) {
            group.push(((x, y), state));
        }
        for dy in -INTERACTION_RANGE..=INTERACTION_RANGE {
            for dx in -INTERACTION_RANGE..=INTERACTION_RANGE {
                let near = (x + dx, y + dy);
                let Some(cell) = resolve(near, grid) else { continue };
                if unvisited.remove(cell) {
                    pending.push(near);
                }
            }
        }
    }
    Ok(group)
}

/// The cell that a position stands for, if there is one.
fn resolve((x, y): Cell, grid: Option<Grid>) -> Option<Cell> {
    match grid {
        Some(grid) => grid.resolve(x, y),
        None => Some((x, y)),
    }
}
