//! Building a tree from cells that come in reading order, in time linear in the runs that describe them.
//!
//! Cells gather into 64-bit words, and sixteen rows of words become a strip of leaves. Two strips of one level, one
//! above the other, join into a strip of the next, like the carries of a binary counter. Rows and strips are both
//! lists of [`Stretch`]es, so a run of a trillion cells costs no more than a short one.

use std::cell::RefCell;
use std::rc::Rc;

use super::nodes::SharedNodes;
use super::span::{MOST_SPAN, span_too_large};
use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::pattern::{Leaf, Node, Tree};

const WORD_CELLS: u64 = 64;
const LEAVES_ACROSS_A_WORD: u64 = 4;
const STRIP_ROWS: u64 = Leaf::SIDE as u64;

/// Equal words or nodes, side by side from column `start` to just before `end`. Columns count words or nodes.
struct Stretch<T> {
    start: u64,
    end: u64,
    value: T,
}

/// Reads a list of stretches from left to right.
struct StretchCursor<'a, T> {
    remaining: &'a [Stretch<T>],
}

/// What a [`StretchCursor`] finds in a column.
struct ColumnContent<'a, T> {
    /// `None` between stretches.
    value: Option<&'a T>,
    /// The next column in which that changes.
    end: u64,
}

impl<'a, T> StretchCursor<'a, T> {
    /// `column` must be no further left than in the call before.
    fn seek(&mut self, column: u64) -> ColumnContent<'a, T> {
        while let [first, rest @ ..] = self.remaining
            && first.end <= column
        {
            self.remaining = rest;
        }
        match self.remaining.first() {
            Some(first) if first.start <= column => ColumnContent { value: Some(&first.value), end: first.end },
            Some(first) => ColumnContent { value: None, end: first.start },
            None => ColumnContent { value: None, end: MOST_SPAN },
        }
    }
}

/// The occupied nodes in one row of the nodes of a level, from the left.
struct NodeStrip {
    row: u64,
    nodes: Vec<Stretch<Node>>,
}

/// A cursor that starts at the origin and moves right and down, leaving cells behind it.
pub(crate) struct RowBuilder {
    /// The cells so far in the cursor's word. A hot loop may add to it directly, as long as it does not fill it.
    pub word: u64,
    /// How many cells of `word` the cursor has passed.
    pub filled: u64,
    /// The cursor's word, counted along its row.
    column: u64,
    row: u64,
    /// The occupied words of the sixteen rows that the cursor is in.
    words: [Vec<Stretch<u64>>; STRIP_ROWS as usize],
    /// How many stretches of words there have been.
    stretches: u64,
    /// How many of them came before these sixteen rows.
    earlier_stretches: u64,
    /// For each height above the leaves, the strip that waits for the one below it.
    waiting: Vec<Option<NodeStrip>>,
    /// Shared by the bit planes of one pattern, so that the limit on nodes covers them all.
    nodes: Rc<RefCell<SharedNodes>>,
}

impl Default for RowBuilder {
    fn default() -> Self {
        Self {
            word: 0,
            filled: 0,
            column: 0,
            row: 0,
            words: Default::default(),
            stretches: 0,
            earlier_stretches: 0,
            waiting: (Leaf::LEVEL..=limits::SPAN_LOG2).map(|_| None).collect(),
            nodes: Rc::default(),
        }
    }
}

impl RowBuilder {
    pub(crate) fn row(&self) -> u64 {
        self.row
    }

    /// A builder for another bit plane of the same pattern.
    pub(crate) fn sharing_nodes(&self) -> Self {
        Self { nodes: Rc::clone(&self.nodes), ..Self::default() }
    }

    /// Moves over dead cells to where `leader` is.
    pub(crate) fn catch_up_with(&mut self, leader: &Self) -> Result<()> {
        if self.row < leader.row {
            self.move_down(leader.row - self.row)?;
        }
        self.add_run(leader.cells_passed() - self.cells_passed(), false)
    }

    /// Moves right over `length` cells, at most [`MOST_SPAN`], that are all alive or all dead.
    pub(crate) fn add_run(&mut self, length: u64, is_alive: bool) -> Result<()> {
        let end = self.cells_passed() + length;
        if end > MOST_SPAN {
            return Err(span_too_large());
        }
        let end_column = end / WORD_CELLS;
        let end_bit = end % WORD_CELLS;
        let fill = if is_alive { u64::MAX } else { 0 };
        if self.column < end_column {
            self.word |= fill << self.filled;
            self.end_word()?;
            self.add_words(self.column + 1, end_column, fill)?;
        }
        self.word |= fill & ((1 << end_bit) - (1 << self.filled));
        self.column = end_column;
        self.filled = end_bit;
        Ok(())
    }

    /// Moves down by `count` rows, at most [`MOST_SPAN`], and back to the first column.
    pub(crate) fn move_down(&mut self, count: u64) -> Result<()> {
        self.end_word()?;
        if self.row % STRIP_ROWS + count >= STRIP_ROWS {
            self.end_strip()?;
        }
        self.column = 0;
        self.row += count;
        if self.row >= MOST_SPAN {
            return Err(span_too_large());
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Tree> {
        self.end_word()?;
        self.end_strip()?;
        let top = self.waiting.len() - 1;
        for height in 0..top {
            if let Some(strip) = self.waiting[height].take() {
                self.join_strips(height, strip, None)?;
            }
        }
        // The top strip is a single node with its corner at the origin, so it is a quadrant of the root.
        let top_node = self.waiting[top].as_ref().and_then(|strip| strip.nodes.last());
        let south_east = top_node.map_or(Node::EMPTY, |stretch| stretch.value.clone());
        Ok(Tree::new(Node::from_children([Node::EMPTY, Node::EMPTY, Node::EMPTY, south_east]), limits::SPAN_LOG2 + 1))
    }

    fn cells_passed(&self) -> u64 {
        self.column * WORD_CELLS + self.filled
    }

    fn end_word(&mut self) -> Result<()> {
        let word = self.word;
        self.word = 0;
        self.filled = 0;
        self.add_words(self.column, self.column + 1, word)
    }

    fn add_words(&mut self, start: u64, end: u64, value: u64) -> Result<()> {
        if value == 0 || start == end {
            return Ok(());
        }
        self.words[(self.row % STRIP_ROWS) as usize].push(Stretch { start, end, value });
        self.stretches += 1;
        if end * WORD_CELLS > MOST_SPAN {
            return Err(span_too_large());
        }
        if self.stretches - self.earlier_stretches > limits::STRIP_WORDS {
            return Err(too_many_words("sixteen rows", limits::STRIP_WORDS));
        }
        if self.stretches > limits::ROW_WORDS {
            return Err(too_many_words("a file", limits::ROW_WORDS));
        }
        Ok(())
    }

    /// Turns the sixteen rows of words into a strip of leaves.
    fn end_strip(&mut self) -> Result<()> {
        if self.stretches == self.earlier_stretches {
            return Ok(());
        }
        let mut rows = self.words.each_ref().map(|words| StretchCursor { remaining: words });
        let mut nodes = Vec::new();
        let mut column = 0;
        while column < MOST_SPAN {
            let mut leaves = [Leaf::EMPTY; LEAVES_ACROSS_A_WORD as usize];
            let mut end = MOST_SPAN;
            for (y, row) in rows.iter_mut().enumerate() {
                let content = row.seek(column);
                let word = content.value.copied().unwrap_or(0);
                for (index, leaf) in leaves.iter_mut().enumerate() {
                    leaf.0[y] = (word >> (16 * index)) as u16;
                }
                end = end.min(content.end);
            }

            let first_leaf = column * LEAVES_ACROSS_A_WORD;
            if end == column + 1 {
                for (start, leaf) in (first_leaf..).zip(leaves) {
                    if !leaf.is_empty() {
                        nodes.push(Stretch { start, end: start + 1, value: self.nodes.borrow_mut().leaf(leaf)? });
                    }
                }
            } else if !leaves[0].is_empty() {
                // Only empty and full words come in longer stretches, so all the leaves are alike.
                let value = self.nodes.borrow_mut().leaf(leaves[0])?;
                nodes.push(Stretch { start: first_leaf, end: end * LEAVES_ACROSS_A_WORD, value });
            }
            column = end;
        }
        for row in &mut self.words {
            row.clear();
        }
        self.earlier_stretches = self.stretches;
        self.add_strip(0, NodeStrip { row: self.row / STRIP_ROWS, nodes })
    }

    fn add_strip(&mut self, height: usize, strip: NodeStrip) -> Result<()> {
        if let Some(earlier) = self.waiting[height].take() {
            let have_same_parents = earlier.row / 2 == strip.row / 2;
            if have_same_parents {
                return self.join_strips(height, earlier, Some(strip));
            }
            self.join_strips(height, earlier, None)?;
        }
        self.waiting[height] = Some(strip);
        Ok(())
    }

    /// Makes the strip of the next level that holds `first`, and `second` below it.
    fn join_strips(&mut self, height: usize, first: NodeStrip, second: Option<NodeStrip>) -> Result<()> {
        let mut north = StretchCursor { remaining: &[] };
        let mut south = StretchCursor { remaining: &[] };
        if first.row.is_multiple_of(2) {
            north.remaining = &first.nodes;
        } else {
            south.remaining = &first.nodes;
        }
        if let Some(second) = &second {
            south.remaining = &second.nodes;
        }

        let mut nodes = Vec::new();
        let mut column = 0;
        while column < MOST_SPAN / 2 {
            let north_west = north.seek(2 * column);
            let south_west = south.seek(2 * column);
            // The same parent repeats for as long as neither strip changes.
            let end = (north_west.end.min(south_west.end) / 2).max(column + 1);
            let north_east = north.seek(2 * column + 1);
            let south_east = south.seek(2 * column + 1);
            let children = [north_west.value, north_east.value, south_west.value, south_east.value];
            if children.iter().any(Option::is_some) {
                let value = self.nodes.borrow_mut().branch(children.map(|child| child.cloned().unwrap_or_default()))?;
                nodes.push(Stretch { start: column, end, value });
            }
            column = end;
        }
        self.add_strip(height + 1, NodeStrip { row: first.row / 2, nodes })
    }
}

#[cold]
fn too_many_words(scope: &str, most: u64) -> Error {
    let most = number::grouped(most);
    Error::limit(format!("the pattern is too large: the limit for {scope} is {most} occupied groups of 64 cells"))
}
