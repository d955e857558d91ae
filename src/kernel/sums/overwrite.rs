//! Copying results over older cells, and noting what that changed.

use super::vector::{CellVector, SumTask, WIDEST_STRIP};
use crate::base::geometry::Area;

/// Copies a rectangle. Both slices start at its top left cell, and hold a whole stride for each of its rows.
pub(crate) struct Overwrite<'a> {
    pub source: &'a [u8],
    pub source_stride: usize,
    pub target: &'a mut [u8],
    pub target_stride: usize,
    /// Where the rectangle lies, in the coordinates that the findings are wanted in.
    pub area: Area,
}

/// Each is the least area around such cells, if there are any.
#[derive(Default)]
pub(crate) struct OverwriteFindings {
    pub changed: Option<Area>,
    pub occupied: Option<Area>,
}

impl SumTask for Overwrite<'_> {
    type Output = OverwriteFindings;

    #[inline(always)]
    fn run<C: CellVector>(self) -> OverwriteFindings {
        const BAND_ROWS: usize = u64::BITS as usize;
        const ONES_THEN_ZEROS: [[u8; WIDEST_STRIP]; 2] = [[u8::MAX; WIDEST_STRIP], [0; WIDEST_STRIP]];

        let Self { source, source_stride, target, target_stride, area } = self;
        let (width, height) = (area.width() as usize, area.height() as usize);
        let mut findings = OverwriteFindings::default();
        for first_row in (0..height).step_by(BAND_ROWS) {
            let end_row = height.min(first_row + BAND_ROWS);
            for x in (0..width).step_by(C::CELLS) {
                let is_inside = C::load(&ONES_THEN_ZEROS.as_flattened()[WIDEST_STRIP.saturating_sub(width - x)..]);
                let mut changed = StripTally::<C>::new();
                let mut occupied = StripTally::<C>::new();
                let sources = source[first_row * source_stride..end_row * source_stride].chunks_exact(source_stride);
                let targets = target[first_row * target_stride..].chunks_exact_mut(target_stride);
                for (source_row, target_row) in sources.zip(targets) {
                    let cells = &mut target_row[x..];
                    let old = C::load(cells);
                    let new = C::load(&source_row[x..]).and(is_inside);
                    let changes = old.and(is_inside).xor(new);
                    old.xor(changes).store(cells);
                    changed.add_row(changes);
                    occupied.add_row(new);
                }
                let (left, bottom) = (area.left + x as i64, area.top + end_row as i64);
                changed.extend(&mut findings.changed, left, bottom);
                occupied.extend(&mut findings.occupied, left, bottom);
            }
        }
        findings
    }
}

/// Which rows and columns of a strip have a byte that is not 0.
struct StripTally<C> {
    columns: C,
    /// The last row is in the lowest bit.
    rows: u64,
}

impl<C: CellVector> StripTally<C> {
    #[inline(always)]
    fn new() -> Self {
        Self { columns: C::splat(0), rows: 0 }
    }

    #[inline(always)]
    fn add_row(&mut self, bytes: C) {
        self.columns = self.columns.or(bytes);
        self.rows = 2 * self.rows + u64::from(!bytes.is_zero());
    }

    /// Makes `bounds` enclose those bytes, given two edges of the strip.
    #[inline(always)]
    fn extend(&self, bounds: &mut Option<Area>, left: i64, bottom: i64) {
        if self.rows == 0 {
            return;
        }
        let columns = self.columns.nonzero_bits();
        let area = Area {
            left: left + i64::from(columns.trailing_zeros()),
            top: bottom - i64::from(u64::BITS - self.rows.leading_zeros()),
            right: left + i64::from(u64::BITS - columns.leading_zeros()),
            bottom: bottom - i64::from(self.rows.trailing_zeros()),
        };
        *bounds = Some(bounds.map_or(area, |bounds| bounds.union(area)));
    }
}
