//! A small pattern that can be edited, read and stepped in one place, for runs that are too short to repay an engine.
//!
//! The cells are in linked leaves, each with the present generation and the one before. A step writes over the older one.
//! So a leaf whose surroundings are as they were two generations ago already has its next cells, and *sleeps*: still lifes
//! and blinkers cost nothing. A missing leaf is an empty one asleep.

#![allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]

use std::mem;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::kernel::{Kernel, KernelTask, Lanes, Logic, Simd};
use crate::pattern::{Leaf, Tree};
use crate::rule::Transition;

/// An engine steps a larger pattern faster.
pub(super) const MOST_LEAVES: u64 = 128;
/// Leaves are never freed, so a field is loaded afresh once it has doubled, and has this many more.
const SPARE_LEAVES: usize = 64;
/// Keeps all coordinates far from overflowing.
const HIGHEST_LEVEL: u32 = 56;

/// Stands for every missing leaf: it has no neighbours, and so stays empty.
const MISSING: u16 = 0;
/// A *direction* numbers a leaf and the eight around it in reading order.
const DIRECTIONS: usize = 9;
const ITSELF: usize = 4;
/// The kernel takes ten rows of vectors, and a pair of leaves needs three.
const PAIRS_AT_ONCE: usize = 3;
/// In a word of four rows.
const WEST_COLUMN: u64 = 0x0001_0001_0001_0001;
const EAST_COLUMN: u64 = WEST_COLUMN << 15;

pub(super) struct LeafField {
    rule: Transition,
    kernel: Kernel,
    leaves: LinkedLeaves,
    /// The cell of the plane at which the leaves have their origin.
    anchor: (i64, i64),
    crowded_above: usize,
    generations_since_edit: u64,
}

#[derive(Default)]
struct LinkedLeaves {
    all: Vec<LinkedLeaf>,
    by_corner: FxHashMap<(i64, i64), u16>,
    /// Which of each pair of generations is the present one.
    present: usize,
    populations: [i32; 2],
    /// Those for the next step, and those of the step that is under way.
    awake: Vec<u16>,
    stepping: Vec<u16>,
}

#[derive(Default)]
struct LinkedLeaf {
    cells: [Leaf; 2],
    corner: (i64, i64),
    /// By direction.
    links: [u16; DIRECTIONS],
    is_awake: bool,
    /// Its present cells do not follow from the last ones, so it must be stepped twice before it may sleep.
    is_edited: bool,
}

impl LeafField {
    /// An empty field, if the rule only counts neighbours and has no B0. Others are slow to step a leaf at a time.
    pub(super) fn new(rule: Transition, simd: Simd) -> Option<Self> {
        if rule.next(0) || rule.totalistic().is_none() {
            return None;
        }
        let mut leaves = LinkedLeaves::default();
        leaves.clear();
        let kernel = Kernel::new(rule, simd);
        Some(Self { rule, kernel, leaves, anchor: (0, 0), crowded_above: SPARE_LEAVES, generations_since_edit: 0 })
    }

    pub(super) fn can_hold(tree: &Tree) -> bool {
        tree.leaf_count() <= MOST_LEAVES && tree.level() <= HIGHEST_LEVEL
    }

    /// Replaces its cells with ones that it [can hold](Self::can_hold).
    pub(super) fn load(&mut self, tree: &Tree, anchor: (i64, i64)) -> Result<()> {
        self.leaves.clear();
        for (x, y, cells) in tree.leaves()? {
            let leaf = self.leaves.find_or_add((x, y));
            self.leaves.edit(leaf, *cells, cells.population() as i32);
        }
        self.anchor = anchor;
        self.crowded_above = 2 * self.leaves.all.len() + SPARE_LEAVES;
        self.generations_since_edit = 0;
        Ok(())
    }

    pub(super) fn rule(&self) -> Transition {
        self.rule
    }

    /// If so, it must be loaded again before any further edit or run.
    pub(super) fn is_crowded(&self) -> bool {
        self.leaves.all.len() > self.crowded_above
    }

    /// A load counts as an edit.
    pub(super) fn generations_since_edit(&self) -> u64 {
        self.generations_since_edit
    }

    pub(super) fn population(&self) -> u32 {
        self.leaves.populations[self.leaves.present] as u32
    }

    /// About the anchor that it was loaded with.
    pub(super) fn tree(&self) -> Tree {
        Tree::from_leaves(self.leaves.occupied())
    }

    /// The occupied leaves, with the places of their top left cells on the plane.
    pub(super) fn placed_leaves(&self) -> impl Iterator<Item = (i64, i64, Leaf)> {
        self.leaves.occupied().map(|(x, y, cells)| (x + self.anchor.0, y + self.anchor.1, cells))
    }

    pub(super) fn bounds(&self) -> Option<Area> {
        self.placed_leaves().filter_map(|(x, y, cells)| cells.bounds(x, y)).reduce(Area::union)
    }

    pub(super) fn is_alive(&self, x: i64, y: i64) -> bool {
        let (corner, column, row) = self.locate(x, y);
        let leaf = self.leaves.find(corner);
        self.leaves.cells(leaf).0[row] >> column & 1 == 1
    }

    /// Returns whether that changed the cell.
    pub(super) fn set(&mut self, x: i64, y: i64, is_alive: bool) -> bool {
        let (corner, column, row) = self.locate(x, y);
        let leaf = if is_alive { self.leaves.find_or_add(corner) } else { self.leaves.find(corner) };
        let mut cells = *self.leaves.cells(leaf);
        if (cells.0[row] >> column & 1 == 1) == is_alive {
            return false;
        }
        cells.0[row] ^= 1 << column;
        self.leaves.edit(leaf, cells, if is_alive { 1 } else { -1 });
        self.generations_since_edit = 0;
        true
    }

    /// By at most a leaf's side, so that the field cannot outgrow its numbers before it is seen to be crowded.
    pub(super) fn advance(&mut self, generations: u32) {
        debug_assert!(i64::from(generations) <= Leaf::SIDE);
        self.kernel.run(StepLeaves { leaves: &mut self.leaves, generations });
        self.generations_since_edit += u64::from(generations);
    }

    /// The corner of a cell's leaf, and its column and row there.
    fn locate(&self, x: i64, y: i64) -> ((i64, i64), usize, usize) {
        let [x, y] = [x - self.anchor.0, y - self.anchor.1];
        ((x & !15, y & !15), (x & 15) as usize, (y & 15) as usize)
    }
}

impl LinkedLeaves {
    fn clear(&mut self) {
        self.all.clear();
        self.all.push(LinkedLeaf::default());
        self.by_corner.clear();
        self.awake.clear();
        self.populations = [0; 2];
    }

    #[inline(always)]
    fn cells(&self, leaf: u16) -> &Leaf {
        &self.all[usize::from(leaf)].cells[self.present]
    }

    fn occupied(&self) -> impl Iterator<Item = (i64, i64, Leaf)> {
        let placed = self.all.iter().map(|leaf| (leaf.corner.0, leaf.corner.1, leaf.cells[self.present]));
        placed.filter(|(_, _, cells)| !cells.is_empty())
    }

    fn find(&self, corner: (i64, i64)) -> u16 {
        self.by_corner.get(&corner).copied().unwrap_or(MISSING)
    }

    fn find_or_add(&mut self, corner: (i64, i64)) -> u16 {
        match self.find(corner) {
            MISSING => self.add(corner),
            leaf => leaf,
        }
    }

    #[cold]
    fn add(&mut self, corner: (i64, i64)) -> u16 {
        let leaf = self.all.len() as u16;
        self.all.push(LinkedLeaf { corner, ..LinkedLeaf::default() });
        self.by_corner.insert(corner, leaf);
        for direction in 0..DIRECTIONS {
            let neighbor = self.find(beside(corner, direction));
            if neighbor != MISSING {
                self.all[usize::from(leaf)].links[direction] = neighbor;
                self.all[usize::from(neighbor)].links[DIRECTIONS - 1 - direction] = leaf;
            }
        }
        leaf
    }

    fn edit(&mut self, leaf: u16, cells: Leaf, growth: i32) {
        self.all[usize::from(leaf)].is_edited = true;
        self.write(leaf, self.present, cells);
        self.populations[self.present] += growth;
    }

    /// Replaces one generation of a leaf, and wakes the leaves that can see a difference.
    #[inline(always)]
    fn write(&mut self, leaf: u16, generation: usize, cells: Leaf) {
        let old = mem::replace(&mut self.all[usize::from(leaf)].cells[generation], cells);
        let mut directions = reach_of_changes(&old, &cells);
        while directions != 0 {
            self.wake(leaf, directions.trailing_zeros() as usize);
            directions &= directions - 1;
        }
    }

    #[inline(always)]
    fn wake(&mut self, from: u16, direction: usize) {
        let from = &self.all[usize::from(from)];
        let mut leaf = from.links[direction];
        if leaf == MISSING {
            leaf = self.add(beside(from.corner, direction));
        }
        let was_awake = mem::replace(&mut self.all[usize::from(leaf)].is_awake, true);
        if !was_awake {
            self.awake.push(leaf);
        }
    }

    #[inline(always)]
    fn step<V: Lanes, L: Logic>(&mut self, logic: &mut L, rows: &mut [[V; 3]; 10]) {
        mem::swap(&mut self.awake, &mut self.stepping);
        self.awake.clear();
        for &leaf in &self.stepping {
            self.all[usize::from(leaf)].is_awake = false;
        }
        // A vector has two leaves.
        if self.stepping.len() % 2 == 1 {
            self.stepping.push(MISSING);
        }
        let pairs = self.stepping.len() / 2;
        for first in (0..pairs).step_by(PAIRS_AT_ONCE) {
            let count = PAIRS_AT_ONCE.min(pairs - first);
            for pair in 0..count {
                let at = 2 * (first + pair);
                self.digest_pair::<V, L>([self.stepping[at], self.stepping[at + 1]], &mut rows[3 * pair..]);
            }
            let next = logic.next(rows, false);
            for pair in 0..count {
                let at = 2 * (first + pair);
                let cells: [Leaf; 2] = bytemuck::cast(next[3 * pair].words());
                self.finish_step(self.stepping[at], cells[0]);
                self.finish_step(self.stepping[at + 1], cells[1]);
            }
        }
        self.present ^= 1;
    }

    #[inline(always)]
    fn finish_step(&mut self, leaf: u16, next: Leaf) {
        let older = self.present ^ 1;
        self.populations[older] +=
            next.population() as i32 - self.all[usize::from(leaf)].cells[older].population() as i32;
        self.write(leaf, older, next);
        let was_edited = mem::take(&mut self.all[usize::from(leaf)].is_edited);
        if was_edited {
            self.wake(leaf, ITSELF);
        }
    }

    /// Fills three of the kernel's rows: with the cells above those of the two leaves, with their own, and with those below.
    #[inline(always)]
    fn digest_pair<V: Lanes, L: Logic>(&self, pair: [u16; 2], rows: &mut [[V; 3]]) {
        let links = [&self.all[usize::from(pair[0])].links, &self.all[usize::from(pair[1])].links];
        let west = self.rows_around::<V>(links, 0);
        let middle = self.rows_around::<V>(links, 1);
        let east = self.rows_around::<V>(links, 2);
        for row in 0..3 {
            let from_west = V::splat(WEST_COLUMN).select(west[row].shift_right(15), middle[row].shift_left(1));
            let from_east = V::splat(EAST_COLUMN).select(east[row].shift_left(15), middle[row].shift_right(1));
            rows[row] = L::digest(from_west, middle[row], from_east);
        }
    }

    /// For the middle leaf in one column of each of `links`: the cells above its own, those, and the cells below.
    #[inline(always)]
    fn rows_around<V: Lanes>(&self, links: [&[u16; DIRECTIONS]; 2], column: usize) -> [V; 3] {
        let a = self.words_around(links[0], column);
        let b = self.words_around(links[1], column);
        let earlier = V::load(&[a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]]);
        let own = V::load(&[a[1], a[2], a[3], a[4], b[1], b[2], b[3], b[4]]);
        let later = V::load(&[a[2], a[3], a[4], a[5], b[2], b[3], b[4], b[5]]);
        [own.shift_left(16).or(earlier.shift_right(48)), own, own.shift_right(16).or(later.shift_left(48))]
    }

    #[inline(always)]
    fn words_around(&self, links: &[u16; DIRECTIONS], column: usize) -> [u64; 6] {
        let [.., north] = self.cells(links[column]).words();
        let [first, second, third, fourth] = self.cells(links[column + 3]).words();
        let [south, ..] = self.cells(links[column + 6]).words();
        [north, first, second, third, fourth, south]
    }
}

struct StepLeaves<'a> {
    leaves: &'a mut LinkedLeaves,
    generations: u32,
}

impl KernelTask for StepLeaves<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let mut rows = [[V::splat(0); 3]; 10];
        for _ in 0..self.generations {
            self.leaves.step::<V, L>(logic, &mut rows);
        }
    }
}

fn beside((x, y): (i64, i64), direction: usize) -> (i64, i64) {
    let direction = direction as i64;
    (x + (direction % 3 - 1) * Leaf::SIDE, y + (direction / 3 - 1) * Leaf::SIDE)
}

/// A bit for each direction in which a leaf has, or borders on, a cell that differs.
#[inline(always)]
fn reach_of_changes(old: &Leaf, new: &Leaf) -> u32 {
    let [old, new] = [old.words(), new.words()];
    let changes = [old[0] ^ new[0], old[1] ^ new[1], old[2] ^ new[2], old[3] ^ new[3]];
    let anywhere = changes[0] | changes[1] | changes[2] | changes[3];
    if anywhere == 0 {
        return 0;
    }
    reach_across(changes[0] & 0xffff) | reach_across(anywhere) << 3 | reach_across(changes[3] >> 48) << 6
}

#[inline(always)]
fn reach_across(rows: u64) -> u32 {
    u32::from(rows & WEST_COLUMN != 0) | u32::from(rows != 0) << 1 | u32::from(rows & EAST_COLUMN != 0) << 2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::pattern::{Cells, Pattern};
    use crate::testing::{assert_same_cells, cell_set, reference, rule, soup};

    /// Runs and edits in a seeded order. The soup has time to settle, so that edits meet leaves that are asleep.
    fn check(rule_text: &str, simd: Simd, rounds: u32) {
        let mut expected = soup(20, 20, rule_text, 1);
        let mut field = LeafField::new(expected.rule.two_state().unwrap(), simd).unwrap();
        field.load(expected.cells.tree_at(&Default::default()).occupied(), (0, 0)).unwrap();
        let mut random = Random::new(2);
        for round in 0..rounds {
            let generations = 1 + random.below(5);
            field.advance(generations as u32);
            expected = reference(&expected, generations);

            let mut live = cell_set(&expected.cells);
            for _ in 0..random.below(8).saturating_sub(4) {
                // Where four leaves meet.
                let [x, y] = [(); 2].map(|()| 14 + random.below(4) as i64);
                let is_alive = random.below(3) > 0;
                let is_changed = if is_alive { live.insert((x, y)) } else { live.remove(&(x, y)) };
                assert_eq!(field.set(x, y, is_alive), is_changed);
            }
            assert_eq!(field.population() as usize, live.len());
            expected = Pattern { cells: Cells::from_iter(live), ..expected };
            assert_same_cells(&field.tree().into(), &expected.cells, &format!("{rule_text}, round {round}"));
            assert_eq!(field.bounds().map(Into::into), expected.bounds());
        }
    }

    #[test]
    fn runs_and_edits_follow_the_reference() {
        for simd in Simd::available() {
            for (rule_text, rounds) in [("B3/S23", 200), ("B36/S125", 100), ("B1/S", 10), ("B3/S012345678", 20)] {
                check(rule_text, simd, rounds);
            }
        }
    }

    #[test]
    fn it_refuses_rules_that_it_would_get_wrong_or_be_slow_for() {
        for rule_text in ["B03/S23", "B2-a/S12", "B2/S34H"] {
            assert!(LeafField::new(rule(rule_text).two_state().unwrap(), Simd::Portable).is_none(), "{rule_text}");
        }
    }
}
