//! Finding the nodes of a quadtree that are in view, in time proportional to the screen's size.

use num_bigint::BigInt;

use crate::base::geometry::{Area, Point, clamp_coordinate};
use crate::pattern::Quadtree;

/// Nodes up to this many levels above a texel are placed with machine integers.
const MACHINE_LEVELS: u32 = 40;

/// The texels in view.
pub(super) struct TexelWindow<'a> {
    /// A texel is 2^level cells across.
    pub level: u32,
    /// Counted from the tree's origin.
    pub first: &'a Point,
    pub size: [usize; 2],
}

/// Calls `visit(node, level, x, y)` for the occupied nodes in view at `last_level`, or for the root's quadrants if they
/// are smaller. `(x, y)` is the texel of the node's top left cell, counted from the first in view.
pub(super) fn visit_visible<T: Quadtree>(
    tree: &T,
    window: TexelWindow<'_>,
    last_level: u32,
    visit: impl FnMut(T::Node, u32, i64, i64),
) {
    let view = Area::new(0, 0, window.size[0] as i64, window.size[1] as i64);
    let mut walk = TreeWalk { tree, visit, view, texel_level: window.level, last_level };

    // The root is centred on the origin, so it is its quadrants that line up with texels.
    let (root, root_level) = tree.root();
    let half = BigInt::from(1) << (root_level - 1);
    let starts: [BigInt; 2] = [-half >> window.level, BigInt::ZERO];
    for (quadrant, child) in tree.children(root).into_iter().enumerate() {
        let x = &starts[quadrant % 2] - &window.first.x;
        let y = &starts[quadrant / 2] - &window.first.y;
        walk.descend_with_big_integers(child, root_level - 1, x, y);
    }
}

struct TreeWalk<'a, T, V> {
    tree: &'a T,
    visit: V,
    view: Area,
    texel_level: u32,
    last_level: u32,
}

impl<T: Quadtree, V: FnMut(T::Node, u32, i64, i64)> TreeWalk<'_, T, V> {
    fn descend_with_big_integers(&mut self, node: T::Node, level: u32, x: BigInt, y: BigInt) {
        if level <= self.texel_level + MACHINE_LEVELS {
            self.descend(node, level, clamp_coordinate(&x), clamp_coordinate(&y));
            return;
        }
        let half = BigInt::from(1) << (level - 1 - self.texel_level);
        let is_outside = |start: &BigInt, view_end: i64| *start >= view_end.into() || start + &half * 2 <= BigInt::ZERO;
        if self.tree.id(node) == 0 || is_outside(&x, self.view.right) || is_outside(&y, self.view.bottom) {
            return;
        }
        for (quadrant, child) in self.tree.children(node).into_iter().enumerate() {
            self.descend_with_big_integers(child, level - 1, &x + &half * (quadrant % 2), &y + &half * (quadrant / 2));
        }
    }

    fn descend(&mut self, node: T::Node, level: u32, x: i64, y: i64) {
        let side = 1 << level.saturating_sub(self.texel_level);
        if self.tree.id(node) == 0 || Area::new(x, y, side, side).intersection(self.view).is_none() {
            return;
        }
        if level <= self.last_level {
            (self.visit)(node, level, x, y);
            return;
        }
        for (quadrant, child) in (0..).zip(self.tree.children(node)) {
            self.descend(child, level - 1, x + side / 2 * (quadrant % 2), y + side / 2 * (quadrant / 2));
        }
    }
}
