//! Generations: the planes after the first count how long each cell has been dying.

use super::neighbors::{BitPlane, Neighbors, PlaneShape};
use crate::kernel::lanes::Lanes;

#[inline(always)]
pub(super) fn advance<V: Lanes, S: PlaneShape<N>, const N: usize>(
    neighbors: &mut Neighbors<'_, S>,
    planes: &mut [BitPlane<N>],
    lives: &mut BitPlane<N>,
    last_age: u8,
    generations: u32,
) {
    for _ in 0..generations {
        neighbors.find_lives(&planes[0], lives);
        // With the number of bits fixed, a cell's age stays in registers.
        match planes.len() - 1 {
            1 => age_cells::<V, N, 1>(planes, lives, last_age),
            2 => age_cells::<V, N, 2>(planes, lives, last_age),
            3 => age_cells::<V, N, 3>(planes, lives, last_age),
            4 => age_cells::<V, N, 4>(planes, lives, last_age),
            5 => age_cells::<V, N, 5>(planes, lives, last_age),
            6 => age_cells::<V, N, 6>(planes, lives, last_age),
            7 => age_cells::<V, N, 7>(planes, lives, last_age),
            _ => age_cells::<V, N, 8>(planes, lives, last_age),
        }
    }
}

#[inline(always)]
fn age_cells<V: Lanes, const N: usize, const BITS: usize>(
    planes: &mut [BitPlane<N>],
    lives: &BitPlane<N>,
    last_age: u8,
) {
    let (live_plane, age_planes) = planes[..=BITS].split_at_mut(1);
    for block in 0..N {
        let mut age = [V::splat(0); BITS];
        let mut is_dying = V::splat(0);
        // No age is above the last, so only the last has all of its ones. The top bit is always among them.
        let mut is_last = V::load(&age_planes[BITS - 1][block].0);
        for bit in 0..BITS {
            age[bit] = V::load(&age_planes[bit][block].0);
            is_dying = is_dying.or(age[bit]);
            if bit < BITS - 1 {
                is_last = is_last.and(age[bit].or(V::splat(u64::from(last_age >> bit & 1).wrapping_sub(1))));
            }
        }

        let alive = V::load(&live_plane[0][block].0);
        let lives = V::load(&lives[block].0);
        live_plane[0][block].0 = lives.without(is_dying).words();
        let mut carry = is_dying.or(alive.without(lives));
        for bit in 0..BITS {
            age_planes[bit][block].0 = age[bit].xor(carry).without(is_last).words();
            carry = carry.and(age[bit]);
        }
    }
}
