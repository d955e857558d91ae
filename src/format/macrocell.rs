//! Macrocell, which lists a quadtree's distinct nodes, children first. It is never expanded.

use std::io::Write;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::lines::Line;
use super::nodes::{self, SharedNodes};
use super::notes::Notes;
use super::read::Parser;
use super::runs::unexpected;
use super::states::States;
use super::write::write_words;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::limits;
use crate::base::text::strip_prefix_ignoring_case;
use crate::pattern::{Cells, Leaf, Node, Pattern, Tree};

/// The level of the leaves of a two-state file.
const BLOCK_LEVEL: u32 = 3;

/// The top left cell of the root's south-east quadrant.
fn anchor() -> Point {
    Point::new(0, 1)
}

/// Up to 8x8 cells: a byte to a row from the top, with the leftmost cell in bit 0.
type Block = u64;

fn leaf_of(blocks: [Block; 4]) -> Leaf {
    let rows = blocks.map(Block::to_le_bytes);
    Leaf(std::array::from_fn(|y| u16::from_le_bytes([rows[y / 8 * 2][y % 8], rows[y / 8 * 2 + 1][y % 8]])))
}

fn blocks_of(leaf: &Leaf) -> [Block; 4] {
    let row = |quadrant: usize, y: usize| leaf.0[quadrant / 2 * 8 + y].to_le_bytes()[quadrant % 2];
    std::array::from_fn(|quadrant| Block::from_le_bytes(std::array::from_fn(|y| row(quadrant, y))))
}

/// Four squares of `level`, which is below [`BLOCK_LEVEL`], as one.
fn join_blocks([nw, ne, sw, se]: [Block; 4], level: u32) -> Block {
    let side = 1 << level;
    nw | ne << side | (sw | se << side) << (8 * side)
}

/// A node of the file, in sixteen bytes.
#[derive(Clone)]
enum Square {
    Small { level: u8, is_used: bool, block: Block },
    Large { level: u16, is_used: bool, node: Node },
}

#[derive(Default)]
pub(super) struct Reader {
    squares: Vec<Square>,
    nodes: SharedNodes,
    states: Option<States>,
    has_timeline: bool,
}

impl Reader {
    fn square(&mut self, text: &str, states: &mut States) -> Result<Square> {
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(Square::Small { level: BLOCK_LEVEL as u8, is_used: false, block: parse_block(text)? });
        }
        let mut words = text.split_ascii_whitespace();
        let numbers = [(); 5].map(|()| words.next().and_then(|word| word.parse::<u64>().ok()));
        let ([Some(level), Some(nw), Some(ne), Some(sw), Some(se)], None) = (numbers, words.next()) else {
            return Err(Error::invalid("a node line needs five numbers: a level and four children"));
        };
        let level = match u32::try_from(level) {
            Ok(0) => return Err(Error::invalid("a node cannot have level 0")),
            Ok(level @ ..=limits::TREE_LEVEL) => level,
            _ => return Err(too_deep()),
        };
        let (mut blocks, mut nodes) = ([0; 4], [Node::EMPTY; 4]);
        for (quadrant, child) in [nw, ne, sw, se].into_iter().enumerate() {
            if level == 1 {
                blocks[quadrant] = states.is_alive(child)?.into();
            } else if child != 0 {
                (blocks[quadrant], nodes[quadrant]) = self.child(child, level - 1)?;
            }
        }
        let node = match level {
            ..=BLOCK_LEVEL => {
                return Ok(Square::Small { level: level as u8, is_used: false, block: join_blocks(blocks, level - 1) });
            }
            Leaf::LEVEL => self.nodes.leaf(leaf_of(blocks))?,
            _ => self.nodes.branch(nodes)?,
        };
        Ok(Square::Large { level: level as u16, is_used: false, node })
    }

    fn child(&mut self, number: u64, expected: u32) -> Result<(Block, Node)> {
        let square = usize::try_from(number - 1).ok().and_then(|index| self.squares.get_mut(index));
        let (level, is_used, cells) = match square {
            None => return Err(Error::invalid(format!("node {number} is used before it is defined"))),
            Some(Square::Small { level, is_used, block }) => (u32::from(*level), is_used, (*block, Node::EMPTY)),
            Some(Square::Large { level, is_used, node }) => (u32::from(*level), is_used, (0, node.clone())),
        };
        if level != expected {
            return Err(Error::invalid(format!("child node {number} has the wrong level: {level}, not {expected}")));
        }
        *is_used = true;
        Ok(cells)
    }
}

fn too_deep() -> Error {
    Error::limit(format!("the tree is too deep: the limit is {} levels", limits::TREE_LEVEL))
}

fn parse_block(text: &str) -> Result<Block> {
    let (mut block, mut x, mut y) = (0, 0, 0);
    for symbol in text.chars() {
        match symbol {
            '.' | '*' if x >= 8 || y >= 8 => return Err(Error::invalid("a leaf is larger than 8x8")),
            '.' | '*' => (block, x) = (block | Block::from(symbol == '*') << (8 * y + x), x + 1),
            '$' => (x, y) = (0, y + 1),
            _ => return Err(unexpected(symbol)),
        }
    }
    Ok(block)
}

impl Parser for Reader {
    fn line(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        let after = |tag| strip_prefix_ignoring_case(line.text, tag);
        let is_number = |text: &&str| text.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-');
        if let Some(generation) = after("#G").filter(is_number) {
            notes.set_generation(generation).map_err(|error| line.blame(error))?;
        } else if line.text.starts_with("#FRAME") {
            self.has_timeline = true;
        } else if line.text.starts_with('#') {
            notes.tagged(line)?;
        } else if !line.text.is_empty() && (after("[M2]").is_none() || !self.squares.is_empty()) {
            let mut states = self.states.map_or_else(|| notes.states(), Ok)?;
            let square = self.square(line.text, &mut states).map_err(|error| line.blame(error))?;
            nodes::check_count(self.squares.len() as u64 + 1)?;
            self.squares.push(square);
            self.states = Some(states);
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, notes: &mut Notes) -> Result<Cells> {
        notes.is_positioned = true;
        let (Some(root), Some(states)) = (self.squares.pop(), self.states) else { return Ok(Cells::default()) };
        states.report(notes);
        let is_unused = |square: &Square| matches!(square, Square::Small { is_used, .. } | Square::Large { is_used, .. } if !is_used);
        if self.has_timeline {
            notes.warn("the file holds a timeline, of which only the last frame was read");
        } else if self.squares.iter().any(is_unused) {
            notes.warn("some nodes are not part of the last one, so the file may be cut short");
        }
        let (leaf, level) = match root {
            Square::Large { level, node, .. } if u32::from(level) > Leaf::LEVEL => {
                return Ok(Cells { tree: Tree::new(node, level.into()), anchor: anchor() });
            }
            Square::Large { node, .. } => (*node.leaf(), Leaf::LEVEL),
            Square::Small { level, block, .. } => (leaf_of([block, 0, 0, 0]), level.into()),
        };
        let half = 1 << (level - 1);
        Ok(Cells { tree: leaf.cells().map(|(x, y)| (x - half, y - half)).collect(), anchor: anchor() })
    }
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    let tree = pattern.cells.tree_at(&anchor());
    if tree.level() > limits::TREE_LEVEL {
        return Err(too_deep());
    }
    writeln!(out, "[M2] (Lifescope {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule)?;
    if pattern.generation != BigUint::ZERO {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_words(&pattern.metadata, ["#N ", "#O ", "#C "], out)?;
    let (blocks, branches, visited) = Default::default();
    Writer { out, blocks, branches, visited }.node(tree.root(), tree.level()).map(drop)
}

/// Numbers the nodes by their content, since equal squares of a tree need not share memory.
struct Writer<'a> {
    out: &'a mut dyn Write,
    blocks: FxHashMap<Block, u32>,
    /// The children's numbers imply the level.
    branches: FxHashMap<[u32; 4], u32>,
    visited: FxHashMap<usize, u32>,
}

impl Writer<'_> {
    fn next_number(&self) -> u32 {
        (self.blocks.len() + self.branches.len() + 1) as u32
    }

    fn node(&mut self, node: &Node, level: u32) -> Result<u32> {
        if node.is_empty() {
            return Ok(0);
        }
        if let Some(&number) = self.visited.get(&node.id()) {
            return Ok(number);
        }
        let mut children = [0; 4];
        for (quadrant, child) in children.iter_mut().enumerate() {
            *child = match level {
                Leaf::LEVEL => self.block(blocks_of(node.leaf())[quadrant])?,
                _ => self.node(&node.children()[quadrant], level - 1)?,
            };
        }
        let number = self.branch(level, children)?;
        if node.is_shared() {
            self.visited.insert(node.id(), number);
        }
        Ok(number)
    }

    fn branch(&mut self, level: u32, children @ [nw, ne, sw, se]: [u32; 4]) -> Result<u32> {
        if let Some(&number) = self.branches.get(&children) {
            return Ok(number);
        }
        let number = self.next_number();
        self.branches.insert(children, number);
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        Ok(number)
    }

    fn block(&mut self, block: Block) -> Result<u32> {
        if let Some(&number) = self.blocks.get(&block).or((block == 0).then_some(&0)) {
            return Ok(number);
        }
        let number = self.next_number();
        self.blocks.insert(block, number);
        let mut line = Vec::with_capacity(73);
        for row in &block.to_le_bytes()[..8 - block.leading_zeros() as usize / 8] {
            line.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
            line.push(b'$');
        }
        line.push(b'\n');
        self.out.write_all(&line)?;
        Ok(number)
    }
}
