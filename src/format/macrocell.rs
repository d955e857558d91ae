//! Macrocell, which lists a quadtree's distinct nodes, children first. It is never expanded.
//!
//! Nodes are numbered from 1 by their lines, and 0 is an empty node. A line is either an 8x8 block in `.`, `*` and `$`,
//! or a level and the numbers of four children. A multi-state file has no blocks: its nodes of level 1 list states.
//!
//! The first lines of a file are a valid file too, of fewer cells. So we state the number of nodes on the signature's
//! line, which other readers skip.

use std::io::Write;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::builders::nodes::{SharedNodes, check_node_count};
use super::input::lines::TextLine;
use super::output::metadata::{HASH_TAGS, write_metadata};
use super::parsing::info::FileInfo;
use super::parsing::parser::{Parser, unexpected_character};
use super::parsing::states::StateMap;
use super::parsing::timeline::RecordedFrames;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::limits;
use crate::base::text::{starts_with_ignoring_case, strip_prefix_ignoring_case};
use crate::pattern::{Cells, Leaf, Node, Pattern, Tree};

const OUR_SIGNATURE: &str = "[M2] (Lifescope ";
const BLOCK_LEVEL: u32 = 3;
const BLOCK_SIDE: usize = 8;

/// Up to 8x8 cells: a byte to a row from the top, with the leftmost cell in bit 0.
type Block = u64;

/// The top left cell of the root's south-east quadrant, as in Golly.
fn anchor() -> Point {
    Point::new(0, 1)
}

fn leaf_of_blocks(quadrants: [Block; 4]) -> Leaf {
    let [north_west, north_east, south_west, south_east] = quadrants.map(Block::to_le_bytes);
    let mut leaf = Leaf::EMPTY;
    for y in 0..BLOCK_SIDE {
        leaf.0[y] = u16::from_le_bytes([north_west[y], north_east[y]]);
        leaf.0[BLOCK_SIDE + y] = u16::from_le_bytes([south_west[y], south_east[y]]);
    }
    leaf
}

fn block_of_leaf(leaf: &Leaf, quadrant: usize) -> Block {
    let top = quadrant / 2 * BLOCK_SIDE;
    Block::from_le_bytes(std::array::from_fn(|y| leaf.0[top + y].to_le_bytes()[quadrant % 2]))
}

/// Four squares of `level`, which is below [`BLOCK_LEVEL`], as one.
fn join_blocks([north_west, north_east, south_west, south_east]: [Block; 4], level: u32) -> Block {
    let side = 1 << level;
    let north = north_west | north_east << side;
    let south = south_west | south_east << side;
    north | south << (side * BLOCK_SIDE)
}

fn too_deep() -> Error {
    Error::limit(format!("the tree is too deep: the limit is {} levels", limits::TREE_LEVEL))
}

#[derive(Default)]
pub(super) struct MacrocellParser {
    nodes: NumberedNodes,
    /// Present once the data has begun.
    states: Option<StateMap>,
    has_timeline: bool,
    frames: Option<RecordedFrames>,
    signature: String,
    has_rule_line: bool,
}

impl Parser for MacrocellParser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if line.text.starts_with('#') {
            return self.read_hash_line(line, info);
        }
        if self.states.is_none() && starts_with_ignoring_case(line.text, "[M2]") {
            self.signature = line.text.to_owned();
            return Ok(());
        }
        if line.text.is_empty() {
            return Ok(());
        }
        let states = match &mut self.states {
            Some(states) => states,
            None => self.states.insert(info.state_map()?),
        };
        let node = self.nodes.parse(line.text, states).map_err(|error| line.locate(error))?;
        check_node_count(self.nodes.list.len() as u64 + 1)?;
        self.nodes.list.push(node);
        Ok(())
    }

    fn finish(mut self: Box<Self>, info: &mut FileInfo) -> Result<Cells> {
        info.is_positioned = true;
        if let Some(sign) = self.sign_of_truncation(info) {
            if self.is_ours() {
                return Err(Error::invalid(format!("the file is cut short: {sign}")));
            }
            info.warn(format!("{sign}, so the file may be cut short"));
        }
        if let Some(frames) = &self.frames {
            info.generation = frames.generation_of(self.nodes.list.len() as u64, &info.generation);
            limits::check_generation(&info.generation)?;
        }
        let Some(root) = self.nodes.list.pop() else { return Ok(Cells::default()) };
        if let Some(states) = &self.states {
            info.note_states(states);
        }
        if self.has_timeline {
            info.warn("the file holds a timeline, of which only the last frame was read");
            info.note_dropped("the other frames of the timeline");
        } else if !self.nodes.list.iter().all(FileNode::is_used) {
            info.note_dropped("the nodes that are not part of the last one");
        }
        Ok(Cells { tree: root.into_tree().into(), anchor: anchor() })
    }
}

impl MacrocellParser {
    fn read_hash_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if let Some(generation) = strip_prefix_ignoring_case(line.text, "#G")
            && generation.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-')
        {
            info.set_generation(generation).map_err(|error| line.locate(error))
        } else if let Some(fields) = line.text.strip_prefix("#FRAME") {
            self.has_timeline = true;
            if let Some(fields) = fields.strip_prefix('S') {
                self.frames = RecordedFrames::parse(fields);
            } else if let Some(frames) = &mut self.frames {
                frames.add_frame(fields);
            }
            Ok(())
        } else {
            self.has_rule_line |= starts_with_ignoring_case(line.text, "#R");
            info.read_hash_line(line)
        }
    }

    /// Whether Lifescope wrote the file, or it is no more than the start of our signature.
    fn is_ours(&self) -> bool {
        let is_bare = self.nodes.list.is_empty() && !self.has_rule_line;
        self.signature.starts_with(OUR_SIGNATURE) || is_bare && OUR_SIGNATURE.starts_with(&self.signature)
    }

    fn sign_of_truncation(&self, info: &FileInfo) -> Option<String> {
        let count = self.nodes.list.len();
        let is_ours = self.is_ours();
        let stated_count = self.signature.strip_suffix(" nodes").and_then(|text| text.rsplit(' ').next()?.parse().ok());
        let stated_count: Option<usize> = stated_count.filter(|_| is_ours);
        if let Some(stated) = stated_count
            && count < stated
        {
            return Some(format!("it has {count} of its {stated} nodes"));
        }
        let Some((root, others)) = self.nodes.list.split_last() else {
            let lacks_our_rule = self.signature.starts_with(OUR_SIGNATURE) && !self.has_rule_line;
            let stops_early = lacks_our_rule || stated_count.is_none() && info.lacks_last_line_end;
            return stops_early.then(|| "it ends before the first node".to_owned());
        };
        let sign = if self.has_timeline {
            return None;
        } else if !others.iter().all(FileNode::is_used) {
            "some nodes are not part of the last one"
        } else if is_ours && root.level() < Tree::LEAST_LEVEL {
            "the last node is too small to be the root"
        } else if info.lacks_last_line_end && self.nodes.could_last_line_go_on() {
            "the last line may lack its end"
        } else {
            return None;
        };
        Some(sign.to_owned())
    }
}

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
struct NumberedNodes {
    list: Vec<FileNode>,
    shared: SharedNodes,
    /// The number that the latest node's line ended in, or `None` for a block.
    last_child: Option<u64>,
    /// Whether the latest block's line stopped within a row.
    has_open_row: bool,
}

impl NumberedNodes {
    fn parse(&mut self, text: &str, states: &mut StateMap) -> Result<FileNode> {
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            self.last_child = None;
            self.has_open_row = !text.ends_with('$');
            return Ok(FileNode::small(BLOCK_LEVEL, parse_block(text)?));
        }
        let Some(line) = BranchLine::parse(text) else {
            return Err(Error::invalid("a node line needs five numbers: a level and four children"));
        };
        self.last_child = Some(line.children[3]);
        match u32::try_from(line.level) {
            Ok(0) => Err(Error::invalid("a node cannot have level 0")),
            Ok(level @ ..=limits::TREE_LEVEL) => self.join(level, line.children, states),
            _ => Err(too_deep()),
        }
    }

    /// Whether the last line is also the start of a longer one, such as one that ends in node 41 rather than 4.
    fn could_last_line_go_on(&self) -> bool {
        let Some(child) = self.last_child else { return self.has_open_row };
        let Some((root, others)) = self.list.split_last() else { return false };
        let digits = child.to_string();
        let mut candidates = (1u64..).zip(others).filter(|(_, node)| node.level() + 1 == root.level());
        candidates.any(|(number, _)| number != child && number.to_string().starts_with(&digits))
    }

    fn join(&mut self, level: u32, children: [u64; 4], states: &mut StateMap) -> Result<FileNode> {
        // The children are all blocks or all nodes, depending on the level.
        let mut blocks = [0; 4];
        let mut nodes = [Node::EMPTY; 4];
        for (quadrant, number) in children.into_iter().enumerate() {
            if level == 1 {
                blocks[quadrant] = states.reduce(number)?.into();
            } else if number != 0 {
                match self.use_child(number, level - 1)? {
                    FileNode::Small { block, .. } => blocks[quadrant] = *block,
                    FileNode::Large { node, .. } => nodes[quadrant] = node.clone(),
                }
            }
        }
        Ok(match level {
            ..=BLOCK_LEVEL => FileNode::small(level, join_blocks(blocks, level - 1)),
            Leaf::LEVEL => FileNode::large(level, self.shared.leaf(leaf_of_blocks(blocks))?),
            _ => FileNode::large(level, self.shared.branch(nodes)?),
        })
    }

    fn use_child(&mut self, number: u64, expected: u32) -> Result<&FileNode> {
        let Some(child) = usize::try_from(number - 1).ok().and_then(|index| self.list.get_mut(index)) else {
            return Err(Error::invalid(format!("node {number} is used before it is defined")));
        };
        let level = child.level();
        if level != expected {
            return Err(Error::invalid(format!("child node {number} has the wrong level: {level}, not {expected}")));
        }
        child.mark_used();
        Ok(child)
    }
}

fn parse_block(text: &str) -> Result<Block> {
    let mut block = 0;
    let mut x = 0;
    let mut y = 0;
    for symbol in text.chars() {
        match symbol {
            '.' | '*' => {
                if x >= BLOCK_SIDE || y >= BLOCK_SIDE {
                    return Err(Error::invalid("a leaf is larger than 8x8"));
                }
                block |= Block::from(symbol == '*') << (y * BLOCK_SIDE + x);
                x += 1;
            }
            '$' => {
                x = 0;
                y += 1;
            }
            _ => return Err(unexpected_character(symbol)),
        }
    }
    Ok(block)
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    let tree = pattern.cells.tree_at(&anchor());
    if tree.level() > limits::TREE_LEVEL {
        return Err(too_deep());
    }
    let mut numbering = NodeNumbering::default();
    numbering.number_node(tree.occupied().root(), tree.level());
    writeln!(out, "{OUR_SIGNATURE}{}) {} nodes", env!("CARGO_PKG_VERSION"), numbering.lines.len())?;
    writeln!(out, "#R {}", pattern.rule)?;
    if pattern.generation != BigUint::ZERO {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_metadata(&pattern.metadata, &HASH_TAGS, out)?;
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

enum NodeLine {
    Block(Block),
    Branch { level: u32, children: [u32; 4] },
}

/// Numbers each distinct node once. Nodes are compared by content, since equal squares need not share memory.
///
/// Each `number_` method returns the number of what it was given, whether that is new or not.
#[derive(Default)]
struct NodeNumbering {
    lines: Vec<NodeLine>,
    block_numbers: FxHashMap<Block, u32>,
    /// By the children's numbers, which imply the level.
    branch_numbers: FxHashMap<[u32; 4], u32>,
    /// By [`Node::id`], so that a shared node is walked only once.
    visited: FxHashMap<usize, u32>,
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

    fn number_branch(&mut self, level: u32, children: [u32; 4]) -> u32 {
        *self.branch_numbers.entry(children).or_insert_with(|| {
            self.lines.push(NodeLine::Branch { level, children });
            self.lines.len() as u32
        })
    }

    fn number_block(&mut self, block: Block) -> u32 {
        if block == 0 {
            return 0;
        }
        *self.block_numbers.entry(block).or_insert_with(|| {
            self.lines.push(NodeLine::Block(block));
            self.lines.len() as u32
        })
    }
}

/// Leaves out the dead cells at the end of each row, and the empty rows at the bottom.
fn block_line(block: Block) -> Vec<u8> {
    let mut line = Vec::with_capacity((BLOCK_SIDE + 1) * BLOCK_SIDE + 1);
    let height = BLOCK_SIDE - block.leading_zeros() as usize / BLOCK_SIDE;
    for row in &block.to_le_bytes()[..height] {
        let width = u8::BITS - row.leading_zeros();
        line.extend((0..width).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
        line.push(b'$');
    }
    line.push(b'\n');
    line
}
