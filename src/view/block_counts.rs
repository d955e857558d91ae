//! The populations of a leaf's square blocks. Many are summed at once, as fields of one word.

use crate::pattern::Leaf;

/// Adds the populations of the blocks of side 2^level, for a level from 1 to 4, to rows that are `stride` apart. Leaves
/// that are added in one place must share no cell.
#[inline]
pub(super) fn count_blocks(leaf: &Leaf, level: u32, out: &mut [u8], stride: usize) {
    // A word holds four rows. These are the sums of two cells, and of four, along a row.
    let twos = leaf.words().map(|rows| add_fields(rows, 1, 0x5555_5555_5555_5555));
    let fours = twos.map(|twos| add_fields(twos, 2, 0x3333_3333_3333_3333));
    match level {
        1 => {
            for y in 0..8 {
                let two_rows = twos[y / 2] >> (y % 2 * 32);
                // A sum may be 4, which needs a wider field, so every other block is done apart.
                let even = add_fields(two_rows & 0x3333_3333, 16, 0xffff);
                let odd = add_fields(two_rows >> 2 & 0x3333_3333, 16, 0xffff);
                let even_then_odd = spread_nibbles(even | odd << 16);
                let counts = spread_bytes(even_then_odd & 0xffff_ffff) | spread_bytes(even_then_odd >> 32) << 8;
                add_bytes(&mut out[y * stride..], counts.to_le_bytes());
            }
        }
        2 => {
            for (y, &four_rows) in fours.iter().enumerate() {
                let two_rows = spread_nibbles(add_fields(four_rows, 32, 0xffff_ffff));
                let counts = add_fields(two_rows, 32, 0xffff_ffff) as u32;
                add_bytes(&mut out[y * stride..], counts.to_le_bytes());
            }
        }
        3 => {
            for y in 0..2 {
                let four_rows = add_fields(fours[2 * y] + fours[2 * y + 1], 4, 0x0f0f_0f0f_0f0f_0f0f);
                let two_rows = add_fields(four_rows, 32, 0xffff_ffff);
                let counts = add_fields(two_rows, 16, 0xffff) as u16;
                add_bytes(&mut out[y * stride..], counts.to_le_bytes());
            }
        }
        _ => out[0] = out[0].saturating_add(leaf.population().min(255) as u8),
    }
}

#[inline]
fn add_bytes<const N: usize>(out: &mut [u8], counts: [u8; N]) {
    for (sum, count) in out[..N].iter_mut().zip(counts) {
        *sum = sum.wrapping_add(count);
    }
}

/// Adds each field in `mask` to the one that is `distance` bits above it.
#[inline]
fn add_fields(word: u64, distance: u32, mask: u64) -> u64 {
    (word & mask) + (word >> distance & mask)
}

/// Gives each byte of a 32-bit value sixteen bits.
#[inline]
fn spread_bytes(bytes: u64) -> u64 {
    let halves = (bytes | bytes << 16) & 0x0000_ffff_0000_ffff;
    (halves | halves << 8) & 0x00ff_00ff_00ff_00ff
}

/// Gives each nibble of a 32-bit value a byte.
#[inline]
fn spread_nibbles(nibbles: u64) -> u64 {
    let bytes = spread_bytes(nibbles);
    (bytes | bytes << 4) & 0x0f0f_0f0f_0f0f_0f0f
}
