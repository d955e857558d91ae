//! Taking nodes apart and putting their results together, for a *batch* of nodes of one level.
//!
//! Nearly every lookup misses the cache, and those for one node depend on each other. Those for different nodes do not,
//! so a batch starts all of its fetches before it waits for any.

use super::leaf::QuadLeaf;
use crate::engine::node_store::{Interner, MOST_KEYS, NodeId, Nodes, StoreFull};

/// The most nodes in a batch. Each needs up to five lookups at once.
pub(super) const WIDEST_BATCH: usize = MOST_KEYS / 5;

/// A way to make squares of results.
#[derive(Clone, Copy)]
pub(super) enum Combination {
    /// Of each nine, the four overlapping squares.
    Overlapping,
    /// Of each nine, the square in their middle.
    Middle,
    /// Of each four, one square.
    Joined,
}

/// What one step works in. No step calls another, so a thread needs only one of these.
pub(super) struct BatchScratch<L> {
    keys: [[NodeId; 4]; MOST_KEYS],
    pub leaves: [L; 4 * WIDEST_BATCH],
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
        prefetch_children(nodes, batch, L::BASE_LEVEL + 1);
        for (&id, keys) in batch.iter().zip(self.keys.as_chunks_mut().0) {
            *keys = between(nodes, id);
        }
        let inner = self.intern_keys(interner, 5 * batch.len())?;
        for (&id, &[north, west, middle, east, south]) in batch.iter().zip(inner.as_chunks().0) {
            let [nw, ne, sw, se] = nodes.branch(id).children();
            nines.extend([nw, north, ne, west, middle, east, sw, south, se]);
        }
        Ok(())
    }

    /// Makes squares of the results of `parts`, which are of `level`.
    #[inline(never)]
    pub(super) fn combine<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        how: Combination,
        parts: &[NodeId],
        level: u32,
        result_of: impl Fn(NodeId) -> NodeId + Copy,
    ) -> Result<&[NodeId], StoreFull> {
        let count = match how {
            Combination::Overlapping => self.set_overlapping_keys(parts, result_of),
            Combination::Middle => {
                for &part in parts {
                    prefetch(interner.nodes(), result_of(part), level - 1);
                }
                let squares = self.set_overlapping_keys(parts, result_of);
                self.intern_centers(interner, squares, level)?;
                self.keys[..squares / 4].copy_from_slice(self.ids[..squares].as_chunks().0);
                squares / 4
            }
            Combination::Joined => {
                for (key, four) in self.keys.iter_mut().zip(parts.as_chunks().0) {
                    *key = results(four, result_of);
                }
                parts.len() / 4
            }
        };
        self.intern_keys(interner, count)
    }

    /// The ids of the first `count` leaves.
    pub(super) fn intern_leaves<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        count: usize,
    ) -> Result<&[NodeId], StoreFull> {
        interner.intern_all(&self.leaves[..count], &mut self.ids)?;
        Ok(&self.ids[..count])
    }

    fn intern_keys<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        count: usize,
    ) -> Result<&[NodeId], StoreFull> {
        interner.intern_all(&self.keys[..count], &mut self.ids)?;
        Ok(&self.ids[..count])
    }

    /// Interns the central halves of the first `count` keys, which are squares of `level`.
    fn intern_centers<const SHARED: bool>(
        &mut self,
        interner: &mut Interner<'_, L, SHARED>,
        count: usize,
        level: u32,
    ) -> Result<&[NodeId], StoreFull> {
        let nodes = interner.nodes();
        if level == L::BASE_LEVEL {
            for (center, &square) in self.leaves.iter_mut().zip(&self.keys[..count]) {
                *center = L::center(leaves(nodes, square));
            }
            return self.intern_leaves(interner, count);
        }
        for square in &mut self.keys[..count] {
            *square = quad(&grandchildren(nodes, *square), 1, 1);
        }
        self.intern_keys(interner, count)
    }

    /// Returns how many keys it has set.
    #[inline(always)]
    fn set_overlapping_keys(&mut self, parts: &[NodeId], result_of: impl Fn(NodeId) -> NodeId + Copy) -> usize {
        let nines = parts.as_chunks::<9>().0;
        for (squares, nine) in self.keys.as_chunks_mut().0.iter_mut().zip(nines) {
            let grid = results(nine, result_of);
            *squares = [quad(&grid, 0, 0), quad(&grid, 1, 0), quad(&grid, 0, 1), quad(&grid, 1, 1)];
        }
        4 * nines.len()
    }
}

/// Starts fetching the children of some nodes of `level`.
#[inline(always)]
pub(super) fn prefetch_children<L: QuadLeaf>(nodes: &Nodes<L>, batch: &[NodeId], level: u32) {
    for &id in batch {
        for child in nodes.branch(id).children() {
            prefetch(nodes, child, level - 1);
        }
    }
}

#[inline(always)]
fn prefetch<L: QuadLeaf>(nodes: &Nodes<L>, id: NodeId, level: u32) {
    if level == L::LEVEL {
        nodes.prefetch_leaf(id);
    } else {
        nodes.prefetch_branch(id);
    }
}

#[inline(always)]
fn results<const N: usize>(parts: &[NodeId; N], result_of: impl Fn(NodeId) -> NodeId) -> [NodeId; N] {
    let mut results = [NodeId::EMPTY; N];
    for at in 0..N {
        results[at] = result_of(parts[at]);
    }
    results
}

/// The contents of the five quarters that overlap two or four of a node's children.
#[inline(always)]
pub(super) fn between<L: QuadLeaf>(nodes: &Nodes<L>, id: NodeId) -> [[NodeId; 4]; 5] {
    let grid = grandchildren(nodes, nodes.branch(id).children());
    [quad(&grid, 1, 0), quad(&grid, 0, 1), quad(&grid, 1, 1), quad(&grid, 2, 1), quad(&grid, 1, 2)]
}

#[inline(always)]
pub(super) fn leaves<L: QuadLeaf>(nodes: &Nodes<L>, [nw, ne, sw, se]: [NodeId; 4]) -> [&L; 4] {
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
