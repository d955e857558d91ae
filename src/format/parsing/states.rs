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
    is_lossy: bool,
}

impl StateMap {
    pub(crate) fn of_known_rule(states: u16) -> Self {
        Self { meaning: StateMeaning::KnownRule(states), is_lossy: false }
    }

    pub(crate) fn of_unknown_rule() -> Self {
        Self { meaning: StateMeaning::UnknownRule, is_lossy: false }
    }

    pub(crate) fn of_ages() -> Self {
        Self { meaning: StateMeaning::Ages, is_lossy: false }
    }

    pub(crate) fn has_two_states(&self) -> bool {
        self.meaning == StateMeaning::KnownRule(2)
    }

    /// Whether a cell in `state` is alive.
    pub(crate) fn reduce(&mut self, state: u64) -> Result<bool> {
        match self.meaning {
            StateMeaning::KnownRule(count) if state >= count.into() => Err(invalid_state(state, count)),
            StateMeaning::KnownRule(_) => {
                self.is_lossy |= state == WALL;
                Ok(state % 2 == 1)
            }
            StateMeaning::UnknownRule => {
                self.is_lossy |= state > 1;
                Ok(state > 0)
            }
            StateMeaning::Ages => Ok(state > 0),
        }
    }

    /// What has been lost, if anything.
    pub(crate) fn warning(&self) -> Option<&'static str> {
        if !self.is_lossy {
            None
        } else if self.meaning == StateMeaning::UnknownRule {
            Some("the file has more than two states; every state but 0 was taken as alive")
        } else {
            Some("the walls (state 6) were dropped, so the pattern may evolve differently")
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
