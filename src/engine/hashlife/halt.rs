//! Why work on the store unwound.

use crate::engine::node_store::StoreFull;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Full,
    Stopped,
}

impl From<StoreFull> for Halt {
    fn from(_: StoreFull) -> Self {
        Self::Full
    }
}
