//! All that HashLife needs to know about its leaves.

use super::halt::Halt;
use super::root::Root;
use crate::engine::node_store::{LeafCells, NodeId, NodeStore, Nodes};
use crate::pattern::{Leaf, StateLeaf, StateTree};
use crate::platform::control::SparsePoll;

/// The square of cells at the bottom of the store's trees. Quadrants are in reading order.
pub(super) trait QuadLeaf: LeafCells + 'static {
    /// The rule, compiled. Each thread has a clone.
    type Kernel: Clone + Send;

    const LEVEL: u32;
    /// The level whose results come from the kernel.
    const BASE_LEVEL: u32 = Self::LEVEL + 1;
    /// Whether a cell can be in a state above 1.
    const HAS_STATES: bool;
    const EMPTY: Self;

    /// Puts in `results` the middle of each four leaves, at most half a leaf's side of generations later.
    fn advance(kernel: &mut Self::Kernel, squares: &[[&Self; 4]], generations: u32, is_odd: bool, results: &mut [Self]);
    /// The cells in the middle of four leaves.
    fn center(quadrants: [&Self; 4]) -> Self;

    /// The cells in any state but 0.
    fn population(&self) -> u32;
    /// The cells in odd states.
    fn odd_population(&self) -> u32;

    /// The occupied cells of a 16x16 node.
    fn occupied(nodes: &Nodes<Self>, node: StoredNode) -> Leaf;
    /// The states of a 16x16 node.
    fn states(nodes: &Nodes<Self>, node: StoredNode) -> StateLeaf;

    /// Adds a tree to the store, growing that as needed.
    fn import(store: &mut NodeStore<Self>, tree: &StateTree, poll: &mut SparsePoll<'_>) -> Result<Root, Halt>;
    fn export(nodes: &Nodes<Self>, root: Root, poll: &mut SparsePoll<'_>) -> Result<StateTree, Halt>;
}

/// A node of the store or, since views go down to 16x16, a quadrant of a leaf that is larger than that.
#[derive(Clone, Copy)]
pub(super) struct StoredNode {
    pub id: NodeId,
    pub quadrant: Option<u8>,
}

impl StoredNode {
    pub(super) fn whole(id: NodeId) -> Self {
        Self { id, quadrant: None }
    }

    pub(super) fn quadrant_index(self) -> usize {
        self.quadrant.unwrap_or(0).into()
    }
}
