//! Six textbook algorithms, in three pairs. The second of each pair adds one idea to the first.
//!
//! | Cells are kept as | Plain | Improved | Shared by the pair |
//! | --- | --- | --- | --- |
//! | coordinates | [`cell_list`] | [`hash_map`] finds neighbours at once | [`sparse`] |
//! | one array | [`single_array`] | [`neighbor_tracking`] keeps its counts | [`board`] |
//! | many arrays | [`dynamic_array`] | [`chunk_memo`] remembers results | [`chunk`], [`plane`] |
//!
//! Each file holds only its idea, as a [`driver::Algorithm`]. The [`driver`] makes an engine of it. All run on one
//! thread, and none uses the bit-parallel kernel.

mod board;
mod budget;
mod bytes;
pub(super) mod cell_list;
mod census;
mod chunk;
pub(super) mod chunk_memo;
mod driver;
pub(super) mod dynamic_array;
pub(super) mod hash_map;
pub(super) mod neighbor_tracking;
mod plane;
pub(super) mod single_array;
mod sparse;
#[cfg(test)]
mod tests;

/// A column and a row: of a cell, or of a chunk.
type Position = (i64, i64);

/// The offsets of a 3x3 square in reading order, so that offset `8 - n` is the opposite of offset `n`.
const AROUND: [Position; 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
