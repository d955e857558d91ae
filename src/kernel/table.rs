//! Any rule at all as a table of 512 bits, for processors that can look bytes up.
//!
//! Each of eight passes steps one cell in every byte of a pair of rows. The six cells of its neighbourhood that lie in
//! the pair pick one of the table's 64 bytes, and the three in the outer row pick a bit of that byte.

use super::gates::Gates;
use super::logic::Digest;
use super::pairwise::Pairwise;
use crate::rule::Transition;

const ONE_BIT: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// The table in four parts, since a lookup has only sixteen entries. An index is looked up in its own quarter and in
/// each later one, and the answers are XORed. So each quarter is stored XORed with the next.
type Quarters = [[u8; 16]; 4];

/// By the generation's parity, for the upper row of a pair and for the lower.
#[derive(Clone)]
pub(super) struct LookupTable(Box<[[Quarters; 2]; 2]>);

impl LookupTable {
    pub(super) fn new(phases: [Transition; 2]) -> Self {
        Self(Box::new(phases.map(|transition| [0, 1].map(|half| quarters(transition, half)))))
    }
}

/// The table for the upper row of a pair if `half` is 0, and otherwise for the lower.
fn quarters(transition: Transition, half: usize) -> Quarters {
    let mut quarters = [[0; 16]; 4];
    for pair in 0..64 {
        for outer in 0..8 {
            let cells = if half == 0 { pair << 3 | outer } else { outer << 6 | pair };
            // Here the north-west cell is the lowest of the nine bits, but in a `Transition` it is the highest.
            let neighborhood = usize::from((cells as u16).reverse_bits() >> 7);
            quarters[pair / 16][pair % 16] |= u8::from(transition.next(neighborhood)) << outer;
        }
    }
    for quarter in 0..3 {
        for at in 0..16 {
            quarters[quarter][at] ^= quarters[quarter + 1][at];
        }
    }
    quarters
}

impl Pairwise for LookupTable {
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        [west, center, east]
    }

    #[inline(always)]
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], is_odd: bool) -> [G; 2] {
        let tables = &self.0[usize::from(is_odd)];
        let mut next = [G::splat(0); 2];
        // A cell and its two neighbours lie within the cell's own byte in one of the two shifted rows.
        let west = [rows[0][0], rows[1][0], rows[2][0], rows[3][0]];
        let east = [rows[0][2], rows[1][2], rows[2][2], rows[3][2]];
        // The compiler would not unroll a loop, and shifts by a constant are much cheaper.
        pass(tables, west, 0, &mut next);
        pass(tables, west, 1, &mut next);
        pass(tables, west, 2, &mut next);
        pass(tables, west, 3, &mut next);
        pass(tables, west, 4, &mut next);
        pass(tables, west, 5, &mut next);
        pass(tables, east, 4, &mut next);
        pass(tables, east, 5, &mut next);
        next
    }
}

/// Looks up the neighbourhoods that start `shift` bits into each byte.
#[inline(always)]
fn pass<G: Gates>(tables: &[Quarters; 2], mut rows: [G; 4], shift: u32, next: &mut [G; 2]) {
    for row in 0..4 {
        rows[row] = rows[row].shift_right(shift).and(G::splat_byte(7));
    }
    let index = rows[1].or(rows[2].shift_left(3));
    for half in 0..2 {
        let mut outcomes = index.look_up(&tables[half][3]);
        for quarter in 0..3 {
            // This sets the top bit of an index that lies in a later quarter.
            let index = index.add(G::splat_byte(0x70 - 0x10 * quarter as u8));
            outcomes = outcomes.xor(index.look_up(&tables[half][quarter]));
        }
        next[half] = next[half].shift_in(outcomes, rows[3 * half].look_up(&ONE_BIT));
    }
}
