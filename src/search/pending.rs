//! The blocks of 8x8 cells that must be stepped, and where to put windows over them.
//!
//! A cell outside every pending block will be the same two generations from now. Few places are pending at once, so they
//! are kept as a short list of small bitmaps, which may overlap.

use crate::base::geometry::Area;

/// A window gives the future of this many blocks across and down: all but its rim.
pub(super) const CORE_BLOCKS: i32 = 6;
const EACH_ROW: u64 = 0x0101_0101_0101_0101;

/// By an offset plus [`CORE_BLOCKS`]: the columns, and the rows, of a patch that a core at that offset covers. The last
/// entry stands for every offset that misses.
const CORE_MASKS: [[u64; 2]; 15] = {
    let mut masks = [[0; 2]; 15];
    let mut entry = 0;
    while entry < masks.len() {
        let offset = entry as i32 - CORE_BLOCKS;
        masks[entry] = [columns_between(offset, offset + CORE_BLOCKS), rows_between(offset, offset + CORE_BLOCKS)];
        entry += 1;
    }
    masks
};

/// Some of 8x8 blocks. Bit `8 * j + i` stands for the block in column `column + i` and row `row + j`.
#[derive(Clone, Copy, Default)]
pub(super) struct BlockPatch {
    pub column: i32,
    pub row: i32,
    pub blocks: u64,
}

impl BlockPatch {
    /// The cells of the least rectangle around its blocks, of which it must have some.
    #[inline(always)]
    pub(super) fn bounds(self) -> Area {
        let columns = columns_of(self.blocks);
        Area {
            left: 8 * i64::from(self.column + columns.trailing_zeros() as i32),
            top: 8 * i64::from(self.row + self.blocks.trailing_zeros() as i32 / 8),
            right: 8 * i64::from(self.column + 8 - columns.leading_zeros() as i32),
            bottom: 8 * i64::from(self.row + 8 - self.blocks.leading_zeros() as i32 / 8),
        }
    }

    /// A quick test that passes every patch whose blocks fit in a square of 2x2, and few others.
    #[inline(always)]
    pub(super) fn may_be_small(self) -> bool {
        /// A block, the one to its right, and the three below it.
        const FIRST_AND_NEIGHBORS: u64 = 0b11_1000_0011;

        let first = self.blocks & self.blocks.wrapping_neg();
        self.blocks & !first.wrapping_mul(FIRST_AND_NEIGHBORS) == 0
    }

    /// The top left block of a core with all of its blocks in the middle, if they fit in one.
    #[inline(always)]
    fn core_around(self) -> Option<(i32, i32)> {
        let bounds = self.bounds();
        let spare_columns = CORE_BLOCKS - (bounds.width() >> 3) as i32;
        let spare_rows = CORE_BLOCKS - (bounds.height() >> 3) as i32;
        if spare_columns < 0 || spare_rows < 0 {
            return None;
        }
        Some(((bounds.left >> 3) as i32 - spare_columns / 2, (bounds.top >> 3) as i32 - spare_rows / 2))
    }

    /// Its blocks in the core whose top left block is in that column and row.
    #[inline(always)]
    pub(super) fn in_core(self, column: i32, row: i32) -> u64 {
        self.blocks & CORE_MASKS[mask_entry(column - self.column)][0] & CORE_MASKS[mask_entry(row - self.row)][1]
    }

    /// Its blocks that hold any cell of `area`.
    #[inline(always)]
    fn touching(self, area: Area) -> u64 {
        let columns =
            columns_between((area.left >> 3) as i32 - self.column, ((area.right + 7) >> 3) as i32 - self.column);
        let rows = rows_between((area.top >> 3) as i32 - self.row, ((area.bottom + 7) >> 3) as i32 - self.row);
        self.blocks & columns & rows
    }
}

#[derive(Default)]
pub(super) struct PendingBlocks {
    /// None is empty.
    patches: Vec<BlockPatch>,
}

impl PendingBlocks {
    #[inline(always)]
    pub(super) fn patches(&self) -> &[BlockPatch] {
        &self.patches
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.patches.clear();
    }

    #[inline(always)]
    pub(super) fn add(&mut self, patch: BlockPatch) {
        if patch.blocks != 0 {
            self.patches.push(patch);
        }
    }

    pub(super) fn add_area(&mut self, area: Area) {
        for row in (area.top / 8..(area.bottom + 7) / 8).step_by(8) {
            for column in (area.left / 8..(area.right + 7) / 8).step_by(8) {
                let full = BlockPatch { column: column as i32, row: row as i32, blocks: u64::MAX };
                self.add(BlockPatch { blocks: full.touching(area), ..full });
            }
        }
    }

    pub(super) fn remove_area(&mut self, area: Area) {
        self.patches.retain_mut(|patch| {
            patch.blocks &= !patch.touching(area);
            patch.blocks != 0
        });
    }

    #[inline]
    pub(super) fn touches(&self, area: Area) -> bool {
        self.patches.iter().any(|patch| patch.touching(area) != 0)
    }

    /// Whether a block touches `area` without touching `exempt`.
    pub(super) fn touches_apart_from(&self, area: Area, exempt: Area) -> bool {
        self.patches.iter().any(|patch| patch.touching(area) & !patch.touching(exempt) != 0)
    }

    /// Picks a core that holds the topmost block and as many others as it can, with those in its middle. Removes the
    /// blocks that it covers, and returns its top left block.
    #[inline(always)]
    pub(super) fn take_core(&mut self) -> Option<(i32, i32)> {
        match self.patches[..] {
            [] => return None,
            [only] if let Some(core) = only.core_around() => {
                self.patches.clear();
                return Some(core);
            }
            _ => {}
        }
        let mut topmost = u32::MAX;
        for patch in &self.patches {
            let first = patch.blocks.trailing_zeros();
            topmost = topmost.min((patch.row as u32 + first / 8) << 16 | (patch.column as u32 + first % 8));
        }
        let top = (topmost >> 16) as i32;
        let first = (topmost & 0xffff) as i32;

        // The columns that have blocks in the core's rows, with bit 32 for the topmost block's.
        let mut columns = 0u64;
        for patch in &self.patches {
            let in_rows = columns_of(patch.blocks & CORE_MASKS[mask_entry(top - patch.row)][1]);
            columns |= u64::from(in_rows).unbounded_shl((patch.column - first + 32) as u32);
        }
        let column = first - 32 + core_column(columns);

        let mut bottom = top;
        let mut kept = 0;
        for index in 0..self.patches.len() {
            let patch = self.patches[index];
            let covered = patch.in_core(column, top);
            let lowest = patch.row + 8 - covered.leading_zeros() as i32 / 8;
            bottom = bottom.max(if covered == 0 { top } else { lowest });
            self.patches[kept] = BlockPatch { blocks: patch.blocks ^ covered, ..patch };
            kept += usize::from(patch.blocks != covered);
        }
        self.patches.truncate(kept);
        Some((column, top - (CORE_BLOCKS - (bottom - top)) / 2))
    }
}

/// The left column of a core that holds bit 32 of `columns`, with all that it holds in its middle.
#[inline(always)]
fn core_column(columns: u64) -> i32 {
    const ONE_CORE: u64 = (1 << CORE_BLOCKS) - 1;
    const IN_REACH: u64 = ONE_CORE << 32 | ONE_CORE << (33 - CORE_BLOCKS);

    // Working inward from the nearer end leaves the fewest scraps for further windows.
    let in_reach = columns & IN_REACH;
    let from_left = ONE_CORE << in_reach.trailing_zeros();
    let from_right = ONE_CORE << (64 - CORE_BLOCKS as u32 - in_reach.leading_zeros());
    let held = columns & if columns.trailing_zeros() >= columns.leading_zeros() { from_left } else { from_right };
    let width = 64 - (held.leading_zeros() + held.trailing_zeros()) as i32;
    held.trailing_zeros() as i32 - (CORE_BLOCKS - width) / 2
}

/// The entry of [`CORE_MASKS`] for a core at that offset from a patch.
#[inline(always)]
fn mask_entry(offset: i32) -> usize {
    ((offset + CORE_BLOCKS) as u32 as usize).min(CORE_MASKS.len() - 1)
}

#[inline(always)]
fn columns_of(blocks: u64) -> u8 {
    let four_rows = blocks | blocks >> 32;
    let two_rows = four_rows | four_rows >> 16;
    (two_rows | two_rows >> 8) as u8
}

#[inline(always)]
const fn columns_between(first: i32, end: i32) -> u64 {
    ((1 << within_patch(end)) - (1 << within_patch(first))) * EACH_ROW
}

#[inline(always)]
const fn rows_between(first: i32, end: i32) -> u64 {
    u64::MAX.unbounded_shl(8 * within_patch(first)) & !u64::MAX.unbounded_shl(8 * within_patch(end))
}

#[inline(always)]
const fn within_patch(offset: i32) -> u32 {
    match offset {
        ..0 => 0,
        0..8 => offset as u32,
        _ => 8,
    }
}
