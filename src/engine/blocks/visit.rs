//! A visit to a block: gathering the cells around it, stepping them, and writing the results back.

use super::field::BlockField;
use super::image::{GridImage, find_images};
use super::sheet::{Sheet, enclosing};
use super::stepper::BlockStepper;
use crate::base::geometry::Area;
use crate::kernel::Simd;
use crate::kernel::sums::{self, Overwrite, Patch, RowBuffer};

/// The work on one block. It holds the sheet that it writes, so threads share only what they read.
pub(super) struct BlockVisit {
    pub block: u32,
    /// The cells that may come out unlike the generation in `sheet`.
    pub due: Area,
    pub sheet: Sheet,
    /// Afterwards, around the cells that did.
    pub changed: Option<Area>,
}

/// What all the visits of a generation read.
#[derive(Clone, Copy)]
pub(super) struct VisitContext<'a> {
    pub field: &'a BlockField,
    pub stepper: &'a BlockStepper,
    pub simd: Simd,
    pub is_odd: bool,
}

/// One thread's scratch memory.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct BlockWorker {
    images: Vec<GridImage>,
    pieces: Vec<WindowPiece>,
    window: RowBuffer,
    results: RowBuffer,
    scratch: RowBuffer,
}

/// The occupied part of a block, as far as one image shows it.
struct WindowPiece {
    block: u32,
    image: u32,
    cells: Area,
}

impl BlockWorker {
    pub(super) fn visit(&mut self, context: VisitContext<'_>, visit: &mut BlockVisit) {
        let VisitContext { field, stepper, simd, is_odd } = context;
        let sheet = &mut visit.sheet;
        let occupied = self.find_pieces(field, visit.due.grown(stepper.reach));
        // Far from the occupied cells the result is empty, so it need be written only where the sheet is not.
        let area = match stepper.spread {
            Some(spread) => {
                enclosing(occupied.and_then(|cells| cells.grown(spread).intersection(visit.due)), sheet.occupied)
            }
            None => Some(visit.due),
        };
        let Some(area) = area.and_then(|area| area.intersection(visit.due)) else { return };
        let window = match stepper.margin {
            Some(margin) => area.grown(margin),
            None => occupied
                .and_then(|cells| cells.intersection(area.grown(stepper.reach)))
                .map_or(area, |cells| cells.union(area)),
        };

        let stride = stepper.window_stride(window.width() as usize);
        let cells = self.window.scratch(Patch::length_for(stride, window.height() as usize));
        cells.fill(0);
        for piece in &self.pieces {
            copy_piece(
                &field.present[piece.block as usize],
                piece.cells,
                &self.images[piece.image as usize],
                window,
                stride,
                cells,
            );
        }
        let patch = Patch {
            window: cells,
            stride,
            left: (area.left - window.left) as usize,
            top: (area.top - window.top) as usize,
            width: area.width() as usize,
            height: area.height() as usize,
            is_odd,
            starts_flipped: stepper.is_flipped(area.left, area.top, field.grid),
        };
        let results = self.results.scratch(Patch::length_for(patch.result_stride(), patch.height));
        stepper.step(patch, &mut self.scratch, results);

        let overwrite = Overwrite {
            source: results,
            source_stride: patch.result_stride(),
            target_stride: sheet.stride(),
            target: sheet.cells_from_mut(area.left, area.top),
            area,
        };
        let findings = sums::run_task(simd, overwrite);
        visit.changed = findings.changed;
        let beyond = sheet.occupied.filter(|&old| old.union(area) != area);
        sheet.is_loose = beyond.is_some() && (sheet.is_loose || findings.changed.is_some());
        sheet.occupied = enclosing(beyond, findings.occupied);
    }

    /// Lists the pieces that are seen in `area`, and returns the least area around where they are seen.
    fn find_pieces(&mut self, field: &BlockField, area: Area) -> Option<Area> {
        find_images(field.grid, area, &mut self.images);
        self.pieces.clear();
        let mut occupied = None;
        for (number, image) in (0..).zip(&self.images) {
            let positions = field.positions(image.source);
            for row in positions.top..positions.bottom {
                for column in positions.left..positions.right {
                    if let Some(block) = field.find((column, row))
                        && let Some(cells) = field.present[block as usize].occupied
                        && let Some(cells) = cells.intersection(image.source)
                    {
                        self.pieces.push(WindowPiece { block, image: number, cells });
                        occupied = enclosing(occupied, Some(image.place_area(cells)));
                    }
                }
            }
        }
        occupied
    }
}

/// Copies the part of `piece` that `image` shows within `window`.
#[inline]
fn copy_piece(sheet: &Sheet, piece: Area, image: &GridImage, window: Area, stride: usize, cells: &mut [u8]) {
    let index = |x: i64, y: i64| (y - window.top) as usize * stride + (x - window.left) as usize;
    if !image.is_upright() {
        for y in piece.top..piece.bottom {
            for (x, &state) in (piece.left..piece.right).zip(sheet.cells_from(piece.left, y)) {
                let (x, y) = image.place(x, y);
                if window.contains(x, y) {
                    cells[index(x, y)] = state;
                }
            }
        }
        return;
    }
    let placed = image.place_area(piece);
    let Some(part) = placed.intersection(window) else { return };
    let source = sheet.cells_from(piece.left + part.left - placed.left, piece.top + part.top - placed.top);
    let rows = RowCopy {
        source,
        source_stride: sheet.stride(),
        target: &mut cells[index(part.left, part.top)..],
        target_stride: stride,
        height: part.height() as usize,
    };
    rows.copy(part.width() as usize);
}

struct RowCopy<'a> {
    source: &'a [u8],
    source_stride: usize,
    target: &'a mut [u8],
    target_stride: usize,
    height: usize,
}

impl RowCopy<'_> {
    /// Most rows are too short to be worth a call to `memcpy`, so they go as moves of a fixed size.
    fn copy(self, width: usize) {
        match width {
            1 => self.each_row(1, |source, target| target[0] = source[0]),
            2..4 => self.each_row(width, copy_both_ends::<2>),
            4..8 => self.each_row(width, copy_both_ends::<4>),
            8..16 => self.each_row(width, copy_both_ends::<8>),
            16..=32 => self.each_row(width, copy_both_ends::<16>),
            33..=64 => self.each_row(width, copy_both_ends::<32>),
            _ => self.each_row(width, |source, target| target.copy_from_slice(source)),
        }
    }

    /// Kept apart from its caller, whose many variables would crowd the loop's out of the registers.
    #[inline(never)]
    fn each_row(self, width: usize, copy: impl Fn(&[u8], &mut [u8])) {
        let sources = self.source.chunks_exact(self.source_stride);
        let targets = self.target[..self.height * self.target_stride].chunks_exact_mut(self.target_stride);
        for (source, target) in sources.zip(targets) {
            copy(&source[..width], &mut target[..width]);
        }
    }
}

/// Copies from `N` to twice `N` bytes.
#[inline(always)]
fn copy_both_ends<const N: usize>(source: &[u8], target: &mut [u8]) {
    let last = source.len() - N;
    target[..N].copy_from_slice(&source[..N]);
    target[last..].copy_from_slice(&source[last..]);
}
