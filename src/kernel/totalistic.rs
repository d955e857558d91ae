//! Rules that only count neighbours, as networks of gates: Life by itself, and any other B/S rule.

use super::logic::{Digest, Logic};
use super::{Gates, Lanes, window};
use crate::rule::Totalistic;

/// A rule that steps two rows together, since both need the sum of the two.
pub(super) trait Adders {
    /// The next generation of the middle two of four consecutive rows.
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], is_odd: bool) -> [G; 2];
}

impl<A: Adders> Logic for A {
    /// The two bits of each cell's sum with its left and right neighbours, and the cells themselves.
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        [west.parity(east, center), west.majority(east, center), center]
    }

    #[inline(always)]
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], is_odd: bool) -> [V; 8] {
        let mut next = [V::splat(0); 8];
        for pair in 0..4 {
            let row = 2 * pair;
            [next[row], next[row + 1]] =
                self.next_pair([rows[row], rows[row + 1], rows[row + 2], rows[row + 3]], is_odd);
        }
        next
    }

    /// Goes down a column and digests each row just before its use, so that sixteen registers hold all that is in
    /// flight.
    #[inline(always)]
    fn advance<V: Lanes>(&mut self, cells: [V; 8], generations: u32, is_odd: bool) -> [V; 8] {
        let mut column = V::to_column(cells);
        let rows = column.as_mut();
        let end = rows.len();
        for generation in 0..generations {
            let is_odd = is_odd ^ (generation % 2 == 1);
            let (first, last) = (window::digest::<_, A>(rows[0]), window::digest::<_, A>(rows[end - 1]));
            let [before_first, after_last] = window::outer_rows(first, last);
            let (mut above, mut upper) = (before_first, first);
            for pair in 0..end / 2 - 1 {
                let row = 2 * pair;
                let (lower, below) = (window::digest::<_, A>(rows[row + 1]), window::digest::<_, A>(rows[row + 2]));
                [rows[row], rows[row + 1]] = self.next_pair([above, upper, lower, below], is_odd);
                (above, upper) = (lower, below);
            }
            [rows[end - 2], rows[end - 1]] = self.next_pair([above, upper, last, after_last], is_odd);
        }
        V::from_column(column)
    }
}

/// Conway's Life. Both circuits were found by a search over small ones, and have no simpler reading.
///
/// | Gates a row | Digest | Half of what a pair shares | Its own |
/// | --- | --- | --- | --- |
/// | of three inputs | 2 | 2 | 4 |
/// | of two inputs | 5 | 2 | 10 |
#[derive(Clone)]
pub(super) struct Life;

impl Adders for Life {
    #[inline(always)]
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], _is_odd: bool) -> [G; 2] {
        let [_, upper, lower, _] = rows;
        let mut next = [upper[2], lower[2]];
        for half in 0..2 {
            let (outer, alive) = (rows[3 * half], next[half]);
            next[half] = if G::TAKES_THREE_INPUTS {
                let [ones, twos, fours] = add_rows(upper, lower);
                let low = ones.differs_or_both(outer[0], alive);
                let high = twos.differs_or_both(outer[1], fours);
                high.or(alive).without(high.differs_or_both(low, fours))
            } else {
                let (ones, twos) = (upper[0].xor(lower[0]), upper[1].xor(lower[1]));
                let ones_are_mixed = ones.or(lower[0].xor(outer[0]));
                let odd_or_alive = ones.xor(outer[0]).or(alive);
                let allowed = ones_are_mixed.or(twos.xor(upper[0])).xor(upper[1].and(lower[1]));
                odd_or_alive.and(allowed).without(twos.xor(outer[1]).xor(ones_are_mixed))
            };
        }
        next
    }
}

/// The three bits of the sum of two rows' digests.
#[inline(always)]
fn add_rows<G: Gates>(a: Digest<G>, b: Digest<G>) -> [G; 3] {
    let carry = a[0].and(b[0]);
    [a[0].xor(b[0]), a[1].parity(b[1], carry), a[1].majority(b[1], carry)]
}

/// Any B/S rule: adds up the nine cells, and looks the sum up through a tree of selections.
#[derive(Clone)]
pub(super) struct Counts {
    /// All ones or all zeros, by the generation's parity, the sum of nine, and the cell's own state.
    outcomes: Box<[[[u64; 2]; 10]; 2]>,
}

impl Counts {
    pub(super) fn new(phases: [Totalistic; 2]) -> Self {
        let outcome = |rule: Totalistic, sum: usize, alive: bool| {
            let neighbors = (sum as u32).checked_sub(alive.into());
            if neighbors.is_some_and(|neighbors| rule.next(alive, neighbors)) { u64::MAX } else { 0 }
        };
        let by_sum = |rule| std::array::from_fn(|sum| [false, true].map(|alive| outcome(rule, sum, alive)));
        Self { outcomes: Box::new(phases.map(by_sum)) }
    }
}

impl Adders for Counts {
    #[inline(always)]
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], is_odd: bool) -> [G; 2] {
        let outcomes = &self.outcomes[usize::from(is_odd)];
        let [ones, twos, fours] = add_rows(rows[1], rows[2]);
        let mut next = [rows[1][2], rows[2][2]];
        for half in 0..2 {
            let (outer, alive) = (rows[3 * half], next[half]);
            let [twos, carry] =
                [twos.parity(outer[1], ones.and(outer[0])), twos.majority(outer[1], ones.and(outer[0]))];
            let (ones, fours, eights) = (ones.xor(outer[0]), fours.xor(carry), fours.and(carry));

            let mut by_twos = [alive; 5];
            for index in 0..5 {
                let (even, odd) = (outcomes[2 * index], outcomes[2 * index + 1]);
                let even = alive.select(G::splat(even[1]), G::splat(even[0]));
                by_twos[index] = ones.select(alive.select(G::splat(odd[1]), G::splat(odd[0])), even);
            }
            let below_eight = fours.select(twos.select(by_twos[3], by_twos[2]), twos.select(by_twos[1], by_twos[0]));
            next[half] = eights.select(by_twos[4], below_eight);
        }
        next
    }
}
