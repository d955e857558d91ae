//! The naive reference, which follows each rule's definition cell by cell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::range;
use crate::base::geometry::Point;
use crate::pattern::{Pattern, StateTree};
use crate::rule::{CENTER, Family, Rule, Square};

/// The state of each occupied cell.
pub(super) type StateField = FxHashMap<(i64, i64), u8>;

/// The pattern `generations` later. Every engine is compared with this.
pub(crate) fn reference(pattern: &Pattern, generations: u64) -> Pattern {
    let rule = &pattern.rule;
    let tree = pattern.cells.tree_at(&Point::default());
    let mut field: StateField = tree.cells().unwrap().map(|(x, y, state)| ((x, y), state)).collect();
    let mut is_odd = pattern.generation.bit(0);
    for _ in 0..generations {
        field = match rule.family() {
            Family::Range(counts) => range::next_generation(&field, counts, rule.grid(), is_odd),
            _ => next_generation(&field, rule, is_odd),
        };
        is_odd = !is_odd;
    }
    let tree: StateTree = field.into_iter().map(|((x, y), state)| (x, y, state)).collect();
    Pattern { cells: tree.into(), generation: &pattern.generation + generations, ..pattern.clone() }
}

fn next_generation(field: &StateField, rule: &Rule, is_odd: bool) -> StateField {
    let next_state = definition(rule.family(), is_odd);
    let resolve = |(x, y)| match rule.grid() {
        Some(grid) => grid.resolve(x, y),
        None => Some((x, y)),
    };
    let mut candidates = FxHashSet::default();
    for &cell in field.keys() {
        candidates.extend(square_about(cell).into_iter().filter_map(resolve));
    }
    if next_state(&[0; 9]) != 0 {
        let area = rule.grid().unwrap().area();
        candidates.extend((area.top..area.bottom).flat_map(|y| (area.left..area.right).map(move |x| (x, y))));
    }
    let mut next = StateField::default();
    for cell in candidates {
        let state_at = |position| resolve(position).and_then(|near| field.get(&near).copied()).unwrap_or(0);
        let state = next_state(&square_about(cell).map(state_at));
        if state != 0 {
            next.insert(cell, state);
        }
    }
    next
}

/// The next state of the centre of a square, under a rule that looks no further.
pub(crate) fn definition(family: &Family, is_odd: bool) -> Box<dyn Fn(&Square) -> u8 + '_> {
    match family {
        Family::TwoState(rule) => {
            let transition = rule.phases()[usize::from(is_odd)];
            Box::new(move |square| transition.next(live_cells(square, |state| state == 1)).into())
        }
        Family::Generations(rule) => Box::new(|square| {
            rule.next_state(square[CENTER], rule.transition.next(live_cells(square, |state| state == 1)))
        }),
        Family::Marked(rule) => Box::new(|square| {
            let center = square[CENTER];
            let lives = rule.transition.next(live_cells(square, |state| rule.counts_as_alive(center, state)));
            let neighbors = &rule.neighborhood.inputs()[1..];
            rule.next_state(center, lives, neighbors.iter().fold(0, |set, &index| set | 1 << square[index]))
        }),
        Family::Table(rule) => Box::new(|square| rule.diagram.next(square)),
        Family::Range(_) => panic!("a range rule looks beyond the square"),
    }
}

/// Numbered as in [`crate::rule::Transition`].
fn live_cells(square: &Square, is_alive: impl Fn(u8) -> bool) -> usize {
    square.iter().fold(0, |cells, &state| cells << 1 | usize::from(is_alive(state)))
}

/// The 3x3 positions about a cell, in reading order.
fn square_about((x, y): (i64, i64)) -> [(i64, i64); 9] {
    std::array::from_fn(|index| (x + index as i64 % 3 - 1, y + index as i64 / 3 - 1))
}
