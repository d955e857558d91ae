//! Sharing equal nodes while a tree is built, so that an engine's copy of a spacefiller is as small as its file.
//!
//! A table of every node would slow down and enlarge the copy of a soup, which has no repeats. So this one is small,
//! and forgets a node when another takes its slot.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::leaf::Leaf;
use super::node::Node;

const SLOTS: usize = 4096;
/// A tree with fewer nodes is built sooner than the table would be.
const NODES_BEFORE_SHARING: usize = 256;

#[derive(Default)]
pub(super) struct RecentNodes {
    slots: Vec<Node>,
    unshared_nodes: usize,
}

impl RecentNodes {
    pub(super) fn leaf(&mut self, leaf: Leaf) -> Node {
        if leaf.is_empty() {
            return Node::EMPTY;
        }
        let Some(slot) = self.slot(leaf.words()) else { return Node::from_leaf(leaf) };
        if *slot.leaf() != leaf {
            *slot = Node::from_leaf(leaf);
        }
        slot.clone()
    }

    pub(super) fn branch(&mut self, children: [Node; 4]) -> Node {
        let has_new_child = children.iter().any(|child| !child.is_empty() && !child.is_shared());
        if has_new_child || children.iter().all(Node::is_empty) {
            return Node::from_children(children);
        }
        let ids = children.each_ref().map(Node::id);
        let Some(slot) = self.slot(ids) else { return Node::from_children(children) };
        if slot.children().each_ref().map(Node::id) != ids {
            *slot = Node::from_children(children);
        }
        slot.clone()
    }

    fn slot(&mut self, content: impl Hash) -> Option<&mut Node> {
        if self.unshared_nodes < NODES_BEFORE_SHARING {
            self.unshared_nodes += 1;
            return None;
        }
        if self.slots.is_empty() {
            self.slots = vec![Node::EMPTY; SLOTS];
        }
        Some(&mut self.slots[FxBuildHasher.hash_one(content) as usize % SLOTS])
    }
}
