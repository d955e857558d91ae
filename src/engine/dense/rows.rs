//! One generation of a two-state rule, on rows that are each a word of padding and then whole vectors.

use crate::kernel::{KernelTask, Lanes, Logic};

/// Rows that the kernel steps at once.
pub(super) const BAND: usize = 8;
/// Bands that are stepped down one column before the next, so that their rows stay in the first-level cache.
const BANDS_AT_ONCE: usize = 4;
/// The words in one of the kernel's vectors.
pub(super) const VECTOR_WORDS: usize = 8;

/// Computes the whole bands of `next` from `cells`, which starts one row higher.
pub(super) struct StepRows<'a> {
    pub cells: &'a [u64],
    pub next: &'a mut [u64],
    /// For each word of a row, the bits to keep.
    pub masks: &'a [u64],
    pub is_odd: bool,
}

impl KernelTask for StepRows<'_> {
    type Output = ();

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        let stride = self.masks.len();
        for (group, next) in self.next.chunks_mut(BANDS_AT_ONCE * BAND * stride).enumerate() {
            let cells = &self.cells[group * BANDS_AT_ONCE * BAND * stride..];
            for word in (1..stride).step_by(VECTOR_WORDS) {
                let mask = load::<V>(self.masks, word);
                // A band with a row on either side. Its last two rows are the next band's first two.
                let mut rows = [digest::<V, L>(cells, word); BAND + 2];
                rows[BAND + 1] = digest::<V, L>(cells, stride + word);
                for first in (0..next.len() / stride).step_by(BAND) {
                    rows[0] = rows[BAND];
                    rows[1] = rows[BAND + 1];
                    for row in 2..BAND + 2 {
                        rows[row] = digest::<V, L>(cells, (first + row) * stride + word);
                    }
                    let stepped = logic.next(&rows, self.is_odd);
                    for row in 0..BAND {
                        let vector = &mut next[(first + row) * stride + word..][..VECTOR_WORDS];
                        vector.copy_from_slice(&stepped[row].and(mask).words());
                    }
                }
            }
            // Clears the left ghosts of two generations ago.
            for row in next.chunks_mut(stride) {
                row[0] = 0;
            }
        }
    }
}

#[inline(always)]
pub(super) fn load<V: Lanes>(words: &[u64], at: usize) -> V {
    V::load(words[at..].first_chunk().expect("the board ends in a spare row"))
}

/// The vector at word `at`, with its cells' west and east neighbours, in the form that the rule's logic takes.
#[inline(always)]
fn digest<V: Lanes, L: Logic>(cells: &[u64], at: usize) -> [V; 3] {
    let cells = &cells[at - 1..][..VECTOR_WORDS + 2];
    let center = load::<V>(cells, 1);
    let west = center.shift_left(1).or(load::<V>(cells, 0).shift_right(63));
    let east = center.shift_right(1).or(load::<V>(cells, 2).shift_left(63));
    L::digest(west, center, east)
}
