//! What the recursion does at each level, and how `hashlife` does it.

use super::batch::{BatchScratch, Combination, WIDEST_BATCH, leaves, prefetch_children};
use super::halt::Halt;
use super::leaf::QuadLeaf;
use crate::engine::node_store::{Interner, NodeId, StoreFull};
use crate::platform::control::Control;

/// One thread's steps, each for a batch of squares. Those that read results are called once the results are known.
pub(super) trait JumpSteps: Send + 'static {
    type Leaf: QuadLeaf;

    const NAME: &str;
    /// Whether squares may have two [halves](super::halves).
    const HAS_SHIPS: bool;

    fn new(kernel: <Self::Leaf as QuadLeaf>::Kernel) -> Self;

    /// Appends to `nines` the nine overlapping quarters of each square, in reading order.
    fn add_quarters<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, Self::Leaf, SHARED>,
        batch: &[NodeId],
        nines: &mut Vec<NodeId>,
    ) -> Result<(), StoreFull>;

    /// Makes squares of the results of `parts`, which are of `level`.
    fn combine<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, Self::Leaf, SHARED>,
        how: Combination,
        parts: &[NodeId],
        level: u32,
    ) -> Result<&[NodeId], StoreFull>;

    /// The results of squares of the base level.
    fn step<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, Self::Leaf, SHARED>,
        batch: &[NodeId],
        generations: u32,
        is_odd: bool,
    ) -> Result<&[NodeId], StoreFull>;

    /// Whether a square has two halves that cannot affect each other on the way to its result.
    fn are_halves_apart<const SHARED: bool>(
        &mut self,
        _interner: &mut Interner<'_, Self::Leaf, SHARED>,
        _square: NodeId,
        _level: u32,
        _control: &Control,
    ) -> Result<bool, Halt> {
        Ok(false)
    }
}

pub(super) struct HashLifeSteps<L: QuadLeaf> {
    kernel: L::Kernel,
    scratch: BatchScratch<L>,
}

impl<L: QuadLeaf> JumpSteps for HashLifeSteps<L> {
    type Leaf = L;

    const NAME: &str = "hashlife";
    const HAS_SHIPS: bool = false;

    fn new(kernel: L::Kernel) -> Self {
        Self { kernel, scratch: BatchScratch::new() }
    }

    fn add_quarters<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        batch: &[NodeId],
        nines: &mut Vec<NodeId>,
    ) -> Result<(), StoreFull> {
        self.scratch.add_quarters(interner, batch, nines)
    }

    fn combine<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        how: Combination,
        parts: &[NodeId],
        level: u32,
    ) -> Result<&[NodeId], StoreFull> {
        let nodes = interner.nodes();
        // The empty node's result is never stored, and is empty.
        self.scratch.combine(interner, how, parts, level, |part| nodes.branch(part).any_result())
    }

    fn step<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        batch: &[NodeId],
        generations: u32,
        is_odd: bool,
    ) -> Result<&[NodeId], StoreFull> {
        let nodes = interner.nodes();
        prefetch_children(nodes, batch, L::BASE_LEVEL);
        let mut squares = [[nodes.leaf(NodeId::EMPTY); 4]; WIDEST_BATCH];
        for (square, &id) in squares.iter_mut().zip(batch) {
            *square = leaves(nodes, nodes.branch(id).children());
        }
        L::advance(&mut self.kernel, &squares[..batch.len()], generations, is_odd, &mut self.scratch.leaves);
        self.scratch.intern_leaves(interner, batch.len())
    }
}
