//! A shared, immutable square of cells.

use std::fmt;
use std::sync::Arc;

use super::leaf::Leaf;

/// A square of side 2^level, where level 4 is a leaf. The level is not stored, so the caller keeps track of it.
///
/// Quadrants are numbered 0 to 3: north-west, north-east, south-west, south-east. So `3 - quadrant` is the opposite one.
///
/// An empty square is always [`Node::EMPTY`], at every level. Equal squares need not share memory.
#[derive(Clone, Default)]
pub(crate) struct Node(Option<Arc<NodeData>>);

struct NodeData {
    content: NodeContent,
    /// Saturates; [`super::Tree::population`] is exact.
    population: u64,
    density: f32,
    is_full: bool,
}

enum NodeContent {
    Leaf(Leaf),
    Branch([Node; 4]),
}

static NO_CHILDREN: [Node; 4] = [Node::EMPTY; 4];

impl Node {
    pub(crate) const EMPTY: Self = Self(None);
    /// The heap memory that one node takes, with its reference counts and the allocator's share.
    pub(crate) const BYTES: u64 = size_of::<NodeData>() as u64 + 24;

    pub(crate) fn from_leaf(leaf: Leaf) -> Self {
        let population = u64::from(leaf.population());
        if population == 0 {
            return Self::EMPTY;
        }
        let density = population as f32 / 256.0;
        let is_full = population == 256;
        Self(Some(Arc::new(NodeData { content: NodeContent::Leaf(leaf), population, density, is_full })))
    }

    /// Joins four squares of one level.
    pub(crate) fn from_children(children: [Self; 4]) -> Self {
        let population = children.iter().map(Self::population).fold(0, u64::saturating_add);
        if population == 0 {
            return Self::EMPTY;
        }
        let mean_density = children.iter().map(Self::density).sum::<f32>() / 4.0;
        let density = mean_density.max(f32::MIN_POSITIVE);
        let is_full = children.iter().all(Self::is_full);
        Self(Some(Arc::new(NodeData { content: NodeContent::Branch(children), population, density, is_full })))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.as_ref().is_some_and(|data| data.is_full)
    }

    /// The live cells, or `u64::MAX` if there are at least that many.
    pub(crate) fn population(&self) -> u64 {
        self.0.as_ref().map_or(0, |data| data.population)
    }

    /// The share of cells that are alive; 0 only if none is.
    pub(crate) fn density(&self) -> f32 {
        self.0.as_ref().map_or(0.0, |data| data.density)
    }

    /// The quadrants of a node above the leaves.
    pub(crate) fn children(&self) -> &[Self; 4] {
        match self.0.as_deref() {
            Some(NodeData { content: NodeContent::Branch(children), .. }) => children,
            _ => &NO_CHILDREN,
        }
    }

    /// The cells of a node at the level of the leaves.
    pub(crate) fn leaf(&self) -> &Leaf {
        match self.0.as_deref() {
            Some(NodeData { content: NodeContent::Leaf(leaf), .. }) => leaf,
            _ => &Leaf::EMPTY,
        }
    }

    /// A key for memo tables, unique to this node while it lives.
    pub(crate) fn id(&self) -> usize {
        self.0.as_ref().map_or(0, |data| Arc::as_ptr(data).addr())
    }

    /// Whether a recursion can reach this node twice. If not, there is no point in memoising its result.
    pub(crate) fn is_shared(&self) -> bool {
        self.0.as_ref().is_some_and(|data| Arc::strong_count(data) > 1)
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Node({} cells)", self.population())
    }
}
