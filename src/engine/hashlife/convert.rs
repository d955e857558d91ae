//! Between a pattern's tree and the store, node for node.

use rustc_hash::FxHashMap;

use super::key::{EMPTY, Id};
use super::square::Square;
use super::store::{Claims, Growth, Key, Root, Store};
use crate::pattern::{Node, Tree};

/// Adds a tree to the store, growing that as needed. `None` if it does not fit.
pub(super) fn import(store: &mut Store, claims: &mut Claims, tree: &Tree) -> Option<Root> {
    let level = tree.level().max(Root::LEAST_LEVEL);
    let id = Import { store, claims, known: FxHashMap::default() }.node(&tree.root_at(level), level)?;
    Some(Root { id, level })
}

struct Import<'a> {
    store: &'a mut Store,
    claims: &'a mut Claims,
    known: FxHashMap<usize, Id>,
}

impl Import<'_> {
    fn node(&mut self, node: &Node, level: u32) -> Option<Id> {
        if node.is_empty() {
            return Some(EMPTY);
        }
        let is_shared = node.is_shared();
        if is_shared && let Some(&id) = self.known.get(&node.id()) {
            return Some(id);
        }
        let id = if level == Square::LEVEL {
            self.square(node)?
        } else {
            let mut children = [EMPTY; 4];
            for (id, child) in children.iter_mut().zip(node.children()) {
                *id = self.node(child, level - 1)?;
            }
            self.intern(&children)?
        };
        if is_shared {
            self.known.insert(node.id(), id);
        }
        Some(id)
    }

    /// Out of line, to keep the square out of every frame of the recursion.
    #[inline(never)]
    fn square(&mut self, node: &Node) -> Option<Id> {
        self.intern(&Square::from_quadrants(node.children().each_ref().map(Node::leaf)))
    }

    fn intern<K: Key>(&mut self, key: &K) -> Option<Id> {
        loop {
            match self.store.intern(key, key.hash(), self.claims, false) {
                Ok(id) => return Some(id),
                Err(_) if self.store.grow() == Growth::Exhausted => return None,
                Err(_) => while self.store.rehash_some() {},
            }
        }
    }
}

pub(super) fn export(store: &Store, root: Root) -> Tree {
    fn node(store: &Store, id: Id, level: u32, known: &mut FxHashMap<Id, Node>) -> Node {
        if id == EMPTY {
            return Node::EMPTY;
        }
        if let Some(node) = known.get(&id) {
            return node.clone();
        }
        let made = Node::from_children(if level == Square::LEVEL {
            std::array::from_fn(|quadrant| Node::from_leaf(store.square(id).quadrant(quadrant)))
        } else {
            store.branch(id).children().map(|child| node(store, child, level - 1, known))
        });
        known.insert(id, made.clone());
        made
    }
    Tree::new(node(store, root.id, root.level, &mut FxHashMap::default()), root.level)
}
