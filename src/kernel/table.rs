//! Any rule at all as a table of 512 bits, for processors that can look bytes up.
//!
//! Each of eight passes steps one cell in every byte of a pair of rows. The six cells of its neighbourhood that lie in
//! the pair pick one of the table's 64 bytes, and the three in the outer row pick a bit of that byte.

use super::gates::Gates;
use super::logic::Digest;
use super::pairwise::Pairwise;
use crate::rule::Transition;

/// By the low three bits of an index.
const ONE_BIT: [u8; 64] = one_bit(0);
/// By the three bits above the lowest.
const ONE_BIT_OF_NEXT_CELL: [u8; 64] = one_bit(1);

const fn one_bit(shift: usize) -> [u8; 64] {
    let mut table = [0; 64];
    let mut index = 0;
    while index < table.len() {
        table[index] = 1 << (index >> shift & 7);
        index += 1;
    }
    table
}

/// The table for one row of a pair.
#[derive(Clone)]
#[repr(align(64))]
struct RowTable {
    whole: [u8; 64],
    /// For lookups that have only sixteen entries. An index is looked up in its own quarter and in each later one, and
    /// the answers are XORed. So each quarter is stored XORed with the next.
    quarters: [[u8; 16]; 4],
}

/// By the generation's parity, for the upper row of a pair and for the lower.
#[derive(Clone)]
pub(super) struct LookupTable(Box<[[RowTable; 2]; 2]>);

impl RowTable {
    /// For the upper row of a pair if `half` is 0, and otherwise for the lower.
    fn new(transition: Transition, half: usize) -> Self {
        let mut whole = [0; 64];
        for pair in 0..64 {
            for outer in 0..8 {
                let cells = if half == 0 { pair << 3 | outer } else { outer << 6 | pair };
                // Here the north-west cell is the lowest of the nine bits, but in a `Transition` it is the highest.
                let neighborhood = usize::from((cells as u16).reverse_bits() >> 7);
                whole[pair] |= u8::from(transition.next(neighborhood)) << outer;
            }
        }
        let mut quarters = [[0; 16]; 4];
        for pair in 0..64 {
            quarters[pair / 16][pair % 16] = whole[pair] ^ whole.get(pair + 16).unwrap_or(&0);
        }
        Self { whole, quarters }
    }
}

impl LookupTable {
    pub(super) fn new(phases: [Transition; 2]) -> Self {
        Self(Box::new(phases.map(|transition| [0, 1].map(|half| RowTable::new(transition, half)))))
    }

    /// `WIDE` says whether to use lookups of 64 entries.
    #[inline(always)]
    pub(super) fn look_up_pair<G: Gates, const WIDE: bool>(&self, rows: [Digest<G>; 4], is_odd: bool) -> [G; 2] {
        let tables = &self.0[usize::from(is_odd)];
        let mut next = [G::splat(0); 2];
        // A cell and its two neighbours lie within the cell's own byte in one of the two shifted rows.
        let west = [rows[0][0], rows[1][0], rows[2][0], rows[3][0]];
        let east = [rows[0][2], rows[1][2], rows[2][2], rows[3][2]];
        // The compiler would not unroll a loop, and shifts by a constant are much cheaper.
        pass::<G, WIDE>(tables, west, 0, &mut next);
        pass::<G, WIDE>(tables, west, 1, &mut next);
        pass::<G, WIDE>(tables, west, 2, &mut next);
        pass::<G, WIDE>(tables, west, 3, &mut next);
        pass::<G, WIDE>(tables, west, 4, &mut next);
        pass::<G, WIDE>(tables, west, 5, &mut next);
        pass::<G, WIDE>(tables, east, 4, &mut next);
        pass::<G, WIDE>(tables, east, 5, &mut next);
        next
    }
}

impl Pairwise for LookupTable {
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        [west, center, east]
    }

    #[inline(always)]
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], is_odd: bool) -> [G; 2] {
        if G::LOOKS_UP_WIDE {
            self.look_up_pair::<G, true>(rows, is_odd)
        } else {
            self.look_up_pair::<G, false>(rows, is_odd)
        }
    }
}

/// Looks up the neighbourhoods that start `shift` bits into each byte.
#[inline(always)]
fn pass<G: Gates, const WIDE: bool>(tables: &[RowTable; 2], rows: [G; 4], shift: u32, next: &mut [G; 2]) {
    let upper = rows[1].shift_right(shift);
    let lower = if shift <= 3 { rows[2].shift_left(3 - shift) } else { rows[2].shift_right(shift - 3) };
    if WIDE {
        let index = G::splat_byte(7).select(upper, lower);
        for half in 0..2 {
            let pick = rows[3 * half].shift_right(shift).look_up_wide(&ONE_BIT);
            next[half] = next[half].shift_in(index.look_up_wide(&tables[half].whole), pick);
        }
        return;
    }

    let index = upper.and(G::splat_byte(0x07)).or(lower.and(G::splat_byte(0x38)));
    for half in 0..2 {
        let mut outcomes = index.look_up(&tables[half].quarters[3]);
        for quarter in 0..3 {
            // This sets the top bit of an index that lies in a later quarter.
            let index = index.add(G::splat_byte(0x70 - 0x10 * quarter as u8));
            outcomes = outcomes.xor(index.look_up(&tables[half].quarters[quarter]));
        }
        // Four cells of the outer row serve two passes.
        let outer = rows[3 * half].shift_right(shift & !1).and(G::splat_byte(0x0f));
        let one_bit = if shift.is_multiple_of(2) { &ONE_BIT } else { &ONE_BIT_OF_NEXT_CELL };
        next[half] = next[half].shift_in(outcomes, outer.look_up(&one_bit.as_chunks().0[0]));
    }
}
