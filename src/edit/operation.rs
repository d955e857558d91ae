//! One edit, with all that it needs to know.

use super::clip::{Clip, PasteMode, Transform};
use super::stroke::{self, Ink};
use crate::base::budget;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::pattern::{Blend, Cells, Node, Pattern, Tree};
use crate::rule::Rule;

/// An edit of the selection carries its rectangle.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Toggle(Point),
    Line { from: Point, to: Point, ink: Ink },
    ClearInside(Rect),
    ClearOutside(Rect),
    Transform { rect: Rect, how: Transform },
    Fill { rect: Rect, density: f64, seed: u64 },
    Move { rect: Rect, offset: Point },
    Paste(Clip, PasteMode),
    Rule(Rule),
}

/// What an edit leaves.
pub(crate) struct Edited {
    pub pattern: Pattern,
    /// Whether live cells fell outside the bounded grid and were dropped.
    pub was_clipped: bool,
}

impl Edit {
    /// `memory` is the budget for cells that the edit makes from nothing.
    pub(crate) fn apply(&self, pattern: &Pattern, memory: u64) -> Result<Edited> {
        let mut edited = Pattern { cells: self.cells_after(pattern, memory)?, ..pattern.clone() };
        if let Self::Rule(rule) = self {
            edited = edited.with_rule(rule.clone());
        }
        let overflowed_grid = edited.rule.grid().filter(|grid| !grid.contains(edited.bounds().as_ref()));
        if let Some(grid) = overflowed_grid {
            edited.cells = edited.cells.inside(&grid.rect());
        }
        Ok(Edited { pattern: edited, was_clipped: overflowed_grid.is_some() })
    }

    /// Where the selection goes, if the edit takes it along.
    pub(crate) fn moved_selection(&self) -> Option<Rect> {
        match self {
            Self::Transform { rect, how } => Some(how.applied_to(rect)),
            Self::Move { rect, offset } => Some(rect.moved(offset)),
            _ => None,
        }
    }

    fn cells_after(&self, pattern: &Pattern, memory: u64) -> Result<Cells> {
        let cells = &pattern.cells;
        let replace = |rect: &Rect, clip: Clip| clip.pasted(&cells.outside(rect), PasteMode::Or);
        Ok(match self {
            Self::Toggle(cell) => cells.blended(&stroke::line(cell, cell), Blend::Xor),
            Self::Line { from, to, ink } => cells.blended(&stroke::line(from, to), ink.blend(pattern)),
            Self::ClearInside(rect) => cells.outside(rect),
            Self::ClearOutside(rect) => cells.inside(rect),
            Self::Transform { rect, how } => replace(rect, Clip::cut(cells, rect).transformed(*how)),
            Self::Fill { rect, density, seed } => replace(rect, soup(rect, *density, *seed, memory)?),
            Self::Move { rect, offset } => replace(rect, Clip::cut(cells, rect).moved(offset)),
            Self::Paste(clip, mode) => clip.pasted(cells, *mode),
            Self::Rule(_) => cells.clone(),
        })
    }
}

fn soup(rect: &Rect, density: f64, seed: u64, memory: u64) -> Result<Clip> {
    let width = u64::try_from(&rect.width).unwrap_or(u64::MAX);
    let height = u64::try_from(&rect.height).unwrap_or(u64::MAX);
    let leaves = width.div_ceil(16).saturating_mul(height.div_ceil(16));
    // Branches add a third to the leaves, and aligning the soup with the pattern makes a second tree.
    if leaves.saturating_mul(3 * Node::BYTES) > memory {
        return Err(budget::exceeded("a random fill of that size", memory));
    }
    let tree = Tree::soup(width, height, density, seed)?;
    Ok(Clip { cells: Cells { tree: tree.into(), anchor: rect.top_left() }, rect: rect.clone() })
}
