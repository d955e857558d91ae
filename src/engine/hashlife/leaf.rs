//! HashLife's 32x32 leaves, and the base case that steps four of them.

use crate::engine::node_store::LeafCells;
use crate::kernel::{KernelTask, Lanes, Logic};
use crate::pattern::Leaf;

/// 32x32 cells. Row `8l + v` is at `[v][l]`, so that four squares load as one window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct LeafSquare([[u32; 4]; 8]);

impl LeafSquare {
    pub(super) const LEVEL: u32 = 5;
    pub(super) const EMPTY: Self = Self([[0; 4]; 8]);

    pub(super) fn from_quadrants(quadrants: [&Leaf; 4]) -> Self {
        let [nw, ne, sw, se] = quadrants;
        let mut square = Self::EMPTY;
        for y in 0..16 {
            square.0[y % 8][y / 8] = u32::from(nw.0[y]) | u32::from(ne.0[y]) << 16;
            square.0[y % 8][y / 8 + 2] = u32::from(sw.0[y]) | u32::from(se.0[y]) << 16;
        }
        square
    }

    #[inline]
    pub(super) fn quadrant(&self, quadrant: usize) -> Leaf {
        let first_lane = quadrant / 2 * 2;
        let first_column = quadrant % 2 * 16;
        Leaf(std::array::from_fn(|y| (self.0[y % 8][first_lane + y / 8] >> first_column) as u16))
    }

    /// The cells in the middle of four squares.
    #[inline(always)]
    pub(super) fn center([nw, ne, sw, se]: [&Self; 4]) -> Self {
        let mut center = Self::EMPTY;
        for (v, rows) in center.0.iter_mut().enumerate() {
            let west = [nw.0[v][2], nw.0[v][3], sw.0[v][0], sw.0[v][1]];
            let east = [ne.0[v][2], ne.0[v][3], se.0[v][0], se.0[v][1]];
            for lane in 0..4 {
                rows[lane] = west[lane] >> 16 | east[lane] << 16;
            }
        }
        center
    }

    pub(super) fn population(&self) -> u32 {
        self.word_pairs().as_flattened().iter().map(|word| word.count_ones()).sum()
    }
}

impl LeafCells for LeafSquare {
    #[inline(always)]
    fn word_pairs(&self) -> &[[u64; 2]] {
        bytemuck::cast_ref::<Self, [[u64; 2]; 8]>(self)
    }
}

/// Puts in `result` the middle of four squares, up to 16 generations later.
pub(super) struct BaseCase<'a> {
    pub quadrants: [&'a LeafSquare; 4],
    pub generations: u32,
    pub is_odd: bool,
    pub result: &'a mut LeafSquare,
}

impl KernelTask for BaseCase<'_> {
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
