//! From a file's bytes to lines of text, and from those to the format that they are in.

pub(super) mod decode;
pub(super) mod detect;
pub(super) mod lines;
pub(super) mod reader;
