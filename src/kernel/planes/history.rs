//! History. Each live state shares its upper bits with the dead state above it, so that a birth or a death mostly just
//! moves a cell between the first two planes.

use super::neighbors::{BitPlane, Neighbors, PlaneShape, is_blank};
use crate::kernel::lanes::Lanes;

pub(super) const SCRATCH_PLANES: usize = 2;

// The planes, by their states.
/// 1, 3 and 5.
const ALIVE: usize = 0;
/// 2, 4 and 6.
const DEAD: usize = 1;
/// 3 and 4.
const MARKED: usize = 2;
/// 5, and the walls in state 6.
const SPECIAL: usize = 3;

#[inline(always)]
pub(super) fn advance<V: Lanes, S: PlaneShape<N>, const N: usize>(
    neighbors: &mut Neighbors<'_, S>,
    planes: &mut [BitPlane<N>],
    scratch: &mut [BitPlane<N>],
    generations: u32,
) {
    if planes.len() <= SPECIAL || is_blank::<V, N>(&planes[SPECIAL]) {
        lay_trail::<V, S, N>(neighbors, planes, &mut scratch[0], generations);
    } else {
        advance_with_special_states::<V, S, N>(neighbors, planes, scratch, generations);
    }
}

#[inline(always)]
fn lay_trail<V: Lanes, S: PlaneShape<N>, const N: usize>(
    neighbors: &mut Neighbors<'_, S>,
    planes: &mut [BitPlane<N>],
    lives: &mut BitPlane<N>,
    generations: u32,
) {
    let planes = &mut planes[..=DEAD];
    for _ in 0..generations {
        neighbors.find_lives(&planes[ALIVE], lives);
        for block in 0..N {
            let occupied = V::load(&planes[ALIVE][block].0).or(V::load(&planes[DEAD][block].0));
            let lives = V::load(&lives[block].0);
            planes[ALIVE][block].0 = lives.words();
            planes[DEAD][block].0 = occupied.without(lives).words();
        }
    }
}

#[inline(always)]
fn advance_with_special_states<V: Lanes, S: PlaneShape<N>, const N: usize>(
    neighbors: &mut Neighbors<'_, S>,
    planes: &mut [BitPlane<N>],
    scratch: &mut [BitPlane<N>],
    generations: u32,
) {
    let planes = &mut planes[..=SPECIAL];
    let [lives, beside_wall, ..] = scratch else { unreachable!("the kernel has scratch space for its rule") };
    // Walls never change, so they are found once. `lives` is not in use yet.
    let walls = &mut *lives;
    for block in 0..N {
        walls[block].0 = V::load(&planes[SPECIAL][block].0).and(V::load(&planes[DEAD][block].0)).words();
    }
    neighbors.find_beside(walls, beside_wall);

    for _ in 0..generations {
        neighbors.find_lives(&planes[ALIVE], lives);
        for block in 0..N {
            let alive = V::load(&planes[ALIVE][block].0);
            let dead = V::load(&planes[DEAD][block].0);
            let special = V::load(&planes[SPECIAL][block].0);
            let cannot_live = special.and(dead).or(alive.and(V::load(&beside_wall[block].0)));
            let lives = V::load(&lives[block].0).without(cannot_live);
            let five_becomes_four = special.and(alive).without(lives);
            planes[ALIVE][block].0 = lives.words();
            planes[DEAD][block].0 = alive.or(dead).without(lives).words();
            planes[MARKED][block].0 = V::load(&planes[MARKED][block].0).or(five_becomes_four).words();
            planes[SPECIAL][block].0 = special.without(five_becomes_four).words();
        }
    }
}
