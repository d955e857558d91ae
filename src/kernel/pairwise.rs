//! Rules that step two rows together, sharing what both need to know about the two.

use super::gates::Gates;
use super::lanes::Lanes;
use super::logic::{Digest, Logic};
use super::window;

pub(super) trait Pairwise {
    /// By default the two bits of each cell's sum with its left and right neighbours, and the cells themselves.
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        [west.parity(east, center), west.majority(east, center), center]
    }

    /// The next generation of the middle two of four consecutive rows.
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], is_odd: bool) -> [G; 2];
}

impl<P: Pairwise> Logic for P {
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        <P as Pairwise>::digest(west, center, east)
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

    #[inline(always)]
    fn advance<V: Lanes>(&mut self, cells: [V; 8], generations: u32, is_odd: bool) -> [V; 8] {
        let mut column = V::to_column(cells);
        self.advance_column::<V>(&mut column, generations, is_odd);
        V::from_column(column)
    }

    /// Goes down a column and digests each row just before its use, so that the live values fit in AVX2's sixteen
    /// registers.
    #[inline(always)]
    fn advance_column<V: Lanes>(&mut self, column: &mut V::Column, generations: u32, is_odd: bool) {
        let rows = column.as_mut();
        let end = rows.len();
        for generation in 0..generations {
            let is_odd = is_odd ^ (generation % 2 == 1);
            let first = window::digest::<_, P>(rows[0]);
            let last = window::digest::<_, P>(rows[end - 1]);
            let [before_first, after_last] = window::outer_rows(first, last);
            let mut above = before_first;
            let mut upper = first;
            for pair in 0..end / 2 - 1 {
                let row = 2 * pair;
                let lower = window::digest::<_, P>(rows[row + 1]);
                let below = window::digest::<_, P>(rows[row + 2]);
                [rows[row], rows[row + 1]] = self.next_pair([above, upper, lower, below], is_odd);
                above = lower;
                upper = below;
            }
            [rows[end - 2], rows[end - 1]] = self.next_pair([above, upper, last, after_last], is_odd);
        }
    }
}
