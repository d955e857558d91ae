//! Macrocell, which lists a quadtree's distinct nodes, children first. It is never expanded.
//!
//! Nodes are numbered from 1 by their lines, and 0 is an empty node. A line is either an 8x8 block in `.`, `*` and `$`,
//! or a level and the numbers of four children. A multi-state file has no blocks: its nodes of level 1 list states.
//!
//! The first lines of a file are a valid file too, of fewer cells. So we state the number of nodes on the signature's
//! line, which other readers skip. They also skip the `#@` lines, in which we carry a rule file.

mod block;
mod conventions;
mod nodes;
mod parser;
mod writer;

pub(super) use parser::MacrocellParser;
pub(super) use writer::write;
