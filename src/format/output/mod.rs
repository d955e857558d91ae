//! What the formats' writers share.

pub(super) mod live_runs;
pub(super) mod metadata;
pub(super) mod rule_file;
