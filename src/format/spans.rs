//! A pattern's runs of live cells in reading order, for the formats that list cells. Empty space costs nothing.

use super::rows::{self, REACH};
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::{limits, number};
use crate::pattern::{Cells, Leaf, Node, Tree};

pub(super) struct Spans {
    /// All zero for an empty pattern.
    pub bounds: Rect,
    tree: Tree,
    /// The top left cell of the bounds, measured from the corner of the tree's root.
    corner: (u64, u64),
}

impl Spans {
    /// Refuses, before any work, cells that are too many or too far apart to list.
    pub(super) fn new(cells: &Cells) -> Result<Self> {
        let Some(bounds) = cells.bounds() else {
            return Ok(Self { bounds: Rect::new(0, 0, 0, 0), tree: Tree::default(), corner: (0, 0) });
        };
        if cells.tree.leaf_count() > limits::EXPANDED_LEAVES {
            return Err(too_many(cells));
        }
        if bounds.width > REACH.into() || bounds.height > REACH.into() {
            return Err(rows::too_far());
        }
        let anchor = if cells.tree.level() < u64::BITS { cells.anchor.clone() } else { bounds.top_left() };
        let tree = cells.tree_at(&anchor);
        let half = 1u64 << (tree.level() - 1);
        let Point { x, y } = &(&bounds.top_left() - &anchor) + &Point::new(half, half);
        let corner = x.try_into().ok().zip(y.try_into().ok()).ok_or_else(rows::too_far)?;
        Ok(Self { bounds, tree, corner })
    }

    /// Calls `each(x, y, length)` for every maximal run, measured from the top left of the bounds.
    pub(super) fn for_each(&self, mut each: impl FnMut(u64, u64, u64) -> Result<()>) -> Result<()> {
        let (left, top) = self.corner;
        descend(&[(0, self.tree.root())], 0, self.tree.level(), &mut |x, y, length| each(x - left, y - top, length))
    }

    /// Calls `each(rows, dead, alive)` for every run: the rows to go down, then the dead and the live cells.
    pub(super) fn for_each_gap(&self, mut each: impl FnMut(u64, u64, u64) -> Result<()>) -> Result<()> {
        let (mut column, mut row) = (0, 0);
        self.for_each(|x, y, length| {
            let (rows, dead) = (y - row, if y == row { x - column } else { x });
            (column, row) = (x + length, y);
            each(rows, dead, length)
        })
    }
}

pub(super) fn too_many(cells: &Cells) -> Error {
    let population = number::short(cells.population());
    Error::limit(format!("this pattern of {population} cells is too large for the format; use macrocell (.mc)"))
}

/// Visits a row of nodes, given with their left edges: first their upper halves, then their lower ones.
fn descend(
    strip: &[(u64, &Node)],
    top: u64,
    level: u32,
    each: &mut impl FnMut(u64, u64, u64) -> Result<()>,
) -> Result<()> {
    if level == Leaf::LEVEL {
        return (0..16).try_for_each(|row| scan(strip, row, &mut |x, length| each(x, top + row as u64, length)));
    }
    let half = 1 << (level - 1);
    for (west, top) in [(0, top), (2, top + half)] {
        let children = strip.iter().flat_map(|&(x, node)| [x, x + half].into_iter().zip(&node.children()[west..]));
        let occupied: Vec<_> = children.filter(|(_, child)| !child.is_empty()).collect();
        if !occupied.is_empty() {
            descend(&occupied, top, level - 1, each)?;
        }
    }
    Ok(())
}

fn scan(leaves: &[(u64, &Node)], row: usize, each: &mut impl FnMut(u64, u64) -> Result<()>) -> Result<()> {
    let (mut start, mut end) = (0, 0);
    for &(left, node) in leaves {
        let mut bits = u32::from(node.leaf().0[row]);
        while bits != 0 {
            let offset = bits.trailing_zeros();
            let (x, length) = (left + u64::from(offset), (bits >> offset).trailing_ones());
            bits &= u32::MAX << (offset + length);
            if x != end {
                if end > start {
                    each(start, end - start)?;
                }
                start = x;
            }
            end = x + u64::from(length);
        }
    }
    if end > start { each(start, end - start) } else { Ok(()) }
}
