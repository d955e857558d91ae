//! Investigator. It follows `MarkedRule::next_state`.

use super::neighbors::{BitPlane, Neighbors, PlaneShape, is_blank};
use super::states::{STATE_PLANES, StateVector};
use crate::kernel::lanes::Lanes;

type InvestigatorVector<V> = StateVector<V, false>;

/// The states that swap with the one above them in each generation.
const SWAPPING: [u8; 4] = [6, 10, 12, 19];
/// Five sets of cells, and six planes that say what they and the live cells mean to their neighbours.
pub(super) const SCRATCH_PLANES: usize = 11;

#[inline(always)]
pub(super) fn advance<V: Lanes, S: PlaneShape<N>, const N: usize>(
    neighbors: &mut Neighbors<'_, S>,
    planes: &mut [BitPlane<N>],
    scratch: &mut [BitPlane<N>],
    generations: u32,
) {
    let planes = &mut planes[..STATE_PLANES];
    let mut is_two_state = true;
    for plane in &planes[1..] {
        is_two_state &= is_blank::<V, N>(plane);
    }
    for _ in 0..generations {
        if is_two_state {
            neighbors.find_lives(&planes[0], &mut scratch[0]);
            planes[0] = scratch[0];
        } else {
            step::<V, S, N>(neighbors, planes, scratch);
        }
    }
}

#[inline(always)]
fn step<V: Lanes, S: PlaneShape<N>, const N: usize>(
    neighbors: &mut Neighbors<'_, S>,
    planes: &mut [BitPlane<N>],
    scratch: &mut [BitPlane<N>],
) {
    let (sets, effects) = scratch.split_at_mut(5);
    let (
        [counted_by_dead, counted_by_live, killing, forcing_birth, passive],
        [is_born, survives, beside_killing, beside_forcing, beside_passive, beside_alive],
    ) = (sets, effects)
    else {
        unreachable!("the kernel has scratch space for its rule")
    };
    for block in 0..N {
        let cells = InvestigatorVector::<V>::load(planes, block);
        let counted = cells.alive().or(cells.is_any([2, 4, 6, 8, 10, 12, 15, 16]));
        counted_by_dead[block].0 = counted.or(cells.is_any([17, 19])).words();
        counted_by_live[block].0 = counted.or(cells.is_any([18, 20])).words();
        killing[block].0 = cells.is_any([2, 3, 6, 7, 14, 16]).words();
        forcing_birth[block].0 = cells.is_any([8, 9, 12, 13, 14]).words();
        passive[block].0 = cells.is_any([15, 16]).words();
    }
    neighbors.find_lives(counted_by_dead, is_born);
    neighbors.find_lives(counted_by_live, survives);
    neighbors.find_beside(killing, beside_killing);
    neighbors.find_beside(forcing_birth, beside_forcing);
    neighbors.find_beside(passive, beside_passive);
    neighbors.find_beside(&planes[0], beside_alive);

    for block in 0..N {
        let cells = InvestigatorVector::<V>::load(planes, block);
        let mut next = cells;
        for index in 0..SWAPPING.len() {
            let state = SWAPPING[index];
            next.change(cells.is_any([state, state + 1]), state, state + 1);
        }
        let stays_dead = V::load(&beside_passive[block].0).without(V::load(&beside_alive[block].0));
        let is_born = V::load(&is_born[block].0).without(stays_dead).or(V::load(&beside_forcing[block].0));
        let survives = V::load(&survives[block].0).without(V::load(&beside_killing[block].0));
        next.0[0] = cells.is(0).and(is_born).or(cells.alive().and(survives));
        next.store(planes, block);
    }
}
