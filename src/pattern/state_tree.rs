//! Cells with up to 256 states, as bit planes that are each a [`Tree`].

use std::collections::BTreeMap;
use std::iter;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::blend::Blend;
use super::leaf::Leaf;
use super::mirror::Mirror;
use super::state_leaf::{BIT_PLANES, StateLeaf};
use super::state_node::{StateNode, StateNodeId, StateNodeRef};
use super::tree::Tree;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};

/// Cells and their states, about the origin.
///
/// One plane has the *occupied* cells, those in any state but 0. The others have the bits of one less than the state,
/// so a two-state pattern has none of them, and costs no more than its one tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StateTree {
    occupied: Tree,
    /// From the lowest bit. Each lies within `occupied`, and the last is not empty.
    bits: Vec<Tree>,
}

impl StateTree {
    /// Every tree of `bits` must lie within `occupied`.
    pub(crate) fn from_planes(occupied: Tree, mut bits: Vec<Tree>) -> Self {
        while bits.last().is_some_and(Tree::is_empty) {
            bits.pop();
        }
        Self { occupied, bits }
    }

    /// Centres `root`, whose level is at least [`Tree::LEAST_LEVEL`], on the origin.
    pub(crate) fn new(root: StateNode, level: u32) -> Self {
        let [occupied, bits @ ..] = root.0.map(|plane| Tree::new(plane, level));
        Self::from_planes(occupied, bits.into())
    }

    /// Joins leaves given with the positions of their top left cells, which are distinct multiples of 16.
    pub(crate) fn from_leaves(leaves: impl IntoIterator<Item = (i64, i64, StateLeaf)>) -> Self {
        let mut planes: [Vec<_>; BIT_PLANES] = Default::default();
        for (x, y, leaf) in leaves {
            for (plane, cells) in planes.iter_mut().zip(leaf.planes()) {
                if !cells.is_empty() {
                    plane.push((x, y, cells));
                }
            }
        }
        let [occupied, bits @ ..] = planes.map(Tree::from_leaves);
        Self::from_planes(occupied, bits.into())
    }

    /// All of `cells` in one state.
    pub(crate) fn uniform(cells: Tree, state: u8) -> Self {
        let Some(less_one) = state.checked_sub(1) else { return Self::default() };
        let bits = (0..u8::BITS).map(|bit| if less_one >> bit & 1 == 1 { cells.clone() } else { Tree::default() });
        let bits = bits.collect();
        Self::from_planes(cells, bits)
    }

    /// The cells in any state but 0. In a two-state rule that is the whole pattern.
    pub(crate) fn occupied(&self) -> &Tree {
        &self.occupied
    }

    /// The occupied cells, and then the bits of one less than their states, as far as any is set.
    pub(crate) fn planes(&self) -> impl Iterator<Item = &Tree> {
        iter::once(&self.occupied).chain(&self.bits)
    }

    /// Whether every cell is in state 0 or 1.
    pub(crate) fn is_two_state(&self) -> bool {
        self.bits.is_empty()
    }

    /// The cells in states 1, 3, 5 and so on.
    pub(crate) fn odd_states(&self) -> Tree {
        match self.bits.first() {
            Some(even_states) => self.occupied.blended(even_states, Blend::Subtract),
            None => self.occupied.clone(),
        }
    }

    pub(crate) fn root(&self) -> StateNode {
        self.root_at(self.level())
    }

    /// The root, padded with empty space up to `level`.
    pub(crate) fn root_at(&self, level: u32) -> StateNode {
        let mut root = StateNode::EMPTY;
        for (node, plane) in root.0.iter_mut().zip(self.planes()) {
            *node = plane.root_at(level);
        }
        root
    }

    pub(crate) fn level(&self) -> u32 {
        self.occupied.level()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.occupied.is_empty()
    }

    /// The occupied cells.
    pub(crate) fn population(&self) -> BigUint {
        self.occupied.population()
    }

    /// How many cells are in each state that occurs, apart from 0.
    pub(crate) fn state_counts(&self) -> BTreeMap<u8, BigUint> {
        // Each bit splits the groups so far. A group has the cells that agree in the lower bits.
        let mut groups = vec![(1, self.occupied.clone())];
        for (bit, plane) in self.bits.iter().enumerate() {
            let mut halves = Vec::new();
            for (state, cells) in groups {
                halves.push((state, cells.blended(plane, Blend::Subtract)));
                halves.push((state + (1u32 << bit), cells.blended(plane, Blend::And)));
            }
            halves.retain(|(_, cells)| !cells.is_empty());
            groups = halves;
        }
        groups.retain(|(_, cells)| !cells.is_empty());
        groups.iter().map(|(state, cells)| (*state as u8, cells.population())).collect()
    }

    /// See [`Tree::leaf_count`].
    pub(crate) fn leaf_count(&self) -> u64 {
        self.occupied.leaf_count()
    }

    /// The memory that the distinct nodes of each plane take.
    pub(crate) fn bytes(&self) -> u64 {
        self.planes().map(Tree::bytes).sum()
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.occupied.bounds()
    }

    pub(crate) fn state(&self, cell: &Point) -> u8 {
        let mut state = u8::from(self.occupied.is_alive(cell));
        for (bit, plane) in self.bits.iter().enumerate() {
            state += u8::from(plane.is_alive(cell)) << bit;
        }
        state
    }

    /// Each occupied leaf with the position of its top left cell, in Z order. Fails as [`Tree::leaves`] does.
    pub(crate) fn leaves(&self) -> Result<impl Iterator<Item = (i64, i64, StateLeaf)>> {
        // Every plane's leaves are among the occupied ones, and come in the same order.
        let mut planes = Vec::new();
        for plane in &self.bits {
            planes.push(plane.leaves()?.peekable());
        }
        Ok(self.occupied.leaves()?.map(move |(x, y, occupied)| {
            let mut leaves = [Leaf::EMPTY; BIT_PLANES];
            leaves[0] = *occupied;
            for (leaf, plane) in leaves[1..].iter_mut().zip(&mut planes) {
                if let Some((_, _, bits)) = plane.next_if(|&(left, top, _)| left == x && top == y) {
                    *leaf = *bits;
                }
            }
            (x, y, StateLeaf::from_planes(&leaves))
        }))
    }

    /// Each occupied cell, with its state. Fails as [`Tree::leaves`] does.
    pub(crate) fn cells(&self) -> Result<impl Iterator<Item = (i64, i64, u8)>> {
        let placed = |(left, top, leaf): (i64, i64, StateLeaf)| {
            leaf.cells().map(move |(x, y, state)| (left + x, top + y, state))
        };
        Ok(self.leaves()?.flat_map(placed))
    }

    /// Combines the occupied cells as sets.
    ///
    /// Under `And` and `Subtract`, the cells that are left keep their states. Under `Or` and `Xor`, a cell that both
    /// occupy takes `other`'s state, except that `Xor` empties it if the two states are equal.
    pub(crate) fn blended(&self, other: &Self, blend: Blend) -> Self {
        match blend {
            Blend::And | Blend::Subtract => self.map_planes(|plane| plane.blended(&other.occupied, blend)),
            _ if self.is_two_state() && other.is_two_state() => self.occupied.blended(&other.occupied, blend).into(),
            Blend::Or => self.covered_by(other),
            Blend::Xor => {
                let differing = self.differences(other);
                self.covered_by(other).map_planes(|plane| plane.blended(&differing, Blend::And))
            }
        }
    }

    /// The cells whose state is not the same in both.
    pub(crate) fn differences(&self, other: &Self) -> Tree {
        let mut differing = self.occupied.blended(&other.occupied, Blend::Xor);
        for (own, others) in self.paired_bits(other) {
            differing = differing.blended(&own.blended(&others, Blend::Xor), Blend::Or);
        }
        differing
    }

    pub(crate) fn mirrored(&self, mirror: Mirror) -> Self {
        self.map_planes(|plane| plane.mirrored(mirror))
    }

    pub(crate) fn shifted(&self, offset: &Point) -> Self {
        self.map_planes(|plane| plane.shifted(offset))
    }

    /// Each occupied cell in the state that `new_state` gives for its present one. Untouched parts stay shared.
    pub(crate) fn map_states(&self, new_state: impl Fn(u8) -> u8) -> Self {
        let table = std::array::from_fn(|state| if state == 0 { 0 } else { new_state(state as u8) });
        let highest = (1 << self.bits.len()).min(255);
        if (1..=highest).all(|state| usize::from(table[state]) == state) {
            return self.clone();
        }
        Self::new(map_node(self.root().to_ref(), self.level(), &table, &mut FxHashMap::default()), self.level())
    }

    fn covered_by(&self, other: &Self) -> Self {
        let mut bits = Vec::new();
        for (own, others) in self.paired_bits(other) {
            bits.push(own.blended(&other.occupied, Blend::Subtract).blended(&others, Blend::Or));
        }
        Self::from_planes(self.occupied.blended(&other.occupied, Blend::Or), bits)
    }

    /// The two trees' planes for each bit that either has.
    fn paired_bits(&self, other: &Self) -> Vec<(Tree, Tree)> {
        let plane = |tree: &Self, bit: usize| tree.bits.get(bit).cloned().unwrap_or_default();
        (0..self.bits.len().max(other.bits.len())).map(|bit| (plane(self, bit), plane(other, bit))).collect()
    }

    fn map_planes(&self, change: impl Fn(&Tree) -> Tree) -> Self {
        Self::from_planes(change(&self.occupied), self.bits.iter().map(&change).collect())
    }
}

fn map_node(
    node: StateNodeRef<'_>,
    level: u32,
    table: &[u8; 256],
    memo: &mut FxHashMap<StateNodeId, StateNode>,
) -> StateNode {
    if node.is_empty() {
        return StateNode::EMPTY;
    }
    if let Some(mapped) = memo.get(&node.id()) {
        return mapped.clone();
    }
    let mapped = if level == Leaf::LEVEL {
        let leaf = node.leaf();
        let mapped = StateLeaf(leaf.0.map(|row| row.map(|state| table[usize::from(state)])));
        if mapped == leaf { node.to_node() } else { StateNode::from_leaf(&mapped) }
    } else {
        let children = std::array::from_fn(|quadrant| map_node(node.child(quadrant), level - 1, table, memo));
        let is_unchanged = (0..4).all(|quadrant| children[quadrant].to_ref().id() == node.child(quadrant).id());
        if is_unchanged { node.to_node() } else { StateNode::from_children(children.each_ref()) }
    };
    if node.is_worth_memoising(level) {
        memo.insert(node.id(), mapped.clone());
    }
    mapped
}

/// Every live cell in state 1.
impl From<Tree> for StateTree {
    fn from(occupied: Tree) -> Self {
        Self { occupied, bits: Vec::new() }
    }
}

/// From `(x, y, state)`, in any order and within machine coordinates. The last state given for a cell counts.
impl FromIterator<(i64, i64, u8)> for StateTree {
    fn from_iter<I: IntoIterator<Item = (i64, i64, u8)>>(cells: I) -> Self {
        let mut leaves = FxHashMap::<_, StateLeaf>::default();
        for (x, y, state) in cells {
            leaves.entry((x & !15, y & !15)).or_default().0[(y & 15) as usize][(x & 15) as usize] = state;
        }
        Self::from_leaves(leaves.into_iter().map(|((x, y), leaf)| (x, y, leaf)))
    }
}
