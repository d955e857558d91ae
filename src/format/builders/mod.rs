//! Building a tree from a file's cells, within the limits on size.

pub(super) mod nodes;
pub(super) mod rows;
pub(super) mod scatter;
pub(super) mod span;
pub(super) mod state_rows;
