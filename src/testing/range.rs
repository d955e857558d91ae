//! The naive reference for Larger than Life and HROT.

use rustc_hash::FxHashMap;

use super::reference::StateField;
use crate::rule::range::RangeRule;
use crate::rule::{Grid, Topology};

pub(super) fn next_generation(field: &StateField, rule: &RangeRule, grid: Option<Grid>, is_odd: bool) -> StateField {
    // Under B0 the stored cells are those that differ from the background.
    let background_of = |is_odd: bool| u8::from(rule.fills_empty_space() && (is_odd || !rule.alternates));
    let background = background_of(is_odd);
    let reach = rule.reach as i32;
    let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
    let weights: Vec<_> = offsets.map(|(x, y)| (x, y, rule.weight(x, y))).filter(|&(.., weight)| weight != 0).collect();
    let background_sum = weights.iter().map(|&(.., weight)| i64::from(weight)).sum::<i64>() * rule.value(background);

    // Each stored cell changes the sum of every cell that has it as a neighbour.
    let mut sums: FxHashMap<_, _> = field.keys().map(|&cell| (cell, background_sum)).collect();
    for (&(x, y), &state) in field {
        let change = rule.value(state ^ background) - rule.value(background);
        if change == 0 {
            continue;
        }
        for &(across, down, weight) in &weights {
            for (is_flipped, down) in [(false, down), (true, -down)] {
                if let Some(cell) = wrap(x - i64::from(across), y - i64::from(down), grid)
                    && rule.is_flipped(cell.0, cell.1, grid) == is_flipped
                {
                    *sums.entry(cell).or_insert(background_sum) += i64::from(weight) * change;
                }
            }
        }
    }

    let mut next = StateField::default();
    for (cell, sum) in sums {
        let state = field.get(&cell).copied().unwrap_or(0) ^ background;
        let next_state = match state {
            0 | 1 if rule.lives(state == 1, sum) => 1,
            0 => 0,
            _ => ((u16::from(state) + 1) % rule.states) as u8,
        };
        let stored = next_state ^ background_of(!is_odd);
        if stored != 0 {
            next.insert(cell, stored);
        }
    }
    next
}

/// The cell of the grid that stands at any position.
fn wrap(x: i64, y: i64, grid: Option<Grid>) -> Option<(i64, i64)> {
    let Some(grid) = grid else { return Some((x, y)) };
    let area = grid.area();
    if grid.topology == Topology::Plane {
        return area.contains(x, y).then_some((x, y));
    }
    Some((area.left + (x - area.left).rem_euclid(area.width()), area.top + (y - area.top).rem_euclid(area.height())))
}
