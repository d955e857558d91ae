//! Writing macrocell.

use std::hash::BuildHasher;
use std::io::Write;

use hashbrown::HashTable;
use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::block::{Block, block_line, block_of_leaf};
use super::conventions::{OUR_SIGNATURE, RULE_PIECE_TAG, RULE_TAG, anchor, too_deep};
use crate::base::error::Result;
use crate::base::limits;
use crate::format::output::metadata::{HASH_TAGS, MOST_TEXT_BYTES, write_metadata};
use crate::format::output::rule_file::rule_lines;
use crate::pattern::{Leaf, Node, Pattern, StateLeaf, StateNodeId, StateNodeRef};
use crate::rule::SuppliedRule;

pub(crate) fn write(pattern: &Pattern, rule_file: Option<&SuppliedRule>, out: &mut dyn Write) -> Result<()> {
    let tree = pattern.cells.tree_at(&anchor());
    if tree.level() > limits::TREE_LEVEL {
        return Err(too_deep());
    }
    let mut numbering = NodeNumbering::default();
    // In Golly the leaves follow the algorithm, so a table of two states has no blocks either.
    if tree.is_two_state() && !pattern.rule.family().has_diagram() {
        numbering.number_node(tree.occupied().root(), tree.level());
    } else {
        numbering.number_state_node(tree.root().to_ref(), tree.level());
    }
    writeln!(out, "{OUR_SIGNATURE}{}) {} nodes", env!("CARGO_PKG_VERSION"), numbering.lines.len())?;
    writeln!(out, "#R {}", pattern.rule)?;
    if pattern.generation != BigUint::ZERO {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_metadata(&pattern.metadata, &HASH_TAGS, out)?;
    for line in rule_file.map(rule_lines).unwrap_or_default() {
        write_rule_line(&line, out)?;
    }
    for line in numbering.lines {
        match line {
            NodeLine::Block(block) => out.write_all(&block_line(block))?,
            NodeLine::Branch { level, children: [north_west, north_east, south_west, south_east] } => {
                writeln!(out, "{level} {north_west} {north_east} {south_west} {south_east}")?;
            }
        }
    }
    Ok(())
}

fn write_rule_line(line: &str, out: &mut dyn Write) -> Result<()> {
    let mut rest = line.trim_end();
    let mut tag = RULE_TAG;
    loop {
        // Readers drop the spaces at the end of a line, so those go to the start of the next piece.
        let longest = &rest[..rest.floor_char_boundary(MOST_TEXT_BYTES)];
        let piece = if longest.trim_end().is_empty() { longest } else { longest.trim_end() };
        writeln!(out, "{}", format!("{tag} {piece}").trim_end())?;
        rest = &rest[piece.len()..];
        if rest.is_empty() {
            return Ok(());
        }
        tag = RULE_PIECE_TAG;
    }
}

#[derive(PartialEq, Eq, Hash)]
enum NodeLine {
    Block(Block),
    /// At level 1, the children are states.
    Branch {
        level: u32,
        children: [u32; 4],
    },
}

/// Numbers each distinct node once. Nodes are compared by content, since equal squares need not share memory.
///
/// Each `number_` method returns the number of what it was given, whether that is new or not.
#[derive(Default)]
struct NodeNumbering {
    lines: Vec<NodeLine>,
    /// The place of each in `lines`. A map would hold every line a second time, and a soup has millions.
    places: HashTable<u32>,
    /// By [`Node::id`], so that a shared node is walked only once.
    visited: FxHashMap<usize, u32>,
    visited_with_states: FxHashMap<StateNodeId, u32>,
}

impl NodeNumbering {
    fn number_node(&mut self, node: &Node, level: u32) -> u32 {
        if node.is_empty() {
            return 0;
        }
        if let Some(&number) = self.visited.get(&node.id()) {
            return number;
        }
        let mut children = [0; 4];
        for (quadrant, child) in children.iter_mut().enumerate() {
            *child = match level {
                Leaf::LEVEL => self.number_block(block_of_leaf(node.leaf(), quadrant)),
                _ => self.number_node(&node.children()[quadrant], level - 1),
            };
        }
        let number = self.number_branch(level, children);
        if node.is_shared() {
            self.visited.insert(node.id(), number);
        }
        number
    }

    fn number_state_node(&mut self, node: StateNodeRef<'_>, level: u32) -> u32 {
        if node.is_empty() {
            return 0;
        }
        if let Some(&number) = self.visited_with_states.get(&node.id()) {
            return number;
        }
        let number = if level == Leaf::LEVEL {
            self.number_square(&node.leaf(), 0, 0, level)
        } else {
            let children = std::array::from_fn(|quadrant| self.number_state_node(node.child(quadrant), level - 1));
            self.number_branch(level, children)
        };
        if node.is_worth_memoising(level) {
            self.visited_with_states.insert(node.id(), number);
        }
        number
    }

    /// A square within a leaf, given by its top left cell.
    fn number_square(&mut self, leaf: &StateLeaf, left: usize, top: usize, level: u32) -> u32 {
        let half = 1 << (level - 1);
        let corners = [(left, top), (left + half, top), (left, top + half), (left + half, top + half)];
        let children = match level {
            1 => corners.map(|(x, y)| leaf.0[y][x].into()),
            _ => corners.map(|(x, y)| self.number_square(leaf, x, y, level - 1)),
        };
        self.number_branch(level, children)
    }

    fn number_branch(&mut self, level: u32, children: [u32; 4]) -> u32 {
        if children == [0; 4] { 0 } else { self.number_line(NodeLine::Branch { level, children }) }
    }

    fn number_block(&mut self, block: Block) -> u32 {
        if block == 0 { 0 } else { self.number_line(NodeLine::Block(block)) }
    }

    fn number_line(&mut self, line: NodeLine) -> u32 {
        let hash = FxBuildHasher.hash_one(&line);
        let line_at = |place: &u32| &self.lines[*place as usize];
        if let Some(place) = self.places.find(hash, |place| *line_at(place) == line) {
            return place + 1;
        }
        self.places.insert_unique(hash, self.lines.len() as u32, |place| FxBuildHasher.hash_one(line_at(place)));
        self.lines.push(line);
        self.lines.len() as u32
    }
}
