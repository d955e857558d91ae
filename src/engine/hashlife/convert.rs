//! Between a pattern's tree and the store, node for node.

use rustc_hash::FxHashMap;

use super::leaf::LeafSquare;
use super::root::Root;
use crate::engine::node_store::{NodeId, NodeStore, Nodes, StoreFull};
use crate::pattern::{Node, Tree};

/// Adds a tree to the store, growing that as needed.
pub(super) fn import(store: &mut NodeStore<LeafSquare>, tree: &Tree) -> Result<Root, StoreFull> {
    let level = tree.level().max(Root::LEAST_LEVEL);
    let id = import_node(store, &tree.root_at(level), level, &mut FxHashMap::default())?;
    Ok(Root { id, level })
}

/// `imported` has only the nodes that are shared, since the others cannot come up again.
fn import_node(
    store: &mut NodeStore<LeafSquare>,
    node: &Node,
    level: u32,
    imported: &mut FxHashMap<usize, NodeId>,
) -> Result<NodeId, StoreFull> {
    if node.is_empty() {
        return Ok(NodeId::EMPTY);
    }
    let is_shared = node.is_shared();
    if is_shared && let Some(&id) = imported.get(&node.id()) {
        return Ok(id);
    }
    let id = if level == LeafSquare::LEVEL {
        import_leaf(store, node)?
    } else {
        let mut children = [NodeId::EMPTY; 4];
        for (id, child) in children.iter_mut().zip(node.children()) {
            *id = import_node(store, child, level - 1, imported)?;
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
fn import_leaf(store: &mut NodeStore<LeafSquare>, node: &Node) -> Result<NodeId, StoreFull> {
    let quadrants = node.children().each_ref().map(Node::leaf);
    store.intern_or_grow(&LeafSquare::from_quadrants(quadrants))
}

pub(super) fn export(nodes: &Nodes<LeafSquare>, root: Root) -> Tree {
    Tree::new(export_node(nodes, root.id, &mut FxHashMap::default()), root.level)
}

fn export_node(nodes: &Nodes<LeafSquare>, id: NodeId, exported: &mut FxHashMap<NodeId, Node>) -> Node {
    if id.is_empty() {
        return Node::EMPTY;
    }
    if let Some(node) = exported.get(&id) {
        return node.clone();
    }
    let children = if id.is_leaf() {
        let square = nodes.leaf(id);
        std::array::from_fn(|quadrant| Node::from_leaf(square.quadrant(quadrant)))
    } else {
        nodes.branch(id).children().map(|child| export_node(nodes, child, exported))
    };
    let node = Node::from_children(children);
    exported.insert(id, node.clone());
    node
}
