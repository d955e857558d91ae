//! Which bit planes a pattern needs under a rule, and how its cells get into them and out again.

use std::ops::Range;

use super::states::STATE_PLANES;
use crate::base::error::{Error, Result};
use crate::pattern::{Blend, StateTree, Tree};
use crate::rule::{Family, Marking, Neighborhood, Rule, Transition};

/// What a rule adds to its two-state base.
#[derive(Clone, Copy)]
pub(super) enum StateRule {
    None,
    /// A cell's age is one less than its state.
    Generations {
        last_age: u8,
    },
    History {
        has_walls: bool,
    },
    Super,
    Investigator,
}

/// A rule with only the planes that one pattern can come to use. A History soup has two, and a Super pattern without
/// states above 6 runs as History.
#[derive(Clone, Copy)]
pub(crate) struct PlaneLayout {
    /// The base rule.
    pub transition: Transition,
    pub(super) neighborhood: Neighborhood,
    pub(super) rule: StateRule,
    planes: usize,
    has_states: bool,
}

impl PlaneLayout {
    /// Whether the rule runs on bit planes. `Err` completes the sentence "It runs only ...".
    pub(crate) fn runs(rule: &Rule) -> Result<(), &'static str> {
        match rule.family() {
            Family::TwoState(_) | Family::Generations(_) | Family::Marked(_) => Ok(()),
            Family::Range(_) | Family::Table(_) => {
                Err("two-state, Generations, History, Super and Investigator rules on the 3x3 neighbourhood")
            }
        }
    }

    pub(crate) fn new(rule: &Rule, tree: &StateTree) -> Result<Self> {
        let (transition, neighborhood, (state_rule, planes)) = match rule.family() {
            Family::TwoState(transition) => (*transition, Neighborhood::Moore, (StateRule::None, 1)),
            Family::Generations(rule) => {
                let last_age = (rule.states - 2) as u8;
                let planes = 2 + last_age.ilog2() as usize;
                (rule.transition, rule.neighborhood, (StateRule::Generations { last_age }, planes))
            }
            Family::Marked(rule) => (rule.transition, rule.neighborhood, marked_planes(rule.marking, tree)),
            Family::Range(_) | Family::Table(_) => {
                return Err(Error::unsupported(format!("{rule} does not run on bit planes")));
            }
        };
        Ok(Self { transition, neighborhood, rule: state_rule, planes, has_states: rule.states() > 2 })
    }

    pub(crate) fn planes(&self) -> usize {
        self.planes
    }

    /// Whether the rule has more than two states, even if the pattern uses one plane.
    pub(crate) fn has_states(&self) -> bool {
        self.has_states
    }

    /// How many planes, from the first, can affect other cells. A trail never does.
    pub(crate) fn influential_planes(&self) -> usize {
        if matches!(self.rule, StateRule::History { has_walls: false }) { 1 } else { self.planes }
    }

    /// How many can do so within one generation. A dying cell only prevents its own birth.
    pub(crate) fn visible_planes(&self) -> usize {
        if matches!(self.rule, StateRule::Generations { .. }) { 1 } else { self.influential_planes() }
    }

    /// The planes that together have the cells in the population.
    pub(crate) fn counted_planes(&self) -> Range<usize> {
        if self.lives_in_odd_states() { 0..1 } else { 0..self.planes }
    }

    /// The cells of each plane. Those at the end are left out if they are empty.
    pub(crate) fn split(&self, tree: &StateTree) -> Vec<Tree> {
        let mut planes: Vec<Tree> = tree.planes().cloned().collect();
        let dead_planes = if self.lives_in_odd_states() { 1 } else { planes.len() };
        for dead in tree.planes().skip(1).take(dead_planes) {
            planes[0] = planes[0].blended(dead, Blend::Subtract);
        }
        planes
    }

    /// The inverse of [`Self::split`]. `union` gives the cells that are in any of some planes.
    pub(crate) fn join(&self, union: impl Fn(Range<usize>) -> Tree) -> StateTree {
        let bits = (1..self.planes).map(|plane| union(plane..plane + 1)).collect();
        StateTree::from_planes(union(0..self.planes), bits)
    }

    fn lives_in_odd_states(&self) -> bool {
        matches!(self.rule, StateRule::History { .. } | StateRule::Super)
    }
}

/// The simplest rule that agrees with `marking` on all that `tree` can become, and its number of planes.
fn marked_planes(marking: Marking, tree: &StateTree) -> (StateRule, usize) {
    let planes = tree.planes().count();
    if marking == Marking::Investigator {
        return if planes == 1 { (StateRule::None, 1) } else { (StateRule::Investigator, STATE_PLANES) };
    }
    // Three planes hold only the states up to 4.
    if planes <= 3 {
        return (StateRule::History { has_walls: false }, planes.max(2));
    }
    match tree.state_counts().into_keys().max() {
        Some(7..) => (StateRule::Super, STATE_PLANES),
        highest => (StateRule::History { has_walls: highest == Some(6) }, planes),
    }
}
