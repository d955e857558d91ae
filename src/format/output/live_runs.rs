//! A pattern's runs of live cells in reading order, for the formats that list cells. Empty space costs nothing.

use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::{limits, number};
use crate::format::builders::span::{MOST_SPAN, span_too_large};
use crate::pattern::{BIT_PLANES, Cells, Leaf, Node, StateLeaf, StateTree};

/// Cells side by side in one state other than 0, with another state at each end.
#[derive(Clone, Copy)]
pub(crate) struct LiveRun {
    pub x: u64,
    pub y: u64,
    pub length: u64,
    pub state: u8,
}

/// A run, with the way to it from the end of the one before.
#[derive(Clone, Copy)]
pub(crate) struct RelativeRun {
    pub rows_down: u64,
    /// The dead cells to pass after going down.
    pub dead: u64,
    pub alive: u64,
    pub state: u8,
}

pub(crate) struct LiveRuns {
    /// All zero for an empty pattern.
    pub bounds: Rect,
    tree: StateTree,
    /// The top left cell of the bounds, measured from the corner of the tree's root.
    left: u64,
    top: u64,
}

impl LiveRuns {
    /// Refuses, before any work, cells that are too many or too far apart to list.
    pub(crate) fn new(cells: &Cells) -> Result<Self> {
        let Some(bounds) = cells.bounds() else {
            return Ok(Self { bounds: Rect::new(0, 0, 0, 0), tree: StateTree::default(), left: 0, top: 0 });
        };
        if cells.tree.leaf_count() > limits::EXPANDED_LEAVES {
            return Err(too_many_cells(cells));
        }
        if bounds.width > MOST_SPAN.into() || bounds.height > MOST_SPAN.into() {
            return Err(span_too_large());
        }
        // A tree that is too deep for 64-bit positions is rebuilt around its cells.
        let anchor = if cells.tree.level() < u64::BITS { cells.anchor.clone() } else { bounds.top_left() };
        let tree = cells.tree_at(&anchor);
        let half = 1u64 << (tree.level() - 1);
        let root_corner = &anchor - &Point::new(half, half);
        let offset = &bounds.top_left() - &root_corner;
        let left = offset.x.try_into().map_err(|_| span_too_large())?;
        let top = offset.y.try_into().map_err(|_| span_too_large())?;
        Ok(Self { bounds, tree, left, top })
    }

    /// Positions are measured from the top left of the bounds.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(LiveRun) -> Result<()>) -> Result<()> {
        let mut visit = |run: LiveRun| visit(LiveRun { x: run.x - self.left, y: run.y - self.top, ..run });
        let level = self.tree.level();
        if self.tree.is_two_state() {
            let root = StripNode { left: 0, planes: [self.tree.occupied().root()] };
            return visit_strip(&[root], 0, level, &mut |leaves, top| {
                (0..Leaf::SIDE as usize).try_for_each(|row| visit_row(leaves, top, row, &mut visit))
            });
        }
        let mut roots = [Node::EMPTY; BIT_PLANES];
        for (root, plane) in roots.iter_mut().zip(self.tree.planes()) {
            *root = plane.root_at(level);
        }
        let root = StripNode { left: 0, planes: roots.each_ref() };
        visit_strip(&[root], 0, level, &mut |leaves, top| visit_state_rows(leaves, top, &mut visit))
    }

    pub(crate) fn for_each_relative(&self, mut visit: impl FnMut(RelativeRun) -> Result<()>) -> Result<()> {
        let mut column = 0;
        let mut row = 0;
        self.for_each(|run| {
            let rows_down = run.y - row;
            let dead = if rows_down == 0 { run.x - column } else { run.x };
            column = run.x + run.length;
            row = run.y;
            visit(RelativeRun { rows_down, dead, alive: run.length, state: run.state })
        })
    }
}

pub(crate) fn too_many_cells(cells: &Cells) -> Error {
    let population = number::short(cells.population());
    Error::limit(format!("this pattern of {population} cells is too large for the format; use macrocell (.mc)"))
}

/// One of a row of nodes in each of `N` bit planes, with its first column.
struct StripNode<'a, const N: usize> {
    left: u64,
    planes: [&'a Node; N],
}

/// Visits each strip of leaves under a row of nodes, from the top, along with its first row.
fn visit_strip<const N: usize>(
    strip: &[StripNode<N>],
    top: u64,
    level: u32,
    visit: &mut impl FnMut(&[StripNode<N>], u64) -> Result<()>,
) -> Result<()> {
    if level == Leaf::LEVEL {
        return visit(strip, top);
    }
    let half = 1 << (level - 1);
    for row in 0..2 {
        let mut children = Vec::new();
        for parent in strip {
            for column in 0..2 {
                let planes = parent.planes.map(|node| &node.children()[2 * row + column]);
                if !planes[0].is_empty() {
                    children.push(StripNode { left: parent.left + half * column as u64, planes });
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
fn visit_row(
    leaves: &[StripNode<1>],
    top: u64,
    row: usize,
    visit: &mut impl FnMut(LiveRun) -> Result<()>,
) -> Result<()> {
    let y = top + row as u64;
    // The run that has not been visited yet, since it may go on.
    let mut start = 0;
    let mut end = 0;
    for leaf in leaves {
        let mut bits = u32::from(leaf.planes[0].leaf().0[row]);
        while bits != 0 {
            let offset = bits.trailing_zeros();
            let length = (bits >> offset).trailing_ones();
            bits &= u32::MAX << (offset + length);
            let x = leaf.left + u64::from(offset);
            if x != end {
                if end > start {
                    visit(LiveRun { x: start, y, length: end - start, state: 1 })?;
                }
                start = x;
            }
            end = x + u64::from(length);
        }
    }
    if end > start {
        visit(LiveRun { x: start, y, length: end - start, state: 1 })?;
    }
    Ok(())
}

/// Visits the runs in all sixteen rows of a strip of leaves with states.
fn visit_state_rows(
    strip: &[StripNode<BIT_PLANES>],
    top: u64,
    visit: &mut impl FnMut(LiveRun) -> Result<()>,
) -> Result<()> {
    let states_of = |node: &StripNode<BIT_PLANES>| StateLeaf::from_planes(&node.planes.map(|plane| *plane.leaf()));
    let leaves: Vec<StateLeaf> = strip.iter().map(states_of).collect();
    for row in 0..Leaf::SIDE as usize {
        // The run that has not been visited yet, since it may go on.
        let mut run = LiveRun { x: 0, y: top + row as u64, length: 0, state: 0 };
        for (node, leaf) in strip.iter().zip(&leaves) {
            let mut occupied = node.planes[0].leaf().0[row];
            while occupied != 0 {
                let column = occupied.trailing_zeros();
                occupied &= occupied - 1;
                let x = node.left + u64::from(column);
                let state = leaf.0[row][column as usize];
                if state != run.state || x != run.x + run.length {
                    if run.length > 0 {
                        visit(run)?;
                    }
                    run = LiveRun { x, length: 0, state, ..run };
                }
                run.length += 1;
            }
        }
        if run.length > 0 {
            visit(run)?;
        }
    }
    Ok(())
}
