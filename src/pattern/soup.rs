//! Random cells in a rectangle. A seed gives the same soup in every release, so the order of the draws is fixed.

use super::join::PlacedLeaf;
use super::leaf::Leaf;
use super::node::Node;
use crate::base::error::{Error, Result};
use crate::base::random::Random;
use crate::base::{limits, number};
use crate::platform::memory;

/// The occupied leaves of a soup whose top left cell is at the origin.
pub(super) fn leaves(width: u64, height: u64, density: f64, seed: u64) -> Result<Vec<PlacedLeaf>> {
    check_size(width, height)?;
    let mut random = Random::new(seed);
    let mut leaves = Vec::new();
    for y in (0..height).step_by(16) {
        for x in (0..width).step_by(16) {
            let node = Node::from_leaf(random_leaf(&mut random, density, width - x, height - y));
            if !node.is_empty() {
                leaves.push(PlacedLeaf { x: x as i64, y: y as i64, node });
            }
        }
    }
    Ok(leaves)
}

fn check_size(width: u64, height: u64) -> Result<()> {
    let leaves = width.div_ceil(16).saturating_mul(height.div_ceil(16));
    if width.saturating_mul(height) > limits::SOUP_CELLS {
        let most = number::grouped(limits::SOUP_CELLS);
        return Err(Error::limit(format!("a {width}x{height} soup is too large: the limit is {most} cells")));
    }
    // There are a third as many branches as leaves.
    memory::check_pattern(leaves * (Node::BYTES * 4 / 3 + size_of::<PlacedLeaf>() as u64))
}

/// Cells beyond the first `columns` and `rows` are dead.
fn random_leaf(random: &mut Random, density: f64, columns: u64, rows: u64) -> Leaf {
    let column_mask = u16::MAX >> 16u64.saturating_sub(columns);
    let mut leaf = Leaf::EMPTY;
    for four_rows in leaf.0.as_chunks_mut::<4>().0 {
        let word = random.bits_with_density(density);
        for (index, row) in four_rows.iter_mut().enumerate() {
            *row = (word >> (16 * index)) as u16 & column_mask;
        }
    }
    if rows < 16 {
        leaf.0[rows as usize..].fill(0);
    }
    leaf
}
