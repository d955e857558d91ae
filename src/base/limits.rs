//! The limits that keep hostile or mistaken input from exhausting time or memory. `docs/limits.md` lists them.

use num_bigint::BigUint;

use crate::base::error::{Error, Result};

/// The last generation is 2 to this power.
pub(crate) const GENERATION_LOG2: u32 = 1024;
/// The deepest quadtree, which bounds every recursion over one.
pub(crate) const TREE_LEVEL: u32 = 2048;
/// A thread's stack, with room for such a recursion. Only the pages that are touched cost memory.
pub(crate) const STACK_BYTES: usize = 32 << 20;
/// Bytes in a pattern file, after decompression.
pub(crate) const FILE_BYTES: u64 = 1 << 29;
/// Lines in a pattern file.
pub(crate) const FILE_LINES: u64 = 1 << 25;
/// Quadtree nodes in a pattern file: the lines of a macrocell, or the distinct squares that other formats come to.
pub(crate) const FILE_NODES: u64 = 1 << 24;
/// Bytes of comments that are kept from a file.
pub(crate) const COMMENT_BYTES: u64 = 1 << 22;
/// Bytes of comments, kept or not, past which a file is refused. An endless one is thus stopped within moments.
pub(crate) const SKIPPED_COMMENT_BYTES: u64 = 1 << 26;
/// Bytes of the rule files that come with a pattern, embedded or in a zip.
pub(crate) const SUPPLIED_RULE_BYTES: u64 = 1 << 25;
/// Bytes in a zip archive, which is held in memory. All its files together may expand to [`FILE_BYTES`].
pub(crate) const ZIP_BYTES: u64 = 1 << 26;
/// Files and folders in a zip archive.
pub(crate) const ZIP_ENTRIES: usize = 20_000;
/// Bytes and lines of a text in no format that are searched for a pattern.
pub(crate) const SEARCHED_BYTES: usize = 1 << 24;
pub(crate) const SEARCHED_LINES: u64 = 1 << 16;
/// A position in a file stays within 2 to this power of the origin, which leaves a tree room around it.
pub(crate) const POSITION_LOG2: u32 = 2000;
/// A format that lists cells spans at most 2 to this power, across and down.
pub(crate) const SPAN_LOG2: u32 = 60;
/// Occupied groups of 64 cells in a format that lists rows. The full groups within one run count as one.
pub(crate) const ROW_WORDS: u64 = 1 << 26;
/// Such groups in one strip of sixteen rows, which is held in memory without sharing.
pub(crate) const STRIP_WORDS: u64 = 1 << 21;
/// Occupied 16x16 blocks in a format that lists cells in any order.
pub(crate) const SCATTERED_LEAVES: u64 = 1 << 22;
/// Cells along one side of a bounded grid, as in Golly.
pub(crate) const GRID_SIDE: u32 = 2_000_000_000;
/// Occupied 16x16 blocks that a writer or an edit may visit one by one.
pub(crate) const EXPANDED_LEAVES: u64 = 1 << 24;
/// Cells in a random soup or fill.
pub(crate) const SOUP_CELLS: u64 = 1 << 32;
/// Pixels along one side of an image.
pub(crate) const IMAGE_SIDE: u32 = 16_384;
/// Frames in a GIF.
pub(crate) const GIF_FRAMES: u32 = 10_000;
/// Worker threads.
pub(crate) const THREADS: usize = 1024;

pub(crate) fn check_generation(generation: &BigUint) -> Result<()> {
    if *generation > BigUint::from(1u8) << GENERATION_LOG2 {
        return Err(Error::limit(format!("that is past the last generation, 2^{GENERATION_LOG2}")));
    }
    Ok(())
}
