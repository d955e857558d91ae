//! Stepping short lists of cells on the unbounded plane, without an engine.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::pattern::{StateTree, Tree};
use crate::rule::{Family, Rule, Transition};

pub(super) type Cell = (i64, i64);
/// An occupied cell and its state. Only state 1 is alive, and any higher one is dying.
pub(crate) type StateCell = (Cell, u8);

pub(crate) fn positions<'a>(cells: impl IntoIterator<Item = &'a StateCell>) -> impl Iterator<Item = Cell> {
    cells.into_iter().map(|&(cell, _)| cell)
}

pub(crate) fn moved(((x, y), state): StateCell, (dx, dy): Cell) -> StateCell {
    ((x + dx, y + dy), state)
}

pub(crate) fn tree_of(cells: impl IntoIterator<Item = StateCell>) -> StateTree {
    let cells: Vec<_> = cells.into_iter().collect();
    // Leaves of bits are much quicker to build than leaves of states.
    if cells.iter().all(|&(_, state)| state == 1) {
        return Tree::from_iter(positions(&cells)).into();
    }
    cells.into_iter().map(|((x, y), state)| (x, y, state)).collect()
}

pub(crate) fn cells_in(tree: &StateTree) -> Result<Vec<StateCell>> {
    if tree.is_two_state() {
        return Ok(tree.occupied().cells()?.map(|cell| (cell, 1)).collect());
    }
    Ok(tree.cells()?.map(|(x, y, state)| ((x, y), state)).collect())
}

pub(super) fn area_of(cells: impl IntoIterator<Item = Cell>) -> Option<Area> {
    cells.into_iter().map(|(x, y)| Area::new(x, y, 1, 1)).reduce(Area::union)
}

/// What every period is a multiple of. Where the background flashes, stored cells mean something else at odd times.
pub(super) fn period_unit([even, odd]: &[Transition; 2]) -> usize {
    if even == odd { 1 } else { 2 }
}

/// A two-state or Generations rule on the 3x3 neighbourhood, in the form that steps lists of cells.
pub(super) struct CellRule {
    /// For even and for odd generations.
    pub phases: [Transition; 2],
    /// The centre and the neighbours that the rule depends on: each one's offset, and its bit in a transition's index.
    pub neighborhood: Vec<(Cell, usize)>,
    pub states: u16,
}

impl CellRule {
    /// `None` for any other kind of rule.
    pub(super) fn of(rule: &Rule) -> Option<Self> {
        let phases = match rule.family() {
            Family::TwoState(transition) => transition.phases(),
            Family::Generations(generations) => generations.transition.phases(),
            _ => return None,
        };
        let mut neighborhood = Vec::new();
        for index in 0..9 {
            let offset = (index % 3 - 1, index / 3 - 1);
            let bit = 256 >> index;
            if bit == Transition::CENTER || phases.iter().any(|phase| depends_on(phase, bit)) {
                neighborhood.push((offset, bit));
            }
        }
        Some(Self { phases, neighborhood, states: rule.states() })
    }

    pub(super) fn period_unit(&self) -> usize {
        period_unit(&self.phases)
    }

    /// `None` if the rule ignores that neighbour.
    pub(super) fn bit_at(&self, offset: Cell) -> Option<usize> {
        self.neighborhood.iter().find(|&&(neighbor, _)| neighbor == offset).map(|&(_, bit)| bit)
    }

    /// The sites whose neighbourhoods hold a cell, each with the bit that the cell sets there if it is alive.
    pub(super) fn influence(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, usize)> {
        self.neighborhood.iter().map(move |&((dx, dy), bit)| ((x - dx, y - dy), bit))
    }

    /// The generation after `cells`, sorted.
    pub(super) fn step(&self, cells: &[StateCell], is_odd: bool) -> Vec<StateCell> {
        self.step_wrapped(cells, is_odd, |site| site)
    }

    /// As [`Self::step`], on a surface where `wrap` gives the cell that a position stands for.
    pub(super) fn step_wrapped(
        &self,
        cells: &[StateCell],
        is_odd: bool,
        wrap: impl Fn(Cell) -> Cell,
    ) -> Vec<StateCell> {
        // The live neighbours of each site, and its own state.
        let mut sites = FxHashMap::<Cell, (usize, u8)>::with_capacity_and_hasher(cells.len() * 4, FxBuildHasher);
        for &(cell, state) in cells {
            sites.entry(wrap(cell)).or_default().1 = state;
            if state == 1 {
                for (site, bit) in self.influence(cell) {
                    sites.entry(wrap(site)).or_default().0 |= bit;
                }
            }
        }
        let transition = &self.phases[usize::from(is_odd)];
        let mut next = Vec::new();
        for (site, (live_neighbors, state)) in sites {
            if state <= 1 && transition.next(live_neighbors) {
                next.push((site, 1));
            } else if state > 0 && u16::from(state) + 1 < self.states {
                next.push((site, state + 1));
            }
        }
        next.sort_unstable();
        next
    }
}

fn depends_on(transition: &Transition, bit: usize) -> bool {
    (0..Transition::NEIGHBORHOODS).any(|cells| transition.next(cells) != transition.next(cells ^ bit))
}
