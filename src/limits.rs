//! The limits that keep hostile or mistaken input from exhausting time or memory. `docs/limits.md` lists them.

use num_bigint::BigUint;

use crate::error::{Error, Result};

/// The last generation is 2 to this power.
pub(crate) const GENERATION_LOG2: u32 = 1024;
/// The deepest quadtree, which bounds every recursion over one.
pub(crate) const TREE_LEVEL: u32 = 2048;
/// Bytes in a pattern file, after decompression.
pub(crate) const FILE_BYTES: u64 = 1 << 30;
/// Occupied 16x16 blocks that a reader or an edit may build one by one.
pub(crate) const EXPANDED_LEAVES: u64 = 1 << 24;
/// Cells in a random soup or fill.
pub(crate) const SOUP_CELLS: u64 = 1 << 32;
/// Pixels along one side of an image.
pub(crate) const IMAGE_SIDE: u32 = 16_384;
/// Worker threads.
pub(crate) const THREADS: usize = 1024;

pub(crate) fn check_generation(generation: &BigUint) -> Result<()> {
    if *generation > BigUint::from(1u8) << GENERATION_LOG2 {
        return Err(Error::limit(format!("that is past the last generation, 2^{GENERATION_LOG2}")));
    }
    Ok(())
}
