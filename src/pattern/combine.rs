//! Set operations on trees. Untouched parts stay shared with the operands.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{Leaf, Node, Tree};
use crate::base::geometry::Rect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blend {
    Or,
    And,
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

    fn nodes(self, a: &Node, b: &Node, level: u32, known: &mut FxHashMap<(usize, usize), Node>) -> Node {
        if let Some(node) = self.shortcut(a, b).or_else(|| known.get(&(a.id(), b.id())).cloned()) {
            return node;
        }
        let node = if level == Leaf::LEVEL {
            Node::from_leaf(Leaf(std::array::from_fn(|row| self.rows(a.leaf().0[row], b.leaf().0[row]))))
        } else {
            Node::from_children(std::array::from_fn(|q| {
                self.nodes(&a.children()[q], &b.children()[q], level - 1, known)
            }))
        };
        known.insert((a.id(), b.id()), node.clone());
        node
    }
}

impl Tree {
    pub(crate) fn blended(&self, other: &Self, blend: Blend) -> Self {
        let level = self.level.max(other.level);
        Self::new(blend.nodes(&self.root_at(level), &other.root_at(level), level, &mut FxHashMap::default()), level)
    }

    /// Every cell of `rect` alive, in a few nodes a level.
    pub(crate) fn filled(rect: &Rect) -> Self {
        let edges = [rect.left.clone(), rect.right(), rect.top.clone(), rect.bottom()];
        let level = edges.iter().map(|edge| edge.bits() as u32 + 1).fold(Self::LEAST_LEVEL, u32::max);
        let half = BigInt::from(1) << (level - 1);
        Self::new(fill(edges.map(|edge| edge + &half), level, &mut FxHashMap::default()), level)
    }
}

/// `edges` are left, right, top and bottom, measured from the node's corner.
fn fill(edges: [BigInt; 4], level: u32, known: &mut FxHashMap<([BigInt; 4], u32), Node>) -> Node {
    let side = BigInt::from(1) << level;
    let key = (edges.map(|edge| edge.clamp(BigInt::ZERO, side.clone())), level);
    let [left, right, top, bottom] = &key.0;
    if left >= right || top >= bottom {
        return Node::EMPTY;
    }
    if let Some(node) = known.get(&key) {
        return node.clone();
    }
    let node = if level == Leaf::LEVEL {
        let [left, right, top, bottom] = key.0.each_ref().map(|edge| usize::try_from(edge).unwrap_or(0));
        let mut leaf = Leaf::EMPTY;
        leaf.0[top..bottom].fill(((1u32 << right) - (1 << left)) as u16);
        Node::from_leaf(leaf)
    } else {
        let half = side >> 1;
        Node::from_children(std::array::from_fn(|quadrant| {
            let (x, y): (BigInt, BigInt) = (&half * (quadrant % 2), &half * (quadrant / 2));
            fill([left - &x, right - &x, top - &y, bottom - &y], level - 1, known)
        }))
    };
    known.insert(key, node.clone());
    node
}
