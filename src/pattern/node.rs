//! A shared, immutable square of cells.

use std::fmt;
use std::sync::Arc;

use super::Leaf;

/// A square of side 2^level, where whoever holds the node knows the level. Level 4 is a leaf.
///
/// An empty square is always [`Node::EMPTY`], at every level. Equal squares need not share memory.
#[derive(Clone, Default)]
pub(crate) struct Node(Option<Arc<Square>>);

struct Square {
    body: Body,
    /// Saturates; [`super::Tree::population`] is exact.
    population: u64,
    density: f32,
    is_full: bool,
}

enum Body {
    Leaf(Leaf),
    Branch([Node; 4]),
}

static NO_CHILDREN: [Node; 4] = [Node::EMPTY; 4];

impl Node {
    pub(crate) const EMPTY: Self = Self(None);
    /// The heap memory that one node takes, with its reference counts and the allocator's share.
    pub(crate) const BYTES: u64 = size_of::<Square>() as u64 + 24;

    pub(crate) fn from_leaf(leaf: Leaf) -> Self {
        let population = u64::from(leaf.population());
        let (density, is_full) = (population as f32 / 256.0, population == 256);
        Self((population > 0).then(|| Arc::new(Square { body: Body::Leaf(leaf), population, density, is_full })))
    }

    /// Joins four squares of one level: north-west, north-east, south-west, south-east.
    pub(crate) fn from_children(children: [Self; 4]) -> Self {
        let population = children.iter().fold(0, |sum: u64, child| sum.saturating_add(child.population()));
        let density = (children.iter().map(Self::density).sum::<f32>() / 4.0).max(f32::MIN_POSITIVE);
        let is_full = children.iter().all(Self::is_full);
        Self((population > 0).then(|| Arc::new(Square { body: Body::Branch(children), population, density, is_full })))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.as_ref().is_some_and(|square| square.is_full)
    }

    /// The live cells, or `u64::MAX` if there are at least that many.
    pub(crate) fn population(&self) -> u64 {
        self.0.as_ref().map_or(0, |square| square.population)
    }

    /// The share of cells that are alive; 0 only if none is.
    pub(crate) fn density(&self) -> f32 {
        self.0.as_ref().map_or(0.0, |square| square.density)
    }

    /// The quadrants of a node above the leaves.
    pub(crate) fn children(&self) -> &[Self; 4] {
        match self.0.as_deref() {
            Some(Square { body: Body::Branch(children), .. }) => children,
            _ => &NO_CHILDREN,
        }
    }

    /// The cells of a node at the level of the leaves.
    pub(crate) fn leaf(&self) -> &Leaf {
        match self.0.as_deref() {
            Some(Square { body: Body::Leaf(leaf), .. }) => leaf,
            _ => &Leaf::EMPTY,
        }
    }

    /// A key for memo tables, unique to this node while it lives.
    pub(crate) fn id(&self) -> usize {
        self.0.as_ref().map_or(0, |square| Arc::as_ptr(square).addr())
    }

    /// Whether a walk can meet this node twice, so that remembering it may pay.
    pub(crate) fn is_shared(&self) -> bool {
        self.0.as_ref().is_some_and(|square| Arc::strong_count(square) > 1)
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Node({} cells)", self.population())
    }
}
