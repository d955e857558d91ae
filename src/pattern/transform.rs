//! Moving and mirroring trees, at a cost that follows their distinct nodes.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{Leaf, Node, Tree};
use crate::base::geometry::Point;

/// A reflection about the corner that the four cells around the origin share. Two make a rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mirror {
    /// x becomes -1 - x.
    LeftRight,
    /// y becomes -1 - y.
    TopBottom,
    /// x and y change places.
    Diagonal,
}

impl Mirror {
    fn leaf(self, leaf: &Leaf) -> Leaf {
        Leaf(std::array::from_fn(|y| match self {
            Self::LeftRight => leaf.0[y].reverse_bits(),
            Self::TopBottom => leaf.0[15 - y],
            Self::Diagonal => (0..16).fold(0, |row, x| row | (leaf.0[x] >> y & 1) << x),
        }))
    }

    fn node(self, node: &Node, level: u32, known: &mut FxHashMap<usize, Node>) -> Node {
        if node.is_empty() {
            return Node::EMPTY;
        }
        if let Some(image) = known.get(&node.id()) {
            return image.clone();
        }
        let image = if level == Leaf::LEVEL {
            Node::from_leaf(self.leaf(node.leaf()))
        } else {
            let sources = match self {
                Self::LeftRight => [1, 0, 3, 2],
                Self::TopBottom => [2, 3, 0, 1],
                Self::Diagonal => [0, 2, 1, 3],
            };
            Node::from_children(sources.map(|quadrant| self.node(&node.children()[quadrant], level - 1, known)))
        };
        if node.is_shared() {
            known.insert(node.id(), image.clone());
        }
        image
    }
}

impl Tree {
    pub(crate) fn mirrored(&self, mirror: Mirror) -> Self {
        Self { root: mirror.node(&self.root, self.level, &mut FxHashMap::default()), level: self.level }
    }

    /// The cells moved by `offset`. [`super::Cells::moved`] does the same for free.
    pub(crate) fn shifted(&self, offset: &Point) -> Self {
        if self.is_empty() || *offset == Point::default() {
            return self.clone();
        }
        // The new root is a window onto the old one, padded until the window fits in it.
        let level = self.level.max(offset.x.bits().max(offset.y.bits()) as u32 + 1) + 1;
        let half = BigInt::from(1) << (level - 1);
        let (x, y) = (&half - &offset.x, &half - &offset.y);
        let aligned_level = [&x, &y].map(|start| start.trailing_zeros().unwrap_or(u64::MAX)).into_iter().min();
        let padded = self.root_at(level + 1);
        let mut shift = Shift { x, y, aligned_level: aligned_level.unwrap_or(0), known: FxHashMap::default() };
        Self::new(shift.window(padded.children().each_ref(), level), level)
    }
}

/// Cuts out windows that start `(x, y)`, modulo their side, into a square of four nodes.
struct Shift {
    x: BigInt,
    y: BigInt,
    /// At this level and below, a window is just the first of its four nodes.
    aligned_level: u64,
    known: FxHashMap<[usize; 4], Node>,
}

impl Shift {
    fn window(&mut self, quadrants: [&Node; 4], level: u32) -> Node {
        if u64::from(level) <= self.aligned_level || quadrants.iter().all(|node| node.is_empty()) {
            return quadrants[0].clone();
        }
        let key = quadrants.map(Node::id);
        if let Some(node) = self.known.get(&key) {
            return node.clone();
        }
        let node = if level == Leaf::LEVEL {
            let within = |start: &BigInt| start.iter_u32_digits().next().unwrap_or(0) as usize % 16;
            Node::from_leaf(Leaf::window(quadrants.map(Node::leaf), within(&self.x), within(&self.y)))
        } else {
            let [x, y] = [&self.x, &self.y].map(|start| usize::from(start.bit(u64::from(level - 1))));
            let grandchild = |x: usize, y: usize| &quadrants[y / 2 * 2 + x / 2].children()[y % 2 * 2 + x % 2];
            Node::from_children(std::array::from_fn(|outer| {
                let (x, y) = (x + outer % 2, y + outer / 2);
                self.window(std::array::from_fn(|inner| grandchild(x + inner % 2, y + inner / 2)), level - 1)
            }))
        };
        self.known.insert(key, node.clone());
        node
    }
}
