//! Building a tree from cells that come in reading order, in time linear in the runs that describe them.
//!
//! Cells gather into 64-bit words, and sixteen rows of words become a strip of leaves. Two strips of one level, one
//! above the other, join into a strip of the next, like the carries of a binary counter. Rows and strips are both
//! lists of [`Stretch`]es, so a run of a trillion cells costs no more than a short one.

use super::nodes::SharedNodes;
use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::pattern::{Leaf, Node, Tree};

/// The cursor's column and row stay below this.
pub(super) const REACH: u64 = 1 << limits::SPAN_LOG2;

/// Equal words or nodes, side by side from column `start` to just before `end`.
struct Stretch<T> {
    start: u64,
    end: u64,
    value: T,
}

/// What is in `column`, and the next column in which that changes. Drops the stretches that lie further left.
fn look<'a, T>(stretches: &mut &'a [Stretch<T>], column: u64) -> (Option<&'a T>, u64) {
    while stretches.first().is_some_and(|first| first.end <= column) {
        *stretches = &stretches[1..];
    }
    match stretches.first() {
        Some(first) if first.start <= column => (Some(&first.value), first.end),
        first => (None, first.map_or(REACH, |first| first.start)),
    }
}

/// The occupied nodes of one row of a level, from the left.
struct Strip {
    row: u64,
    nodes: Vec<Stretch<Node>>,
}

/// A cursor that starts at the origin and moves right and down, leaving cells behind it.
pub(super) struct Rows {
    /// The cells so far in the cursor's word, and how many they are. A caller may add to them short of 64.
    pub word: u64,
    pub filled: u64,
    /// The cursor's word, counted along its row.
    column: u64,
    row: u64,
    /// The occupied words of the present sixteen rows.
    words: [Vec<Stretch<u64>>; 16],
    /// How many stretches of words there have been, in all and before the present rows.
    stretches: u64,
    earlier_stretches: u64,
    /// For each level from the leaves up, the strip that waits for the one below it.
    waiting: Vec<Option<Strip>>,
    nodes: SharedNodes,
}

impl Default for Rows {
    fn default() -> Self {
        let waiting = (Leaf::LEVEL..=limits::SPAN_LOG2).map(|_| None).collect();
        let (words, nodes) = Default::default();
        Self { word: 0, filled: 0, column: 0, row: 0, words, stretches: 0, earlier_stretches: 0, waiting, nodes }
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
        let fill = if is_alive { u64::MAX } else { 0 };
        if self.column < end / 64 {
            self.word |= fill << self.filled;
            self.store_word()?;
            self.store(self.column + 1, end / 64, fill)?;
        }
        self.word |= fill & ((1 << (end % 64)) - (1 << self.filled));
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
        let south_east = whole.map_or(Node::EMPTY, |stretch| stretch.value);
        Ok(Tree::new(Node::from_children([Node::EMPTY, Node::EMPTY, Node::EMPTY, south_east]), limits::SPAN_LOG2 + 1))
    }

    fn store_word(&mut self) -> Result<()> {
        self.filled = 0;
        let word = std::mem::take(&mut self.word);
        self.store(self.column, self.column + 1, word)
    }

    fn store(&mut self, start: u64, end: u64, value: u64) -> Result<()> {
        if value == 0 || start == end {
            return Ok(());
        }
        self.words[self.row as usize % 16].push(Stretch { start, end, value });
        self.stretches += 1;
        let (most, place) = match self.stretches {
            _ if end * 64 > REACH => return Err(too_far()),
            count if count - self.earlier_stretches > limits::STRIP_WORDS => (limits::STRIP_WORDS, "sixteen rows"),
            count if count > limits::ROW_WORDS => (limits::ROW_WORDS, "a file"),
            _ => return Ok(()),
        };
        let most = number::grouped(most);
        Err(Error::limit(format!(
            "the pattern is too large: the limit for {place} is {most} occupied groups of 64 cells"
        )))
    }

    fn store_strip(&mut self) -> Result<()> {
        if self.stretches == self.earlier_stretches {
            return Ok(());
        }
        let mut rows = self.words.each_ref().map(Vec::as_slice);
        let (mut column, mut nodes) = (0, Vec::new());
        while column < REACH {
            let (mut leaves, mut end) = ([Leaf::EMPTY; 4], REACH);
            for (y, row) in rows.iter_mut().enumerate() {
                let (word, change) = look(row, column);
                (0..4).for_each(|part| leaves[part].0[y] = (word.unwrap_or(&0) >> (16 * part)) as u16);
                end = end.min(change);
            }
            // Only empty and full words come in longer stretches, and their four leaves are alike.
            let (parts, width) = if end == column + 1 { (4, 1) } else { (1, 4 * (end - column)) };
            for (start, &leaf) in (4 * column..).zip(&leaves[..parts]).filter(|(_, leaf)| !leaf.is_empty()) {
                nodes.push(Stretch { start, end: start + width, value: self.nodes.leaf(leaf)? });
            }
            column = end;
        }
        self.words.iter_mut().for_each(Vec::clear);
        self.earlier_stretches = self.stretches;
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
        let mut halves: [&[Stretch<Node>]; 2] = [&[], second.as_ref().map_or(&[], |strip| &strip.nodes)];
        halves[first.row as usize % 2] = &first.nodes;
        let (mut column, mut nodes) = (0, Vec::new());
        while column < REACH / 2 {
            let seen = [0, 1, 2, 3].map(|quadrant| look(&mut halves[quadrant / 2], 2 * column + quadrant as u64 % 2));
            let end = (seen[0].1.min(seen[2].1) / 2).max(column + 1);
            if seen.iter().any(|(node, _)| node.is_some()) {
                let value = self.nodes.branch(seen.map(|(node, _)| node.cloned().unwrap_or_default()))?;
                nodes.push(Stretch { start: column, end, value });
            }
            column = end;
        }
        self.add(height + 1, Strip { row: first.row / 2, nodes })
    }
}

pub(super) fn too_far() -> Error {
    Error::limit(format!("the pattern is too large: only macrocell can span more than 2^{} cells", limits::SPAN_LOG2))
}
