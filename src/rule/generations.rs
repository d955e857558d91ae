//! Generations rules, in which a cell that does not survive ages through further states before it is dead.

use super::diagram::{Diagram, DiagramSource};
use super::neighborhood::Neighborhood;
use super::transition::Transition;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Generations {
    /// Births and survivals. Only state 1 counts as alive, and only state 0 can be born. It never has B0.
    pub transition: Transition,
    pub neighborhood: Neighborhood,
    /// From 3 to 256.
    pub states: u16,
}

impl Generations {
    /// `lives` is what [`Self::transition`] says of the cell.
    pub(crate) fn next_state(&self, state: u8, lives: bool) -> u8 {
        match state {
            0 | 1 if lives => 1,
            0 => 0,
            _ => ((u16::from(state) + 1) % self.states) as u8,
        }
    }

    pub(super) fn diagram(&self) -> Diagram {
        let inputs = self.neighborhood.inputs();
        let base = Diagram::of_transition(self.transition, &inputs);
        Diagram::new(self.states, &inputs, &GenerationsSource { rule: self, base })
    }
}

struct GenerationsSource<'a> {
    rule: &'a Generations,
    base: Diagram,
}

impl DiagramSource for GenerationsSource<'_> {
    /// The centre's state, and the node reached in the two-state rule's diagram.
    type Summary = (u8, u32);

    fn start(&self) -> (u8, u32) {
        (0, 0)
    }

    fn add(&self, &(center, node): &(u8, u32), level: usize, state: u8) -> (u8, u32) {
        let center = if level == 0 { state } else { center };
        // The neighbours of an ageing cell do not matter.
        let is_alive = state == 1 && center <= 1;
        (center, self.base.follow(level, node, is_alive.into()))
    }

    fn finish(&self, &(center, lives): &(u8, u32)) -> u8 {
        self.rule.next_state(center, lives == 1)
    }
}
