//! The steps of the recursion, each done for a *batch* of nodes of one level.
//!
//! Nearly every lookup misses the cache, and those for one node depend on each other. Those for different nodes do not,
//! so a batch starts all of its fetches before it waits for any.

use super::leaf::QuadLeaf;
use crate::engine::node_store::{Interner, MOST_KEYS, NodeId, Nodes, StoreFull};

/// The most nodes in a batch. Each needs up to five lookups at once.
pub(super) const WIDEST_BATCH: usize = MOST_KEYS / 5;

/// What one step works in. No step calls another, so a thread needs only one of these.
pub(super) struct BatchScratch<L> {
    keys: [[NodeId; 4]; MOST_KEYS],
    leaves: [L; 4 * WIDEST_BATCH],
    ids: [NodeId; MOST_KEYS],
}

impl<L: QuadLeaf> BatchScratch<L> {
    pub(super) fn new() -> Self {
        Self {
            keys: [[NodeId::EMPTY; 4]; MOST_KEYS],
            leaves: [L::EMPTY; 4 * WIDEST_BATCH],
            ids: [NodeId::EMPTY; MOST_KEYS],
        }
    }

    /// Appends to `nines` the nine overlapping quarters of each node, in reading order.
    #[inline(never)]
    pub(super) fn add_quarters<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        batch: &[NodeId],
        nines: &mut Vec<NodeId>,
    ) -> Result<(), StoreFull> {
        let nodes = interner.nodes();
        for (&id, between) in batch.iter().zip(self.keys.as_chunks_mut().0) {
            let grid = grandchildren(nodes, nodes.branch(id).children());
            *between = [quad(&grid, 1, 0), quad(&grid, 0, 1), quad(&grid, 1, 1), quad(&grid, 2, 1), quad(&grid, 1, 2)];
        }
        interner.intern_all(&self.keys[..5 * batch.len()], &mut self.ids)?;
        for (&id, &[north, west, middle, east, south]) in batch.iter().zip(self.ids.as_chunks().0) {
            let [nw, ne, sw, se] = nodes.branch(id).children();
            nines.extend([nw, north, ne, west, middle, east, sw, south, se]);
        }
        Ok(())
    }

    /// For each nine quarters, the four overlapping squares of their results.
    #[inline(never)]
    pub(super) fn squares_of_results<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        nines: &[NodeId],
    ) -> Result<&[NodeId], StoreFull> {
        let count = self.gather_squares(interner.nodes(), nines);
        interner.intern_all(&self.keys[..count], &mut self.ids)?;
        Ok(&self.ids[..count])
    }

    /// For each nine quarters, the middle of their results. Those are nodes of `level`.
    #[inline(never)]
    pub(super) fn middles_of_results<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        nines: &[NodeId],
        level: u32,
    ) -> Result<&[NodeId], StoreFull> {
        let nodes = interner.nodes();
        for &id in nines {
            prefetch::<L>(nodes, nodes.branch(id).any_result(), level);
        }
        let count = self.gather_squares(nodes, nines);
        if level == L::LEVEL {
            for (center, &square) in self.leaves.iter_mut().zip(&self.keys[..count]) {
                *center = L::center(leaves(nodes, square));
            }
            interner.intern_all(&self.leaves[..count], &mut self.ids)?;
        } else {
            for square in &mut self.keys[..count] {
                *square = quad(&grandchildren(nodes, *square), 1, 1);
            }
            interner.intern_all(&self.keys[..count], &mut self.ids)?;
        }
        let joined = count / 4;
        self.keys[..joined].copy_from_slice(&self.ids.as_chunks().0[..joined]);
        interner.intern_all(&self.keys[..joined], &mut self.ids)?;
        Ok(&self.ids[..joined])
    }

    /// For each four squares, their results joined.
    #[inline(never)]
    pub(super) fn joined_results<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        fours: &[NodeId],
    ) -> Result<&[NodeId], StoreFull> {
        let fours = fours.as_chunks().0;
        for (key, four) in self.keys.iter_mut().zip(fours) {
            *key = results_of(interner.nodes(), four);
        }
        interner.intern_all(&self.keys[..fours.len()], &mut self.ids)?;
        Ok(&self.ids[..fours.len()])
    }

    /// The results of nodes of the base level, which `advance` computes from their leaves.
    #[inline(never)]
    pub(super) fn stepped<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        batch: &[NodeId],
        mut advance: impl FnMut([&L; 4], &mut L),
    ) -> Result<&[NodeId], StoreFull> {
        let nodes = interner.nodes();
        for (&id, result) in batch.iter().zip(&mut self.leaves) {
            advance(leaves(nodes, nodes.branch(id).children()), result);
        }
        interner.intern_all(&self.leaves[..batch.len()], &mut self.ids)?;
        Ok(&self.ids[..batch.len()])
    }

    /// Returns how many keys it has filled.
    #[inline(always)]
    fn gather_squares(&mut self, nodes: &Nodes<L>, nines: &[NodeId]) -> usize {
        let nines = nines.as_chunks::<9>().0;
        for (squares, nine) in self.keys.as_chunks_mut().0.iter_mut().zip(nines) {
            let grid = results_of(nodes, nine);
            *squares = [quad(&grid, 0, 0), quad(&grid, 1, 0), quad(&grid, 0, 1), quad(&grid, 1, 1)];
        }
        4 * nines.len()
    }
}

/// Starts fetching a node of `level`.
#[inline(always)]
pub(super) fn prefetch<L: QuadLeaf>(nodes: &Nodes<L>, id: NodeId, level: u32) {
    if level == L::LEVEL {
        nodes.prefetch_leaf(id);
    } else {
        nodes.prefetch_branch(id);
    }
}

/// The results must be known. The empty node's is never stored, and is empty.
#[inline(always)]
fn results_of<L: QuadLeaf, const N: usize>(nodes: &Nodes<L>, ids: &[NodeId; N]) -> [NodeId; N] {
    let mut results = [NodeId::EMPTY; N];
    for at in 0..N {
        results[at] = nodes.branch(ids[at]).any_result();
    }
    results
}

#[inline(always)]
fn leaves<L: QuadLeaf>(nodes: &Nodes<L>, [nw, ne, sw, se]: [NodeId; 4]) -> [&L; 4] {
    [nodes.leaf(nw), nodes.leaf(ne), nodes.leaf(sw), nodes.leaf(se)]
}

/// A 4x4 grid, in reading order.
#[inline(always)]
#[rustfmt::skip]
pub(super) fn grandchildren<L: QuadLeaf>(nodes: &Nodes<L>, children: [NodeId; 4]) -> [NodeId; 16] {
    let nw = nodes.branch(children[0]).children();
    let ne = nodes.branch(children[1]).children();
    let sw = nodes.branch(children[2]).children();
    let se = nodes.branch(children[3]).children();
    [
        nw[0], nw[1], ne[0], ne[1],
        nw[2], nw[3], ne[2], ne[3],
        sw[0], sw[1], se[0], se[1],
        sw[2], sw[3], se[2], se[3],
    ]
}

/// The 2x2 square that starts at `(x, y)` in a square grid of ids.
#[inline(always)]
pub(super) fn quad<const N: usize>(grid: &[NodeId; N], x: usize, y: usize) -> [NodeId; 4] {
    let side = N.isqrt();
    let at = y * side + x;
    [grid[at], grid[at + 1], grid[at + side], grid[at + side + 1]]
}
