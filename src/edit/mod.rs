//! Changes to a pattern's cells and to the selection. They work on the quadtree, and know no engine or pointer.

mod clip;
mod stroke;
#[cfg(test)]
mod tests;

use num_bigint::BigInt;

pub(crate) use clip::{Clip, PasteMode, Transform};
pub(crate) use stroke::Ink;

use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::pattern::{Blend, Cells, Node, Pattern, Tree};
use crate::rule::Rule;

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Select(Option<Rect>),
    SelectAll,
    ShrinkSelection,
    Toggle(Point),
    Line { from: Point, to: Point, ink: Ink },
    ClearInside,
    ClearOutside,
    Transform(Transform),
    Fill { density: f64, seed: u64 },
    Move(Point),
    Paste(Clip, PasteMode),
    Rule(Rule),
}

/// What an edit leaves.
pub(crate) struct Edited {
    pub pattern: Pattern,
    pub selection: Option<Rect>,
    /// Whether live cells fell outside the bounded grid and were dropped.
    pub was_clipped: bool,
}

impl Edit {
    /// Completes "Undo ...".
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Select(_) | Self::SelectAll | Self::ShrinkSelection => "selection",
            Self::Toggle(_) | Self::Line { .. } => "drawing",
            Self::ClearInside | Self::ClearOutside => "clear",
            Self::Transform(Transform::FlipLeftRight | Transform::FlipTopBottom) => "flip",
            Self::Transform(_) => "rotation",
            Self::Fill { .. } => "random fill",
            Self::Move(_) => "move",
            Self::Paste(..) => "paste",
            Self::Rule(_) => "rule change",
        }
    }

    /// `memory` is the budget for cells that the edit makes from nothing.
    pub(crate) fn apply(&self, pattern: &Pattern, selection: Option<&Rect>, memory: u64) -> Result<Edited> {
        let cells = &pattern.cells;
        let selected = || selection.ok_or_else(nothing_selected);
        let unchanged = selection.cloned();
        let replaced = |rect: &Rect, clip: Clip| (clip.pasted(&cells.outside(rect), PasteMode::Or), Some(clip.rect));
        let (cells, selection) = match self {
            Self::Select(rect) => (cells.clone(), rect.clone()),
            Self::SelectAll => (cells.clone(), cells.bounds()),
            Self::ShrinkSelection => (cells.clone(), cells.inside(selected()?).bounds()),
            Self::Toggle(cell) => (cells.blended(&stroke::line(cell, cell), Blend::Xor), unchanged),
            Self::Line { from, to, ink } => (cells.blended(&stroke::line(from, to), ink.blend(pattern)), unchanged),
            Self::ClearInside => (cells.outside(selected()?), unchanged),
            Self::ClearOutside => (cells.inside(selected()?), unchanged),
            Self::Transform(how) => replaced(selected()?, Clip::cut(cells, selected()?).transformed(*how)),
            Self::Fill { density, seed } => replaced(selected()?, soup(selected()?, *density, *seed, memory)?),
            Self::Move(offset) => replaced(selected()?, Clip::cut(cells, selected()?).moved(offset)),
            Self::Paste(clip, mode) => (clip.pasted(cells, *mode), unchanged),
            Self::Rule(_) => (cells.clone(), unchanged),
        };
        let rule = if let Self::Rule(rule) = self { rule.clone() } else { pattern.rule.clone() };
        let overflowed = rule
            .grid()
            .map(|grid| Rect::from(grid.area()))
            .filter(|grid| cells.bounds().is_some_and(|bounds| !grid.encloses(&bounds)));
        let cells = overflowed.as_ref().map_or(cells.clone(), |grid| cells.inside(grid));
        Ok(Edited { pattern: Pattern { cells, rule, ..pattern.clone() }, selection, was_clipped: overflowed.is_some() })
    }
}

pub(crate) fn nothing_selected() -> Error {
    Error::invalid("nothing is selected: drag with the select tool, or select all")
}

/// The smallest rectangle that holds both cells.
pub(crate) fn rect_between(a: &Point, b: &Point) -> Rect {
    let span = |a: &BigInt, b: &BigInt| (a.min(b).clone(), a.max(b) - a.min(b) + 1);
    let ((left, width), (top, height)) = (span(&a.x, &b.x), span(&a.y, &b.y));
    Rect { left, top, width, height }
}

fn soup(rect: &Rect, density: f64, seed: u64, memory: u64) -> Result<Clip> {
    let [width, height] = [&rect.width, &rect.height].map(|side| u64::try_from(side).unwrap_or(u64::MAX));
    // Branches add a third to the leaves, and aligning the soup with the pattern makes a second tree.
    let bytes = width.div_ceil(16).saturating_mul(height.div_ceil(16)).saturating_mul(3 * Node::BYTES);
    if bytes > memory {
        return Err(budget::exceeded("a random fill of that size", memory));
    }
    let tree = Tree::soup(width, height, density, seed)?;
    Ok(Clip { cells: Cells { tree, anchor: rect.top_left() }, rect: rect.clone() })
}
