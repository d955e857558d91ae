//! Keeping within `--memory`.

use crate::base::budget;
use crate::base::error::{Error, ErrorKind, Result};

/// An engine's budget, with its name for messages.
#[derive(Clone, Copy)]
pub(super) struct MemoryLimit {
    pub engine: &'static str,
    pub bytes: u64,
}

impl MemoryLimit {
    /// Fails if a pattern that takes this many bytes is too large to start on.
    pub(super) fn check_load(self, needed: u64) -> Result<()> {
        if needed <= self.bytes { Ok(()) } else { Err(self.refusal("this pattern")) }
    }

    /// Fails if the unfinished generation may not grow to this many bytes.
    #[inline]
    pub(super) fn check_step(self, needed: u64) -> Result<()> {
        if needed <= self.bytes { Ok(()) } else { Err(self.refusal("the next generation")) }
    }

    #[cold]
    pub(super) fn refusal(self, what: &str) -> Error {
        let shortage = budget::exceeded(format!("in {}, {what}", self.engine), self.bytes);
        Error::new(ErrorKind::OutOfMemory, format!("{shortage}; try the auto engine"))
    }
}

pub(super) fn list_bytes<T>(list: &Vec<T>) -> u64 {
    (list.capacity() * size_of::<T>()) as u64
}

/// The size of a standard hash table made for this many entries: a power of two of slots, at most 7/8 full, with a
/// control byte each.
pub(super) fn table_bytes<T>(entries: usize) -> u64 {
    (entries * 8 / 7 + 1).next_power_of_two() as u64 * (size_of::<T>() as u64 + 1)
}
