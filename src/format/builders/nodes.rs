//! Making each distinct node once, so that a repetitive file costs little memory.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::pattern::{Leaf, Node};
use crate::platform::memory;

/// A node and its entry in a hash map, at the peak while the map doubles in size.
const BYTES_WHILE_READING: u64 = Node::BYTES + 128;

#[derive(Default)]
pub(crate) struct SharedNodes {
    leaves: FxHashMap<Leaf, Node>,
    branches: FxHashMap<[usize; 4], Node>,
}

impl SharedNodes {
    pub(crate) fn leaf(&mut self, leaf: Leaf) -> Result<Node> {
        check_node_count(self.count())?;
        Ok(self.leaves.entry(leaf).or_insert_with(|| Node::from_leaf(leaf)).clone())
    }

    /// The children must have come from here.
    pub(crate) fn branch(&mut self, children: [Node; 4]) -> Result<Node> {
        check_node_count(self.count())?;
        let key = children.each_ref().map(Node::id);
        Ok(self.branches.entry(key).or_insert_with(|| Node::from_children(children)).clone())
    }

    fn count(&self) -> u64 {
        (self.leaves.len() + self.branches.len()) as u64
    }
}

pub(crate) fn check_node_count(nodes: u64) -> Result<()> {
    if nodes > limits::FILE_NODES {
        let most = number::grouped(limits::FILE_NODES);
        return Err(Error::limit(format!("the pattern is too large: the limit for a file is {most} quadtree nodes")));
    }
    memory::check_pattern(nodes * BYTES_WHILE_READING)
}
