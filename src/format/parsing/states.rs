//! Reducing the cell states of a file to dead and alive.

use crate::base::error::{Error, Result};

/// `A` to `X` stand for the states 1 to 24.
pub(crate) const STATE_LETTERS: u64 = 24;
/// In History and Super rules, a cell that is never born and kills its live neighbours.
const WALL: u64 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum StateMeaning {
    /// The rule has this many states, and the odd ones are alive.
    KnownRule(u16),
    /// The user has replaced a rule that we do not know. All but 0 is taken as alive.
    UnknownRule,
    /// All but 0 are live cells of some age.
    Ages,
}

/// Says which states are alive, and remembers whether that has lost anything.
pub(crate) struct StateMap {
    meaning: StateMeaning,
    has_high_states: bool,
    has_walls: bool,
}

impl StateMap {
    pub(crate) fn of_known_rule(states: u16) -> Self {
        Self { meaning: StateMeaning::KnownRule(states), has_high_states: false, has_walls: false }
    }

    pub(crate) fn of_unknown_rule() -> Self {
        Self { meaning: StateMeaning::UnknownRule, has_high_states: false, has_walls: false }
    }

    pub(crate) fn of_ages() -> Self {
        Self { meaning: StateMeaning::Ages, has_high_states: false, has_walls: false }
    }

    pub(crate) fn has_two_states(&self) -> bool {
        self.meaning == StateMeaning::KnownRule(2)
    }

    /// Whether a cell in `state` is alive.
    pub(crate) fn reduce(&mut self, state: u64) -> Result<bool> {
        self.has_high_states |= state > 1;
        match self.meaning {
            StateMeaning::KnownRule(count) if state >= count.into() => Err(invalid_state(state, count)),
            StateMeaning::KnownRule(_) => {
                self.has_walls |= state == WALL;
                Ok(state % 2 == 1)
            }
            StateMeaning::UnknownRule | StateMeaning::Ages => Ok(state > 0),
        }
    }

    /// A loss that changes how the pattern evolves.
    pub(crate) fn warning(&self) -> Option<&'static str> {
        if self.has_high_states && self.meaning == StateMeaning::UnknownRule {
            Some("the file has more than two states; every state but 0 was taken as alive")
        } else if self.has_walls {
            Some("the walls (state 6) were dropped, so the pattern may evolve differently")
        } else {
            None
        }
    }

    /// Any loss at all, from a file that gives its rule as `rule`.
    pub(crate) fn dropped(&self, rule: &str) -> Option<String> {
        match (self.meaning, self.has_high_states) {
            (StateMeaning::KnownRule(_), true) => Some(format!("the marked cells of {rule}")),
            (StateMeaning::KnownRule(3..), false) => Some(format!("the rule {rule}")),
            (StateMeaning::UnknownRule, true) => Some("the cell states above 1".to_owned()),
            (StateMeaning::Ages, true) => Some("the ages of the cells".to_owned()),
            _ => None,
        }
    }
}

pub(crate) fn state_of_letter(capital: u8) -> u64 {
    u64::from(capital - b'A') + 1
}

pub(crate) fn invalid_state(state: u64, state_count: u16) -> Error {
    let letter = match state {
        1..=STATE_LETTERS => format!(" ({})", char::from(b'A' + state as u8 - 1)),
        _ => String::new(),
    };
    let count = if state_count == 2 { "two".to_owned() } else { state_count.to_string() };
    Error::invalid(format!("cell state {state}{letter} is not valid for a {count}-state rule"))
}
