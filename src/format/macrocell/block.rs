//! The 8x8 blocks that are the leaves of a two-state file.

use crate::base::error::{Error, Result};
use crate::format::parsing::parser::unexpected_character;
use crate::pattern::Leaf;

pub(super) const BLOCK_LEVEL: u32 = 3;
const BLOCK_SIDE: usize = 8;

/// Up to 8x8 cells: a byte to a row from the top, with the leftmost cell in bit 0.
pub(super) type Block = u64;

pub(super) fn leaf_of_blocks(quadrants: [Block; 4]) -> Leaf {
    let [north_west, north_east, south_west, south_east] = quadrants.map(Block::to_le_bytes);
    let mut leaf = Leaf::EMPTY;
    for y in 0..BLOCK_SIDE {
        leaf.0[y] = u16::from_le_bytes([north_west[y], north_east[y]]);
        leaf.0[BLOCK_SIDE + y] = u16::from_le_bytes([south_west[y], south_east[y]]);
    }
    leaf
}

pub(super) fn block_of_leaf(leaf: &Leaf, quadrant: usize) -> Block {
    let top = quadrant / 2 * BLOCK_SIDE;
    Block::from_le_bytes(std::array::from_fn(|y| leaf.0[top + y].to_le_bytes()[quadrant % 2]))
}

/// Four squares of `level`, which is below [`BLOCK_LEVEL`], as one.
pub(super) fn join_blocks([north_west, north_east, south_west, south_east]: [Block; 4], level: u32) -> Block {
    let side = 1 << level;
    let north = north_west | north_east << side;
    let south = south_west | south_east << side;
    north | south << (side * BLOCK_SIDE)
}

pub(super) fn parse_block(text: &str) -> Result<Block> {
    let mut block = 0;
    let mut x = 0;
    let mut y = 0;
    for symbol in text.chars() {
        match symbol {
            '.' | '*' => {
                if x >= BLOCK_SIDE || y >= BLOCK_SIDE {
                    return Err(Error::invalid("a leaf is larger than 8x8"));
                }
                block |= Block::from(symbol == '*') << (y * BLOCK_SIDE + x);
                x += 1;
            }
            '$' => {
                x = 0;
                y += 1;
            }
            _ => return Err(unexpected_character(symbol)),
        }
    }
    Ok(block)
}

/// Leaves out the dead cells at the end of each row, and the empty rows at the bottom.
pub(super) fn block_line(block: Block) -> Vec<u8> {
    let mut line = Vec::with_capacity((BLOCK_SIDE + 1) * BLOCK_SIDE + 1);
    let height = BLOCK_SIDE - block.leading_zeros() as usize / BLOCK_SIDE;
    for row in &block.to_le_bytes()[..height] {
        let width = u8::BITS - row.leading_zeros();
        line.extend((0..width).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
        line.push(b'$');
    }
    line.push(b'\n');
    line
}
