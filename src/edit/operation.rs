//! One edit, with all that it needs to know.

use super::clip::{Clip, PasteMode, Transform, highest_state};
use super::stroke::{self, Ink};
use crate::base::budget;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::pattern::{Blend, Cells, Node, Pattern, StateTree, Tree};
use crate::rule::Rule;

/// An edit of the selection carries its rectangle.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Puts a cell in `state`, or empties it if it is in that state already.
    Toggle {
        cell: Point,
        state: u8,
    },
    Line {
        from: Point,
        to: Point,
        ink: Ink,
    },
    ClearInside(Rect),
    ClearOutside(Rect),
    Transform {
        rect: Rect,
        how: Transform,
    },
    Fill {
        rect: Rect,
        density: f64,
        seed: u64,
        state: u8,
    },
    Move {
        rect: Rect,
        offset: Point,
    },
    Paste(Clip, PasteMode),
    Rule(Rule),
}

/// What an edit leaves.
pub(crate) struct Edited {
    pub pattern: Pattern,
    /// Whether live cells fell outside the bounded grid and were dropped.
    pub was_clipped: bool,
    /// Whether cells were in states that a new rule lacks.
    pub has_lost_states: bool,
}

impl Edit {
    /// `memory` is the budget for cells that the edit makes from nothing.
    pub(crate) fn apply(&self, pattern: &Pattern, memory: u64) -> Result<Edited> {
        let mut edited = Pattern { cells: self.cells_after(pattern, memory)?, ..pattern.clone() };
        let mut has_lost_states = false;
        if let Self::Rule(rule) = self {
            edited = edited.with_rule(rule.clone());
            has_lost_states = edited.cells.tree != pattern.cells.tree;
        }
        let overflowed_grid = edited.rule.grid().filter(|grid| !grid.contains(edited.bounds().as_ref()));
        if let Some(grid) = overflowed_grid {
            edited.cells = edited.cells.inside(&grid.rect());
        }
        Ok(Edited { pattern: edited, was_clipped: overflowed_grid.is_some(), has_lost_states })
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
        let Pattern { cells, rule, .. } = pattern;
        let in_state = |shape: Cells, state: u8| Cells {
            tree: StateTree::uniform(shape.tree.occupied().clone(), state.min(highest_state(rule))),
            anchor: shape.anchor,
        };
        let replace = |rect: &Rect, clip: Clip| clip.pasted(&cells.outside(rect), rule, PasteMode::Or);
        Ok(match self {
            Self::Toggle { cell, state } => {
                cells.blended(&in_state(stroke::line(cell, cell, rule.shape()), *state), Blend::Xor)
            }
            Self::Line { from, to, ink } => {
                let line = stroke::line(from, to, rule.shape());
                match ink.state(pattern) {
                    0 => cells.blended(&line, Blend::Subtract),
                    state => cells.blended(&in_state(line, state), Blend::Or),
                }
            }
            Self::ClearInside(rect) => cells.outside(rect),
            Self::ClearOutside(rect) => cells.inside(rect),
            Self::Transform { rect, how } => replace(rect, Clip::cut(cells, rect).transformed(*how)),
            Self::Fill { rect, density, seed, state } => {
                cells.outside(rect).blended(&in_state(soup(rect, *density, *seed, *state, memory)?, *state), Blend::Or)
            }
            Self::Move { rect, offset } => replace(rect, Clip::cut(cells, rect).moved(offset)),
            Self::Paste(clip, mode) => clip.within(rule).pasted(cells, rule, *mode),
            Self::Rule(_) => cells.clone(),
        })
    }
}

/// The cells that are to be put in `state`.
fn soup(rect: &Rect, density: f64, seed: u64, state: u8, memory: u64) -> Result<Cells> {
    let width = u64::try_from(&rect.width).unwrap_or(u64::MAX);
    let height = u64::try_from(&rect.height).unwrap_or(u64::MAX);
    let leaves = width.div_ceil(16).saturating_mul(height.div_ceil(16));
    let planes = 1 + u64::from(state.saturating_sub(1).count_ones());
    // Branches add a third to the leaves, and aligning the soup with the pattern makes a second tree.
    if leaves.saturating_mul(3 * planes * Node::BYTES) > memory {
        return Err(budget::exceeded("a random fill of that size", memory));
    }
    let tree = Tree::soup(width, height, density, seed)?;
    Ok(Cells { tree: tree.into(), anchor: rect.top_left() })
}
