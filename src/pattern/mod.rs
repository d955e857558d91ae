//! Patterns as immutable values, which formats, engines, the clipboard and the history all exchange.
//!
//! A [`Tree`] is a quadtree with shared nodes, centred on its own origin. A [`StateTree`] has one for each bit plane
//! of the cells' states. [`Cells`] places that on the plane, and a [`Pattern`] adds the rule, the generation and the
//! metadata. None is ever expanded cell by cell, since twenty lines of macrocell can hold 10^12 cells, and all are cheap
//! to clone.
//!
//! The recursions behind `Tree`'s methods have a file each, and know only nodes and their levels. Their memo tables
//! leave out leaves that are not shared, which are three quarters of a soup's nodes.

mod array;
mod blend;
mod builder;
mod cells;
mod count;
mod digest;
mod fill;
#[cfg(any(browser, test))]
mod flat;
mod join;
mod leaf;
mod matching;
mod metadata;
mod mirror;
mod node;
mod quadtree;
mod recent;
mod shift;
mod soup;
mod spread;
mod state_leaf;
mod state_node;
mod state_tree;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use num_bigint::BigUint;

pub(crate) use array::{from_array, to_array};
pub use blend::Blend;
pub(crate) use builder::TreeBuilder;
pub(crate) use cells::Cells;
pub(crate) use leaf::Leaf;
pub(crate) use matching::{components, find};
pub(crate) use metadata::Metadata;
pub(crate) use mirror::Mirror;
pub(crate) use node::Node;
pub(crate) use quadtree::{Quadtree, StateQuadtree, bounds_of};
pub(crate) use spread::{OrderedCells, from_cell_list, near_anchor};
pub(crate) use state_leaf::{BIT_PLANES, StateLeaf};
pub(crate) use state_node::{StateNode, StateNodeId, StateNodeRef};
pub(crate) use state_tree::StateTree;
pub(crate) use tree::Tree;

use crate::base::geometry::{Point, Rect};
use crate::rule::Rule;

/// Cells on the plane, with their rule and generation. Cheap to clone, however large.
///
/// Two patterns are equal if they have the same rule, and the same states in the same places. Their names and
/// generations do not count, except that where the background flashes, as under B0, an odd generation differs from an
/// even one.
#[derive(Clone, Debug, Default)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub struct Pattern {
    pub(crate) cells: Cells,
    pub(crate) rule: Rule,
    pub(crate) generation: BigUint,
    pub(crate) metadata: Metadata,
}

impl Pattern {
    /// The number of live cells: those in an odd state under History and Super, and otherwise in any state but 0.
    pub fn population(&self) -> BigUint {
        if self.rule.lives_in_odd_states() {
            self.cells.tree.odd_states().population()
        } else {
            self.cells.population()
        }
    }

    /// How many cells are in each state that occurs, apart from 0.
    pub fn state_counts(&self) -> BTreeMap<u8, BigUint> {
        self.cells.tree.state_counts()
    }

    /// The smallest rectangle around the cells in any state but 0, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// Whether the cell in column `x` and row `y` counts toward the [population](Self::population).
    pub fn is_alive(&self, x: i64, y: i64) -> bool {
        self.rule.is_live_state(self.state(x, y))
    }

    /// The state of the cell in column `x` and row `y`.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.cells.state(&Point::new(x, y))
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
    ///
    /// A cell keeps its state if the new rule has it. Otherwise a cell of a History or Super pattern becomes 1 if it is
    /// alive and 0 if not, and any other takes the new rule's highest state.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        let tree = self.cells.tree.map_states(|state| self.rule.state_under(&rule, state));
        Self { cells: Cells { tree, ..self.cells }, rule, ..self }
    }

    /// The pattern's name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.metadata.name.as_deref()
    }

    /// Its author, if its file names one.
    pub fn author(&self) -> Option<&str> {
        self.metadata.author.as_deref()
    }

    /// The comments from its file, a line each.
    pub fn comments(&self) -> &[String] {
        &self.metadata.comments
    }

    /// Whether the background is inverted in this generation, so that the same stored cells mean something else.
    pub(crate) fn is_in_odd_phase(&self) -> bool {
        self.generation.bit(0) && self.rule.alternates()
    }

    /// The cells that count as alive, which leaves out the marks of a History or Super rule.
    pub(crate) fn live_tree(&self) -> Tree {
        let tree = &self.cells.tree;
        if self.rule.lives_in_odd_states() { tree.odd_states() } else { tree.occupied().clone() }
    }

    /// Other cells in the same rule and generation. What was said of this pattern is not said of them.
    pub(crate) fn with_cells(&self, cells: Cells) -> Self {
        Self { cells, rule: self.rule.clone(), generation: self.generation.clone(), metadata: Metadata::default() }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.rule == other.rule && self.is_in_odd_phase() == other.is_in_odd_phase() && self.cells == other.cells
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rule.name().hash(state);
        digest::digest(&self.cells).hash(state);
    }
}

impl From<Cells> for Pattern {
    fn from(cells: Cells) -> Self {
        Self { cells, ..Self::default() }
    }
}
