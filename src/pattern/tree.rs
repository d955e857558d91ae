//! A quadtree centred on the origin, and the questions that it answers.

use num_bigint::{BigInt, BigUint};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Leaf, Node, bounds_of};
use crate::base::error::{Error, Result};
use crate::base::geometry::{MACHINE_REACH, Point, Rect};

/// Live cells in a square that reaches 2^(level - 1) from the origin each way. The root is as small as it can be.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub(super) root: Node,
    pub(super) level: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self { root: Node::EMPTY, level: Self::LEAST_LEVEL }
    }
}

impl Tree {
    /// Four leaves, so that leaves start at multiples of 16.
    pub(crate) const LEAST_LEVEL: u32 = Leaf::LEVEL + 1;

    /// Centres `root`, whose level is at least [`Self::LEAST_LEVEL`], on the origin.
    pub(crate) fn new(mut root: Node, mut level: u32) -> Self {
        debug_assert!(level >= Self::LEAST_LEVEL);
        let is_rim_empty = |root: &Node| {
            (0..4).all(|outer| {
                (0..4).all(|inner| inner == 3 - outer || root.children()[outer].children()[inner].is_empty())
            })
        };
        while level > Self::LEAST_LEVEL && is_rim_empty(&root) {
            let middle = std::array::from_fn(|quadrant| root.children()[quadrant].children()[3 - quadrant].clone());
            root = Node::from_children(middle);
            level -= 1;
        }
        Self { root, level }
    }

    pub(crate) fn root(&self) -> &Node {
        &self.root
    }

    pub(crate) fn level(&self) -> u32 {
        self.level
    }

    /// The root, padded with empty space up to `level`.
    pub(crate) fn root_at(&self, level: u32) -> Node {
        (self.level..level).fold(self.root.clone(), |root, _| {
            Node::from_children(std::array::from_fn(|quadrant| {
                let mut padded = [Node::EMPTY; 4];
                padded[3 - quadrant] = root.children()[quadrant].clone();
                Node::from_children(padded)
            }))
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    pub(crate) fn population(&self) -> BigUint {
        fn count(node: &Node, known: &mut FxHashMap<usize, BigUint>) -> BigUint {
            if node.population() < u64::MAX {
                return node.population().into();
            }
            if let Some(sum) = known.get(&node.id()) {
                return sum.clone();
            }
            let sum: BigUint = node.children().iter().map(|child| count(child, known)).sum();
            known.insert(node.id(), sum.clone());
            sum
        }
        count(&self.root, &mut FxHashMap::default())
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        bounds_of(&self)
    }

    pub(crate) fn is_alive(&self, cell: &Point) -> bool {
        let half = BigInt::from(1) << (self.level - 1);
        let (Ok(x), Ok(y)) = (BigUint::try_from(&cell.x + &half), BigUint::try_from(&cell.y + &half)) else {
            return false;
        };
        if x.bits().max(y.bits()) > u64::from(self.level) {
            return false;
        }
        let node = (Leaf::LEVEL..self.level)
            .rev()
            .map(u64::from)
            .fold(&self.root, |node, bit| &node.children()[usize::from(x.bit(bit)) + 2 * usize::from(y.bit(bit))]);
        let within = |value: &BigUint| value.iter_u32_digits().next().unwrap_or(0) as usize % 16;
        node.leaf().0[within(&y)] >> within(&x) & 1 == 1
    }

    /// How many occupied leaves there would be with nothing shared, at most `u64::MAX`. Ask before expanding.
    pub(crate) fn leaf_count(&self) -> u64 {
        fn count(node: &Node, level: u32, known: &mut FxHashMap<usize, u64>) -> u64 {
            if node.is_empty() || level == Leaf::LEVEL {
                return u64::from(!node.is_empty());
            }
            if let Some(&sum) = known.get(&node.id()) {
                return sum;
            }
            let sum =
                node.children().iter().fold(0, |sum: u64, child| sum.saturating_add(count(child, level - 1, known)));
            if node.is_shared() {
                known.insert(node.id(), sum);
            }
            sum
        }
        count(&self.root, self.level, &mut FxHashMap::default())
    }

    /// The memory that the tree's distinct nodes take.
    pub(crate) fn bytes(&self) -> u64 {
        fn count(node: &Node, seen: &mut FxHashSet<usize>) -> u64 {
            if node.is_empty() || (node.is_shared() && !seen.insert(node.id())) {
                return 0;
            }
            1 + node.children().iter().map(|child| count(child, seen)).sum::<u64>()
        }
        count(&self.root, &mut FxHashSet::default()) * Node::BYTES
    }

    /// Each occupied leaf with the position of its top left cell, in Z order.
    ///
    /// Fails if the tree reaches past machine coordinates. There may be 10^12 leaves: see [`Self::leaf_count`].
    pub(crate) fn leaves(&self) -> Result<impl Iterator<Item = (i64, i64, &Leaf)>> {
        if self.level > MACHINE_REACH.ilog2() {
            return Err(Error::unsupported("the pattern spans more than 2^60 cells, which only hashlife can hold"));
        }
        let half = 1 << (self.level - 1);
        let mut pending = vec![(&self.root, self.level, -half, -half)];
        Ok(std::iter::from_fn(move || {
            loop {
                let (node, level, x, y) = pending.pop()?;
                if level == Leaf::LEVEL {
                    return Some((x, y, node.leaf()));
                }
                let half = 1i64 << (level - 1);
                for (quadrant, child) in node.children().iter().enumerate().rev().filter(|(_, child)| !child.is_empty())
                {
                    pending.push((
                        child,
                        level - 1,
                        x + half * (quadrant as i64 % 2),
                        y + half * (quadrant as i64 / 2),
                    ));
                }
            }
        }))
    }

    /// Each live cell, on the terms of [`Self::leaves`].
    pub(crate) fn cells(&self) -> Result<impl Iterator<Item = (i64, i64)>> {
        Ok(self.leaves()?.flat_map(|(left, top, leaf)| leaf.cells().map(move |(x, y)| (left + x, top + y))))
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        fn same(a: &Node, b: &Node, level: u32, seen: &mut FxHashSet<(usize, usize)>) -> bool {
            if a.id() == b.id() || level == Leaf::LEVEL {
                return a.leaf() == b.leaf();
            }
            // A pair that was met before was equal, or the comparison would have ended there.
            a.population() == b.population()
                && (!seen.insert((a.id(), b.id()))
                    || a.children().iter().zip(b.children()).all(|(a, b)| same(a, b, level - 1, seen)))
        }
        self.level == other.level && same(&self.root, &other.root, self.level, &mut FxHashSet::default())
    }
}

impl Eq for Tree {}
