//! Rules as networks of gates: Life by itself, and the other totalistic rules.

use super::Lanes;
use crate::rule::Totalistic;

/// What a rule needs to know about a row of cells, worked out once and used for the three rows that it borders.
pub(crate) type Digest<V> = [V; 3];

/// A rule as gates that step a vector of cells at a time.
pub(crate) trait Logic {
    /// By default the two bits of each cell's sum with its left and right neighbours, and the cells themselves.
    #[inline(always)]
    fn digest<V: Lanes>(west: V, center: V, east: V) -> Digest<V> {
        [west.parity(east, center), west.majority(east, center), center]
    }

    /// The next generation of the middle eight of ten consecutive rows.
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], is_odd: bool) -> [V; 8];
}

/// Conway's Life in eight three-input gates a row: two for the digest, half of four that add a pair of rows, and
/// four that finish. The last four were found by a search over small circuits, and have no simpler reading.
#[derive(Clone)]
pub(super) struct Life;

impl Logic for Life {
    #[inline(always)]
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], _is_odd: bool) -> [V; 8] {
        let mut next = [V::splat(0); 8];
        for pair in 0..4 {
            let [ones, twos, fours] = add_rows(rows[2 * pair + 1], rows[2 * pair + 2]);
            for half in 0..2 {
                let (outer, alive) = (rows[2 * pair + 3 * half], rows[2 * pair + 1 + half][2]);
                let low = ones.differs_or_both(outer[0], alive);
                let high = twos.differs_or_both(outer[1], fours);
                next[2 * pair + half] = high.or(alive).without(high.differs_or_both(low, fours));
            }
        }
        next
    }
}

/// The three bits of the sum of two rows' digests.
#[inline(always)]
fn add_rows<V: Lanes>(a: Digest<V>, b: Digest<V>) -> [V; 3] {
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

impl Logic for Counts {
    #[inline(always)]
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], is_odd: bool) -> [V; 8] {
        let outcomes = &self.outcomes[usize::from(is_odd)];
        let mut next = [V::splat(0); 8];
        for pair in 0..4 {
            let [ones, twos, fours] = add_rows(rows[2 * pair + 1], rows[2 * pair + 2]);
            for half in 0..2 {
                let (outer, alive) = (rows[2 * pair + 3 * half], rows[2 * pair + 1 + half][2]);
                let [twos, carry] =
                    [twos.parity(outer[1], ones.and(outer[0])), twos.majority(outer[1], ones.and(outer[0]))];
                let (ones, fours, eights) = (ones.xor(outer[0]), fours.xor(carry), fours.and(carry));

                let mut by_twos = [alive; 5];
                for index in 0..5 {
                    let (even, odd) = (outcomes[2 * index], outcomes[2 * index + 1]);
                    let even = alive.select(V::splat(even[1]), V::splat(even[0]));
                    by_twos[index] = ones.select(alive.select(V::splat(odd[1]), V::splat(odd[0])), even);
                }
                let below_eight =
                    fours.select(twos.select(by_twos[3], by_twos[2]), twos.select(by_twos[1], by_twos[0]));
                next[2 * pair + half] = eights.select(by_twos[4], below_eight);
            }
        }
        next
    }
}
