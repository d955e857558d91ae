//! One edit, with all that it needs to know.

use num_bigint::BigUint;

use super::clip::highest_state;
use super::piece::Piece;
use super::region::Region;
use super::stroke::Ink;
use super::symmetry::{self, Symmetry, SymmetryKind};
use super::vicinity;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::{budget, limits};
use crate::pattern::{Blend, Cells, Node, Pattern, StateTree, Tree};
use crate::rule::Rule;

/// An edit of the selection carries its region.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Edit {
    Paint(Cells, Ink),
    Flood {
        cell: Point,
        state: u8,
        selection: Option<Region>,
        symmetry: Symmetry,
    },
    ClearInside(Region),
    ClearOutside(Region),
    Fill {
        region: Region,
        density: f64,
        seed: u64,
        state: u8,
        symmetry: SymmetryKind,
    },
    PutDown(Box<Piece>),
    /// Takes cells of which some have been advanced, while the generation stays.
    Advanced(Cells),
    Rule(Rule),
    Generation(BigUint),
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
        if let Self::Generation(generation) = self {
            check_renumbering(pattern, generation)?;
            edited.generation = generation.clone();
        }
        let overflowed_grid = edited.rule.grid().filter(|grid| !grid.contains(edited.bounds().as_ref()));
        if let Some(grid) = overflowed_grid {
            edited.cells = edited.cells.inside(&grid.rect());
        }
        Ok(Edited { pattern: edited, was_clipped: overflowed_grid.is_some(), has_lost_states })
    }

    fn cells_after(&self, pattern: &Pattern, memory: u64) -> Result<Cells> {
        let Pattern { cells, rule, .. } = pattern;
        let painted = |cells: &Cells, shape: &Cells, state: u8| {
            if state == 0 {
                return cells.blended(shape, Blend::Subtract);
            }
            let tree = StateTree::uniform(shape.tree.occupied().clone(), state.min(highest_state(rule)));
            cells.blended(&Cells { tree, anchor: shape.anchor.clone() }, Blend::Or)
        };
        Ok(match self {
            Self::Paint(shape, ink) => painted(cells, shape, ink.state(pattern)),
            Self::Flood { cell, state, selection, symmetry } => {
                let area = symmetry.completed(&vicinity::flooded(pattern, cell, selection.as_ref())?);
                painted(cells, &area, Ink::Toggle { first: cell.clone(), state: *state }.state(pattern))
            }
            Self::ClearInside(region) => region.outside(cells),
            Self::ClearOutside(region) => region.inside(cells),
            Self::Fill { region, density, seed, state, symmetry } => {
                let soup = soup(&region.rect, *density, *seed, *state, memory)?;
                let soup = region.inside(&symmetry::symmetrized(soup, &region.rect, *symmetry));
                painted(&region.outside(cells), &soup, *state)
            }
            Self::PutDown(piece) => piece.landed_on(cells, rule),
            Self::Advanced(cells) => cells.clone(),
            Self::Rule(_) | Self::Generation(_) => cells.clone(),
        })
    }
}

fn check_renumbering(pattern: &Pattern, generation: &BigUint) -> Result<()> {
    if pattern.rule.alternates() && generation.bit(0) != pattern.generation.bit(0) {
        return Err(Error::invalid(format!(
            "{} runs odd and even generations differently, so the generation can change only by an even number",
            pattern.rule
        )));
    }
    limits::check_generation(generation)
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
