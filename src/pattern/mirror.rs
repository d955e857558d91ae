//! Reflecting nodes, in time proportional to the distinct ones.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::node::Node;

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

    /// `memo` is keyed by [`Node::id`].
    pub(super) fn node(self, node: &Node, level: u32, memo: &mut FxHashMap<usize, Node>) -> Node {
        if node.is_empty() {
            return Node::EMPTY;
        }
        if let Some(image) = memo.get(&node.id()) {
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
            Node::from_children(sources.map(|quadrant| self.node(&node.children()[quadrant], level - 1, memo)))
        };
        if node.is_shared() {
            memo.insert(node.id(), image.clone());
        }
        image
    }
}
