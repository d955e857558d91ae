//! Patterns as immutable values, which formats, engines, the clipboard and the history all exchange.
//!
//! A [`Tree`] is a quadtree with shared nodes, centred on its own origin. [`Cells`] places one on the plane, and a
//! [`Pattern`] adds the rule, the generation and the metadata. None is ever expanded cell by cell, since twenty lines
//! of macrocell can hold 10^12 cells, and all are cheap to clone.
//!
//! The recursions behind `Tree`'s methods have a file each, and know only nodes and their levels.

mod blend;
mod builder;
mod cells;
mod count;
mod fill;
mod join;
mod leaf;
mod mirror;
mod node;
mod quadtree;
mod shift;
mod soup;
#[cfg(test)]
mod tests;
mod tree;

use num_bigint::BigUint;

pub(crate) use blend::Blend;
pub(crate) use builder::TreeBuilder;
pub(crate) use cells::Cells;
pub(crate) use leaf::Leaf;
pub(crate) use mirror::Mirror;
pub(crate) use node::Node;
pub(crate) use quadtree::{Quadtree, bounds_of};
pub(crate) use tree::Tree;

use crate::base::geometry::{Point, Rect};
use crate::rule::Rule;

/// Live cells on the plane, with their rule and generation. Cheap to clone, however large.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub(crate) cells: Cells,
    pub(crate) rule: Rule,
    pub(crate) generation: BigUint,
    pub(crate) metadata: Metadata,
}

/// What a file says about its pattern. Each string is one line, free of control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Metadata {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl Pattern {
    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.cells.population()
    }

    /// The smallest rectangle around the live cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// Whether the cell in column `x` and row `y` is alive.
    pub fn is_alive(&self, x: i64, y: i64) -> bool {
        self.cells.is_alive(&Point::new(x, y))
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The rule that the pattern runs in.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The same cells under another rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The pattern's name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.metadata.name.as_deref()
    }
}

impl From<Cells> for Pattern {
    fn from(cells: Cells) -> Self {
        Self { cells, ..Self::default() }
    }
}
