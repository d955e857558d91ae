//! Rules that step two rows together, sharing what both need to know about the two.

use super::gates::Gates;
use super::lanes::{Block, Lanes, Slide};
use super::logic::{Digest, Logic, MOST_WINDOWS};
use super::strip::{self, STRIP_ROWS, Strip};
use super::window;

pub(super) trait Pairwise {
    /// By default the two bits of each cell's sum with its left and right neighbours, and the cells themselves.
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        [west.parity(east, center), west.majority(east, center), center]
    }

    /// The next generation of the middle two of four consecutive rows.
    fn next_pair<G: Gates>(&self, rows: [Digest<G>; 4], is_odd: bool) -> [G; 2];
}

impl<P: Pairwise> Logic for P {
    #[inline(always)]
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G> {
        <P as Pairwise>::digest(west, center, east)
    }

    #[inline(always)]
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], is_odd: bool) -> [V; 8] {
        let mut next = [V::splat(0); 8];
        for pair in 0..4 {
            let row = 2 * pair;
            [next[row], next[row + 1]] =
                self.next_pair([rows[row], rows[row + 1], rows[row + 2], rows[row + 3]], is_odd);
        }
        next
    }

    #[inline(always)]
    fn advance<V: Lanes>(&mut self, cells: [V; 8], generations: u32, is_odd: bool) -> [V; 8] {
        let mut column = V::to_column(cells);
        self.advance_column::<V>(&mut column, generations, is_odd);
        V::from_column(column)
    }

    #[inline(always)]
    fn advance_column<V: Lanes>(&mut self, column: &mut V::Column, generations: u32, is_odd: bool) {
        advance_rows(self, column.as_mut(), generations, is_odd);
    }

    #[inline(always)]
    fn advance_middles<V: Lanes>(
        &mut self,
        windows: &mut [[Block; 8]; MOST_WINDOWS],
        count: usize,
        generations: u32,
        is_odd: bool,
    ) {
        let lanes = V::Register::LANES;
        let mut done = 0;
        // Side by side, windows take three quarters of the time, so that pays if more than that share of lanes is used.
        while 4 * count > 4 * done + 3 * lanes {
            advance_side_by_side::<V::Register, P>(self, &mut windows[done..done + lanes], generations, is_odd);
            done += lanes;
        }
        for window in &mut windows[done.min(count)..count] {
            *window = V::to_blocks(self.advance(V::from_blocks(window), generations, is_odd));
        }
    }

    #[inline(always)]
    fn advance_strip<V: Lanes>(
        &mut self,
        cells: &Strip,
        next: &mut Strip,
        bands: usize,
        generations: u32,
        is_odd: bool,
    ) {
        let blank = V::Register::splat(0);
        let lanes = V::Register::LANES;
        // The length of an array cannot yet be computed from a type's constant.
        let room: &mut [V::Register] = match lanes {
            8 => &mut [blank; STRIP_ROWS / 8],
            4 => &mut [blank; STRIP_ROWS / 4],
            _ => &mut [blank; STRIP_ROWS / 2],
        };
        let rows = &mut room[..(8 * bands).div_ceil(2 * lanes) * 2];
        strip::load_rows(cells, rows);
        advance_rows(self, rows, generations, is_odd);
        strip::store_rows(rows, next);
    }
}

/// Steps registers in which each lane has a length of rows, and goes on where the lane before it ends.
#[inline(always)]
fn advance_rows<R: Slide, P: Pairwise>(rule: &P, rows: &mut [R], generations: u32, is_odd: bool) {
    for generation in 0..generations {
        let first = window::digest::<_, P>(rows[0]);
        let last = window::digest::<_, P>(rows[rows.len() - 1]);
        step_rows(rule, rows, window::outer_rows(first, last), is_odd ^ (generation % 2 == 1));
    }
}

/// Steps the middles of a window in each lane. Each generation then takes only the rows that can still affect them.
#[inline(always)]
fn advance_side_by_side<R: Slide, P: Pairwise>(rule: &P, windows: &mut [[Block; 8]], generations: u32, is_odd: bool) {
    const WINDOW_PAIRS: usize = 32;
    let pairs: &mut [[u64; 2]] = bytemuck::cast_slice_mut(windows);
    let pairs = &mut pairs[..R::LANES * WINDOW_PAIRS];
    let mut rows = [R::splat(0); 64];
    // A pair is two adjacent lanes of one of the window's vectors, and so two rows that are eight apart.
    for vector in 0..8 {
        for pair in 0..4 {
            let row = 16 * pair + vector;
            [rows[row], rows[row + 8]] = R::load_pairs(&pairs[4 * vector + pair..], WINDOW_PAIRS);
        }
    }
    for generation in 0..generations {
        let margin = (generations - 1 - generation) as usize % 16;
        let outer = [window::digest::<_, P>(rows[15 - margin]), window::digest::<_, P>(rows[48 + margin])];
        step_rows(rule, &mut rows[16 - margin..48 + margin], outer, is_odd ^ (generation % 2 == 1));
    }
    for vector in 0..8 {
        for pair in 1..3 {
            let row = 16 * pair + vector;
            R::store_pairs([rows[row], rows[row + 8]], &mut pairs[4 * vector + pair..], WINDOW_PAIRS);
        }
    }
}

/// One generation of an even number of rows, between two others. Each row is digested just before its use, so that the
/// live values fit in AVX2's sixteen registers.
#[inline(always)]
fn step_rows<G: Gates, P: Pairwise>(rule: &P, rows: &mut [G], [mut above, after_last]: [Digest<G>; 2], is_odd: bool) {
    let (pairs, _) = rows.as_chunks_mut::<2>();
    let last_pair = pairs.len() - 1;
    let mut upper = window::digest::<_, P>(pairs[0][0]);
    for pair in 0..last_pair {
        let lower = window::digest::<_, P>(pairs[pair][1]);
        let below = window::digest::<_, P>(pairs[pair + 1][0]);
        pairs[pair] = rule.next_pair([above, upper, lower, below], is_odd);
        above = lower;
        upper = below;
    }
    let last = window::digest::<_, P>(pairs[last_pair][1]);
    pairs[last_pair] = rule.next_pair([above, upper, last, after_last], is_odd);
}
