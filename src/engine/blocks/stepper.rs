//! What the field needs of a rule's kernel, and the two kernels that it runs.

use std::sync::Arc;

use crate::base::geometry::Area;
use crate::kernel::Simd;
use crate::kernel::bytes::ByteKernel;
use crate::kernel::sums::{Patch, RowBuffer, SumKernel};
use crate::rule::range::RangeRule;
use crate::rule::{Family, Grid, Rule};

const LEAST_SIDE: usize = 64;
const LARGEST_SIDE: usize = 1024;
/// Roughly the vector instructions that a diagram takes for 32 cells.
const DIAGRAM_COST: usize = 64;

pub(super) struct BlockStepper {
    kernel: BlockKernel,
    /// How far a cell looks.
    pub reach: i64,
    /// How far outside the rectangle around the occupied cells one can be born. `None` if empty space gives birth.
    pub spread: Option<i64>,
    /// How far a window must reach beyond its patch. With `None` it need only hold the occupied cells in reach.
    pub margin: Option<i64>,
    /// Roughly the vector instructions for 32 cells of a patch, and for 32 of its window.
    costs: (usize, usize),
}

enum BlockKernel {
    Sums(Box<SumKernel>, Arc<RangeRule>),
    Diagram(ByteKernel),
}

impl BlockStepper {
    /// `None` for a two-state rule on the 3x3 neighbourhood.
    pub(super) fn new(rule: &Rule, simd: Simd) -> Option<Self> {
        if let Family::Range(range_rule) = rule.family() {
            let kernel = SumKernel::new(range_rule, simd);
            return Some(Self {
                reach: rule.reach().into(),
                spread: Some(kernel.spread() as i64),
                margin: kernel.margin().map(|margin| margin as i64),
                costs: kernel.costs(),
                kernel: BlockKernel::Sums(Box::new(kernel), Arc::clone(range_rule)),
            });
        }
        let diagram = rule.family().diagram()?;
        Some(Self {
            reach: 1,
            spread: (diagram.next(&[0; 9]) == 0).then_some(1),
            margin: Some(1),
            costs: (DIAGRAM_COST, 2),
            kernel: BlockKernel::Diagram(ByteKernel::new(diagram, simd)),
        })
    }

    /// The side of a block: the least at which the cells around a patch do not take most of the work.
    pub(super) fn block_side(&self, grid: Option<Grid>) -> usize {
        let is_enough = |side: usize| {
            let block = Area::new(0, 0, side as i64, side as i64);
            let covers_grid = grid.is_some_and(|grid| grid.area().width().max(grid.area().height()) < side as i64);
            covers_grid || 4 * self.work(block) <= 7 * side * side * (self.costs.0 + self.costs.1) / 32
        };
        let mut side = LEAST_SIDE;
        while side < LARGEST_SIDE && !is_enough(side) {
            side *= 2;
        }
        side
    }

    /// Roughly the vector instructions that a patch takes.
    #[inline]
    pub(super) fn work(&self, patch: Area) -> usize {
        let vectors = |area: Area| (area.width() as usize).div_ceil(32) * area.height() as usize;
        vectors(patch) * self.costs.0 + vectors(patch.grown(self.reach)) * self.costs.1
    }

    /// The memory that the kernel holds, where that can be large.
    pub(super) fn bytes(&self) -> usize {
        match &self.kernel {
            BlockKernel::Sums(kernel, _) => kernel.bytes(),
            BlockKernel::Diagram(_) => 0,
        }
    }

    /// The most memory that a thread needs for blocks of this side: a window, results, and the kernel's own.
    pub(super) fn scratch_bytes(&self, side: usize) -> usize {
        let window_side = side + 2 * self.margin.unwrap_or(self.reach) as usize;
        let window_cells = Patch::length_for(window_side + Patch::MOST_PADDING, window_side);
        let own = match &self.kernel {
            BlockKernel::Sums(kernel, _) => kernel.scratch_bytes(side, window_cells),
            BlockKernel::Diagram(_) => 0,
        };
        window_cells + Patch::length_for(Patch::stride_for(side), side) + own
    }

    /// The distance between the rows of a window.
    #[inline]
    pub(super) fn window_stride(&self, width: usize) -> usize {
        match &self.kernel {
            BlockKernel::Sums(kernel, _) => kernel.window_stride(width),
            BlockKernel::Diagram(_) => Patch::stride_for(width),
        }
    }

    /// Whether a cell is a triangle that uses the shape upside down.
    #[inline]
    pub(super) fn is_flipped(&self, x: i64, y: i64, grid: Option<Grid>) -> bool {
        matches!(&self.kernel, BlockKernel::Sums(_, rule) if rule.is_triangular() && rule.is_flipped(x, y, grid))
    }

    /// Puts the patch's next generation in `results`, whose rows are [`Patch::result_stride`] apart.
    #[inline]
    pub(super) fn step(&self, patch: Patch<'_>, scratch: &mut RowBuffer, results: &mut [u8]) {
        match &self.kernel {
            BlockKernel::Sums(kernel, _) => kernel.step(patch, scratch, results),
            BlockKernel::Diagram(kernel) => {
                let width = patch.width.next_multiple_of(64);
                kernel.step_block(patch.window, patch.stride, results, patch.result_stride(), width, patch.height);
            }
        }
    }
}
