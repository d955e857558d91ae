//! The numbered nodes of a macrocell file, as they are read.
//!
//! Each bit plane has its own list of them, and a line is joined once in each. A two-state file thus has one list.

use std::iter;

use super::block::{BLOCK_LEVEL, Block, join_blocks, leaf_of_blocks, parse_block};
use super::conventions::too_deep;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::format::builders::nodes::{SharedNodes, check_node_count};
use crate::format::input::lines::TextLine;
use crate::format::parsing::states::StateMap;
use crate::pattern::{Leaf, Node, StateTree, Tree};

/// A node of the file. There may be millions, so the shared fields are in each variant, where they fit in 16 bytes.
enum FileNode {
    /// Smaller than our leaves.
    Small {
        level: u16,
        is_used: bool,
        block: Block,
    },
    Large {
        level: u16,
        is_used: bool,
        node: Node,
    },
}

impl FileNode {
    fn small(level: u32, block: Block) -> Self {
        Self::Small { level: level as u16, is_used: false, block }
    }

    fn large(level: u32, node: Node) -> Self {
        Self::Large { level: level as u16, is_used: false, node }
    }

    fn empty(level: u32) -> Self {
        if level <= BLOCK_LEVEL { Self::small(level, 0) } else { Self::large(level, Node::EMPTY) }
    }

    /// A node of level 1.
    fn of_cells(cells: [bool; 4]) -> Self {
        Self::small(1, join_blocks(cells.map(Block::from), 0))
    }

    fn level(&self) -> u32 {
        match *self {
            Self::Small { level, .. } | Self::Large { level, .. } => level.into(),
        }
    }

    fn is_used(&self) -> bool {
        match *self {
            Self::Small { is_used, .. } | Self::Large { is_used, .. } => is_used,
        }
    }

    fn mark_used(&mut self) {
        match self {
            Self::Small { is_used, .. } | Self::Large { is_used, .. } => *is_used = true,
        }
    }

    /// The tree that has this as its root.
    fn into_tree(self) -> Tree {
        let level = self.level();
        let leaf = match self {
            Self::Large { node, .. } if level >= Tree::LEAST_LEVEL => return Tree::new(node, level),
            Self::Large { node, .. } => *node.leaf(),
            Self::Small { block, .. } => leaf_of_blocks([block, 0, 0, 0]),
        };
        // Too small to be a root, so its cells are centred one by one.
        let half = 1 << (level - 1);
        leaf.cells().map(|(x, y)| (x - half, y - half)).collect()
    }
}

/// A line such as `5 0 0 2 4`.
struct BranchLine {
    level: u64,
    children: [u64; 4],
}

impl BranchLine {
    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_ascii_whitespace();
        let mut next_number = || words.next()?.parse().ok();
        let level = next_number()?;
        let children = [next_number()?, next_number()?, next_number()?, next_number()?];
        words.next().is_none().then_some(Self { level, children })
    }
}

/// The nodes that have been read, in the order of their numbers.
#[derive(Default)]
pub(super) struct NumberedNodes {
    /// Only this plane records which nodes are used.
    occupied: Vec<FileNode>,
    /// The bits of one less than the states, as far as any has been set.
    bits: Vec<Vec<FileNode>>,
    shared: SharedNodes,
    /// The number that the latest node's line ended in, or `None` for a block.
    last_child: Option<u64>,
    /// Whether the latest block's line stopped within a row.
    has_open_row: bool,
}

impl NumberedNodes {
    pub(super) fn add_line(&mut self, line: TextLine<'_>, states: &mut StateMap) -> Result<()> {
        check_node_count(self.occupied.len() as u64 + 1)?;
        if !line.text.starts_with(|c: char| c.is_ascii_digit()) {
            return self.add_block(line.text);
        }
        let Some(BranchLine { level, children }) = BranchLine::parse(line.text) else {
            return Err(Error::invalid("a node line needs five numbers: a level and four children"));
        };
        self.last_child = Some(children[3]);
        match u32::try_from(level) {
            Ok(0) => Err(Error::invalid("a node cannot have level 0")),
            Ok(1) => {
                let mut cells = [0; 4];
                for (cell, state) in cells.iter_mut().zip(children) {
                    *cell = states.convert(state, line.number)?;
                }
                self.add_cells(cells);
                Ok(())
            }
            Ok(level @ ..=limits::TREE_LEVEL) => self.add_branch(level, children),
            _ => Err(too_deep()),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.occupied.len()
    }

    pub(super) fn root_level(&self) -> Option<u32> {
        self.occupied.last().map(FileNode::level)
    }

    /// Whether any node is not a part of the last one.
    pub(super) fn has_unused(&self) -> bool {
        !self.occupied.iter().rev().skip(1).all(FileNode::is_used)
    }

    /// Whether the last line is also the start of a longer one, such as one that ends in node 41 rather than 4.
    pub(super) fn could_last_line_go_on(&self) -> bool {
        let Some(child) = self.last_child else { return self.has_open_row };
        let Some((root, others)) = self.occupied.split_last() else { return false };
        let digits = child.to_string();
        let mut candidates = (1u64..).zip(others).filter(|(_, node)| node.level() + 1 == root.level());
        candidates.any(|(number, _)| number != child && number.to_string().starts_with(&digits))
    }

    /// The tree whose root is the last node.
    pub(super) fn into_tree(self) -> StateTree {
        let tree_of = |mut plane: Vec<FileNode>| plane.pop().map(FileNode::into_tree).unwrap_or_default();
        StateTree::from_planes(tree_of(self.occupied), self.bits.into_iter().map(tree_of).collect())
    }

    fn add_block(&mut self, text: &str) -> Result<()> {
        self.last_child = None;
        self.has_open_row = !text.ends_with('$');
        self.occupied.push(FileNode::small(BLOCK_LEVEL, parse_block(text)?));
        for plane in &mut self.bits {
            plane.push(FileNode::empty(BLOCK_LEVEL));
        }
        Ok(())
    }

    fn add_cells(&mut self, states: [u8; 4]) {
        let less_one = states.map(|state| state.saturating_sub(1));
        while less_one.iter().any(|&bits| usize::from(bits) >> self.bits.len() != 0) {
            self.bits.push(self.occupied.iter().map(|node| FileNode::empty(node.level())).collect());
        }
        self.occupied.push(FileNode::of_cells(states.map(|state| state != 0)));
        for (bit, plane) in self.bits.iter_mut().enumerate() {
            plane.push(FileNode::of_cells(less_one.map(|bits| bits >> bit & 1 == 1)));
        }
    }

    fn add_branch(&mut self, level: u32, children: [u64; 4]) -> Result<()> {
        for number in children {
            if number != 0 {
                self.use_child(number, level - 1)?;
            }
        }
        for plane in iter::once(&mut self.occupied).chain(&mut self.bits) {
            let node = join(plane, level, children, &mut self.shared)?;
            plane.push(node);
        }
        Ok(())
    }

    fn use_child(&mut self, number: u64, expected: u32) -> Result<()> {
        let Some(child) = usize::try_from(number - 1).ok().and_then(|index| self.occupied.get_mut(index)) else {
            return Err(Error::invalid(format!("node {number} is used before it is defined")));
        };
        let level = child.level();
        if level != expected {
            return Err(Error::invalid(format!("child node {number} has the wrong level: {level}, not {expected}")));
        }
        child.mark_used();
        Ok(())
    }
}

/// The node with these children, which are 0 or the numbers of nodes of `plane` that are one level down.
fn join(plane: &[FileNode], level: u32, children: [u64; 4], shared: &mut SharedNodes) -> Result<FileNode> {
    // The children are all blocks or all nodes, depending on the level.
    let mut blocks = [0; 4];
    let mut nodes = [Node::EMPTY; 4];
    for (quadrant, number) in children.into_iter().enumerate().filter(|&(_, number)| number != 0) {
        match &plane[number as usize - 1] {
            FileNode::Small { block, .. } => blocks[quadrant] = *block,
            FileNode::Large { node, .. } => nodes[quadrant] = node.clone(),
        }
    }
    Ok(match level {
        ..=BLOCK_LEVEL => FileNode::small(level, join_blocks(blocks, level - 1)),
        Leaf::LEVEL => FileNode::large(level, shared.leaf(leaf_of_blocks(blocks))?),
        _ => FileNode::large(level, shared.branch(nodes)?),
    })
}
