//! Stepping short lists of cells on the unbounded plane, without an engine.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::geometry::Area;
use crate::rule::Transition;

pub(super) type Cell = (i64, i64);

pub(super) fn area_of(cells: impl IntoIterator<Item = Cell>) -> Option<Area> {
    cells.into_iter().map(|(x, y)| Area::new(x, y, 1, 1)).reduce(Area::union)
}

/// What every period is a multiple of. Where the background flashes, stored cells mean something else at odd times.
pub(super) fn period_unit([even, odd]: &[Transition; 2]) -> usize {
    if even == odd { 1 } else { 2 }
}

/// A rule, in the form that steps lists of cells.
pub(super) struct CellRule {
    /// For even and for odd generations.
    pub phases: [Transition; 2],
    /// The centre and the neighbours that the rule depends on: each one's offset, and its bit in a transition's index.
    pub neighborhood: Vec<(Cell, usize)>,
}

impl CellRule {
    pub(super) fn new(rule: Transition) -> Self {
        let phases = rule.phases();
        let mut neighborhood = Vec::new();
        for index in 0..9 {
            let offset = (index % 3 - 1, index / 3 - 1);
            let bit = 256 >> index;
            if bit == Transition::CENTER || phases.iter().any(|phase| depends_on(phase, bit)) {
                neighborhood.push((offset, bit));
            }
        }
        Self { phases, neighborhood }
    }

    pub(super) fn period_unit(&self) -> usize {
        period_unit(&self.phases)
    }

    /// `None` if the rule ignores that neighbour.
    pub(super) fn bit_at(&self, offset: Cell) -> Option<usize> {
        self.neighborhood.iter().find(|&&(neighbor, _)| neighbor == offset).map(|&(_, bit)| bit)
    }

    /// The sites whose neighbourhoods hold a cell, each with the bit that the cell sets there.
    pub(super) fn influence(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, usize)> {
        self.neighborhood.iter().map(move |&((dx, dy), bit)| ((x - dx, y - dy), bit))
    }

    /// The generation after `cells`, sorted.
    pub(super) fn step(&self, cells: &[Cell], is_odd: bool) -> Vec<Cell> {
        self.step_wrapped(cells, is_odd, |site| site)
    }

    /// As [`Self::step`], on a surface where `wrap` gives the cell that a position stands for.
    pub(super) fn step_wrapped(&self, cells: &[Cell], is_odd: bool, wrap: impl Fn(Cell) -> Cell) -> Vec<Cell> {
        let mut sites = FxHashMap::<Cell, usize>::with_capacity_and_hasher(cells.len() * 4, FxBuildHasher);
        for &cell in cells {
            for (site, bit) in self.influence(cell) {
                *sites.entry(wrap(site)).or_default() |= bit;
            }
        }
        let transition = &self.phases[usize::from(is_odd)];
        let mut next = Vec::new();
        for (site, live_neighbors) in sites {
            if transition.next(live_neighbors) {
                next.push(site);
            }
        }
        next.sort_unstable();
        next
    }
}

fn depends_on(transition: &Transition, bit: usize) -> bool {
    (0..Transition::NEIGHBORHOODS).any(|cells| transition.next(cells) != transition.next(cells ^ bit))
}
