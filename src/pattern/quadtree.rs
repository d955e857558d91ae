//! What a pattern's tree and HashLife's have in common, so that bounds and views are written once.

use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use super::leaf::Leaf;
use super::state_leaf::StateLeaf;
use crate::base::geometry::{Area, Rect};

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

/// A quadtree whose cells have states. As a [`Quadtree`], it shows the occupied ones.
pub(crate) trait StateQuadtree: Quadtree {
    fn state_leaf(&self, node: Self::Node) -> StateLeaf;
}

// The quadrants along each side of a node.
const WEST: [usize; 2] = [0, 2];
const EAST: [usize; 2] = [1, 3];
const NORTH: [usize; 2] = [0, 1];
const SOUTH: [usize; 2] = [2, 3];

/// The smallest rectangle around the live cells. The time is proportional to the distinct nodes along its sides.
pub(crate) fn bounds_of(tree: &impl Quadtree) -> Option<Rect> {
    let (root, level) = tree.root();
    if tree.id(root) == 0 {
        return None;
    }
    let left = margin(tree, WEST, EAST, |area| area.left);
    let top = margin(tree, NORTH, SOUTH, |area| area.top);
    let right = margin(tree, EAST, WEST, |area| Leaf::SIDE - area.right);
    let bottom = margin(tree, SOUTH, NORTH, |area| Leaf::SIDE - area.bottom);
    let side = BigInt::from(1) << level;
    let half = &side >> 1;
    Some(Rect::new(&left - &half, &top - &half, &side - left - right, &side - top - bottom))
}

/// The empty cells between one side of the root and the pattern, given the quadrants near that side and far from it.
fn margin<T: Quadtree>(tree: &T, near: [usize; 2], far: [usize; 2], leaf_margin: impl Fn(Area) -> i64) -> BigInt {
    let (root, root_level) = tree.root();
    let mut margin = BigInt::ZERO;
    // The occupied nodes of one level that are nearest to the side.
    let mut nearest = vec![root];
    for level in (Leaf::LEVEL..root_level).rev() {
        let mut children = occupied_children(tree, &nearest, near);
        if children.is_empty() {
            margin += BigInt::from(1) << level;
            children = occupied_children(tree, &nearest, far);
        }
        nearest = children;
    }
    let leaf_bounds = nearest.iter().filter_map(|&node| tree.leaf(node).bounds(0, 0));
    margin + leaf_bounds.map(leaf_margin).min().unwrap_or(0)
}

/// The distinct occupied nodes in these quadrants of the parents.
fn occupied_children<T: Quadtree>(tree: &T, parents: &[T::Node], quadrants: [usize; 2]) -> Vec<T::Node> {
    let mut seen = FxHashSet::default();
    let mut occupied = Vec::new();
    for &parent in parents {
        let children = tree.children(parent);
        for quadrant in quadrants {
            let child = children[quadrant];
            let id = tree.id(child);
            if id != 0 && seen.insert(id) {
                occupied.push(child);
            }
        }
    }
    occupied
}
