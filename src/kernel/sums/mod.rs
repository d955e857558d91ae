//! Stepping range rules on cells that have a byte each, by running sums.
//!
//! `square` sums the Moore neighbourhood, `taps` every other, and `outcome` turns sums into states. Sums wrap around, in
//! the narrowest word that tells them all apart: for the square that is 8 bits to range 7, and 16 bits to range 127.

mod outcome;
mod overwrite;
mod patch;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", browser))]
pub(super) mod registers;
mod square;
mod taps;
#[cfg(test)]
mod tests;
pub(super) mod vector;
mod weights;

pub(crate) use overwrite::Overwrite;
pub(crate) use patch::{Patch, RowBuffer};

use super::simd::Simd;
#[cfg(target_arch = "x86_64")]
use super::x86::{sums_avx2, sums_avx512};
use crate::rule::range::RangeRule;
use outcome::{Outcomes, SumSet};
use taps::{TAP_MARGIN, TapPlan};
use vector::{CellVector, PlainSums, SumTask, SumVector};
use weights::WeightSquare;

/// Runs an inner loop in the vectors of an instruction set.
#[inline]
pub(crate) fn run_task<T: SumTask>(simd: Simd, task: T) -> T::Output {
    match simd {
        #[cfg(not(browser))]
        Simd::Portable => task.run::<PlainSums<u8>>(),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2(proof) => sums_avx2::run(proof, task),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512(proof) => sums_avx512::run(proof, task),
        #[cfg(target_arch = "aarch64")]
        Simd::Neon => super::neon::run_sums(task),
        #[cfg(browser)]
        Simd::Simd128 => super::simd128::run_sums(task),
    }
}

/// Finds how many cells a vector has.
struct StripWidth;

impl SumTask for StripWidth {
    type Output = usize;

    #[inline(always)]
    fn run<C: CellVector>(self) -> usize {
        C::CELLS
    }
}

/// A range rule compiled for this processor.
pub(crate) struct SumKernel {
    simd: Simd,
    strip_cells: usize,
    reach: usize,
    spread: usize,
    /// 1, 2 or 4.
    word_bytes: usize,
    /// `None` for the whole square.
    taps: Option<TapPlan>,
    /// For even and for odd generations.
    phases: [Outcomes; 2],
}

impl SumKernel {
    pub(crate) fn new(rule: &RangeRule, simd: Simd) -> Self {
        let square = WeightSquare::new(rule);
        let sums = square.sums();
        let word_bytes = match sums.end() - sums.start() + 1 {
            ..0x100 => 1,
            0x100..0x1_0000 => 2,
            _ => 4,
        };
        let state_values = rule.definition.state_values.as_ref().map(|values| {
            Box::new(std::array::from_fn(|state| values.get(state).map_or(0, |value| value.wrapping_sub(values[0]))))
        });
        let is_square = square.is_all_ones() && state_values.is_none();
        let phases = rule.phases();
        Self {
            simd,
            strip_cells: run_task(simd, StripWidth),
            reach: square.reach,
            spread: square.spread(&phases[0].birth).max(square.spread(&phases[1].birth)),
            word_bytes,
            taps: (!is_square).then(|| TapPlan::new(&square, rule.is_triangular(), state_values)),
            phases: phases.map(|phase| Outcomes {
                birth: SumSet::new(&phase.birth, sums.clone()),
                survival: SumSet::new(&phase.survival.moved(square.extra_center.into()), sums.clone()),
                states: rule.states,
            }),
        }
    }

    /// How far outside the rectangle around the occupied cells one can be born.
    pub(crate) fn spread(&self) -> usize {
        self.spread
    }

    /// How far the window must reach beyond the patch. With `None` it need only hold the occupied cells in range.
    pub(crate) fn margin(&self) -> Option<usize> {
        self.taps.as_ref().map(|_| self.reach + TAP_MARGIN)
    }

    /// The distance between the rows of a window.
    #[inline]
    pub(crate) fn window_stride(&self, width: usize) -> usize {
        // Totals along a diagonal are taken a vector at a time, so a row must be longer than one.
        let least = if self.taps.is_some() { self.strip_cells + 1 } else { 1 };
        // A strip's width is a power of two, and this is too hot for a division.
        Patch::stride_for((width.max(least) + self.strip_cells - 1) & !(self.strip_cells - 1))
    }

    /// Roughly how many vector instructions 32 cells of a patch take, and how many 32 cells of its window.
    pub(crate) fn costs(&self) -> (usize, usize) {
        let (taps, table) = self.taps.as_ref().map_or((2, 4), |taps| (taps.tap_count(), taps.table_cost()));
        let runs = self.phases[0].birth.run_count() + self.phases[0].survival.run_count();
        (4 * (taps + runs.min(256)) * self.word_bytes, 4 * table * self.word_bytes)
    }

    /// The most scratch memory for a patch of this side in a window of this size.
    pub(crate) fn scratch_bytes(&self, side: usize, window_cells: usize) -> usize {
        match self.taps {
            Some(_) => window_cells * self.word_bytes,
            None => square::scratch_bytes(side, self.reach, self.word_bytes),
        }
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        let runs: usize = self.phases.iter().map(|phase| phase.birth.run_count() + phase.survival.run_count()).sum();
        8 * runs + 4 * self.taps.as_ref().map_or(0, TapPlan::tap_count)
    }

    /// Puts the patch's next generation in `results`, whose rows are [`Patch::result_stride`] apart.
    pub(crate) fn step(&self, patch: Patch<'_>, scratch: &mut RowBuffer, results: &mut [u8]) {
        if self.phases[usize::from(patch.is_odd)].is_simple() {
            run_task(self.simd, SumStep::<true> { kernel: self, patch, scratch, results });
        } else {
            run_task(self.simd, SumStep::<false> { kernel: self, patch, scratch, results });
        }
    }
}

struct SumStep<'a, const IS_SIMPLE: bool> {
    kernel: &'a SumKernel,
    patch: Patch<'a>,
    scratch: &'a mut RowBuffer,
    results: &'a mut [u8],
}

impl<const IS_SIMPLE: bool> SumStep<'_, IS_SIMPLE> {
    #[inline(always)]
    fn run_with<S: SumVector>(self) {
        let Self { kernel, patch, scratch, results } = self;
        let outcomes = &kernel.phases[usize::from(patch.is_odd)];
        match &kernel.taps {
            Some(taps) => taps.step::<S, IS_SIMPLE>(patch, outcomes, scratch, results),
            None => square::step::<S, IS_SIMPLE>(patch, kernel.reach, outcomes, scratch, results),
        }
    }
}

impl<const IS_SIMPLE: bool> SumTask for SumStep<'_, IS_SIMPLE> {
    type Output = ();

    #[inline(always)]
    fn run<C: CellVector>(self) {
        match self.kernel.word_bytes {
            1 => self.run_with::<C>(),
            2 => self.run_with::<C::Sums16>(),
            _ => self.run_with::<C::Sums32>(),
        }
    }
}
