//! Moving the cells of a tree, in time proportional to its distinct nodes.
//!
//! A moved node is a *window*: a square of the same size, cut from the four nodes that it overlaps.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::leaf::{Leaf, offset_in_leaf};
use super::node::Node;

/// The node of `level` whose top left cell is `(x, y)` cells into `parent`, which is one level higher.
pub(super) fn cut_window(parent: &Node, level: u32, x: BigInt, y: BigInt) -> Node {
    let alignment = |start: &BigInt| start.trailing_zeros().unwrap_or(u64::MAX);
    let aligned_level = alignment(&x).min(alignment(&y));
    let mut cutter = WindowCutter { x, y, aligned_level, memo: FxHashMap::default() };
    cutter.cut(parent.children().each_ref(), level)
}

/// Cuts out windows that start `(x, y)`, modulo their side, into a square of four nodes.
struct WindowCutter {
    x: BigInt,
    y: BigInt,
    /// At this level and below, a window is just the first of its four nodes.
    aligned_level: u64,
    memo: FxHashMap<[usize; 4], Node>,
}

impl WindowCutter {
    fn cut(&mut self, quadrants: [&Node; 4], level: u32) -> Node {
        if u64::from(level) <= self.aligned_level || quadrants.iter().all(|node| node.is_empty()) {
            return quadrants[0].clone();
        }
        let key = quadrants.map(Node::id);
        if let Some(node) = self.memo.get(&key) {
            return node.clone();
        }
        let node = if level == Leaf::LEVEL {
            Node::from_leaf(Leaf::window(quadrants.map(Node::leaf), offset_in_leaf(&self.x), offset_in_leaf(&self.y)))
        } else {
            let first_column = usize::from(self.x.bit(u64::from(level - 1)));
            let first_row = usize::from(self.y.bit(u64::from(level - 1)));
            Node::from_children(std::array::from_fn(|quadrant| {
                let overlapped = four_children(quadrants, first_column + quadrant % 2, first_row + quadrant / 2);
                self.cut(overlapped, level - 1)
            }))
        };
        if level > Leaf::LEVEL || quadrants.into_iter().any(Node::is_shared) {
            self.memo.insert(key, node.clone());
        }
        node
    }
}

/// The 2x2 nodes that start at `(column, row)` in the 4x4 children of `quadrants`.
fn four_children(quadrants: [&Node; 4], column: usize, row: usize) -> [&Node; 4] {
    std::array::from_fn(|index| {
        let x = column + index % 2;
        let y = row + index / 2;
        &quadrants[y / 2 * 2 + x / 2].children()[y % 2 * 2 + x % 2]
    })
}
