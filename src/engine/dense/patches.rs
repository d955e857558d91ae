//! A board of several bit planes, stepped in patches of 512x32 cells.
//!
//! The board keeps two generations, and writes each new one over the one before last. So a patch whose surroundings
//! are as they were two generations ago already holds its next generation, and *sleeps*. That covers periods 1 and 2.

#![allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::board::{BoardRows, PackedBoard, joins};
use super::rows::{BAND, StepRows, VECTOR_WORDS, load};
use crate::base::geometry::Area;
use crate::engine::options::Options;
use crate::kernel::{BitPlane, KernelTask, Lanes, PlaneKernel, PlaneLayout, PlaneShape, VectorTask};
use crate::rule::Grid;
use crate::view::{Canvas, MarkKind};

const WIDTH: usize = 64 * VECTOR_WORDS;
const HEIGHT: usize = 4 * BAND;
/// The kernel gets a patch as a board of its own, one vector wide, with a row above and below.
const STRIDE: usize = 1 + VECTOR_WORDS;
const BLOCKS: usize = ((HEIGHT + 2) * STRIDE + 1).div_ceil(VECTOR_WORDS);
/// With fewer awake patches than this, handing out a generation costs more than it saves.
const PARALLEL_PATCHES: usize = 32;

/// Where a patch differs from what it was two generations ago.
#[derive(Clone, Copy, Default)]
struct PatchChanges {
    anywhere: bool,
    first_row: bool,
    last_row: bool,
    first_column: bool,
    last_column: bool,
}

#[derive(Clone, Copy)]
struct PatchState {
    is_awake: bool,
    changes: PatchChanges,
}

pub(super) struct PatchStepper {
    area: Area,
    columns: usize,
    /// In reading order.
    patches: Vec<PatchState>,
    awake: usize,
    /// Each patch that the grid joins to another's edge, and that other.
    links: Vec<[usize; 2]>,
    /// Until the board has been stepped, it holds no earlier generation to compare with.
    has_stepped: bool,
    visible_planes: usize,
    /// One for each thread.
    kernels: Vec<Mutex<PlaneKernel<BLOCKS>>>,
}

/// The most that the patches of a board take. One of a single plane has none.
pub(super) fn bytes_for(area: Area, layout: &PlaneLayout) -> u64 {
    if layout.planes() == 1 {
        return 0;
    }
    let [width, height] = [area.width() as u64, area.height() as u64];
    let patches = width.div_ceil(WIDTH as u64).saturating_mul(height.div_ceil(HEIGHT as u64));
    let most_links = 8 * ((width + height) / HEIGHT as u64 + 4);
    patches.saturating_mul(size_of::<PatchState>() as u64).saturating_add(most_links * size_of::<[usize; 2]>() as u64)
}

impl PatchStepper {
    pub(super) fn new(area: Area, grid: Grid, layout: PlaneLayout, options: &Options) -> Self {
        let kernel = PlaneKernel::new(layout, options.simd);
        let mut stepper = Self {
            area,
            columns: 0,
            patches: Vec::new(),
            awake: 0,
            links: Vec::new(),
            has_stepped: false,
            visible_planes: layout.visible_planes(),
            kernels: (0..options.threads).map(|_| Mutex::new(kernel.clone())).collect(),
        };
        stepper.cover(area, grid);
        stepper
    }

    /// Lays awake patches over a new board.
    pub(super) fn cover(&mut self, area: Area, grid: Grid) {
        self.area = area;
        self.columns = (area.width() as usize).div_ceil(WIDTH);
        self.awake = self.columns * (area.height() as usize).div_ceil(HEIGHT);
        self.patches = vec![PatchState { is_awake: true, changes: PatchChanges::default() }; self.awake];
        self.has_stepped = false;

        let mut links = FxHashSet::default();
        for [(x, y), (source_x, source_y)] in joins(area, grid) {
            let source = self.patch_at(source_x, source_y);
            // A ghost borders on up to three cells in a line, so two of them tell the patches of all.
            links.insert([source, self.patch_at(x - 1, y - 1)]);
            links.insert([source, self.patch_at(x + 1, y + 1)]);
        }
        self.links = links.into_iter().collect();
    }

    /// The patch that is nearest to a cell.
    fn patch_at(&self, x: i64, y: i64) -> usize {
        let column = (x - self.area.left).clamp(0, self.area.width() - 1) as usize / WIDTH;
        let row = (y - self.area.top).clamp(0, self.area.height() - 1) as usize / HEIGHT;
        row * self.columns + column
    }

    pub(super) fn len(&self) -> usize {
        self.patches.len()
    }

    pub(super) fn awake(&self) -> usize {
        self.awake
    }

    /// Steps one generation. With `has_pool`, it must be called from a pool with a thread for each kernel.
    pub(super) fn step(&mut self, board: &mut PackedBoard, has_pool: bool) {
        board.step_by(self.visible_planes, |board, next| {
            let step_row =
                |row: usize, next: &mut [u64], patches: &mut [PatchState], kernel: &mut PlaneKernel<BLOCKS>| {
                    let board = BoardRows { cells: &board.cells[row * HEIGHT * board.pitch..], ..board };
                    kernel.simd().run_vectors(StepPatches { board, next, patches, kernel });
                };
            if has_pool && self.awake >= PARALLEL_PATCHES {
                let rows = next.par_chunks_mut(HEIGHT * board.pitch).zip(self.patches.par_chunks_mut(self.columns));
                rows.enumerate().for_each(|(row, (next, patches))| {
                    step_row(row, next, patches, &mut self.kernels[rayon::current_thread_index().unwrap_or(0)].lock());
                });
            } else {
                let rows = next.chunks_mut(HEIGHT * board.pitch).zip(self.patches.chunks_mut(self.columns));
                for (row, (next, patches)) in rows.enumerate() {
                    step_row(row, next, patches, self.kernels[0].get_mut());
                }
            }
        });
        if self.has_stepped {
            self.wake_changed();
        }
        self.has_stepped = true;
    }

    /// Leaves awake only the patches that can see a change.
    fn wake_changed(&mut self) {
        let patches = &mut self.patches[..];
        for patch in patches.iter_mut() {
            patch.is_awake = false;
        }
        for &[source, patch] in &self.links {
            patches[patch].is_awake |= patches[source].changes.anywhere;
        }
        for index in 0..patches.len() {
            let changes = std::mem::take(&mut patches[index].changes);
            if !changes.anywhere {
                continue;
            }
            let [row, column] = [index / self.columns, index % self.columns];
            let last_row = (row + usize::from(changes.last_row)).min(patches.len() / self.columns - 1);
            let last_column = (column + usize::from(changes.last_column)).min(self.columns - 1);
            for near_row in row.saturating_sub(changes.first_row.into())..=last_row {
                for near_column in column.saturating_sub(changes.first_column.into())..=last_column {
                    patches[near_row * self.columns + near_column].is_awake = true;
                }
            }
        }
        self.awake = patches.iter().filter(|patch| patch.is_awake).count();
    }

    /// Marks each patch in view as awake or asleep.
    pub(super) fn mark(&self, canvas: &mut Canvas) {
        let Some(seen) = canvas.cells().intersection(self.area) else { return };
        let first = self.patch_at(seen.left, seen.top);
        let last = self.patch_at(seen.right - 1, seen.bottom - 1);
        for row in first / self.columns..=last / self.columns {
            for column in first % self.columns..=last % self.columns {
                let left = self.area.left + (column * WIDTH) as i64;
                let top = self.area.top + (row * HEIGHT) as i64;
                let right = self.area.right.min(left + WIDTH as i64);
                let bottom = self.area.bottom.min(top + HEIGHT as i64);
                let is_awake = self.patches[row * self.columns + column].is_awake;
                let kind = if is_awake { MarkKind::Awake } else { MarkKind::Asleep };
                canvas.mark(Area { left, top, right, bottom }, kind);
            }
        }
    }
}

/// A patch in the kernel's space, with this many rows: whole bands.
#[derive(Clone, Copy)]
struct PatchShape(usize);

impl PlaneShape<BLOCKS> for PatchShape {
    fn step<'a>(self, cells: &'a BitPlane<BLOCKS>, next: &'a mut BitPlane<BLOCKS>) -> impl KernelTask<Output = ()> {
        let next = &mut bytemuck::cast_slice_mut(next)[STRIDE..][..self.0 * STRIDE];
        StepRows { cells: bytemuck::cast_slice(cells), next, masks: &[u64::MAX; STRIDE], is_odd: false }
    }
}

/// Steps the awake patches of one row of them. `board` starts one row of cells above `next`.
struct StepPatches<'a> {
    board: BoardRows<'a>,
    next: &'a mut [u64],
    patches: &'a mut [PatchState],
    kernel: &'a mut PlaneKernel<BLOCKS>,
}

impl VectorTask for StepPatches<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { board: BoardRows { cells, masks, pitch }, next, patches, kernel } = self;
        let height = next.len() / pitch;
        for column in 0..patches.len() {
            if !patches[column].is_awake {
                continue;
            }
            // The word before the patch, in a row of the first plane.
            let padding = column * VECTOR_WORDS;
            for plane in 0..kernel.planes.len() {
                copy_in::<V>(&cells[plane * masks.len() + padding..], pitch, height, &mut kernel.planes[plane]);
            }
            kernel.advance(PatchShape(height.next_multiple_of(BAND)), 1);

            let mask = load::<V>(masks, padding + 1);
            let [mut first, mut any, mut last] = [V::splat(0); 3];
            for plane in 0..kernel.planes.len() {
                let stepped: &[u64] = bytemuck::cast_slice(&kernel.planes[plane]);
                let next = &mut next[plane * masks.len() + padding + 1..];
                first = first.or(replace(next, load::<V>(stepped, STRIDE + 1).and(mask)));
                let mut changes = V::splat(0);
                for row in 1..height {
                    changes = replace(&mut next[row * pitch..], load::<V>(stepped, (row + 1) * STRIDE + 1).and(mask));
                    any = any.or(changes);
                }
                last = last.or(changes);
            }
            any = any.or(first);
            let words = any.words();
            patches[column].changes = PatchChanges {
                anywhere: !any.is_zero(),
                first_row: !first.is_zero(),
                last_row: !last.is_zero(),
                first_column: words[0] & 1 == 1,
                last_column: words[VECTOR_WORDS - 1] >> 63 == 1,
            };
        }
    }
}

/// Copies one plane of a patch, with the cells around it. `cells` starts at the word before it, one row above.
#[inline(always)]
fn copy_in<V: Lanes>(cells: &[u64], pitch: usize, height: usize, plane: &mut BitPlane<BLOCKS>) {
    let words: &mut [u64] = bytemuck::cast_slice_mut(plane);
    // A word of padding has the cell to the left of its own row, and the one to the right of the row before.
    let mut right_cell = 0;
    for row in 0..height + 2 {
        let source = &cells[row * pitch..][..STRIDE + 1];
        let target = &mut words[row * STRIDE..][..STRIDE];
        target[0] = source[0] & 1 << 63 | right_cell;
        target[1..].copy_from_slice(&load::<V>(source, 1).words());
        right_cell = source[STRIDE] & 1;
    }
    words[(height + 2) * STRIDE] = right_cell;
}

/// Writes `cells` over the first words of `row`, and returns the cells that changed.
#[inline(always)]
fn replace<V: Lanes>(row: &mut [u64], cells: V) -> V {
    let changes = cells.xor(load(row, 0));
    row[..VECTOR_WORDS].copy_from_slice(&cells.words());
    changes
}
