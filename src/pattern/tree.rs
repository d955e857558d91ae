//! A quadtree centred on the origin.

use num_bigint::{BigInt, BigUint, Sign};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blend::Blend;
use super::join::{PlacedLeaf, join_leaves, level_around};
use super::leaf::{Leaf, offset_in_leaf};
use super::mirror::Mirror;
use super::node::Node;
use super::quadtree::{Quadtree, bounds_of};
use super::recent::RecentNodes;
use super::{count, fill, shift, soup};
use crate::base::error::{Error, Result};
use crate::base::geometry::{MACHINE_REACH, Point, Rect};

/// Live cells in a square that reaches 2^(level - 1) from the origin each way. The root is as small as it can be.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    root: Node,
    level: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self { root: Node::EMPTY, level: Self::LEAST_LEVEL }
    }
}

impl Tree {
    /// Four leaves, so that leaves start at multiples of 16.
    pub(crate) const LEAST_LEVEL: u32 = Leaf::LEVEL + 1;

    /// Centres `root`, whose level is at least [`Self::LEAST_LEVEL`], on the origin.
    pub(crate) fn new(mut root: Node, mut level: u32) -> Self {
        debug_assert!(level >= Self::LEAST_LEVEL);
        while level > Self::LEAST_LEVEL && has_empty_border(&root) {
            root = without_border(&root);
            level -= 1;
        }
        Self { root, level }
    }

    /// Joins leaves given with the positions of their top left cells, which are distinct multiples of 16.
    pub(crate) fn from_leaves(leaves: impl IntoIterator<Item = (i64, i64, Leaf)>) -> Self {
        let mut recent = RecentNodes::default();
        let placed = leaves.into_iter().map(move |(x, y, leaf)| PlacedLeaf { x, y, node: recent.leaf(leaf) });
        Self::from_placed_leaves(placed.filter(|leaf| !leaf.node.is_empty()).collect())
    }

    fn from_placed_leaves(leaves: Vec<PlacedLeaf>) -> Self {
        let level = level_around(&leaves).max(Self::LEAST_LEVEL);
        Self::new(join_leaves(leaves, level), level)
    }

    /// Random cells in a rectangle whose top left cell is at the origin.
    pub(crate) fn soup(width: u64, height: u64, density: f64, seed: u64) -> Result<Self> {
        Ok(Self::from_placed_leaves(soup::leaves(width, height, density, seed)?))
    }

    /// Every cell of `rect` alive.
    pub(crate) fn filled(rect: &Rect) -> Self {
        let edges = [rect.left.clone(), rect.right(), rect.top.clone(), rect.bottom()];
        let level = edges.iter().map(|edge| edge.bits() as u32 + 1).fold(Self::LEAST_LEVEL, u32::max);
        let half = half_side(level);
        Self::new(fill::fill(edges.map(|edge| edge + &half), level, &mut FxHashMap::default()), level)
    }

    pub(crate) fn root(&self) -> &Node {
        &self.root
    }

    pub(crate) fn level(&self) -> u32 {
        self.level
    }

    /// The root, padded with empty space up to `level`.
    pub(crate) fn root_at(&self, level: u32) -> Node {
        let mut root = self.root.clone();
        for _ in self.level..level {
            root = with_border(&root);
        }
        root
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    pub(crate) fn population(&self) -> BigUint {
        count::population(&self.root, &mut FxHashMap::default())
    }

    /// How many occupied leaves there would be with nothing shared, at most `u64::MAX`. Check it before expanding.
    pub(crate) fn leaf_count(&self) -> u64 {
        count::leaves(&self.root, self.level, &mut FxHashMap::default())
    }

    /// The memory that the tree's distinct nodes take.
    pub(crate) fn bytes(&self) -> u64 {
        count::distinct_nodes(&self.root, &mut FxHashSet::default()) * Node::BYTES
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        bounds_of(&self)
    }

    pub(crate) fn is_alive(&self, cell: &Point) -> bool {
        // Measured from the root's corner, each bit of a position picks a half at one level.
        let half = half_side(self.level);
        let x = &cell.x + &half;
        let y = &cell.y + &half;
        let is_inside =
            |coordinate: &BigInt| coordinate.sign() != Sign::Minus && coordinate.bits() <= self.level.into();
        if !is_inside(&x) || !is_inside(&y) {
            return false;
        }
        let mut node = &self.root;
        for level in (Leaf::LEVEL..self.level).rev() {
            let column = usize::from(x.bit(level.into()));
            let row = usize::from(y.bit(level.into()));
            node = &node.children()[2 * row + column];
        }
        node.leaf().0[offset_in_leaf(&y)] >> offset_in_leaf(&x) & 1 == 1
    }

    /// The leaf that holds a cell.
    pub(crate) fn leaf_at(&self, x: i64, y: i64) -> Leaf {
        // As in `is_alive`. The top bit of a position from the root's corner is the opposite of its sign.
        let bit = |coordinate: i64, level: u32| (coordinate >> level.min(63) & 1) as usize;
        let top = self.level - 1;
        let is_inside = |coordinate: i64| matches!(coordinate >> top.min(63), 0 | -1);
        if !is_inside(x) || !is_inside(y) {
            return Leaf::EMPTY;
        }
        let mut node = &self.root.children()[3 - 2 * bit(y, top) - bit(x, top)];
        for level in (Leaf::LEVEL..top).rev() {
            node = &node.children()[2 * bit(y, level) + bit(x, level)];
        }
        *node.leaf()
    }

    /// Each occupied leaf with the position of its top left cell, in Z order.
    ///
    /// Fails if the tree reaches past machine coordinates. There may be 10^12 leaves: see [`Self::leaf_count`].
    pub(crate) fn leaves(&self) -> Result<impl Iterator<Item = (i64, i64, &Leaf)>> {
        if self.level > MACHINE_REACH.ilog2() {
            return Err(Error::unsupported("the pattern spans more than 2^60 cells, which only hashlife can hold"));
        }
        let half = 1 << (self.level - 1);
        Ok(LeafIterator { stack: vec![UnvisitedNode { node: &self.root, level: self.level, x: -half, y: -half }] })
    }

    /// Each live cell. Fails as [`Self::leaves`] does.
    pub(crate) fn cells(&self) -> Result<impl Iterator<Item = (i64, i64)>> {
        Ok(self.leaves()?.flat_map(|(left, top, leaf)| leaf.cells().map(move |(x, y)| (left + x, top + y))))
    }

    pub(crate) fn blended(&self, other: &Self, blend: Blend) -> Self {
        let level = self.level.max(other.level);
        Self::new(blend.nodes(&self.root_at(level), &other.root_at(level), level, &mut FxHashMap::default()), level)
    }

    pub(crate) fn mirrored(&self, mirror: Mirror) -> Self {
        Self { root: mirror.node(&self.root, self.level, &mut FxHashMap::default()), level: self.level }
    }

    /// The cells moved by `offset`. [`super::Cells::moved`] does the same without rebuilding anything.
    pub(crate) fn shifted(&self, offset: &Point) -> Self {
        if self.is_empty() || *offset == Point::default() {
            return self.clone();
        }
        // The new root is a window onto the old one, padded until the window fits in it.
        let offset_level = offset.x.bits().max(offset.y.bits()) as u32 + 1;
        let level = self.level.max(offset_level) + 1;
        let half = half_side(level);
        let root = shift::cut_window(&self.root_at(level + 1), level, &half - &offset.x, &half - &offset.y);
        Self::new(root, level)
    }
}

fn half_side(level: u32) -> BigInt {
    BigInt::from(1) << (level - 1)
}

/// Whether only the middle four of a node's sixteen grandchildren have cells.
fn has_empty_border(node: &Node) -> bool {
    for (quadrant, child) in node.children().iter().enumerate() {
        for (inner_quadrant, grandchild) in child.children().iter().enumerate() {
            if inner_quadrant != 3 - quadrant && !grandchild.is_empty() {
                return false;
            }
        }
    }
    true
}

/// The middle of a node, one level lower.
fn without_border(node: &Node) -> Node {
    Node::from_children(std::array::from_fn(|quadrant| node.children()[quadrant].children()[3 - quadrant].clone()))
}

/// A node in the middle of an empty one that is one level higher.
fn with_border(node: &Node) -> Node {
    Node::from_children(std::array::from_fn(|quadrant| {
        let mut padded = [Node::EMPTY; 4];
        padded[3 - quadrant] = node.children()[quadrant].clone();
        Node::from_children(padded)
    }))
}

struct LeafIterator<'a> {
    stack: Vec<UnvisitedNode<'a>>,
}

/// With the position of its top left cell.
struct UnvisitedNode<'a> {
    node: &'a Node,
    level: u32,
    x: i64,
    y: i64,
}

impl<'a> Iterator for LeafIterator<'a> {
    type Item = (i64, i64, &'a Leaf);

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(parent) = self.stack.pop() {
            if parent.level == Leaf::LEVEL {
                return Some((parent.x, parent.y, parent.node.leaf()));
            }
            let level = parent.level - 1;
            let side = 1i64 << level;
            for (quadrant, node) in parent.node.children().iter().enumerate().rev() {
                if !node.is_empty() {
                    let x = parent.x + side * (quadrant as i64 % 2);
                    let y = parent.y + side * (quadrant as i64 / 2);
                    self.stack.push(UnvisitedNode { node, level, x, y });
                }
            }
        }
        None
    }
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

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.level == other.level && have_same_cells(&self.root, &other.root, self.level, &mut FxHashSet::default())
    }
}

impl Eq for Tree {}

/// `compared` has the ids of the pairs so far. They were all equal, or the comparison would have ended.
fn have_same_cells(a: &Node, b: &Node, level: u32, compared: &mut FxHashSet<(usize, usize)>) -> bool {
    if a.id() == b.id() {
        return true;
    }
    if level == Leaf::LEVEL {
        return a.leaf() == b.leaf();
    }
    if a.population() != b.population() {
        return false;
    }
    let is_new_pair = compared.insert((a.id(), b.id()));
    if is_new_pair {
        for (child_a, child_b) in a.children().iter().zip(b.children()) {
            if !have_same_cells(child_a, child_b, level - 1, compared) {
                return false;
            }
        }
    }
    true
}
