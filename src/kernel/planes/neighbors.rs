//! The two things that a rule on bit planes asks about a cell's neighbours: what the base rule makes of them, and
//! whether any is in some set.

use crate::kernel::gates::Gates;
use crate::kernel::lanes::{Block, Lanes};
use crate::kernel::logic::{Digest, Logic};
use crate::kernel::pairwise::Pairwise;
use crate::kernel::task::KernelTask;
use crate::kernel::two_state::Kernel;
use crate::rule::Neighborhood;

/// One bit of each cell in a piece of the grid.
pub(crate) type BitPlane<const N: usize> = [Block; N];

/// Where the cells of a [`BitPlane`] lie. Only the steps that look at neighbours need to know.
pub(crate) trait PlaneShape<const N: usize>: Copy {
    /// A task that writes the generation after `cells` to `next`.
    fn step<'a>(self, cells: &'a BitPlane<N>, next: &'a mut BitPlane<N>) -> impl KernelTask<Output = ()>;
}

/// The 64x64 cells of a [`window`](crate::kernel::window).
#[derive(Clone, Copy)]
pub(crate) struct WindowShape;

impl PlaneShape<8> for WindowShape {
    fn step<'a>(self, cells: &'a BitPlane<8>, next: &'a mut BitPlane<8>) -> impl KernelTask<Output = ()> {
        StepWindow { cells, next }
    }
}

struct StepWindow<'a> {
    cells: &'a BitPlane<8>,
    next: &'a mut BitPlane<8>,
}

impl KernelTask for StepWindow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        *self.next = V::to_blocks(logic.advance(V::from_blocks(self.cells), 1, false));
    }
}

/// Its methods stay out of line, so that each base rule is compiled once, and not once for each rule built on it.
pub(super) struct Neighbors<'a, S> {
    pub base: &'a mut Kernel,
    pub spread: Spread,
    pub shape: S,
}

impl<S> Neighbors<'_, S> {
    /// Finds the cells that live under the base rule, if `alive` are its live cells.
    #[inline(never)]
    pub(super) fn find_lives<const N: usize>(&mut self, alive: &BitPlane<N>, lives: &mut BitPlane<N>)
    where
        S: PlaneShape<N>,
    {
        self.base.run(self.shape.step(alive, lives));
    }

    /// Finds `cells` and all that have one of them as a neighbour.
    #[inline(never)]
    pub(super) fn find_beside<const N: usize>(&mut self, cells: &BitPlane<N>, beside: &mut BitPlane<N>)
    where
        S: PlaneShape<N>,
    {
        self.base.simd.run(self.shape.step(cells, beside), &mut self.spread);
    }
}

/// The two-state rule in which every live cell survives, and any live neighbour gives birth.
pub(super) struct Spread(pub Neighborhood);

impl Pairwise for Spread {
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        [west.or(center), center, center.or(east)]
    }

    #[inline(always)]
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], _is_odd: bool) -> [G; 2] {
        let mut next = [G::splat(0); 2];
        for half in 0..2 {
            let [above, middle, below] = [rows[half], rows[half + 1], rows[half + 2]];
            let outer = match self.0 {
                Neighborhood::Moore => above[0].or(above[2]).or(below[0].or(below[2])),
                Neighborhood::Hexagonal => above[0].or(below[2]),
                Neighborhood::VonNeumann => above[1].or(below[1]),
            };
            next[half] = outer.or(middle[0].or(middle[2]));
        }
        next
    }
}

#[inline(always)]
pub(super) fn is_blank<V: Lanes, const N: usize>(plane: &BitPlane<N>) -> bool {
    let mut any = V::splat(0);
    for block in plane {
        any = any.or(V::load(&block.0));
    }
    any.is_zero()
}
