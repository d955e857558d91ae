//! A solid rectangle of any size, in a few nodes a level.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::node::Node;

/// A rectangle's left, right, top and bottom, measured from a node's top left cell.
type Edges = [BigInt; 4];

/// The node in which just the cells within `edges` are alive.
pub(super) fn fill(edges: Edges, level: u32, memo: &mut FxHashMap<(Edges, u32), Node>) -> Node {
    let side = BigInt::from(1) << level;
    // Once clamped, the edges are the same for most nodes of a level.
    let edges = edges.map(|edge| edge.clamp(BigInt::ZERO, side.clone()));
    let key = (edges, level);
    let [left, right, top, bottom] = &key.0;
    if left >= right || top >= bottom {
        return Node::EMPTY;
    }
    if let Some(node) = memo.get(&key) {
        return node.clone();
    }
    let node = if level == Leaf::LEVEL {
        Node::from_leaf(fill_leaf(&key.0))
    } else {
        let half: BigInt = side >> 1;
        Node::from_children(std::array::from_fn(|quadrant| {
            let x = &half * (quadrant % 2);
            let y = &half * (quadrant / 2);
            fill([left - &x, right - &x, top - &y, bottom - &y], level - 1, memo)
        }))
    };
    memo.insert(key, node.clone());
    node
}

/// The edges are from 0 to 16.
fn fill_leaf(edges: &Edges) -> Leaf {
    let [left, right, top, bottom] = edges.each_ref().map(|edge| usize::try_from(edge).unwrap_or(0));
    let row = (1u32 << right) - (1 << left);
    let mut leaf = Leaf::EMPTY;
    leaf.0[top..bottom].fill(row as u16);
    leaf
}
