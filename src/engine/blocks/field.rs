//! Where the blocks are kept.

use rustc_hash::FxHashMap;

use super::sheet::Sheet;
use crate::base::geometry::Area;
use crate::pattern::Leaf;
use crate::rule::Grid;

/// What a block takes besides its cells: its entries in the arrays, the index and a generation's lists, with their room to grow.
const BOOKKEEPING_BYTES: usize = 768;

/// A block's column and row.
pub(super) type BlockPosition = (i64, i64);

/// Parallel arrays, indexed by block number.
pub(super) struct BlockField {
    pub grid: Option<Grid>,
    side_log2: u32,
    /// The top left cell of block (0, 0). On a grid, blocks start at its corner, so that few are needed to cover it.
    origin: (i64, i64),
    index: FxHashMap<BlockPosition, u32>,
    /// The present generation.
    pub present: Vec<Sheet>,
    /// The generation before, which is overwritten by the next.
    pub other: Vec<Sheet>,
    /// The numbers that are not in use. Their sheets are empty, and are kept for the next new block.
    free: Vec<u32>,
}

impl BlockField {
    /// `side` is a power of two, and at least a leaf's.
    pub(super) fn new(grid: Option<Grid>, side: usize) -> Self {
        let start = |length: u32| -i64::from(length / 2) & !(Leaf::SIDE - 1);
        Self {
            grid,
            side_log2: side.ilog2(),
            origin: grid.map_or((0, 0), |grid| (start(grid.width), start(grid.height))),
            index: FxHashMap::default(),
            present: Vec::new(),
            other: Vec::new(),
            free: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    pub(super) fn block_bytes(&self) -> u64 {
        (2 * Sheet::bytes(1 << self.side_log2) + BOOKKEEPING_BYTES) as u64
    }

    pub(super) fn bytes(&self) -> u64 {
        self.present.len() as u64 * self.block_bytes()
    }

    /// The blocks in use, with their cells.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (u32, Area)> {
        self.index.iter().map(|(&position, &block)| (block, self.area(position)))
    }

    #[inline]
    pub(super) fn area(&self, (column, row): BlockPosition) -> Area {
        let side = 1 << self.side_log2;
        Area::new(self.origin.0 + column * side, self.origin.1 + row * side, side, side)
    }

    #[inline]
    pub(super) fn position(&self, x: i64, y: i64) -> BlockPosition {
        ((x - self.origin.0) >> self.side_log2, (y - self.origin.1) >> self.side_log2)
    }

    /// The columns and rows of the blocks that overlap some cells.
    #[inline]
    pub(super) fn positions(&self, cells: Area) -> Area {
        let (left, top) = self.position(cells.left, cells.top);
        let (right, bottom) = self.position(cells.right - 1, cells.bottom - 1);
        Area { left, top, right: right + 1, bottom: bottom + 1 }
    }

    #[inline]
    pub(super) fn find(&self, position: BlockPosition) -> Option<u32> {
        self.index.get(&position).copied()
    }

    /// Adds an empty block, unless that would take the field past `budget`.
    pub(super) fn add(&mut self, position: BlockPosition, budget: u64) -> Option<u32> {
        let block = match self.free.pop() {
            Some(block) => block,
            None if self.bytes() + self.block_bytes() > budget => return None,
            None => {
                let block = u32::try_from(self.present.len()).ok()?;
                self.present.push(Sheet::new(1 << self.side_log2));
                self.other.push(Sheet::new(1 << self.side_log2));
                block
            }
        };
        let area = self.area(position);
        self.present[block as usize].move_to(area);
        self.other[block as usize].move_to(area);
        self.index.insert(position, block);
        Some(block)
    }

    /// Frees the blocks that are empty in both generations, but for those that `is_needed` holds back.
    pub(super) fn free_empty_blocks(&mut self, is_needed: impl Fn(u32) -> bool) {
        self.index.retain(|_, &mut block| {
            let (present, other) = (&mut self.present[block as usize], &mut self.other[block as usize]);
            present.tighten();
            other.tighten();
            let is_kept = present.occupied.is_some() || other.occupied.is_some() || is_needed(block);
            if !is_kept {
                self.free.push(block);
            }
            is_kept
        });
    }
}
