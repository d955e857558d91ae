//! HashLife's 32x32 leaves, and the base case that steps four of them.

use crate::kernel::{Lanes, Logic, Task};
use crate::pattern::Leaf;

/// 32x32 cells. Row `8l + v` is at `[v][l]`, so that four squares load as one window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Square([[u32; 4]; 8]);

impl Square {
    pub(super) const LEVEL: u32 = 5;
    pub(super) const EMPTY: Self = Self([[0; 4]; 8]);

    pub(super) fn from_quadrants(quadrants: [&Leaf; 4]) -> Self {
        let row = |y: usize| {
            u32::from(quadrants[y / 16 * 2].0[y % 16]) | u32::from(quadrants[y / 16 * 2 + 1].0[y % 16]) << 16
        };
        Self(std::array::from_fn(|vector| std::array::from_fn(|lane| row(8 * lane + vector))))
    }

    #[inline]
    pub(super) fn quadrant(&self, quadrant: usize) -> Leaf {
        Leaf(std::array::from_fn(|y| (self.0[y % 8][quadrant / 2 * 2 + y / 8] >> (quadrant % 2 * 16)) as u16))
    }

    /// The cells in the middle of four squares.
    #[inline]
    pub(super) fn center([nw, ne, sw, se]: [&Self; 4]) -> Self {
        Self(std::array::from_fn(|v| {
            let west = [nw.0[v][2], nw.0[v][3], sw.0[v][0], sw.0[v][1]];
            let east = [ne.0[v][2], ne.0[v][3], se.0[v][0], se.0[v][1]];
            std::array::from_fn(|lane| west[lane] >> 16 | east[lane] << 16)
        }))
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[u64; 16] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    pub(super) fn population(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }
}

/// Puts in `result` the middle of four squares, up to 16 generations later.
pub(super) struct BaseCase<'a> {
    pub quadrants: [&'a Square; 4],
    pub generations: u32,
    pub is_odd: bool,
    pub result: &'a mut Square,
}

impl Task for BaseCase<'_> {
    type Output = ();

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let [nw, ne, sw, se] = self.quadrants;
        let mut cells = [V::splat(0); 8];
        for v in 0..8 {
            cells[v] = V::from_quarters([&nw.0[v], &ne.0[v], &sw.0[v], &se.0[v]]);
        }
        let cells = logic.advance(cells, self.generations, self.is_odd);
        for v in 0..8 {
            self.result.0[v] = cells[v].middle();
        }
    }
}
