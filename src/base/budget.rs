//! The one memory budget, `--memory`, and the leases that divide it.
//!
//! Everything but the engine on screen holds a [`Lease`] of a fixed size. That engine gets whatever is not leased,
//! so it gives way when a race or an export starts, and grows back when they end.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::error::{Error, ErrorKind};
use super::number;

/// More checkpoints or undo steps than this holds are of little use.
const MOST_HISTORY_BYTES: u64 = 512 << 20;
/// Leases never take the last part in this many, so that the engine on screen can always run a small pattern.
const ENGINE_RESERVE_DIVISOR: u64 = 8;
/// Work waits rather than start with less than one part in this many.
const LEAST_LEASE_DIVISOR: u64 = 8;

/// What memory is leased for, which decides how much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "graphics"), allow(dead_code))]
pub(crate) enum Purpose {
    Checkpoints,
    Undo,
    /// Replaying a run to fill in the population graph.
    Graph,
    /// Looking ahead of a run, for where it settles or how its spaceship moves.
    Lookahead,
    Identify,
    Race,
    Export,
    Script,
}

impl Purpose {
    fn wanted(self, total: u64) -> u64 {
        match self {
            Self::Checkpoints | Self::Undo => (total / 8).min(MOST_HISTORY_BYTES),
            Self::Graph | Self::Lookahead => total / 8,
            Self::Identify => total / 4,
            Self::Race | Self::Export => total / 2,
            // Nothing else runs meanwhile.
            Self::Script => total,
        }
    }
}

/// Clones share one total. They all lease from the same thread, but a lease may end on any.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    total: u64,
    leased: Arc<AtomicU64>,
}

/// A part of the budget, which goes back when this is dropped.
#[derive(Debug)]
pub(crate) struct Lease {
    bytes: u64,
    leased: Arc<AtomicU64>,
}

impl Budget {
    pub(crate) fn new(total: u64) -> Self {
        Self { total, leased: Arc::default() }
    }

    /// Whether a lease would be large enough to start work with.
    pub(crate) fn has_room_for(&self, purpose: Purpose) -> bool {
        self.available() >= purpose.wanted(self.total).min(self.total / LEAST_LEASE_DIVISOR)
    }

    /// The purpose's usual share, or as much of it as other leases have left.
    pub(crate) fn lease(&self, purpose: Purpose) -> Lease {
        let bytes = purpose.wanted(self.total).min(self.available());
        self.leased.fetch_add(bytes, Ordering::Relaxed);
        Lease { bytes, leased: Arc::clone(&self.leased) }
    }

    /// What the leases leave for the engine on screen.
    pub(crate) fn engine_share(&self) -> u64 {
        self.total - self.leased.load(Ordering::Relaxed)
    }

    fn available(&self) -> u64 {
        self.engine_share().saturating_sub(self.total / ENGINE_RESERVE_DIVISOR)
    }
}

impl Lease {
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Gives back up to this many bytes early, and says how many that was.
    pub(crate) fn give_back(&mut self, bytes: u64) -> u64 {
        let returned = bytes.min(self.bytes);
        self.bytes -= returned;
        self.leased.fetch_sub(returned, Ordering::Relaxed);
        returned
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.give_back(self.bytes);
    }
}

/// The error for `what` needing more than `budget` bytes.
pub(crate) fn exceeded(what: impl Display, budget: u64) -> Error {
    let budget = number::bytes(budget);
    Error::new(ErrorKind::OutOfMemory, format!("{what} needs more than the memory budget of {budget} (--memory)"))
}

#[cfg(test)]
mod tests {
    use super::Purpose::*;
    use super::*;

    #[test]
    fn leases_share_one_total_and_go_back_when_dropped() {
        let budget = Budget::new(800);
        let mut leases = Vec::from([Checkpoints, Undo, Export, Race].map(|purpose| budget.lease(purpose)));
        assert_eq!(leases.iter().map(Lease::bytes).collect::<Vec<_>>(), [100, 100, 400, 100]);
        assert!(!budget.has_room_for(Identify));
        assert_eq!(budget.engine_share(), 100);

        assert_eq!(leases[3].give_back(500), 100);
        assert_eq!((leases[3].bytes(), budget.engine_share()), (0, 200));
        assert!(budget.has_room_for(Identify));
        leases.truncate(2);
        assert_eq!(budget.engine_share(), 600);
    }
}
