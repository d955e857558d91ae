//! Catagolue's canonical codes for objects, and the names that people know them by.

use super::cell_rule::{Cell, CellRule, StateCell, area_of, positions};
use super::motion::Motion;
use crate::format::apgcode::wechsler;
use crate::rule::{Rule, Transition};

/// An object has only an `ov_` code if a phase has more cells than this, or is wider or taller.
pub(super) const MOST_CELLS: usize = 10_000;
/// Likewise if its phases have more cells than this between them.
pub(super) const MOST_CELLS_IN_ALL: usize = 1 << 20;

/// A linear map of the plane, row by row.
type Symmetry = [i64; 4];

/// Gives codes and names to the objects of one rule.
pub(super) struct ApgcodeEncoder {
    symmetries: Vec<Symmetry>,
    period_unit: usize,
    states: u16,
    is_life: bool,
}

impl ApgcodeEncoder {
    pub(super) fn new(rule: &Rule, cell_rule: &CellRule) -> Self {
        let is_life = rule.without_grid() == Rule::default();
        Self {
            symmetries: symmetries(cell_rule),
            period_unit: cell_rule.period_unit(),
            states: cell_rule.states,
            is_life,
        }
    }

    /// The shortest encoding of any phase in any orientation, and of those the first in ASCII order. `phases` start at
    /// an even generation.
    pub(super) fn code(&self, phases: &[Vec<StateCell>], motion: Motion) -> String {
        let population = phases.first().map_or(0, Vec::len);
        let cells_in_all: usize = phases.iter().map(Vec::len).sum();
        if cells_in_all > MOST_CELLS_IN_ALL || !phases.iter().all(|phase| is_small(phase)) {
            return oversized(population, motion);
        }
        let mut best: Option<String> = None;
        for phase in phases.iter().step_by(self.period_unit) {
            for &symmetry in &self.symmetries {
                let image: Vec<_> = phase.iter().map(|&(cell, state)| (apply(symmetry, cell), state)).collect();
                let encoding = wechsler(&image, self.states);
                if best.as_ref().is_none_or(|best| (encoding.len(), &encoding) < (best.len(), best)) {
                    best = Some(encoding);
                }
            }
        }
        format!("x{}_{}", class(population, motion), best.unwrap_or_default())
    }

    /// The same code is another object in another rule, so only Life has names.
    pub(super) fn name(&self, code: &str) -> Option<&'static str> {
        if !self.is_life {
            return None;
        }
        names().find(|&(known, _)| known == code).map(|(_, name)| name)
    }
}

fn is_small(phase: &[StateCell]) -> bool {
    let side = area_of(positions(phase)).map_or(0, |area| area.width().max(area.height()));
    phase.len() <= MOST_CELLS && side <= MOST_CELLS as i64
}

/// Each well-known object's code and name.
pub(super) fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The code of an object that is too large to encode.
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
fn symmetries(rule: &CellRule) -> Vec<Symmetry> {
    let is_hexagonal = rule.neighborhood.len() == 7 && rule.bit_at((1, -1)).is_none() && rule.bit_at((-1, 1)).is_none();
    let mut symmetries = Vec::new();
    // Every matrix whose entries are -1, 0 or 1, as the digits of a number in base 3.
    for number in 0..81 {
        let candidate = [1, 3, 9, 27].map(|place| number / place % 3 - 1);
        if keeps_lengths(candidate, is_hexagonal) && keeps_rule(candidate, rule) {
            symmetries.push(candidate);
        }
    }
    symmetries
}

fn keeps_lengths(symmetry: Symmetry, is_hexagonal: bool) -> bool {
    let squared_length = |(x, y): Cell| if is_hexagonal { x * x + y * y - x * y } else { x * x + y * y };
    [(1, 0), (0, 1), (1, 1)].into_iter().all(|cell| squared_length(apply(symmetry, cell)) == squared_length(cell))
}

fn keeps_rule(symmetry: Symmetry, rule: &CellRule) -> bool {
    let mut moved_bits = Vec::new();
    for &(offset, from) in &rule.neighborhood {
        let Some(to) = rule.bit_at(apply(symmetry, offset)) else { return false };
        moved_bits.push((from, to));
    }
    (0..Transition::NEIGHBORHOODS).all(|cells| {
        let image = moved_bits.iter().filter(|&&(from, _)| cells & from != 0).map(|&(_, to)| to).sum();
        rule.phases.iter().all(|phase| phase.next(cells) == phase.next(image))
    })
}
