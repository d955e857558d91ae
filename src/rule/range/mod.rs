//! Larger than Life and HROT: rules that count the live cells within a range.
//!
//! A cell's **sum** adds up, over its neighbourhood, each position's weight times the value of the state there. The sum
//! decides birth and survival, and cells that do not survive age as in Generations.

mod counts;
mod shape;

pub(crate) use counts::CountSet;
pub(crate) use shape::RangeShape;

use super::grid::{Grid, Topology};
use crate::base::number::grouped;

/// What a rule string says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RangeDefinition {
    pub range: u32,
    pub states: u16,
    pub shape: RangeShape,
    /// Whether a live cell adds 1 to its own sum.
    pub counts_itself: bool,
    /// The value of each state. Without them, state 1 is worth 1 and the others nothing.
    pub state_values: Option<Vec<u8>>,
    /// Whether the cells whose coordinates have an odd sum use the shape upside down.
    pub is_triangular: bool,
    pub birth: CountSet,
    pub survival: CountSet,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RangeRule {
    /// From 2 to 256. Cells age as in Generations.
    pub states: u16,
    /// How far a cell's neighbours lie from it, at most, along either axis.
    pub reach: u32,
    /// Whether the stored cells change by one rule in even generations and by another in odd ones, as under B0.
    pub alternates: bool,
    pub definition: RangeDefinition,
    /// The sum of the shape's weights.
    total_weight: i64,
}

/// What makes a stored cell alive in the next generation, in terms of its sum less the sum of empty space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RangePhase {
    pub birth: CountSet,
    pub survival: CountSet,
}

impl RangeRule {
    /// `Err` has the cause.
    pub(super) fn new(definition: RangeDefinition) -> Result<Self, String> {
        let RangeDefinition { range, states, ref shape, .. } = definition;
        let (negative, positive) = shape.total_weights(range);
        let reach = shape.reach(range);
        let mut rule = Self { states, reach, alternates: false, total_weight: negative + positive, definition };

        let largest_value = (0..states).map(|state| rule.value(state as u8)).max().unwrap_or(0);
        let largest_sum = positive * largest_value + i64::from(rule.definition.counts_itself);
        for (letter, counts) in [('S', &rule.definition.survival), ('B', &rule.definition.birth)] {
            if counts.highest().is_some_and(|highest| highest > largest_sum) {
                return Err(format!("{letter} goes past {}, the largest count", grouped(largest_sum)));
            }
        }
        if rule.fills_empty_space() && states > 2 {
            return Err("only a rule with two states can give birth in empty space (B0)".to_owned());
        }
        rule.alternates = rule.fills_empty_space() && !rule.lives(true, rule.uniform_sum(1));
        Ok(rule)
    }

    /// Whether a cell's neighbourhood depends on the parity of its coordinates, so that a pattern behaves the same only
    /// when it is moved by an even sum of steps across and down.
    pub(crate) fn is_triangular(&self) -> bool {
        self.definition.is_triangular
    }

    /// Whether the cell uses the shape upside down. On a bounded grid, coordinates count from its top left.
    pub(crate) fn is_flipped(&self, x: i64, y: i64, grid: Option<Grid>) -> bool {
        let corner = grid.map_or(0, |grid| grid.area().left + grid.area().top);
        self.is_triangular() && (x + y - corner) % 2 != 0
    }

    /// The weight of the cell that lies `x` to the right and `y` below.
    pub(crate) fn weight(&self, x: i32, y: i32) -> i32 {
        self.definition.shape.weight(self.definition.range, x, y)
    }

    pub(crate) fn value(&self, state: u8) -> i64 {
        match &self.definition.state_values {
            Some(values) => values[usize::from(state)].into(),
            None => (state == 1).into(),
        }
    }

    /// Whether a cell in state 1, or else in state 0, is in state 1 next. `sum` is without what `M1` adds.
    pub(crate) fn lives(&self, is_alive: bool, sum: i64) -> bool {
        if is_alive {
            self.definition.survival.contains(sum + i64::from(self.definition.counts_itself))
        } else {
            self.definition.birth.contains(sum)
        }
    }

    /// Whether empty space gives birth. The stored cells are then those that differ from the background, as in Golly.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.lives(false, self.uniform_sum(0))
    }

    /// What to apply to the stored cells to leave an even generation, and an odd one. Both leave empty space empty.
    pub(crate) fn phases(&self) -> [RangePhase; 2] {
        let birth = &self.definition.birth;
        let survival = self.definition.survival.moved(-i64::from(self.definition.counts_itself));
        let empty_sum = self.uniform_sum(0);
        let on_dead = RangePhase { birth: birth.moved(-empty_sum), survival: survival.moved(-empty_sum) };
        if !self.fills_empty_space() {
            return [on_dead.clone(), on_dead];
        }
        // On a live background the stored cells are the dead ones, and each takes from the sum what it would add.
        let full_sum = self.uniform_sum(1);
        let on_live = RangePhase { birth: survival.taken_from(full_sum), survival: birth.taken_from(full_sum) };
        if self.alternates { [on_dead.inverted(), on_live] } else { [on_live.inverted(), on_live.inverted()] }
    }

    /// The sum where every cell is in one state.
    fn uniform_sum(&self, state: u8) -> i64 {
        self.total_weight * self.value(state)
    }

    /// The grid that the rule runs on when this one is asked for.
    pub(super) fn fit_grid(&self, grid: Grid) -> Result<Grid, String> {
        if !matches!(grid.topology, Topology::Plane | Topology::Torus { shift_x: 0, shift_y: 0 }) {
            return Err("the only grids of Larger than Life are the plane (P) and the unshifted torus (T)".to_owned());
        }
        let shortest_side = 2 * self.definition.range;
        Ok(Grid { width: grid.width.max(shortest_side), height: grid.height.max(shortest_side), ..grid })
    }
}

impl RangePhase {
    fn inverted(&self) -> Self {
        Self { birth: self.birth.complement(), survival: self.survival.complement() }
    }
}
