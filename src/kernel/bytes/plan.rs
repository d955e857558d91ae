//! Choosing the order of a diagram's levels and grouping them into stages, by an estimate of what they cost.
//!
//! Costs are in simple vector instructions for 32 cells, of which a processor does about four in a cycle.

use std::ops::Range;

use super::classes::{self, ClassLevel};
use crate::rule::{CENTER, Diagram};

pub(super) const NARROW_ENTRIES: usize = 1 << 8;
pub(super) const WIDE_ENTRIES: usize = 1 << 16;

/// The edges that the search for an order may visit, which takes a few milliseconds.
const SEARCH_WORK: usize = 1 << 18;
/// What a swap costs beyond its edges, mostly for planning the new order.
const WORK_PER_SWAP: usize = 1 << 9;
/// A load and a store for each cell.
const SCALAR_COST: usize = 128;
/// Widening bytes, multiplying them and adding them to an index.
const DIGIT_COST: usize = 12;

/// How a processor looks up a vector of bytes.
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "no one processor has them all")]
pub(super) enum LookupMethod {
    /// A byte at a time.
    Loads,
    /// In 16 entries at a time.
    Shuffles,
    /// The same, for twice as many cells.
    WideShuffles,
    /// In 128 entries at a time.
    Permutes,
    /// In 16 entries or in 64 at a time, for half as many cells as [`Self::Shuffles`].
    RegisterTables,
}

impl LookupMethod {
    fn cost(self, entries: usize) -> usize {
        match self {
            Self::Loads => SCALAR_COST,
            Self::Shuffles => 3 * entries.div_ceil(16),
            Self::WideShuffles => 2 * entries.div_ceil(16),
            Self::Permutes => 2 * entries.div_ceil(128),
            Self::RegisterTables if entries <= 16 => 2,
            Self::RegisterTables => 10 * entries.div_ceil(64),
        }
    }
}

pub(super) struct StagePlan {
    pub levels: Vec<ClassLevel>,
    pub stages: StageList,
}

/// Consecutive ranges of levels. The narrow stages come first.
#[derive(Clone, Default)]
pub(super) struct StageList {
    pub narrow: Vec<Range<usize>>,
    pub wide: Vec<Range<usize>>,
    cost: usize,
}

/// `None` if no order that was tried has levels small enough for tables.
pub(super) fn cheapest(diagram: &Diagram, method: LookupMethod) -> Option<StagePlan> {
    let merged = with_best_order(classes::merged(diagram), method);
    // Where lookups are slow, larger tables can cost less than finding the classes.
    let is_small = diagram.levels().iter().all(|level| level.edges.len() <= WIDE_ENTRIES);
    if !is_small || !matches!(method, LookupMethod::Loads) {
        return merged;
    }
    let unmerged = with_best_order(classes::unmerged(diagram), method);
    merged.into_iter().chain(unmerged).min_by_key(|plan| plan.stages.cost)
}

/// Sifting: takes each cell in turn, the centre first, through every position, and leaves it at the best.
fn with_best_order(mut best: Vec<ClassLevel>, method: LookupMethod) -> Option<StagePlan> {
    let cost = |levels: &[ClassLevel]| cheapest_stages(levels, method).map_or(usize::MAX, |stages| stages.cost);
    let mut best_cost = cost(&best);
    let mut inputs: Vec<usize> = best.iter().map(|level| level.input).collect();
    inputs.sort_by_key(|&input| input != CENTER);

    let edges: usize = best.iter().map(|level| level.edges.len()).sum();
    if edges > SEARCH_WORK {
        inputs.clear();
    }
    let mut work_left = SEARCH_WORK;
    for input in inputs {
        let start = best.clone();
        let position = start.iter().position(|level| level.input == input)?;
        let downward: Vec<usize> = (position..start.len() - 1).collect();
        let upward: Vec<usize> = (0..position).rev().collect();
        for swaps in [downward, upward] {
            let mut levels = start.clone();
            for upper in swaps {
                let Some(left) = work_left.checked_sub(classes::swap_work(&levels, upper) + WORK_PER_SWAP) else {
                    break;
                };
                work_left = left;
                classes::swap(&mut levels, upper);
                let new_cost = cost(&levels);
                if new_cost < best_cost {
                    best_cost = new_cost;
                    best.clone_from(&levels);
                }
            }
        }
    }
    Some(StagePlan { stages: cheapest_stages(&best, method)?, levels: best })
}

/// By dynamic programming over where each stage ends.
fn cheapest_stages(levels: &[ClassLevel], method: LookupMethod) -> Option<StageList> {
    // The cheapest ways to cover each number of levels: with narrow stages only, and with any.
    let mut narrow_only = vec![None; levels.len() + 1];
    narrow_only[0] = Some(StageList::default());
    let mut any = narrow_only.clone();
    for start in 0..levels.len() {
        let mut entries = levels[start].nodes();
        for end in start + 1..=levels.len() {
            entries *= levels[end - 1].classes;
            if entries > WIDE_ENTRIES {
                break;
            }
            let covered = &levels[start..end];
            let terms: usize = covered.iter().map(|level| term_cost(level, method)).sum();
            if entries <= NARROW_ENTRIES
                && let Some(mut stages) = narrow_only[start].clone()
            {
                stages.narrow.push(start..end);
                stages.cost += terms + method.cost(entries);
                keep_cheaper(&mut narrow_only[end], stages.clone());
                keep_cheaper(&mut any[end], stages);
            }
            if let Some(mut stages) = any[start].clone() {
                stages.wide.push(start..end);
                // A larger table misses the cache more often.
                stages.cost += terms + DIGIT_COST * digits(covered).len() + SCALAR_COST + entries / 2048;
                keep_cheaper(&mut any[end], stages);
            }
        }
    }
    any.pop()?
}

fn keep_cheaper(best: &mut Option<StageList>, stages: StageList) {
    if best.as_ref().is_none_or(|best| stages.cost < best.cost) {
        *best = Some(stages);
    }
}

/// Loading a level's cells, finding their classes and adding those to an index.
fn term_cost(level: &ClassLevel, method: LookupMethod) -> usize {
    match level.classes {
        1 => 0,
        _ if level.keeps_states() => 2,
        _ => 1 + method.cost(level.class_of.len()),
    }
}

/// Splits a wide stage's levels into runs whose classes together fit in a byte.
pub(super) fn digits(levels: &[ClassLevel]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for end in 1..=levels.len() {
        match runs.last_mut() {
            Some(run) if combinations(&levels[run.start..end]) <= NARROW_ENTRIES => run.end = end,
            _ => runs.push(end - 1..end),
        }
    }
    runs
}

/// The ways to pick a class at each of these levels.
pub(super) fn combinations(levels: &[ClassLevel]) -> usize {
    levels.iter().map(|level| level.classes).product()
}
