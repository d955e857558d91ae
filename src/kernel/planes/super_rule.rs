//! Super, where any of its states above 6 is near. It follows `MarkedRule::next_state`.

use super::neighbors::{BitPlane, Neighbors, PlaneShape, is_blank};
use super::states::{STATE_PLANES, StateVector};
use crate::kernel::lanes::{Block, Lanes};

type SuperVector<V> = StateVector<V, true>;

/// The live states that can pass to a newborn.
const COLORS: [u8; 9] = [9, 11, 13, 15, 17, 19, 21, 23, 25];
/// The states that matter to their neighbours. 5 acts as 1 does, and shares its plane.
const WATCHED: [u8; 17] = [1, 3, 6, 7, 9, 11, 13, 14, 15, 17, 18, 19, 20, 21, 22, 23, 25];
/// What the base rule says, and for each watched state its cells and those beside them.
pub(super) const SCRATCH_PLANES: usize = 1 + 2 * WATCHED.len();

/// Whether any cell is in a state that History lacks.
#[inline(always)]
pub(super) fn has_own_states<V: Lanes, const N: usize>(planes: &[BitPlane<N>]) -> bool {
    let mut found = V::splat(0);
    for block in 0..N {
        let [_, _, twos, fours, eights, sixteens] = SuperVector::<V>::load(planes, block).0;
        found = found.or(twos.and(fours)).or(eights.or(sixteens));
    }
    !found.is_zero()
}

#[inline(always)]
pub(super) fn advance<V: Lanes, S: PlaneShape<N>, const N: usize>(
    neighbors: &mut Neighbors<'_, S>,
    planes: &mut [BitPlane<N>],
    scratch: &mut [BitPlane<N>],
    generations: u32,
) {
    let planes = &mut planes[..STATE_PLANES];
    let (lives, scratch) = scratch[..SCRATCH_PLANES].split_at_mut(1);
    let (watched, beside) = scratch.split_at_mut(WATCHED.len());
    for _ in 0..generations {
        neighbors.find_lives(&planes[0], &mut lives[0]);
        for block in 0..N {
            let cells = SuperVector::<V>::load(planes, block);
            watched[0][block].0 = cells.is_any([1, 5]).words();
            for index in 1..WATCHED.len() {
                watched[index][block].0 = cells.is(WATCHED[index]).words();
            }
        }
        for index in 0..WATCHED.len() {
            if is_blank::<V, N>(&watched[index]) {
                beside[index] = [Block::default(); N];
            } else {
                neighbors.find_beside(&watched[index], &mut beside[index]);
            }
        }
        for block in 0..N {
            let cells = SuperVector::load(planes, block);
            next_states(cells, V::load(&lives[0][block].0), &Beside { planes: beside, block }).store(planes, block);
        }
    }
}

/// One vector from each plane of cells beside a watched state.
struct Beside<'a, const N: usize> {
    planes: &'a [BitPlane<N>],
    block: usize,
}

impl<const N: usize> Beside<'_, N> {
    /// The place of each state in [`WATCHED`].
    const PLACES: [usize; 26] = {
        let mut places = [usize::MAX; 26];
        let mut index = 0;
        while index < WATCHED.len() {
            places[WATCHED[index] as usize] = index;
            index += 1;
        }
        places
    };

    #[inline(always)]
    fn state<V: Lanes>(&self, state: u8) -> V {
        V::load(&self.planes[Self::PLACES[usize::from(state)]][self.block].0)
    }
}

#[inline(always)]
fn next_states<V: Lanes, const N: usize>(cells: SuperVector<V>, lives: V, beside: &Beside<'_, N>) -> SuperVector<V> {
    let [alive, _, _, fours, eights, sixteens] = cells.0;
    let from_13_up = fours.and(eights).or(sixteens);
    let beside_wall = beside.state::<V>(6);
    let (newborn, beside_alive) = newborn::<V, N>(beside);
    let mut next = cells;

    // Most states go up by one when they die, which is the same change for all.
    let dies = alive.without(lives.without(beside_wall));
    next.change(dies, 1, 2);
    next.change(dies.and(cells.is(5)), 6, 4);

    let beside_14_or_alive = beside_alive.or(beside.state(14));
    next.change(cells.is(14), 14, 0);
    next.change(cells.is(16).and(beside_14_or_alive), 16, 14);
    next.change(cells.is(24).and(beside_14_or_alive.or(beside.state(18))), 24, 18);
    next.change(cells.is(18).and(beside.state(22)), 18, 22);
    next.change(cells.is(20).and(beside.state(18)), 20, 18);
    next.change(cells.is(22).and(beside.state(20)), 22, 20);

    // States 4 and 8 go down by one. Other births override the changes above.
    let is_born = lives.without(alive.or(cells.is(6)));
    let keeps_mark = cells.is_any([4, 8]);
    next.change(is_born.and(keeps_mark), 4, 3);
    let takes_color = is_born.without(keeps_mark);
    for plane in 0..STATE_PLANES {
        next.0[plane] = takes_color.select(newborn.0[plane], next.0[plane]);
    }

    let is_erased = beside_wall.and(cells.is_any([7, 8]).or(from_13_up));
    next.set(is_erased.or(dies.and(from_13_up)), 0);
    next
}

/// The state that each cell would be born in, and the cells beside a live one.
#[inline(always)]
fn newborn<V: Lanes, const N: usize>(beside: &Beside<'_, N>) -> (SuperVector<V>, V) {
    let all = V::splat(!0);
    let mut newborn = StateVector([all; STATE_PLANES]);
    newborn.set(all, 1);
    let mut has_color = V::splat(0);
    let mut has_two_colors = V::splat(0);
    for index in 0..COLORS.len() {
        let parent = beside.state::<V>(COLORS[index]);
        has_two_colors = has_two_colors.or(has_color.and(parent));
        has_color = has_color.or(parent);
        // Where there are several colours this is nonsense, which is undone below.
        newborn.change(parent, 1, COLORS[index]);
    }
    let [plain, marked, seven] = [beside.state::<V>(1), beside.state(3), beside.state(7)];
    let leaves_trail = beside.state::<V>(9).or(beside.state(11));

    // 9 and 11 tolerate a 7, and the other colours a 3.
    let inherits = has_color.without(has_two_colors.or(plain).or(leaves_trail.select(marked, seven)));
    newborn.set(all.without(inherits), 1);
    newborn.change(all.without(inherits.or(plain).or(marked).or(leaves_trail)), 1, 13);
    (newborn, has_color.or(plain).or(marked).or(seven))
}
