//! Rules that add states to a two-state rule, stepped as bit planes.
//!
//! The first plane has the live cells, which the two-state [`Kernel`] steps. The others have the bits of one less than
//! each cell's state, as in a pattern. After each generation of the base rule, a few gates for each plane age the
//! cells, or lay their trail.
//!
//! ```text
//! state         0  1  2  3  4  5  6
//! live          .  1  .  .  .  .  .    in Generations and Investigator
//!               .  1  .  1  .  1  .    in History and Super
//! second plane  .  .  1  .  1  .  1
//! third         .  .  .  1  1  .  .
//! fourth        .  .  .  .  .  1  1
//! ```

mod generations;
mod history;
mod investigator;
mod layout;
mod neighbors;
mod states;
mod super_rule;

pub(crate) use layout::PlaneLayout;
pub(crate) use neighbors::{BitPlane, PlaneShape, WindowShape};

use super::lanes::{Block, Lanes};
use super::simd::Simd;
use super::task::VectorTask;
use super::two_state::Kernel;
use layout::StateRule;
use neighbors::{Neighbors, Spread};

/// A rule compiled for this processor, with a piece of the grid to work on. Each thread needs its own clone.
#[derive(Clone)]
pub(crate) struct PlaneKernel<const N: usize> {
    /// The two-state rule, which is all that there is to a layout of one plane.
    pub base: Kernel,
    /// The cells that [`Self::advance`] steps.
    pub planes: Vec<BitPlane<N>>,
    layout: PlaneLayout,
    scratch: Vec<BitPlane<N>>,
}

impl<const N: usize> PlaneKernel<N> {
    pub(crate) fn new(layout: PlaneLayout, simd: Simd) -> Self {
        let scratch_planes = match layout.rule {
            StateRule::None => 0,
            StateRule::Generations { .. } => 1,
            StateRule::History { .. } => history::SCRATCH_PLANES,
            StateRule::Super => super_rule::SCRATCH_PLANES,
            StateRule::Investigator => investigator::SCRATCH_PLANES,
        };
        let blank = [Block::default(); N];
        Self {
            base: Kernel::new(layout.transition, simd),
            planes: vec![blank; layout.planes()],
            layout,
            scratch: vec![blank; scratch_planes],
        }
    }

    pub(crate) fn simd(&self) -> Simd {
        self.base.simd
    }

    /// Steps [`Self::planes`], which must be more than one. Each generation leaves one more ring of cells around the
    /// edge of `shape` unspecified.
    pub(crate) fn advance(&mut self, shape: impl PlaneShape<N>, generations: u32) {
        self.simd().run_vectors(AdvancePlanes { kernel: self, shape, generations });
    }
}

struct AdvancePlanes<'a, S, const N: usize> {
    kernel: &'a mut PlaneKernel<N>,
    shape: S,
    generations: u32,
}

impl<S: PlaneShape<N>, const N: usize> VectorTask for AdvancePlanes<'_, S, N> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { kernel: PlaneKernel { base, planes, layout, scratch }, shape, generations } = self;
        let neighbors = &mut Neighbors { base, spread: Spread(layout.neighborhood), shape };
        match layout.rule {
            StateRule::None => unreachable!("one plane is stepped by the base rule alone"),
            StateRule::Generations { last_age } => {
                generations::advance::<V, S, N>(neighbors, planes, &mut scratch[0], last_age, generations);
            }
            StateRule::Super if super_rule::has_own_states::<V, N>(planes) => {
                super_rule::advance::<V, S, N>(neighbors, planes, scratch, generations);
            }
            // History is Super's first seven states.
            StateRule::History { .. } | StateRule::Super => {
                history::advance::<V, S, N>(neighbors, planes, scratch, generations);
            }
            StateRule::Investigator => investigator::advance::<V, S, N>(neighbors, planes, scratch, generations),
        }
    }
}
