//! Building a tree from cells that come in reading order, in time and memory linear in what they occupy.
//!
//! Cells gather into 64-bit words, and sixteen rows of words become a strip of leaves. Two strips of one level, one
//! above the other, join into a strip of the next, like the carries of a binary counter.

use super::nodes::SharedNodes;
use crate::error::{Error, Result};
use crate::pattern::{Leaf, Node, Tree};
use crate::{limits, number};

/// The cursor's column and row stay below this.
pub(super) const REACH: u64 = 1 << limits::SPAN_LOG2;

/// The occupied nodes of one row of a level, by column from the left.
struct Strip {
    row: u64,
    nodes: Vec<(u64, Node)>,
}

/// A cursor that starts at the origin and moves right and down, leaving cells behind it.
pub(super) struct Rows {
    /// The cells so far in the cursor's word, and how many they are. A caller may add to them short of 64.
    pub word: u64,
    pub filled: u64,
    /// The cursor's word, counted along its row.
    column: u64,
    row: u64,
    /// The occupied words of the present sixteen rows, each keyed by 16 times its column plus its row.
    words: Vec<(u64, u64)>,
    word_count: u64,
    /// For each level from the leaves up, the strip that waits for the one below it.
    waiting: Vec<Option<Strip>>,
    nodes: SharedNodes,
}

impl Default for Rows {
    fn default() -> Self {
        let waiting = (Leaf::LEVEL..=limits::SPAN_LOG2).map(|_| None).collect();
        let (words, nodes) = Default::default();
        Self { word: 0, filled: 0, column: 0, row: 0, words, word_count: 0, waiting, nodes }
    }
}

impl Rows {
    pub(super) fn row(&self) -> u64 {
        self.row
    }

    /// Moves right over `length` cells, at most [`REACH`], that are all alive or all dead.
    pub(super) fn run(&mut self, length: u64, is_alive: bool) -> Result<()> {
        let end = self.column * 64 + self.filled + length;
        if end > REACH {
            return Err(too_far());
        }
        if is_alive {
            self.check_room(length / 64)?;
            while self.column < end / 64 {
                self.word |= u64::MAX << self.filled;
                self.store_word()?;
                self.column += 1;
            }
            self.word |= (1 << (end % 64)) - (1 << self.filled);
        } else if self.column < end / 64 {
            self.store_word()?;
        }
        (self.column, self.filled) = (end / 64, end % 64);
        Ok(())
    }

    /// Moves down by `count` rows, at most [`REACH`], and back to the first column.
    pub(super) fn down(&mut self, count: u64) -> Result<()> {
        self.store_word()?;
        if self.row % 16 + count >= 16 {
            self.store_strip()?;
        }
        (self.column, self.row) = (0, self.row + count);
        if self.row < REACH { Ok(()) } else { Err(too_far()) }
    }

    pub(super) fn finish(mut self) -> Result<Tree> {
        self.store_word()?;
        self.store_strip()?;
        for height in 0..self.waiting.len() - 1 {
            if let Some(strip) = self.waiting[height].take() {
                self.promote(height, strip, None)?;
            }
        }
        let whole = self.waiting.pop().flatten().and_then(|mut strip| strip.nodes.pop());
        let south_east = whole.map_or(Node::EMPTY, |(_, node)| node);
        Ok(Tree::new(Node::from_children([Node::EMPTY, Node::EMPTY, Node::EMPTY, south_east]), limits::SPAN_LOG2 + 1))
    }

    fn check_room(&self, words: u64) -> Result<()> {
        let (most, place) = match words {
            _ if self.words.len() as u64 + words > limits::STRIP_WORDS => (limits::STRIP_WORDS, "sixteen rows"),
            _ if self.word_count + words > limits::ROW_WORDS => (limits::ROW_WORDS, "a file"),
            _ => return Ok(()),
        };
        let most = number::grouped(most);
        Err(Error::limit(format!(
            "the pattern is too large: the limit for {place} is {most} occupied runs of 64 cells"
        )))
    }

    fn store_word(&mut self) -> Result<()> {
        if self.word != 0 {
            if self.column * 64 >= REACH {
                return Err(too_far());
            }
            self.check_room(1)?;
            self.words.push((self.column * 16 + self.row % 16, self.word));
            self.word_count += 1;
        }
        (self.word, self.filled) = (0, 0);
        Ok(())
    }

    fn store_strip(&mut self) -> Result<()> {
        if self.words.is_empty() {
            return Ok(());
        }
        // The stable sort merges the rows, each of which is in order already.
        self.words.sort_by_key(|&(key, _)| key);
        let mut nodes = Vec::new();
        for stack in self.words.chunk_by(|a, b| a.0 / 16 == b.0 / 16) {
            let mut leaves = [Leaf::EMPTY; 4];
            for &(key, word) in stack {
                (0..4).for_each(|part| leaves[part].0[key as usize % 16] = (word >> (16 * part)) as u16);
            }
            let occupied = (stack[0].0 / 16 * 4..).zip(leaves).filter(|(_, leaf)| !leaf.is_empty());
            nodes.extend(occupied.map(|(column, leaf)| (column, self.nodes.leaf(leaf))));
        }
        self.words.clear();
        self.add(0, Strip { row: self.row / 16, nodes })
    }

    fn add(&mut self, height: usize, strip: Strip) -> Result<()> {
        match self.waiting[height].take() {
            Some(upper) if upper.row / 2 == strip.row / 2 => return self.promote(height, upper, Some(strip)),
            Some(earlier) => self.promote(height, earlier, None)?,
            None => {}
        }
        self.waiting[height] = Some(strip);
        Ok(())
    }

    /// Makes the strip of the next level that holds `first`, and `second` below it.
    fn promote(&mut self, height: usize, first: Strip, second: Option<Strip>) -> Result<()> {
        let row = first.row / 2;
        let mut children = Vec::new();
        for Strip { row, nodes } in [Some(first), second].into_iter().flatten() {
            children.extend(nodes.into_iter().map(|(column, node)| (column / 2 * 4 + row % 2 * 2 + column % 2, node)));
        }
        children.sort_by_key(|&(key, _)| key);
        let mut nodes = Vec::new();
        for family in children.chunk_by_mut(|a, b| a.0 / 4 == b.0 / 4) {
            let mut quadrants = [Node::EMPTY; 4];
            family.iter_mut().for_each(|(key, node)| quadrants[*key as usize % 4] = std::mem::take(node));
            nodes.push((family[0].0 / 4, self.nodes.branch(quadrants)?));
        }
        drop(children);
        self.add(height + 1, Strip { row, nodes })
    }
}

pub(super) fn too_far() -> Error {
    Error::limit(format!("the pattern is too large: only macrocell can span more than 2^{} cells", limits::SPAN_LOG2))
}
