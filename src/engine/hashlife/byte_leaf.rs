//! The leaves of multi-state rules: 8x8 bytes, which fill a cache line. Four of them are one of a pattern's leaves.

use std::array;

use rustc_hash::FxHashMap;

use super::halt::Halt;
use super::leaf::{QuadLeaf, StoredNode};
use super::root::Root;
use crate::engine::node_store::{LeafCells, NodeId, NodeStore, Nodes, StoreFull};
use crate::kernel::bytes::{ByteKernel, ByteRows};
use crate::pattern::{Leaf, StateLeaf, StateNode, StateNodeId, StateNodeRef, StateTree};
use crate::platform::control::SparsePoll;

#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct ByteSquare(ByteRows);

impl ByteSquare {
    fn from_quadrant(leaf: &StateLeaf, quadrant: usize) -> Self {
        let halves: &[[[u8; 8]; 2]; 16] = bytemuck::cast_ref(leaf);
        Self(array::from_fn(|y| halves[quadrant / 2 * 8 + y][quadrant % 2]))
    }
}

impl QuadLeaf for ByteSquare {
    type Kernel = ByteKernel;

    const LEVEL: u32 = 3;
    const HAS_STATES: bool = true;
    const EMPTY: Self = Self([[0; 8]; 8]);

    #[inline(always)]
    fn advance(kernel: &mut ByteKernel, squares: &[[&Self; 4]], generations: u32, _: bool, results: &mut [Self]) {
        for ([nw, ne, sw, se], result) in squares.iter().zip(results) {
            kernel.step_square([&nw.0, &ne.0, &sw.0, &se.0], generations, &mut result.0);
        }
    }

    #[inline(always)]
    fn center([nw, ne, sw, se]: [&Self; 4]) -> Self {
        let join = |west: [u8; 8], east: [u8; 8]| {
            (u64::from_le_bytes(west) >> 32 | u64::from_le_bytes(east) << 32).to_le_bytes()
        };
        let mut center = Self::EMPTY;
        for y in 0..4 {
            center.0[y] = join(nw.0[y + 4], ne.0[y + 4]);
            center.0[y + 4] = join(sw.0[y], se.0[y]);
        }
        center
    }

    fn population(&self) -> u32 {
        self.0.as_flattened().iter().map(|&state| u8::from(state != 0)).sum::<u8>().into()
    }

    fn odd_population(&self) -> u32 {
        self.0.as_flattened().iter().map(|state| state % 2).sum::<u8>().into()
    }

    fn occupied(nodes: &Nodes<Self>, node: StoredNode) -> Leaf {
        Self::states(nodes, node).occupied()
    }

    fn states(nodes: &Nodes<Self>, node: StoredNode) -> StateLeaf {
        let quadrants = nodes.branch(node.id).children().map(|id| nodes.leaf(id));
        let halves: [[[u8; 8]; 2]; 16] = array::from_fn(|y| [0, 1].map(|x| quadrants[y / 8 * 2 + x].0[y % 8]));
        bytemuck::cast(halves)
    }

    fn import(store: &mut NodeStore<Self>, tree: &StateTree, poll: &mut SparsePoll<'_>) -> Result<Root, Halt> {
        let level = tree.level().max(Root::least_level(Self::LEVEL));
        let id = import_node(store, tree.root_at(level).to_ref(), level, &mut FxHashMap::default(), poll)?;
        Ok(Root { id, level })
    }

    fn export(nodes: &Nodes<Self>, root: Root, poll: &mut SparsePoll<'_>) -> Result<StateTree, Halt> {
        let mut exported = ExportedNodes::default();
        exported.add(nodes, root.id, root.level, poll)?;
        Ok(StateTree::new(exported.get(root.id).clone(), root.level))
    }
}

impl LeafCells for ByteSquare {
    #[inline(always)]
    fn word_pairs(&self) -> &[[u64; 2]] {
        bytemuck::cast_ref::<Self, [[u64; 2]; 4]>(self)
    }
}

fn import_node(
    store: &mut NodeStore<ByteSquare>,
    node: StateNodeRef<'_>,
    level: u32,
    imported: &mut FxHashMap<StateNodeId, NodeId>,
    poll: &mut SparsePoll<'_>,
) -> Result<NodeId, Halt> {
    if node.is_empty() {
        return Ok(NodeId::EMPTY);
    }
    if let Some(&id) = imported.get(&node.id()) {
        return Ok(id);
    }
    if poll.should_stop() {
        return Err(Halt::Stopped);
    }
    let mut children = [NodeId::EMPTY; 4];
    if level == Leaf::LEVEL {
        children = import_leaves(store, node)?;
    } else {
        for (quadrant, id) in children.iter_mut().enumerate() {
            *id = import_node(store, node.child(quadrant), level - 1, imported, poll)?;
        }
    }
    let id = store.intern_or_grow(&children)?;
    if node.is_worth_memoising(level) {
        imported.insert(node.id(), id);
    }
    Ok(id)
}

/// Out of line, to keep the cells out of every frame of the recursion.
#[inline(never)]
fn import_leaves(store: &mut NodeStore<ByteSquare>, node: StateNodeRef<'_>) -> Result<[NodeId; 4], StoreFull> {
    let leaf = node.leaf();
    let mut ids = [NodeId::EMPTY; 4];
    for (quadrant, id) in ids.iter_mut().enumerate() {
        *id = store.intern_or_grow(&ByteSquare::from_quadrant(&leaf, quadrant))?;
    }
    Ok(ids)
}

/// The pattern's node for each branch that has been exported.
#[derive(Default)]
struct ExportedNodes(FxHashMap<NodeId, StateNode>);

impl ExportedNodes {
    fn get(&self, id: NodeId) -> &StateNode {
        static EMPTY: StateNode = StateNode::EMPTY;
        self.0.get(&id).unwrap_or(&EMPTY)
    }

    fn add(
        &mut self,
        nodes: &Nodes<ByteSquare>,
        id: NodeId,
        level: u32,
        poll: &mut SparsePoll<'_>,
    ) -> Result<(), Halt> {
        if id.is_empty() || self.0.contains_key(&id) {
            return Ok(());
        }
        if poll.should_stop() {
            return Err(Halt::Stopped);
        }
        if level > Leaf::LEVEL {
            for child in nodes.branch(id).children() {
                self.add(nodes, child, level - 1, poll)?;
            }
        }
        self.add_parent(nodes, id, level);
        Ok(())
    }

    /// Its children must be there already. Out of line, to keep the frames of the recursion small.
    #[inline(never)]
    fn add_parent(&mut self, nodes: &Nodes<ByteSquare>, id: NodeId, level: u32) {
        let node = if level == Leaf::LEVEL {
            StateNode::from_leaf(&ByteSquare::states(nodes, StoredNode::whole(id)))
        } else {
            StateNode::from_children(nodes.branch(id).children().map(|child| self.get(child)))
        };
        self.0.insert(id, node);
    }
}
