//! From sums to next states.

use std::ops::RangeInclusive;

use num_traits::Zero;

use super::vector::{CellVector, SumVector, SumWord, WIDEST_STRIP};
use crate::rule::range::CountSet;

/// With more runs than this, searching for each cell's sum is quicker than comparing vectors with every run.
const MOST_COMPARED_RUNS: usize = 64;

/// The sums that give one outcome.
pub(super) struct SumSet {
    /// The least sum that can occur. Those from there on stay distinct when they wrap.
    least: i32,
    /// Each as its first sum and the distance to its last. There is at least one.
    runs: Vec<(i32, i32)>,
}

impl SumSet {
    /// The word must have room for one more than the `possible` sums.
    pub(super) fn new(counts: &CountSet, possible: RangeInclusive<i64>) -> Self {
        let (least, greatest) = (*possible.start() as i32, *possible.end() as i32);
        let mut runs: Vec<_> =
            counts.within(possible).map(|run| (*run.start() as i32, (run.end() - run.start()) as i32)).collect();
        if runs.is_empty() {
            runs.push((greatest + 1, 0));
        }
        Self { least, runs }
    }

    pub(super) fn run_count(&self) -> usize {
        self.runs.len()
    }

    /// Makes a mask of the words that are in the set.
    fn search<W: SumWord>(&self, words: &[W]) -> [u8; WIDEST_STRIP] {
        let mut mask = [0; WIDEST_STRIP];
        for (byte, word) in mask.iter_mut().zip(words) {
            let above_least: u32 = word.wrapping_sub(&W::wrap(self.least)).as_();
            let sum = self.least + above_least as i32;
            let run = self.runs.get(self.runs.partition_point(|&(first, length)| first + length < sum));
            if run.is_some_and(|&(first, _)| first <= sum) {
                *byte = u8::MAX;
            }
        }
        mask
    }
}

/// What a generation does with the sums.
pub(super) struct Outcomes {
    pub birth: SumSet,
    pub survival: SumSet,
    pub states: u16,
}

/// A [`SumSet`] with its first run, which is usually its only one, in registers.
#[derive(Clone, Copy)]
struct SumTest<'a, S> {
    first: S,
    length: S,
    set: &'a SumSet,
}

impl<'a, S: SumVector> SumTest<'a, S> {
    #[inline(always)]
    fn new(set: &'a SumSet) -> Self {
        let (first, length) = set.runs[0];
        Self { first: S::splat(first), length: S::splat(length), set }
    }

    #[inline(always)]
    fn mask<const IS_SIMPLE: bool>(self, sums: S) -> S::Cells {
        let mut mask = sums.minus(self.first).at_most(self.length);
        if IS_SIMPLE {
            return mask;
        }
        if self.set.runs.len() > MOST_COMPARED_RUNS {
            let mut words = [S::Word::zero(); WIDEST_STRIP];
            sums.store(&mut words);
            return S::Cells::load(&self.set.search(&words[..S::CELLS]));
        }
        for &(first, length) in &self.set.runs[1..] {
            mask = mask.or(sums.minus(S::splat(first)).at_most(S::splat(length)));
        }
        mask
    }
}

/// [`Outcomes`] in vectors. A *simple* rule has one run of sums for each outcome.
#[derive(Clone, Copy)]
pub(super) struct OutcomeVectors<'a, S: SumVector> {
    birth: SumTest<'a, S>,
    survival: SumTest<'a, S>,
    last_state: S::Cells,
    has_ages: bool,
}

impl Outcomes {
    pub(super) fn is_simple(&self) -> bool {
        self.birth.runs.len() == 1 && self.survival.runs.len() == 1
    }

    #[inline(always)]
    pub(super) fn vectors<S: SumVector>(&self) -> OutcomeVectors<'_, S> {
        OutcomeVectors {
            birth: SumTest::new(&self.birth),
            survival: SumTest::new(&self.survival),
            last_state: S::Cells::splat(i32::from(self.states) - 1),
            has_ages: self.states > 2,
        }
    }
}

impl<S: SumVector> OutcomeVectors<'_, S> {
    #[inline(always)]
    pub(super) fn next_states<const IS_SIMPLE: bool>(self, states: S::Cells, sums: S) -> S::Cells {
        let one = S::Cells::splat(1);
        let is_alive = states.equals(one);
        let lives = is_alive.select(self.survival.mask::<IS_SIMPLE>(sums), self.birth.mask::<IS_SIMPLE>(sums));
        if !self.has_ages {
            return lives.and(one);
        }
        let is_empty = states.equals(S::Cells::splat(0));
        let aged = states.plus(one).without(is_empty.or(states.equals(self.last_state)));
        lives.and(is_empty.or(is_alive)).select(one, aged)
    }
}
