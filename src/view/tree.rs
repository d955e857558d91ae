//! Painting straight from a quadtree, at a cost that follows the screen.

use num_bigint::BigInt;

use super::{Canvas, MarkKind};
use crate::base::geometry::{Area, clamp_coordinate};
use crate::pattern::{Leaf, Quadtree};

/// Nodes up to this many levels above a texel are placed with machine integers.
const MACHINE_LEVELS: u32 = 40;
/// Marked nodes are at least this many pixels across.
const MARK_PIXELS: f64 = 24.0;

impl Canvas {
    pub(crate) fn add_tree<T: Quadtree>(&mut self, tree: &T) {
        let texel_level = self.level();
        self.walk(tree, texel_level.max(Leaf::LEVEL), &mut |canvas, node, level, x, y| {
            if texel_level <= Leaf::LEVEL {
                canvas.put_leaf(x as usize, y as usize, &tree.leaf(node));
            } else {
                let share = 0.25f32.powi((texel_level - level) as i32);
                canvas.put_density(x as usize, y as usize, (tree.density(node, level) * share).max(f32::MIN_POSITIVE));
            }
        });
    }

    /// Marks the occupied nodes of a level that suits the zoom, and is at least `least_level`.
    pub(crate) fn mark_tree<T: Quadtree>(
        &mut self,
        tree: &T,
        least_level: u32,
        kind: impl Fn(T::Node, u32) -> MarkKind,
    ) {
        let texel_level = self.level();
        let above_texel = (MARK_PIXELS / f64::from(self.marks().texel_pixels)).log2().ceil() as u32;
        self.walk(tree, (texel_level + above_texel).max(least_level), &mut |canvas, node, level, x, y| {
            let (x, y, side) = (x as f64, y as f64, 2f64.powi(level.saturating_sub(texel_level) as i32));
            canvas.marks().add([x, y, x + side, y + side], kind(node, level));
        });
    }

    /// Visits the occupied nodes in view at `last_level`, or the root's quadrants if they are smaller, each with its
    /// level and the texel of its corner, counted from the canvas's corner.
    fn walk<T: Quadtree, V>(&mut self, tree: &T, last_level: u32, visit: &mut V)
    where
        V: FnMut(&mut Self, T::Node, u32, i64, i64),
    {
        let (root, root_level) = tree.root();
        let (first, [width, height]) = self.extent();
        let first = first.clone();
        let view = Area::new(0, 0, width as i64, height as i64);
        let texel_level = self.level();
        let mut walk = Walk { canvas: self, tree, visit, view, texel_level, last_level };

        let half = BigInt::from(1) << (root_level - 1);
        let corner = |quadrant: usize, first: &BigInt| ((&half * quadrant - &half) >> texel_level) - first;
        for (quadrant, child) in tree.children(root).into_iter().enumerate() {
            walk.far(child, root_level - 1, corner(quadrant % 2, &first.x), corner(quadrant / 2, &first.y));
        }
    }
}

struct Walk<'a, T, V> {
    canvas: &'a mut Canvas,
    tree: &'a T,
    visit: &'a mut V,
    view: Area,
    texel_level: u32,
    last_level: u32,
}

impl<T: Quadtree, V: FnMut(&mut Canvas, T::Node, u32, i64, i64)> Walk<'_, T, V> {
    fn far(&mut self, node: T::Node, level: u32, x: BigInt, y: BigInt) {
        if level <= self.texel_level + MACHINE_LEVELS {
            return self.near(node, level, clamp_coordinate(&x), clamp_coordinate(&y));
        }
        let half = BigInt::from(1) << (level - 1 - self.texel_level);
        let misses = |start: &BigInt, end: i64| *start >= end.into() || start + &half * 2 <= BigInt::ZERO;
        if self.tree.id(node) == 0 || misses(&x, self.view.right) || misses(&y, self.view.bottom) {
            return;
        }
        for (quadrant, child) in self.tree.children(node).into_iter().enumerate() {
            self.far(child, level - 1, &x + &half * (quadrant % 2), &y + &half * (quadrant / 2));
        }
    }

    fn near(&mut self, node: T::Node, level: u32, x: i64, y: i64) {
        let side = 1 << level.saturating_sub(self.texel_level);
        if self.tree.id(node) == 0 || Area::new(x, y, side, side).intersection(self.view).is_none() {
            return;
        }
        if level <= self.last_level {
            return (self.visit)(self.canvas, node, level, x, y);
        }
        for (quadrant, child) in (0..).zip(self.tree.children(node)) {
            self.near(child, level - 1, x + side / 2 * (quadrant % 2), y + side / 2 * (quadrant / 2));
        }
    }
}
