//! What the cell states in a file's data become.

use crate::base::error::{Error, Result};

/// `A` to `X` stand for the states 1 to 24.
pub(crate) const STATE_LETTERS: u64 = 24;
/// In History and Super rules, a cell that is never born and kills its live neighbours.
const WALL: u64 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateMeaning {
    /// The rule has this many states, and each is kept.
    Known(u16),
    /// The rule has this many states. The odd ones become 1, and the even ones 0.
    OddAlive(u16),
    /// Each is kept, and checked at the end, since the rule may yet be defined further down.
    Unchecked,
    /// The rule has this many states, and any other is the age of a live cell.
    Aged(u16),
}

/// Where a state first passed all those before it.
struct NewHighState {
    state: u64,
    line_number: u64,
}

/// Converts a file's states, and remembers whether that has lost anything.
pub(crate) struct StateMap {
    meaning: StateMeaning,
    highest: u64,
    new_highs: Vec<NewHighState>,
    has_walls: bool,
}

impl StateMap {
    pub(crate) fn new(meaning: StateMeaning) -> Self {
        Self { meaning, highest: 1, new_highs: Vec::new(), has_walls: false }
    }

    pub(crate) fn has_two_states(&self) -> bool {
        self.meaning == StateMeaning::Known(2)
    }

    /// The state that the pattern gets for one in the file.
    #[inline]
    pub(crate) fn convert(&mut self, state: u64, line_number: u64) -> Result<u8> {
        if state > self.highest && self.highest <= u8::MAX.into() {
            self.highest = state;
            self.new_highs.push(NewHighState { state, line_number });
        }
        match self.meaning {
            StateMeaning::Known(count) | StateMeaning::OddAlive(count) if state >= count.into() => {
                Err(invalid_state(state, count))
            }
            StateMeaning::OddAlive(_) => {
                self.has_walls |= state == WALL;
                Ok((state % 2) as u8)
            }
            StateMeaning::Aged(count) if state >= count.into() => Ok(1),
            _ => Ok(u8::try_from(state).unwrap_or(u8::MAX)),
        }
    }

    /// Fails at the first state that was kept and that a rule with `count` states lacks.
    pub(crate) fn check_against(&self, count: u16) -> Result<()> {
        if matches!(self.meaning, StateMeaning::Known(_) | StateMeaning::Unchecked)
            && let Some(first) = self.new_highs.iter().find(|high| high.state >= count.into())
        {
            return Err(invalid_state(first.state, count).at_line(first.line_number));
        }
        Ok(())
    }

    /// A loss that changes how the pattern evolves.
    pub(crate) fn warning(&self) -> Option<&'static str> {
        self.has_walls.then_some("the walls (state 6) were dropped, so the pattern may evolve differently")
    }

    /// Any loss at all, from a file that gives its rule as `rule`.
    pub(crate) fn dropped(&self, rule: &str) -> Option<String> {
        match self.meaning {
            StateMeaning::OddAlive(_) if self.highest > 1 => Some(format!("the marked cells of {rule}")),
            StateMeaning::OddAlive(_) => Some(format!("the rule {rule}")),
            StateMeaning::Aged(count) if self.highest >= count.into() => Some("the ages of the cells".to_owned()),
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
