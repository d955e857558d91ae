//! Reducing the cell states of a file to dead and alive.

use super::notes::Notes;
use crate::base::error::{Error, Result};

/// In History and Super rules, a cell that is never born and kills its live neighbours.
const WALL: u64 = 6;

#[derive(Clone, Copy)]
pub(super) struct States {
    /// `None` under a rule that we do not know, which the user has replaced.
    count: Option<u16>,
    are_ages: bool,
    has_walls: bool,
    has_foreign: bool,
}

impl States {
    pub(super) fn new(count: Option<u16>) -> Self {
        Self { count, are_ages: false, has_walls: false, has_foreign: false }
    }

    /// Any number of states, all but 0 being live cells of some age.
    pub(super) fn ages() -> Self {
        Self { are_ages: true, ..Self::new(None) }
    }

    pub(super) fn are_two(&self) -> bool {
        self.count == Some(2)
    }

    pub(super) fn is_alive(&mut self, state: u64) -> Result<bool> {
        match self.count.map(u64::from) {
            Some(count) if state >= count => Err(not_in_rule(state, count)),
            Some(_) => {
                self.has_walls |= state == WALL;
                Ok(state % 2 == 1)
            }
            None => {
                self.has_foreign |= state > 1 && !self.are_ages;
                Ok(state > 0)
            }
        }
    }

    /// Warns of whatever the reduction changed.
    pub(super) fn report(self, notes: &mut Notes) {
        if self.has_walls {
            notes.warn("the walls (state 6) were dropped, so the pattern may evolve differently");
        }
        if self.has_foreign {
            notes.warn("the file has more than two states; every state but 0 was taken as alive");
        }
    }
}

pub(super) fn not_in_rule(state: u64, count: u64) -> Error {
    let letter =
        if (1..=24).contains(&state) { format!(" ({})", char::from(b'@' + state as u8)) } else { String::new() };
    let count = if count == 2 { "two".into() } else { count.to_string() };
    Error::invalid(format!("cell state {state}{letter} is not valid for a {count}-state rule"))
}
