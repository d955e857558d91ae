//! The leaves of two-state rules: 32x32 bits, four of which are stepped in registers.

use rustc_hash::FxHashMap;

use super::halt::Halt;
use super::leaf::{QuadLeaf, StoredNode};
use super::root::Root;
use crate::engine::node_store::{LeafCells, NodeId, NodeStore, Nodes, StoreFull};
use crate::kernel::{Block, Kernel, KernelTask, Lanes, Logic, MOST_WINDOWS};
use crate::pattern::{Leaf, Node, StateLeaf, StateTree, Tree};
use crate::platform::control::SparsePoll;

/// 32x32 cells. Row `8l + v` is at `[v][l]`, so that four squares load as one window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct BitSquare([[u32; 4]; 8]);

impl BitSquare {
    /// The nodes must be leaves.
    pub(super) fn from_quadrants(quadrants: [&Node; 4]) -> Self {
        let [nw, ne, sw, se] = quadrants.map(Node::leaf);
        let mut square = Self::EMPTY;
        for y in 0..16 {
            square.0[y % 8][y / 8] = u32::from(nw.0[y]) | u32::from(ne.0[y]) << 16;
            square.0[y % 8][y / 8 + 2] = u32::from(sw.0[y]) | u32::from(se.0[y]) << 16;
        }
        square
    }

    /// Four squares as one of the kernel's windows.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]
    pub(super) fn window<V: Lanes>([nw, ne, sw, se]: [&Self; 4]) -> [V; 8] {
        let mut cells = [V::splat(0); 8];
        for v in 0..8 {
            cells[v] = V::from_quarters([&nw.0[v], &ne.0[v], &sw.0[v], &se.0[v]]);
        }
        cells
    }

    #[inline(always)]
    pub(super) fn set_row(&mut self, y: usize, cells: u32) {
        self.0[y % 8][y / 8] = cells;
    }

    #[inline]
    fn quadrant(&self, quadrant: usize) -> Leaf {
        let first_lane = quadrant / 2 * 2;
        let first_column = quadrant % 2 * 16;
        Leaf(std::array::from_fn(|y| (self.0[y % 8][first_lane + y / 8] >> first_column) as u16))
    }
}

impl QuadLeaf for BitSquare {
    type Kernel = Kernel;

    const LEVEL: u32 = 5;
    const HAS_STATES: bool = false;
    const EMPTY: Self = Self([[0; 4]; 8]);

    #[inline(always)]
    fn advance(kernel: &mut Kernel, squares: &[[&Self; 4]], generations: u32, is_odd: bool, results: &mut [Self]) {
        kernel.run(BaseCase { squares, generations, is_odd, results });
    }

    #[inline(always)]
    fn center([nw, ne, sw, se]: [&Self; 4]) -> Self {
        let mut center = Self::EMPTY;
        for (v, rows) in center.0.iter_mut().enumerate() {
            let west = [nw.0[v][2], nw.0[v][3], sw.0[v][0], sw.0[v][1]];
            let east = [ne.0[v][2], ne.0[v][3], se.0[v][0], se.0[v][1]];
            for lane in 0..4 {
                rows[lane] = west[lane] >> 16 | east[lane] << 16;
            }
        }
        center
    }

    fn population(&self) -> u32 {
        self.word_pairs().as_flattened().iter().map(|word| word.count_ones()).sum()
    }

    fn odd_population(&self) -> u32 {
        self.population()
    }

    #[inline]
    fn occupied(nodes: &Nodes<Self>, node: StoredNode) -> Leaf {
        nodes.leaf(node.id).quadrant(node.quadrant_index())
    }

    fn states(nodes: &Nodes<Self>, node: StoredNode) -> StateLeaf {
        StateLeaf::from_planes(&[Self::occupied(nodes, node)])
    }

    fn import(store: &mut NodeStore<Self>, tree: &StateTree, poll: &mut SparsePoll<'_>) -> Result<Root, Halt> {
        let level = tree.level().max(Root::least_level(Self::LEVEL));
        let id = import_node(store, &tree.occupied().root_at(level), level, &mut FxHashMap::default(), poll)?;
        Ok(Root { id, level })
    }

    fn export(nodes: &Nodes<Self>, root: Root, poll: &mut SparsePoll<'_>) -> Result<StateTree, Halt> {
        Ok(Tree::new(export_node(nodes, root.id, &mut FxHashMap::default(), poll)?, root.level).into())
    }
}

impl LeafCells for BitSquare {
    #[inline(always)]
    fn word_pairs(&self) -> &[[u64; 2]] {
        bytemuck::cast_ref::<Self, [[u64; 2]; 8]>(self)
    }
}

/// Puts in `results` the middle of each four squares, up to 16 generations later.
struct BaseCase<'a> {
    squares: &'a [[&'a BitSquare; 4]],
    generations: u32,
    is_odd: bool,
    results: &'a mut [BitSquare],
}

impl KernelTask for BaseCase<'_> {
    type Output = ();

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let mut windows = [[Block::default(); 8]; MOST_WINDOWS];
        for first in (0..self.squares.len()).step_by(MOST_WINDOWS) {
            let count = MOST_WINDOWS.min(self.squares.len() - first);
            for index in 0..count {
                windows[index] = V::to_blocks(BitSquare::window::<V>(self.squares[first + index]));
            }
            logic.advance_middles::<V>(&mut windows, count, self.generations, self.is_odd);
            for index in 0..count {
                for v in 0..8 {
                    self.results[first + index].0[v] = V::load(&windows[index][v].0).middle();
                }
            }
        }
    }
}

/// `imported` has only the nodes that are shared, since the others cannot come up again.
fn import_node(
    store: &mut NodeStore<BitSquare>,
    node: &Node,
    level: u32,
    imported: &mut FxHashMap<usize, NodeId>,
    poll: &mut SparsePoll<'_>,
) -> Result<NodeId, Halt> {
    if node.is_empty() {
        return Ok(NodeId::EMPTY);
    }
    let is_shared = node.is_shared();
    if is_shared && let Some(&id) = imported.get(&node.id()) {
        return Ok(id);
    }
    if poll.should_stop() {
        return Err(Halt::Stopped);
    }
    let id = if level == BitSquare::LEVEL {
        import_leaf(store, node)?
    } else {
        let mut children = [NodeId::EMPTY; 4];
        for (id, child) in children.iter_mut().zip(node.children()) {
            *id = import_node(store, child, level - 1, imported, poll)?;
        }
        store.intern_or_grow(&children)?
    };
    if is_shared {
        imported.insert(node.id(), id);
    }
    Ok(id)
}

/// Out of line, to keep the square out of every frame of the recursion.
#[inline(never)]
fn import_leaf(store: &mut NodeStore<BitSquare>, node: &Node) -> Result<NodeId, StoreFull> {
    store.intern_or_grow(&BitSquare::from_quadrants(node.children().each_ref()))
}

fn export_node(
    nodes: &Nodes<BitSquare>,
    id: NodeId,
    exported: &mut FxHashMap<NodeId, Node>,
    poll: &mut SparsePoll<'_>,
) -> Result<Node, Halt> {
    if id.is_empty() {
        return Ok(Node::EMPTY);
    }
    if let Some(node) = exported.get(&id) {
        return Ok(node.clone());
    }
    if poll.should_stop() {
        return Err(Halt::Stopped);
    }
    let mut children = [Node::EMPTY; 4];
    for (quadrant, child) in children.iter_mut().enumerate() {
        *child = if id.is_leaf() {
            Node::from_leaf(nodes.leaf(id).quadrant(quadrant))
        } else {
            export_node(nodes, nodes.branch(id).children()[quadrant], exported, poll)?
        };
    }
    let node = Node::from_children(children);
    exported.insert(id, node.clone());
    Ok(node)
}
