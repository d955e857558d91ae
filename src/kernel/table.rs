//! Any rule at all as a table of 512 bits, for vectors that can look bytes up.
//!
//! Each of eight passes takes one cell from every byte of a row. The three cells above it and the three that it is the
//! middle of pick one of the table's 64 bytes, and the three below pick a bit of that.

use super::Lanes;
use super::logic::Digest;
use crate::rule::Transition;

const ONE_BIT: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// Sixteen bytes are looked up at once. Each quarter holds its difference from the next, since an index also takes from
/// every quarter after its own.
#[derive(Clone)]
pub(super) struct Table([[u8; 16]; 4]);

impl Table {
    pub(super) fn new(transition: Transition) -> Self {
        // A neighbourhood has its north-west cell in the top bit, and a place in the table has it in the lowest.
        let outcome = |place: usize| transition.next(usize::from((place as u16).reverse_bits() >> 7));
        let byte =
            |index: usize| (0..8).map(|below| u8::from(index < 64 && outcome(below << 6 | index)) << below).sum::<u8>();
        Self(std::array::from_fn(|quarter| {
            std::array::from_fn(|at| byte(16 * quarter + at) ^ byte(16 * quarter + 16 + at))
        }))
    }

    /// As [`super::Logic::next`], given each row's west neighbours, its cells and its east neighbours.
    #[inline(always)]
    pub(super) fn next<V: Lanes>(&self, rows: &[Digest<V>; 10]) -> [V; 8] {
        let mut next = [V::splat(0); 8];
        for bit in 0..8 {
            // The cell and its two neighbours are within its own byte in one of the two shifted rows.
            let (side, shift) = if bit < 6 { (0, bit) } else { (2, bit - 2) };
            let mut above = rows[0][side].shift_right(shift).and(bytes(7));
            let mut middle = rows[1][side].shift_right(shift).and(bytes(7));
            for row in 0..8 {
                let below = rows[row + 2][side].shift_right(shift).and(bytes(7));
                let index = above.or(middle.shift_left(3));
                let mut outcomes = index.look_up(&self.0[3]);
                for quarter in 0..3 {
                    // This sets the top bit of an index that lies in a later quarter.
                    outcomes = outcomes.xor(index.add(bytes(0x70 - 0x10 * quarter as u8)).look_up(&self.0[quarter]));
                }
                let lives = outcomes.and(below.look_up(&ONE_BIT)).add(bytes(0x7f)).and(bytes(0x80));
                next[row] = next[row].shift_right(1).or(lives);
                (above, middle) = (middle, below);
            }
        }
        next
    }
}

#[inline(always)]
fn bytes<V: Lanes>(byte: u8) -> V {
    V::splat(u64::from_ne_bytes([byte; 8]))
}
