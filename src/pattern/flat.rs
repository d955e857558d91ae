//! A tree as a list of its distinct nodes, in which it goes to a Web Worker without being expanded.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::node::Node;
use super::tree::Tree;

#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
struct FlatTree {
    level: u32,
    /// Children come before their parents, and the root last.
    nodes: Vec<FlatNode>,
}

#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
enum FlatNode {
    Leaf(Leaf),
    /// Places in the list, counted from 1. An empty node is 0.
    Branch([usize; 4]),
}

impl FlatTree {
    fn of(tree: &Tree) -> Self {
        let mut flat = Self { level: tree.level(), nodes: Vec::new() };
        flat.add(tree.root(), tree.level(), &mut FxHashMap::default());
        flat
    }

    /// Returns the node's place. `places` has those of the shared nodes, by id.
    fn add(&mut self, node: &Node, level: u32, places: &mut FxHashMap<usize, usize>) -> usize {
        if node.is_empty() {
            return 0;
        }
        if let Some(&place) = places.get(&node.id()) {
            return place;
        }
        let flat = if level == Leaf::LEVEL {
            FlatNode::Leaf(*node.leaf())
        } else {
            FlatNode::Branch(node.children().each_ref().map(|child| self.add(child, level - 1, places)))
        };
        self.nodes.push(flat);
        if node.is_shared() {
            places.insert(node.id(), self.nodes.len());
        }
        self.nodes.len()
    }

    fn into_tree(self) -> Tree {
        let mut nodes = vec![Node::EMPTY];
        for flat in self.nodes {
            nodes.push(match flat {
                FlatNode::Leaf(leaf) => Node::from_leaf(leaf),
                FlatNode::Branch(places) => Node::from_children(places.map(|place| nodes[place].clone())),
            });
        }
        Tree::new(nodes.pop().unwrap_or_default(), self.level)
    }
}

#[cfg(browser)]
impl serde::Serialize for Tree {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FlatTree::of(self).serialize(serializer)
    }
}

#[cfg(browser)]
impl<'de> serde::Deserialize<'de> for Tree {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        FlatTree::deserialize(deserializer).map(FlatTree::into_tree)
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::base::geometry::Rect;

    #[test]
    fn a_tree_comes_back_with_its_nodes_still_shared() {
        let side = BigInt::from(1) << 100u32;
        let vast = Tree::filled(&Rect::new(-7, 3, side.clone(), side));
        for tree in [Tree::default(), Tree::soup(100, 70, 0.3, 1).unwrap(), vast] {
            let copy = FlatTree::of(&tree).into_tree();
            assert_eq!(copy, tree);
            assert_eq!(copy.bytes(), tree.bytes());
        }
    }
}
