//! What a pattern's tree and HashLife's have in common, so that bounds and views are written once.

use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use super::{Leaf, Node, Tree};
use crate::base::geometry::Rect;

/// A quadtree centred on the origin, with 16x16 leaves and a root above them.
pub(crate) trait Quadtree {
    type Node: Copy;

    /// The root and its level.
    fn root(&self) -> (Self::Node, u32);
    /// Unique among the nodes of one level, and 0 for an empty node.
    fn id(&self, node: Self::Node) -> usize;
    fn children(&self, node: Self::Node) -> [Self::Node; 4];
    fn leaf(&self, node: Self::Node) -> Leaf;
    /// The share of cells that are alive; 0 only if none is.
    fn density(&self, node: Self::Node, level: u32) -> f32;
}

impl<'a> Quadtree for &'a Tree {
    type Node = &'a Node;

    fn root(&self) -> (&'a Node, u32) {
        (&self.root, self.level)
    }

    fn id(&self, node: &Node) -> usize {
        node.id()
    }

    fn children(&self, node: &'a Node) -> [&'a Node; 4] {
        node.children().each_ref()
    }

    fn leaf(&self, node: &Node) -> Leaf {
        *node.leaf()
    }

    fn density(&self, node: &Node, _level: u32) -> f32 {
        node.density()
    }
}

/// The smallest rectangle around the live cells, at a cost that follows the distinct nodes along its sides.
pub(crate) fn bounds_of(tree: &impl Quadtree) -> Option<Rect> {
    let (root, level) = tree.root();
    if tree.id(root) == 0 {
        return None;
    }
    let left = margin(tree, [[0, 2], [1, 3]], |area| area.left);
    let top = margin(tree, [[0, 1], [2, 3]], |area| area.top);
    let right = margin(tree, [[1, 3], [0, 2]], |area| Leaf::SIDE - area.right);
    let bottom = margin(tree, [[2, 3], [0, 1]], |area| Leaf::SIDE - area.bottom);
    let (side, half) = (BigInt::from(1) << level, BigInt::from(1) << (level - 1));
    Some(Rect::new(&left - &half, &top - &half, &side - left - right, &side - top - bottom))
}

/// The empty cells between one side of the root and the pattern, given the quadrants near that side and far from it.
fn margin<T: Quadtree>(
    tree: &T,
    [near, far]: [[usize; 2]; 2],
    in_leaf: impl Fn(crate::base::geometry::Area) -> i64,
) -> BigInt {
    let (root, root_level) = tree.root();
    let mut margin = BigInt::ZERO;
    let mut front = vec![root];
    for level in (Leaf::LEVEL..root_level).rev() {
        let occupied = |quadrants: [usize; 2]| -> Vec<T::Node> {
            let mut seen = FxHashSet::default();
            let children = front.iter().flat_map(|&node| quadrants.map(|quadrant| tree.children(node)[quadrant]));
            children.filter(|&child| tree.id(child) != 0 && seen.insert(tree.id(child))).collect()
        };
        let mut next = occupied(near);
        if next.is_empty() {
            margin += BigInt::from(1) << level;
            next = occupied(far);
        }
        front = next;
    }
    margin + front.iter().filter_map(|&node| tree.leaf(node).bounds(0, 0)).map(in_leaf).min().unwrap_or(0)
}
