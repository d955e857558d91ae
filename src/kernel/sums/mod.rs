//! Stepping range rules on cells that have a byte each, by running sums.
//!
//! `square` sums the Moore neighbourhood, `taps` every other, and `outcome` turns sums into states. Sums wrap around, in
//! the narrowest word that tells them all apart: for the square that is 8 bits to range 7, and 16 bits to range 127.

mod outcome;
mod overwrite;
mod patch;
mod square;
mod taps;
pub(super) mod vector;
mod weights;

pub(crate) use overwrite::Overwrite;
pub(crate) use patch::{Patch, RowBuffer};

use super::simd::Simd;
#[cfg(target_arch = "x86_64")]
use super::x86::{HasAvx2, sums::run_sums};
use crate::rule::range::RangeRule;
use outcome::{Outcomes, SumSet};
use taps::{TAP_MARGIN, TapPlan};
use vector::{CellVector, PlainSums, SumTask, SumVector};
use weights::WeightSquare;

/// The instructions that sums use. A processor with AVX-512 uses AVX2.
#[derive(Clone, Copy)]
pub(crate) enum SumPath {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(HasAvx2),
}

impl SumPath {
    pub(crate) fn new(simd: Simd) -> Self {
        match simd {
            Simd::Portable => Self::Portable,
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2(_) | Simd::Avx512(_) => HasAvx2::detect().map_or(Self::Portable, Self::Avx2),
        }
    }

    #[inline]
    pub(crate) fn run<T: SumTask>(self, task: T) -> T::Output {
        match self {
            Self::Portable => task.run::<PlainSums<u8>>(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => run_sums(proof, task),
        }
    }
}

/// A range rule compiled for this processor.
pub(crate) struct SumKernel {
    path: SumPath,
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
            path: SumPath::new(simd),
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
            self.path.run(SumStep::<true> { kernel: self, patch, scratch, results });
        } else {
            self.path.run(SumStep::<false> { kernel: self, patch, scratch, results });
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
