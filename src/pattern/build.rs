//! Making trees from cells, leaves and random bits.

use rustc_hash::FxHashMap;

use super::{Leaf, Node, Tree};
use crate::base::error::{Error, Result};
use crate::base::random::Random;
use crate::base::{limits, number};
use crate::platform::memory;

/// Collects cells in any order, within machine coordinates.
#[derive(Default)]
pub(crate) struct TreeBuilder {
    leaves: Vec<(i64, i64, Leaf)>,
    index: FxHashMap<(i64, i64), usize>,
    /// The leaf used last, since cells mostly come beside each other.
    recent: usize,
}

impl TreeBuilder {
    pub(crate) fn set(&mut self, x: i64, y: i64) {
        self.set_bits(x, y, 1);
    }

    /// Brings to life the cell at `(x + n, y)` for each bit n that is set.
    pub(crate) fn set_bits(&mut self, x: i64, y: i64, bits: u64) {
        let (mut left, mut bits) = (x & !15, u128::from(bits) << (x & 15));
        while bits != 0 {
            if bits as u16 != 0 {
                self.leaf_at(left, y & !15).0[(y & 15) as usize] |= bits as u16;
            }
            (left, bits) = (left + Leaf::SIDE, bits >> 16);
        }
    }

    /// The occupied leaves so far, to hold against [`limits::EXPANDED_LEAVES`].
    pub(crate) fn leaf_count(&self) -> u64 {
        self.leaves.len() as u64
    }

    pub(crate) fn finish(self) -> Tree {
        drop(self.index);
        Tree::from_leaves(self.leaves)
    }

    fn leaf_at(&mut self, left: i64, top: i64) -> &mut Leaf {
        if self.leaves.get(self.recent).is_none_or(|&(x, y, _)| (x, y) != (left, top)) {
            self.recent = *self.index.entry((left, top)).or_insert_with(|| {
                self.leaves.push((left, top, Leaf::EMPTY));
                self.leaves.len() - 1
            });
        }
        &mut self.leaves[self.recent].2
    }
}

impl FromIterator<(i64, i64)> for Tree {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Self {
        let mut builder = TreeBuilder::default();
        cells.into_iter().for_each(|(x, y)| builder.set(x, y));
        builder.finish()
    }
}

impl Tree {
    /// Joins leaves given with the positions of their top left cells, which are distinct multiples of 16.
    pub(crate) fn from_leaves(leaves: impl IntoIterator<Item = (i64, i64, Leaf)>) -> Self {
        let nodes = leaves.into_iter().map(|(x, y, leaf)| (x, y, Node::from_leaf(leaf)));
        let mut nodes: Vec<_> = nodes.filter(|(.., node)| !node.is_empty()).collect();
        let reach = nodes.iter().fold(0, |reach, &(x, y, _)| reach | x.max(!x) | y.max(!y));
        let level = (i64::BITS - reach.leading_zeros() + 1).max(Self::LEAST_LEVEL);
        // Measured from the root's corner, a position's bits spell its path from the root.
        let half = 1i64 << (level - 1);
        nodes.iter_mut().for_each(|(x, y, _)| (*x, *y) = (x.wrapping_add(half), y.wrapping_add(half)));
        Self::new(join(&mut nodes, level), level)
    }

    /// Random cells in a rectangle whose top left cell is at the origin.
    pub(crate) fn soup(width: u64, height: u64, density: f64, seed: u64) -> Result<Self> {
        let leaves = width.div_ceil(16).saturating_mul(height.div_ceil(16));
        if leaves > limits::SOUP_CELLS / 256 {
            let most = number::grouped(limits::SOUP_CELLS);
            return Err(Error::limit(format!("a {width}x{height} soup is too large: the limit is {most} cells")));
        }
        // A third as many branches as leaves, and each leaf is listed with its place.
        memory::check_pattern(leaves * (Node::BYTES * 4 / 3 + 24))?;
        let mut random = Random::new(seed);
        let corners = (0..height).step_by(16).flat_map(|y| (0..width).step_by(16).map(move |x| (x, y)));
        Ok(Self::from_leaves(corners.map(|(x, y)| {
            let words = [(); 4].map(|()| random.bits_with_density(density));
            let columns = u16::MAX >> (x + 16).saturating_sub(width);
            let row = |row: usize| (words[row / 4] >> (row % 4 * 16)) as u16 & columns;
            let rows = std::array::from_fn(|index| if y + (index as u64) < height { row(index) } else { 0 });
            (x as i64, y as i64, Leaf(rows))
        })))
    }
}

fn join(nodes: &mut [(i64, i64, Node)], level: u32) -> Node {
    match nodes {
        [] => Node::EMPTY,
        [(.., leaf), ..] if level == Leaf::LEVEL => std::mem::take(leaf),
        _ => {
            let bit = 1i64 << (level - 1);
            let (north, south) = partition(nodes, |&(_, y, _)| y & bit == 0);
            let [(nw, ne), (sw, se)] = [north, south].map(|half| partition(half, |&(x, ..)| x & bit == 0));
            Node::from_children([nw, ne, sw, se].map(|quadrant| join(quadrant, level - 1)))
        }
    }
}

fn partition<T>(items: &mut [T], goes_first: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut count = 0;
    for index in 0..items.len() {
        if goes_first(&items[index]) {
            items.swap(count, index);
            count += 1;
        }
    }
    items.split_at_mut(count)
}
