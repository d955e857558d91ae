//! A pattern's runs of live cells in reading order, for the formats that list cells. Empty space costs nothing.

use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::{limits, number};
use crate::format::builders::span::{MOST_SPAN, span_too_large};
use crate::pattern::{Cells, Leaf, Node, Tree};

/// Live cells side by side, with a dead one at each end.
#[derive(Clone, Copy)]
pub(crate) struct LiveRun {
    pub x: u64,
    pub y: u64,
    pub length: u64,
}

/// A run, with the way to it from the end of the one before.
#[derive(Clone, Copy)]
pub(crate) struct RelativeRun {
    pub rows_down: u64,
    /// The dead cells to pass after going down.
    pub dead: u64,
    pub alive: u64,
}

pub(crate) struct LiveRuns {
    /// All zero for an empty pattern.
    pub bounds: Rect,
    tree: Tree,
    /// The top left cell of the bounds, measured from the corner of the tree's root.
    left: u64,
    top: u64,
}

impl LiveRuns {
    /// Refuses, before any work, cells that are too many or too far apart to list.
    pub(crate) fn new(cells: &Cells) -> Result<Self> {
        let Some(bounds) = cells.bounds() else {
            return Ok(Self { bounds: Rect::new(0, 0, 0, 0), tree: Tree::default(), left: 0, top: 0 });
        };
        if cells.tree.leaf_count() > limits::EXPANDED_LEAVES {
            return Err(too_many_cells(cells));
        }
        if bounds.width > MOST_SPAN.into() || bounds.height > MOST_SPAN.into() {
            return Err(span_too_large());
        }
        // A tree that is too deep for 64-bit positions is rebuilt around its cells.
        let anchor = if cells.tree.level() < u64::BITS { cells.anchor.clone() } else { bounds.top_left() };
        let tree = cells.tree_at(&anchor).occupied().clone();
        let half = 1u64 << (tree.level() - 1);
        let root_corner = &anchor - &Point::new(half, half);
        let offset = &bounds.top_left() - &root_corner;
        let left = offset.x.try_into().map_err(|_| span_too_large())?;
        let top = offset.y.try_into().map_err(|_| span_too_large())?;
        Ok(Self { bounds, tree, left, top })
    }

    /// Positions are measured from the top left of the bounds.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(LiveRun) -> Result<()>) -> Result<()> {
        let root = StripNode { left: 0, node: self.tree.root() };
        visit_strip(&[root], 0, self.tree.level(), &mut |run| {
            visit(LiveRun { x: run.x - self.left, y: run.y - self.top, length: run.length })
        })
    }

    pub(crate) fn for_each_relative(&self, mut visit: impl FnMut(RelativeRun) -> Result<()>) -> Result<()> {
        let mut column = 0;
        let mut row = 0;
        self.for_each(|run| {
            let rows_down = run.y - row;
            let dead = if rows_down == 0 { run.x - column } else { run.x };
            column = run.x + run.length;
            row = run.y;
            visit(RelativeRun { rows_down, dead, alive: run.length })
        })
    }
}

pub(crate) fn too_many_cells(cells: &Cells) -> Error {
    let population = number::short(cells.population());
    Error::limit(format!("this pattern of {population} cells is too large for the format; use macrocell (.mc)"))
}

/// One of a row of nodes, with its first column.
struct StripNode<'a> {
    left: u64,
    node: &'a Node,
}

/// Visits the runs in a row of nodes: first in their upper halves, then in their lower ones.
fn visit_strip(strip: &[StripNode], top: u64, level: u32, visit: &mut impl FnMut(LiveRun) -> Result<()>) -> Result<()> {
    if level == Leaf::LEVEL {
        for row in 0..Leaf::SIDE as usize {
            visit_row(strip, top, row, visit)?;
        }
        return Ok(());
    }
    let half = 1 << (level - 1);
    for row in 0..2 {
        let mut children = Vec::new();
        for parent in strip {
            for column in 0..2 {
                let node = &parent.node.children()[2 * row + column];
                if !node.is_empty() {
                    children.push(StripNode { left: parent.left + half * column as u64, node });
                }
            }
        }
        if !children.is_empty() {
            visit_strip(&children, top + half * row as u64, level - 1, visit)?;
        }
    }
    Ok(())
}

/// Visits the runs in one row of cells of a strip of leaves, joining those that cross from leaf to leaf.
fn visit_row(leaves: &[StripNode], top: u64, row: usize, visit: &mut impl FnMut(LiveRun) -> Result<()>) -> Result<()> {
    let y = top + row as u64;
    // The run that has not been visited yet, since it may go on.
    let mut start = 0;
    let mut end = 0;
    for leaf in leaves {
        let mut bits = u32::from(leaf.node.leaf().0[row]);
        while bits != 0 {
            let offset = bits.trailing_zeros();
            let length = (bits >> offset).trailing_ones();
            bits &= u32::MAX << (offset + length);
            let x = leaf.left + u64::from(offset);
            if x != end {
                if end > start {
                    visit(LiveRun { x: start, y, length: end - start })?;
                }
                start = x;
            }
            end = x + u64::from(length);
        }
    }
    if end > start {
        visit(LiveRun { x: start, y, length: end - start })?;
    }
    Ok(())
}
