//! What the formats' parsers share.

pub(super) mod coordinates;
pub(super) mod embedded;
pub(super) mod info;
pub(super) mod parser;
pub(super) mod picture;
pub(super) mod rules;
pub(super) mod runs;
pub(super) mod states;
pub(super) mod timeline;
