//! Catagolue's canonical codes for objects, and the names that people know them by.

use super::Motion;
use super::orbit::{Cell, Physics, area_of, stride};
use crate::format::apgcode::wechsler;
use crate::rule::{Rule, Transition};

/// An object has only an `ov_` code if a phase has more cells than this, or is wider or taller.
pub(super) const MOST_CELLS: usize = 10_000;
/// Likewise if its phases have more cells than this between them.
pub(super) const MOST_CELLS_IN_ALL: usize = 1 << 20;

/// A linear map of the plane, row by row.
type Symmetry = [i64; 4];

/// Spells the objects of one rule.
pub(super) struct Speller {
    symmetries: Vec<Symmetry>,
    stride: usize,
    is_life: bool,
}

impl Speller {
    pub(super) fn new(rule: &Rule, physics: &Physics) -> Self {
        let is_life = rule.with_grid(None) == Rule::default();
        Self { symmetries: symmetries(physics), stride: stride(&physics.phases), is_life }
    }

    /// The shortest spelling of any phase in any orientation, and of those the first in ASCII order. `phases` start at
    /// an even generation.
    pub(super) fn code(&self, phases: &[Vec<Cell>], motion: Motion) -> String {
        let population = phases.first().map_or(0, Vec::len);
        let is_small = |phase: &Vec<Cell>| {
            let side = area_of(phase.iter().copied()).map_or(0, |area| area.width().max(area.height()));
            phase.len() <= MOST_CELLS && side <= MOST_CELLS as i64
        };
        if !phases.iter().all(is_small) || phases.iter().map(Vec::len).sum::<usize>() > MOST_CELLS_IN_ALL {
            return oversized(population, motion);
        }
        let spellings = phases.iter().step_by(self.stride).flat_map(|phase| {
            self.symmetries
                .iter()
                .map(|&symmetry| wechsler(&phase.iter().map(|&cell| apply(symmetry, cell)).collect::<Vec<_>>()))
        });
        let best = spellings.min_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
        format!("x{}_{}", class(population, motion), best.unwrap_or_default())
    }

    /// The same code is another object in another rule, so only Life has names.
    pub(super) fn name(&self, code: &str) -> Option<&'static str> {
        names().find(|&(known, _)| self.is_life && known == code).map(|(_, name)| name)
    }
}

pub(super) fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The code of an object that is too large to spell.
pub(super) fn oversized(population: impl ToString, motion: Motion) -> String {
    format!("ov_{}", class(population, motion))
}

fn class(population: impl ToString, motion: Motion) -> String {
    match motion.period {
        period if motion.moves() => format!("q{period}"),
        1 => format!("s{}", population.to_string()),
        period => format!("p{period}"),
    }
}

fn apply([a, b, c, d]: Symmetry, (x, y): Cell) -> Cell {
    (a * x + b * y, c * x + d * y)
}

/// The turns and reflections, of the square grid or of the hexagonal one, that leave the rule as it is.
fn symmetries(physics: &Physics) -> Vec<Symmetry> {
    let bit_at = |cell: Cell| physics.places.iter().find(|place| place.0 == cell).map(|place| place.1);
    let is_hexagonal = physics.places.len() == 7 && bit_at((1, -1)).or(bit_at((-1, 1))).is_none();
    let keeps_lengths = |symmetry: Symmetry| {
        let length = |(x, y): Cell| x * x + y * y - i64::from(is_hexagonal) * x * y;
        [(1, 0), (0, 1), (1, 1)].into_iter().all(|cell| length(apply(symmetry, cell)) == length(cell))
    };
    let keeps_rule = |symmetry: Symmetry| {
        let moves = physics.places.iter().map(|&(cell, bit)| Some((bit, bit_at(apply(symmetry, cell))?)));
        moves.collect::<Option<Vec<_>>>().is_some_and(|moves| {
            (0..Transition::NEIGHBORHOODS).all(|cells| {
                let image = moves.iter().filter(|&&(from, _)| cells & from != 0).map(|&(_, to)| to).sum();
                physics.phases.iter().all(|phase| phase.next(cells) == phase.next(image))
            })
        })
    };
    let candidates = (0..81).map(|number: i64| [1, 3, 9, 27].map(|place| number / place % 3 - 1));
    candidates.filter(|&symmetry| keeps_lengths(symmetry) && keeps_rule(symmetry)).collect()
}
