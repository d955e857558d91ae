//! Rules that only count neighbours, as networks of gates: Life by itself, and any other B/S rule.

use super::gates::Gates;
use super::logic::Digest;
use super::pairwise::Pairwise;
use crate::rule::Totalistic;

/// Conway's Life. Both circuits were found by a search over small ones, and have no simpler reading.
///
/// | Gates for each row | In its digest | Its half of those that a pair shares | Its own |
/// | --- | --- | --- | --- |
/// | of three inputs | 2 | 2 | 4 |
/// | of two inputs | 5 | 2 | 10 |
#[derive(Clone)]
pub(super) struct Life;

impl Pairwise for Life {
    #[inline(always)]
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], _is_odd: bool) -> [G; 2] {
        if G::TAKES_THREE_INPUTS { Self::in_three_input_gates(rows) } else { Self::in_two_input_gates(rows) }
    }
}

impl Life {
    #[inline(always)]
    pub(super) fn in_three_input_gates<G: Gates>(rows: [Digest<G>; 4]) -> [G; 2] {
        let [ones, twos, fours] = add_rows(rows[1], rows[2]);
        let mut next = [rows[1][2], rows[2][2]];
        for half in 0..2 {
            let outer = rows[3 * half];
            let alive = next[half];
            let low = ones.differs_or_both(outer[0], alive);
            let high = twos.differs_or_both(outer[1], fours);
            next[half] = high.or(alive).without(high.differs_or_both(low, fours));
        }
        next
    }

    #[inline(always)]
    pub(super) fn in_two_input_gates<G: Gates>(rows: [Digest<G>; 4]) -> [G; 2] {
        let [_, upper, lower, _] = rows;
        let ones = upper[0].xor(lower[0]);
        let twos = upper[1].xor(lower[1]);
        let mut next = [upper[2], lower[2]];
        for half in 0..2 {
            let outer = rows[3 * half];
            let alive = next[half];
            let ones_are_mixed = ones.or(lower[0].xor(outer[0]));
            let odd_or_alive = ones.xor(outer[0]).or(alive);
            let allowed = ones_are_mixed.or(twos.xor(upper[0])).xor(upper[1].and(lower[1]));
            next[half] = odd_or_alive.and(allowed).without(twos.xor(outer[1]).xor(ones_are_mixed));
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
pub(super) struct AnyTotalistic {
    /// All ones or all zeros, by the generation's parity, the sum of nine, and the cell's own state.
    outcomes: Box<[[[u64; 2]; 10]; 2]>,
}

impl AnyTotalistic {
    pub(super) fn new(phases: [Totalistic; 2]) -> Self {
        let mut outcomes = Box::new([[[0; 2]; 10]; 2]);
        for (by_sum, rule) in outcomes.iter_mut().zip(phases) {
            for neighbors in 0..=8 {
                for alive in [false, true] {
                    if rule.next(alive, neighbors) {
                        let state = usize::from(alive);
                        by_sum[neighbors as usize + state][state] = u64::MAX;
                    }
                }
            }
        }
        Self { outcomes }
    }
}

impl Pairwise for AnyTotalistic {
    #[inline(always)]
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], is_odd: bool) -> [G; 2] {
        let outcomes = &self.outcomes[usize::from(is_odd)];
        let pair = add_rows(rows[1], rows[2]);
        let mut next = [rows[1][2], rows[2][2]];
        for half in 0..2 {
            let outer = rows[3 * half];
            let alive = next[half];

            // The four bits of the sum of nine.
            let ones = pair[0].xor(outer[0]);
            let ones_carry = pair[0].and(outer[0]);
            let twos = pair[1].parity(outer[1], ones_carry);
            let twos_carry = pair[1].majority(outer[1], ones_carry);
            let fours = pair[2].xor(twos_carry);
            let eights = pair[2].and(twos_carry);

            // The outcome for each value of the upper three.
            let mut by_twos = [alive; 5];
            for index in 0..5 {
                let even = outcomes[2 * index];
                let odd = outcomes[2 * index + 1];
                let if_even = alive.select(G::splat(even[1]), G::splat(even[0]));
                let if_odd = alive.select(G::splat(odd[1]), G::splat(odd[0]));
                by_twos[index] = ones.select(if_odd, if_even);
            }
            let below_eight = fours.select(twos.select(by_twos[3], by_twos[2]), twos.select(by_twos[1], by_twos[0]));
            next[half] = eights.select(by_twos[4], below_eight);
        }
        next
    }
}
