//! The bounds on compiling a table, a few lines of which can stand for more transitions than any machine holds.

use crate::base::error::{Error, Result};
use crate::base::number::{self, grouped};

/// A step takes a few nanoseconds. Counting them, rather than seconds, makes every machine accept the same tables.
const MOST_STEPS: usize = 1 << 28;
const MOST_BYTES: usize = 1 << 28;

/// What looking something up in a hash table counts as.
pub(super) const LOOKUP_STEPS: usize = 16;

/// The time and memory that have been used.
#[derive(Default)]
pub(super) struct Allowance {
    steps: usize,
    bytes: usize,
}

impl Allowance {
    pub(super) fn spend_steps(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MOST_STEPS {
            let most = grouped(MOST_STEPS);
            return Err(Error::limit(format!("the table is too complex: compiling it is limited to {most} steps")));
        }
        Ok(())
    }

    pub(super) fn spend_bytes(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            let most = number::bytes(MOST_BYTES as u64);
            return Err(Error::limit(format!("the table is too complex: compiling it is limited to {most}")));
        }
        Ok(())
    }
}
