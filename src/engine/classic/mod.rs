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
mod bytes;
pub(super) mod cell_list;
mod chunk;
pub(super) mod chunk_memo;
mod driver;
pub(super) mod dynamic_array;
pub(super) mod hash_map;
mod memory;
pub(super) mod neighbor_tracking;
mod plane;
mod position;
pub(super) mod single_array;
mod sparse;
mod tally;
#[cfg(test)]
mod tests;
