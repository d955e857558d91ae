//! A round: eight generations of the pending blocks, in windows that float to wherever those are.
//!
//! A window is 64x64 cells, of which the 48x48 *core* comes out right. Cells outside every core are left as they are,
//! which is right for still lifes and period 2. A change from two generations before spreads two cells in the next two,
//! so where one comes that near to the edge of a core, the blocks beyond get a window too, in the same round.

// Loops over indices unroll into registers, where iterator adapters would bring closures.
#![allow(clippy::needless_range_loop)]

use super::grid::{BitGrid, USABLE};
use super::pending::{BlockPatch, CORE_BLOCKS, PendingBlocks};
use crate::base::geometry::Area;
use crate::kernel::{Block, Gates, Kernel, KernelTask, Lanes, Logic, VectorTask};

pub(super) const ROUND_GENERATIONS: u64 = 8;
/// Placing windows takes time by the square of their number. A soup that needs more is better off in an engine.
const MOST_WINDOWS: usize = 256;
const CORE_ROW: u64 = 0x00ff_ffff_ffff_ff00;
const CORE_LANES: [u64; 8] = [0, CORE_ROW, CORE_ROW, CORE_ROW, CORE_ROW, CORE_ROW, CORE_ROW, 0];
const CORE_BLOCK_MASK: u64 = 0x007e_7e7e_7e7e_7e00;
/// A block has three *bands* of rows: the two that are near the block above, the middle four, and the last two.
const BAND_STARTS: [usize; 3] = [0, 2, 6];

/// The soup has outgrown the board. Its cells are still those of a whole generation.
pub(super) struct BoardOverflow;

/// A window that has been stepped, and is yet to be written back.
#[derive(Clone, Copy, Default)]
struct SteppedWindow {
    cells: [Block; 8],
    /// Where it is, and the blocks that it leaves pending.
    next: BlockPatch,
}

/// Cells that are stepped a round at a time.
pub(super) struct ActiveGrid {
    pub cells: BitGrid,
    pub pending: PendingBlocks,
    /// Around every cell that has lived, and every block that has been pending. It is of whole blocks.
    pub extent: Area,
    windows: Box<[SteppedWindow; MOST_WINDOWS]>,
    window_count: usize,
}

impl ActiveGrid {
    pub(super) fn new() -> Self {
        Self {
            cells: BitGrid::new(),
            pending: PendingBlocks::default(),
            extent: Area::new(USABLE.left, USABLE.top, 8, 8),
            windows: Box::new([SteppedWindow::default(); MOST_WINDOWS]),
            window_count: 0,
        }
    }

    /// Makes the surroundings of `area` pending, for cells that are about to be put there.
    pub(super) fn wake(&mut self, area: Area) -> Result<(), BoardOverflow> {
        let near = area.grown(2);
        let woken = Area {
            left: near.left & !7,
            top: near.top & !7,
            right: (near.right + 7) & !7,
            bottom: (near.bottom + 7) & !7,
        };
        let extent = self.extent.union(woken);
        if USABLE.union(extent) != USABLE {
            return Err(BoardOverflow);
        }
        self.extent = extent;
        self.pending.add_area(woken);
        Ok(())
    }

    /// Makes every block near a live cell pending.
    pub(super) fn wake_all(&mut self, kernel: &Kernel) {
        kernel.simd().run_vectors(WakeAll(self));
    }

    /// Adds to `envelope`, if there is one, every cell that lives in a stepped block meanwhile.
    #[inline]
    pub(super) fn step(&mut self, kernel: &mut Kernel, envelope: Option<&mut BitGrid>) -> Result<(), BoardOverflow> {
        if self.pending.is_empty() {
            self.window_count = 0;
            return Ok(());
        }
        kernel.run(RoundTask { grid: self, envelope })
    }

    /// The words of the last round's windows.
    pub(super) fn stepped_words(&self) -> impl Iterator<Item = &[u64]> {
        self.windows[..self.window_count].iter().map(|window| bytemuck::cast_slice(&window.cells))
    }
}

struct RoundTask<'a> {
    grid: &'a mut ActiveGrid,
    envelope: Option<&'a mut BitGrid>,
}

impl KernelTask for RoundTask<'_> {
    type Output = Result<(), BoardOverflow>;

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(mut self, logic: &mut L) -> Self::Output {
        let ActiveGrid { cells, pending, extent, windows, window_count } = self.grid;
        let mut count = 0;
        while let Some((core_column, core_row)) = pending.take_core() {
            let (column, row) = (core_column - 1, core_row - 1);
            let area = Area::new(8 * i64::from(column), 8 * i64::from(row), 64, 64);
            if count == MOST_WINDOWS || USABLE.union(area) != USABLE {
                return Err(BoardOverflow);
            }
            *extent = extent.union(area);
            if let Some(envelope) = &mut self.envelope {
                add_to_envelope(logic, cells.load::<V>(column, row), envelope, column, row);
            }

            let (stepped, reached, next) = visit(logic, cells.load::<V>(column, row));
            windows[count] =
                SteppedWindow { cells: V::to_blocks(stepped), next: BlockPatch { column, row, blocks: next } };
            let mut beyond = BlockPatch { column, row, blocks: reached & !CORE_BLOCK_MASK };
            if beyond.blocks != 0 {
                for earlier in &windows[..count] {
                    beyond.blocks ^= beyond.in_core(earlier.next.column + 1, earlier.next.row + 1);
                }
                pending.add(beyond);
            }
            count += 1;
        }

        for window in &windows[..count] {
            cells.store(window.next.column, window.next.row, V::from_blocks(&window.cells), V::load(&CORE_LANES));
            pending.add(window.next);
        }
        *window_count = count;
        Ok(())
    }
}

struct WakeAll<'a>(&'a mut ActiveGrid);

impl VectorTask for WakeAll<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let ActiveGrid { cells, pending, extent, .. } = self.0;
        for top in (extent.top..extent.bottom).step_by(8 * CORE_BLOCKS as usize) {
            for left in (extent.left..extent.right).step_by(8 * CORE_BLOCKS as usize) {
                let (column, row) = (left as i32 / 8 - 1, top as i32 / 8 - 1);
                let mut live = [V::splat(0); 3];
                for (vector, rows) in cells.load::<V>(column, row).into_iter().enumerate() {
                    live[band_of(vector)] = live[band_of(vector)].or(rows);
                }
                pending.add(BlockPatch { column, row, blocks: blocks_near(live) });
            }
        }
    }
}

/// Steps a window through a round. Also returns the blocks that changes in its core may have reached meanwhile, and
/// those that they may reach in the next two generations.
#[inline(always)]
fn visit<V: Lanes, L: Logic>(logic: &mut L, cells: [V; 8]) -> ([V; 8], u64, u64) {
    let mut column = V::to_column(cells);
    let mut before = column;
    // Any change shows as a difference from the first generation, so the later ones need not be copied.
    let mut earlier = V::to_column([V::splat(0); 8]);
    for _ in 1..ROUND_GENERATIONS / 2 {
        logic.advance_column::<V>(&mut column, 2, false);
        add_changes::<V>(&mut earlier, &mut column, &mut before);
    }
    let reached = blocks_near(bands_of::<V>(earlier));

    let mut before = V::to_column(V::from_column(column));
    logic.advance_column::<V>(&mut column, 2, false);
    let mut latest = V::to_column([V::splat(0); 8]);
    add_changes::<V>(&mut latest, &mut column, &mut before);
    (V::from_column(column), reached, blocks_near(bands_of::<V>(latest)))
}

/// Gathers the differences in each band of a block into that band's first row of `changes`.
#[inline(always)]
fn add_changes<V: Lanes>(changes: &mut V::Column, now: &mut V::Column, before: &mut V::Column) {
    let (changes, now, before) = (changes.as_mut(), now.as_mut(), before.as_mut());
    for block in 0..now.len() / 8 {
        for row in 0..8 {
            let (at, band) = (8 * block + row, 8 * block + BAND_STARTS[band_of(row)]);
            changes[band] = changes[band].or(now[at].xor(before[at]));
        }
    }
}

#[inline(always)]
fn band_of(row_in_block: usize) -> usize {
    (row_in_block + 2) / 4
}

#[inline(always)]
fn bands_of<V: Lanes>(column: V::Column) -> [V; 3] {
    let window = V::from_column(column);
    [window[BAND_STARTS[0]], window[BAND_STARTS[1]], window[BAND_STARTS[2]]]
}

/// The blocks within two cells of a change in the core.
#[inline(always)]
fn blocks_near<V: Lanes>([top, middle, bottom]: [V; 3]) -> u64 {
    let any = top.or(middle).or(bottom);
    blocks_beside(any) | blocks_beside(top) >> 8 | blocks_beside(bottom) << 8
}

#[inline(always)]
fn blocks_beside<V: Lanes>(changes: V) -> u64 {
    let changes = changes.and(V::load(&CORE_LANES));
    changes.or(changes.shift_left(2)).or(changes.shift_right(2)).nonzero_bytes()
}

#[inline(always)]
fn add_to_envelope<V: Lanes, L: Logic>(
    logic: &mut L,
    mut cells: [V; 8],
    envelope: &mut BitGrid,
    column: i32,
    row: i32,
) {
    let mut lived = envelope.load::<V>(column, row);
    for generation in 0..ROUND_GENERATIONS {
        for vector in 0..8 {
            lived[vector] = lived[vector].or(cells[vector]);
        }
        cells = logic.advance(cells, 1, generation % 2 == 1);
    }
    envelope.store(column, row, lived, V::load(&CORE_LANES));
}
