use num_traits::{AsPrimitive, Zero};

use super::run_task;
use super::vector::{CellVector, SumTask, SumVector, SumWord, WIDEST_STRIP};
use crate::base::random::Random;
use crate::kernel::Simd;

/// Holds each operation to its definition, word by word.
struct CheckOperations<'a>(&'a mut Random);

impl SumTask for CheckOperations<'_> {
    type Output = ();

    fn run<C: CellVector>(self) {
        check_sums::<C>(self.0);
        check_sums::<C::Sums16>(self.0);
        check_sums::<C::Sums32>(self.0);
        check_cells::<C>(self.0);
    }
}

/// Half of the words are from -1 to 1, so that some are equal.
fn random_vector<S: SumVector>(random: &mut Random) -> S {
    let mut word = || if random.below(2) == 0 { random.bits() as i32 } else { random.below(3) as i32 - 1 };
    S::load(&[(); WIDEST_STRIP].map(|()| S::Word::wrap(word())))
}

fn words<S: SumVector>(vector: S) -> Vec<u32> {
    let mut words = vec![S::Word::zero(); S::CELLS];
    vector.store(&mut words);
    words.into_iter().map(AsPrimitive::as_).collect()
}

#[track_caller]
fn assert_words<S: SumVector>(actual: S, expected: impl Fn(usize) -> u32) {
    let expected: Vec<u32> = (0..S::CELLS).map(|at| S::Word::wrap(expected(at) as i32).as_()).collect();
    assert_eq!(words(actual), expected, "{}", std::any::type_name::<S>());
}

fn mask(condition: bool) -> u32 {
    if condition { 0xff } else { 0 }
}

fn check_sums<S: SumVector>(random: &mut Random) {
    let [first, second]: [S; 2] = [random_vector(random), random_vector(random)];
    let bytes: S::Cells = random_vector(random);
    let [a, b] = [first, second].map(words);
    assert_words(S::splat(-70_001), |_| -70_001i32 as u32);
    assert_words(first.plus(second), |at| a[at].wrapping_add(b[at]));
    assert_words(first.minus(second), |at| a[at].wrapping_sub(b[at]));
    assert_words(first.times(second), |at| a[at].wrapping_mul(b[at]));
    assert_words(first.running_total(), |at| a[..=at].iter().fold(0, |total, &word| total.wrapping_add(word)));
    assert_words(first.last(), |_| a[S::CELLS - 1]);
    assert_words(first.at_most(second), |at| mask(a[at] <= b[at]));
    assert_words(S::widen(bytes), |at| words(bytes)[at] as i8 as u32);
}

fn check_cells<C: CellVector>(random: &mut Random) {
    let [first, second]: [C; 2] = [random_vector(random), random_vector(random)];
    let [a, b] = [first, second].map(words);
    assert_words(first.and(second), |at| a[at] & b[at]);
    assert_words(first.or(second), |at| a[at] | b[at]);
    assert_words(first.xor(second), |at| a[at] ^ b[at]);
    assert_words(first.without(second), |at| a[at] & !b[at]);
    assert_words(first.equals(second), |at| mask(a[at] == b[at]));
    assert_words(first.at_most(second).select(first, second), |at| a[at].min(b[at]));
    assert_eq!(first.nonzero_bits(), (0..C::CELLS).map(|at| u64::from(a[at] != 0) << at).sum::<u64>());
    for place in 0..=C::CELLS {
        let one_cell: [u8; WIDEST_STRIP] = std::array::from_fn(|at| u8::from(at == place));
        assert_eq!(C::load(&one_cell).is_zero(), place == C::CELLS);
    }
}

#[test]
fn every_path_does_each_operation_on_each_size_of_word() {
    let mut random = Random::new(1);
    for simd in Simd::available() {
        for _ in 0..20 {
            run_task(simd, CheckOperations(&mut random));
        }
    }
}
