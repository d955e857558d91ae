//! History, Super and Investigator: a two-state rule, with further states that annotate or steer its cells.

use super::diagram::{Diagram, DiagramSource};
use super::neighborhood::Neighborhood;
use super::transition::Transition;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Marking {
    History,
    Super,
    Investigator,
}

impl Marking {
    pub(crate) const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    pub(crate) fn states(self) -> u16 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    /// What follows the base rule's name.
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    /// Whether the odd states are the live cells of the base rule, and the even ones its dead cells.
    pub(crate) fn lives_in_odd_states(self) -> bool {
        self != Self::Investigator
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct MarkedRule {
    pub marking: Marking,
    /// The base rule. One with B0 is held as its complement, so empty space stays empty.
    pub transition: Transition,
    pub neighborhood: Neighborhood,
}

/// A set of states, with bit n for state n.
type StateSet = u32;

const fn set_of(states: &[u8]) -> StateSet {
    let mut set = 0;
    let mut index = 0;
    while index < states.len() {
        set |= 1 << states[index];
        index += 1;
    }
    set
}

const ODD: StateSet = 0xaaaa_aaaa;
const WALL: StateSet = set_of(&[6]);
/// Super's live states that leave no trail.
const TRAILLESS: StateSet = set_of(&[13, 15, 17, 19, 21, 23, 25]);

// Investigator's neighbours, by what they do.
const KILLING: StateSet = set_of(&[2, 3, 6, 7, 14, 16]);
const FORCING_BIRTH: StateSet = set_of(&[8, 9, 12, 13, 14]);
const PASSIVE: StateSet = set_of(&[15, 16]);
const COUNTED: StateSet = set_of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
const COUNTED_BY_DEAD: StateSet = COUNTED | set_of(&[17, 19]);
const COUNTED_BY_LIVE: StateSet = COUNTED | set_of(&[18, 20]);

impl MarkedRule {
    /// Whether the base rule takes `state` as alive, in the neighbourhood of a cell in state `center`.
    pub(crate) fn counts_as_alive(&self, center: u8, state: u8) -> bool {
        let alive = match (self.marking, center) {
            (Marking::Investigator, 0) => COUNTED_BY_DEAD,
            (Marking::Investigator, _) => COUNTED_BY_LIVE,
            _ => ODD,
        };
        alive >> state & 1 == 1
    }

    /// `lives` is what the base rule says of the cell, and `beside` has a bit for each state among its neighbours.
    pub(crate) fn next_state(&self, state: u8, lives: bool, beside: StateSet) -> u8 {
        match self.marking {
            // History is Super's first seven states.
            Marking::History | Marking::Super => next_in_super(state, lives, beside),
            Marking::Investigator => next_in_investigator(state, lives, beside),
        }
    }

    pub(super) fn diagram(&self) -> Diagram {
        let inputs = self.neighborhood.inputs();
        let base = Diagram::of_transition(self.transition, &inputs);
        Diagram::new(self.marking.states(), &inputs, &MarkedSource { rule: self, base })
    }

    /// One set for all that have the same effect on a cell in `state`, whichever neighbours are still to be added.
    fn simplified(&self, state: u8, beside: StateSet) -> StateSet {
        let any_of = |states: StateSet| if beside & states == 0 { 0 } else { states };
        if self.marking == Marking::Investigator {
            return match state {
                0 if beside & FORCING_BIRTH != 0 => FORCING_BIRTH,
                0 => any_of(PASSIVE) | any_of(set_of(&[1])),
                1 => any_of(KILLING),
                _ => 0,
            };
        }
        let triggers = match state {
            16 | 24 => beside & set_of(&[14, 18]),
            18 | 20 | 22 => beside & set_of(&[18, 20, 22]),
            _ => 0,
        };
        let parents = if state.is_multiple_of(2) { simplified_parents(beside & ODD) } else { 0 };
        any_of(WALL) | triggers | parents
    }
}

fn next_in_super(state: u8, lives: bool, beside: StateSet) -> u8 {
    let is_beside = |states: StateSet| beside & states != 0;
    if is_beside(WALL) && matches!(state, 7 | 8 | 13..) {
        return 0;
    }
    if state % 2 == 1 {
        return match state {
            _ if lives && !is_beside(WALL) => state,
            3 | 5 => 4,
            13.. => 0,
            _ => state + 1,
        };
    }
    match state {
        6 => 6,
        4 | 8 if lives => state - 1,
        _ if lives => newborn_in_super(beside & ODD),
        14 => 0,
        16 if is_beside(ODD | set_of(&[14])) => 14,
        24 if is_beside(ODD | set_of(&[14, 18])) => 18,
        18 if is_beside(set_of(&[22])) => 22,
        20 if is_beside(set_of(&[18])) => 18,
        22 if is_beside(set_of(&[20])) => 20,
        _ => state,
    }
}

/// A newborn takes its colour from its live neighbours where they agree.
fn newborn_in_super(parents: StateSet) -> u8 {
    let highest = parents.checked_ilog2().unwrap_or(0) as u8;
    let are_all_in = |states: StateSet| parents & !states == 0;
    match highest {
        13.. if are_all_in(set_of(&[highest, 3])) => highest,
        9 | 11 if are_all_in(set_of(&[highest, 7])) => highest,
        _ if are_all_in(TRAILLESS | set_of(&[7])) => 13,
        _ => 1,
    }
}

fn simplified_parents(parents: StateSet) -> StateSet {
    let colors = parents & !set_of(&[1, 3, 5, 7]);
    let has_several_colors = colors.count_ones() > 1;
    if parents & set_of(&[1, 5]) != 0 || (has_several_colors && colors & !TRAILLESS != 0) {
        set_of(&[1])
    } else if has_several_colors {
        parents & !colors | set_of(&[13, 15])
    } else {
        parents
    }
}

fn next_in_investigator(state: u8, lives: bool, beside: StateSet) -> u8 {
    let is_beside = |states: StateSet| beside & states != 0;
    match state {
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        2.. => state,
        1 if is_beside(KILLING) => 0,
        0 if is_beside(FORCING_BIRTH) => 1,
        0 if is_beside(PASSIVE) && !is_beside(set_of(&[1])) => 0,
        _ => lives.into(),
    }
}

struct MarkedSource<'a> {
    rule: &'a MarkedRule,
    base: Diagram,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct MarkedSummary {
    center: u8,
    /// The node reached in the base rule's diagram.
    node: u32,
    beside: StateSet,
}

impl DiagramSource for MarkedSource<'_> {
    type Summary = MarkedSummary;

    fn start(&self) -> MarkedSummary {
        MarkedSummary::default()
    }

    fn add(&self, summary: &MarkedSummary, level: usize, state: u8) -> MarkedSummary {
        let is_center = level == 0;
        let center = if is_center { state } else { summary.center };
        let node = self.base.follow(level, summary.node, self.rule.counts_as_alive(center, state).into());
        let beside = if is_center { 0 } else { self.rule.simplified(center, summary.beside | 1 << state) };
        MarkedSummary { center, node, beside }
    }

    fn finish(&self, summary: &MarkedSummary) -> u8 {
        self.rule.next_state(summary.center, summary.node == 1, summary.beside)
    }
}
