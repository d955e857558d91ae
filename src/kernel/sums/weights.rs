//! A range rule's weights as a square array, and what follows from them.

use std::ops::RangeInclusive;

use crate::rule::range::{CountSet, RangeRule, RangeShape};

pub(super) struct WeightSquare {
    pub reach: usize,
    /// In reading order.
    pub weights: Vec<i32>,
    /// What has been added to the weight of the centre. It shows in the sums of live cells only.
    pub extra_center: i32,
    /// The least and the greatest value of a state, less that of state 0.
    values: RangeInclusive<i64>,
}

impl WeightSquare {
    pub(super) fn new(rule: &RangeRule) -> Self {
        let reach = rule.reach as i32;
        let mut weights = Vec::new();
        for y in -reach..=reach {
            weights.extend((-reach..=reach).map(|x| rule.weight(x, y)));
        }
        // A shape is simpler without a hole in its middle.
        let center = weights.len() / 2;
        let has_hole = weights[center] == 0
            && rule.definition.state_values.is_none()
            && !matches!(rule.definition.shape, RangeShape::Checkerboard | RangeShape::Hash);
        let extra_center = i32::from(has_hole);
        weights[center] += extra_center;

        let values = (0..rule.states).map(|state| rule.value(state as u8) - rule.value(0));
        let values = values.clone().min().unwrap_or(0)..=values.max().unwrap_or(0);
        Self { reach: reach as usize, weights, extra_center, values }
    }

    pub(super) fn side(&self) -> usize {
        2 * self.reach + 1
    }

    pub(super) fn is_all_ones(&self) -> bool {
        self.weights.iter().all(|&weight| weight == 1)
    }

    /// From the least sum to the greatest.
    pub(super) fn sums(&self) -> RangeInclusive<i64> {
        self.sums_of(self.weights.iter())
    }

    /// How far outside the rectangle around the occupied cells a cell can have a sum in `birth`.
    pub(super) fn spread(&self, birth: &CountSet) -> usize {
        let side = self.side();
        let rows: Vec<_> = self.weights.chunks(side).map(|row| self.sums_of(row.iter())).collect();
        let columns: Vec<_> = (0..side).map(|x| self.sums_of(self.weights[x..].iter().step_by(side))).collect();
        let mut spread = 0;
        for mut lines in [rows, columns] {
            for _ in 0..2 {
                // From further and further in, a cell sees more and more lines of the rectangle.
                let (mut least, mut greatest) = (0, 0);
                for (line, distance) in lines.iter().zip((1..=self.reach).rev()) {
                    least += line.start();
                    greatest += line.end();
                    if birth.within(least..=greatest).next().is_some() {
                        spread = spread.max(distance);
                        break;
                    }
                }
                lines.reverse();
            }
        }
        spread
    }

    fn sums_of<'a>(&self, weights: impl Iterator<Item = &'a i32>) -> RangeInclusive<i64> {
        let (mut negative, mut positive) = (0, 0);
        for &weight in weights {
            negative += i64::from(weight.min(0));
            positive += i64::from(weight.max(0));
        }
        let (&low, &high) = (self.values.start(), self.values.end());
        positive * low + negative * high..=positive * high + negative * low
    }
}
