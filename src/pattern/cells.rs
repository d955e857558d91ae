//! A tree placed on the plane.

use num_bigint::BigUint;

use super::blend::Blend;
use super::mirror::Mirror;
use super::state_tree::StateTree;
use super::tree::Tree;
use crate::base::geometry::{Point, Rect};

/// Cells and their states: a tree, and the cell of the plane at which the tree has its origin.
///
/// The anchor makes moving free, keeps a macrocell file's nodes as its author aligned them, and lets engines work in
/// small coordinates however far away the pattern is.
#[derive(Clone, Debug, Default)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Cells {
    pub tree: StateTree,
    pub anchor: Point,
}

impl Cells {
    /// Every cell of `rect`.
    #[cfg(test)]
    pub(crate) fn filled(rect: &Rect) -> Self {
        Tree::filled(rect).into()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// The cells in any state but 0.
    pub(crate) fn population(&self) -> BigUint {
        self.tree.population()
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        Some(self.tree.bounds()?.moved(&self.anchor))
    }

    pub(crate) fn state(&self, cell: &Point) -> u8 {
        self.tree.state(&(cell - &self.anchor))
    }

    /// The same cells as a tree whose origin is at `anchor`.
    pub(crate) fn tree_at(&self, anchor: &Point) -> StateTree {
        self.tree.shifted(&(&self.anchor - anchor))
    }

    pub(crate) fn moved(&self, offset: &Point) -> Self {
        Self { tree: self.tree.clone(), anchor: &self.anchor + offset }
    }

    pub(crate) fn mirrored(&self, mirror: Mirror) -> Self {
        let Point { x, y } = self.anchor.clone();
        let anchor = match mirror {
            Mirror::LeftRight => Point::new(-x, y),
            Mirror::TopBottom => Point::new(x, -y),
            Mirror::Diagonal => Point::new(y, x),
        };
        Self { tree: self.tree.mirrored(mirror), anchor }
    }

    /// See [`StateTree::blended`].
    pub(crate) fn blended(&self, other: &Self, blend: Blend) -> Self {
        // Realigning rebuilds a tree, so the larger one stays as it is.
        let is_larger = self.tree.occupied().root().population() >= other.tree.occupied().root().population();
        let anchor = if is_larger { &self.anchor } else { &other.anchor };
        Self { tree: self.tree_at(anchor).blended(&other.tree_at(anchor), blend), anchor: anchor.clone() }
    }

    pub(crate) fn inside(&self, rect: &Rect) -> Self {
        self.masked(rect, Blend::And)
    }

    pub(crate) fn outside(&self, rect: &Rect) -> Self {
        self.masked(rect, Blend::Subtract)
    }

    fn masked(&self, rect: &Rect, blend: Blend) -> Self {
        let mask = Tree::filled(&rect.moved(&-&self.anchor));
        Self { tree: self.tree.blended(&mask.into(), blend), anchor: self.anchor.clone() }
    }
}

impl From<StateTree> for Cells {
    fn from(tree: StateTree) -> Self {
        Self { tree, anchor: Point::default() }
    }
}

impl From<Tree> for Cells {
    fn from(tree: Tree) -> Self {
        StateTree::from(tree).into()
    }
}

impl FromIterator<(i64, i64)> for Cells {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Self {
        Tree::from_iter(cells).into()
    }
}

/// The same cells in the same places, wherever the anchors are.
impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.tree.occupied().root().population() == other.tree.occupied().root().population()
            && self.tree == other.tree_at(&self.anchor)
    }
}

impl Eq for Cells {}
