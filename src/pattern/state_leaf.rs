//! A square of cells with a byte for each, and its conversion to and from bit planes.

use super::leaf::Leaf;

/// Bit planes in a pattern: one for the occupied cells, and eight for the bits of their states.
pub(crate) const BIT_PLANES: usize = 9;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// The states of 16x16 cells, in rows from the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(8))]
pub(crate) struct StateLeaf(pub [[u8; 16]; 16]);

impl StateLeaf {
    pub(crate) const EMPTY: Self = Self([[0; 16]; 16]);

    /// From the occupied cells, and then the bits of one less than their states. Missing planes are empty.
    pub(crate) fn from_planes(planes: &[Leaf]) -> Self {
        let mut half_rows = [0u64; 32];
        for (index, plane) in planes.iter().enumerate().filter(|(_, plane)| !plane.is_empty()) {
            // The first plane is the 1 that the others leave out.
            let shift = index.saturating_sub(1);
            for (half_row, states) in half_rows.iter_mut().enumerate() {
                let cells = plane.0[half_row / 2].to_le_bytes()[half_row % 2];
                *states += bits_to_bytes(cells) << shift;
            }
        }
        bytemuck::cast(half_rows.map(u64::to_le))
    }

    /// The inverse of [`Self::from_planes`].
    pub(crate) fn planes(&self) -> [Leaf; BIT_PLANES] {
        let mut planes = [Leaf::EMPTY; BIT_PLANES];
        for (half_row, states) in self.half_rows().into_iter().enumerate() {
            if states == 0 {
                continue;
            }
            let occupied = nonzero_bytes(states);
            let less_one = states - occupied;
            for (index, plane) in planes.iter_mut().enumerate() {
                let cells = if index == 0 { occupied } else { less_one >> (index - 1) };
                plane.0[half_row / 2] |= u16::from(bytes_to_bits(cells)) << (half_row % 2 * 8);
            }
        }
        planes
    }

    /// The cells in any state but 0.
    pub(crate) fn occupied(&self) -> Leaf {
        let half_rows = self.half_rows().map(|states| bytes_to_bits(nonzero_bytes(states)));
        Leaf(std::array::from_fn(|y| u16::from_le_bytes([half_rows[2 * y], half_rows[2 * y + 1]])))
    }

    /// The live cells: those in an odd state, or else all the occupied ones.
    pub(crate) fn population(&self, lives_in_odd_states: bool) -> u32 {
        let live = |states| if lives_in_odd_states { states & LOW_BITS } else { nonzero_bytes(states) };
        self.half_rows().into_iter().map(|states| live(states).count_ones()).sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// The occupied cells as `(column, row, state)`, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = (i64, i64, u8)> {
        self.occupied().cells().map(move |(x, y)| (x, y, self.0[y as usize][x as usize]))
    }

    /// Eight cells to a word, the leftmost lowest.
    fn half_rows(&self) -> [u64; 32] {
        bytemuck::cast::<_, [u64; 32]>(*self).map(u64::from_le)
    }
}

/// 1 in each byte that is not 0.
fn nonzero_bytes(bytes: u64) -> u64 {
    let low_seven = 0x7f * LOW_BITS;
    (((bytes & low_seven) + low_seven) | bytes) >> 7 & LOW_BITS
}

/// Bit n becomes the lowest bit of byte n.
fn bits_to_bytes(bits: u8) -> u64 {
    nonzero_bytes((u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201)
}

/// The lowest bit of byte n becomes bit n.
fn bytes_to_bits(bytes: u64) -> u8 {
    ((bytes & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
