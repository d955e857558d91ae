//! Set operations on nodes. Untouched parts stay shared with the operands.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::node::Node;

/// How two sets of cells are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// The cells of either. Where both have one, it takes the second operand's state.
    Or,
    /// The cells of the first operand that lie under cells of the second.
    And,
    /// As `Or`, except that two cells in the same state cancel.
    Xor,
    /// The first operand without the cells of the second.
    Subtract,
}

impl Blend {
    fn rows(self, a: u16, b: u16) -> u16 {
        match self {
            Self::Or => a | b,
            Self::And => a & b,
            Self::Xor => a ^ b,
            Self::Subtract => a & !b,
        }
    }

    /// The result, where it is one of the operands or empty.
    fn shortcut(self, a: &Node, b: &Node) -> Option<Node> {
        let are_same = a.id() == b.id();
        match self {
            Self::Or if are_same || b.is_empty() || a.is_full() => Some(a.clone()),
            Self::Or if a.is_empty() || b.is_full() => Some(b.clone()),
            Self::And if are_same || a.is_empty() || b.is_full() => Some(a.clone()),
            Self::And if b.is_empty() || a.is_full() => Some(b.clone()),
            Self::Xor | Self::Subtract if are_same => Some(Node::EMPTY),
            Self::Xor | Self::Subtract if b.is_empty() => Some(a.clone()),
            Self::Xor if a.is_empty() => Some(b.clone()),
            Self::Subtract if a.is_empty() || b.is_full() => Some(Node::EMPTY),
            _ => None,
        }
    }

    /// `memo` is keyed by the operands' ids.
    pub(super) fn nodes(self, a: &Node, b: &Node, level: u32, memo: &mut FxHashMap<(usize, usize), Node>) -> Node {
        if let Some(node) = self.shortcut(a, b) {
            return node;
        }
        let key = (a.id(), b.id());
        if let Some(node) = memo.get(&key) {
            return node.clone();
        }
        let node = if level == Leaf::LEVEL {
            Node::from_leaf(Leaf(std::array::from_fn(|row| self.rows(a.leaf().0[row], b.leaf().0[row]))))
        } else {
            Node::from_children(std::array::from_fn(|quadrant| {
                self.nodes(&a.children()[quadrant], &b.children()[quadrant], level - 1, memo)
            }))
        };
        if level > Leaf::LEVEL || a.is_shared() || b.is_shared() {
            memo.insert(key, node.clone());
        }
        node
    }
}
