//! [`Lanes`] in four registers of two lanes each.

use bytemuck::{bytes_of, bytes_of_mut};

use super::{Register128, Vector512, in_each_register};
use crate::kernel::gates::Gates;
use crate::kernel::lanes::Lanes;

impl<R: Register128> Gates for Vector512<R> {
    const LOOKS_UP_WIDE: bool = R::LOOKS_UP_WIDE;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([R::splat(word); 4])
    }

    in_each_register! {
        and(other),
        or(other),
        xor(other),
        without(other),
        add(other),
        shift_left(; bits: u32),
        shift_right(; bits: u32),
        look_up(; table: &[u8; 16]),
        look_up_wide(; table: &[u8; 64]),
        shift_in(bits, pick),
        shift_in_equal(a, b),
        select(if_set, if_clear),
        majority(b, c),
    }
}

impl<R: Register128> Lanes for Vector512<R> {
    type Register = R;
    type Column = [R; 32];

    #[inline(always)]
    fn to_column(window: [Self; 8]) -> [R; 32] {
        let mut column = [R::splat(0); 32];
        for v in 0..8 {
            let [first, second, third, fourth] = window[v].0;
            [column[v], column[v + 8]] = first.transpose(third);
            [column[v + 16], column[v + 24]] = second.transpose(fourth);
        }
        column
    }

    #[inline(always)]
    fn from_column(column: [R; 32]) -> [Self; 8] {
        let mut window = [Self::splat(0); 8];
        for v in 0..8 {
            let [first, third] = column[v].transpose(column[v + 8]);
            let [second, fourth] = column[v + 16].transpose(column[v + 24]);
            window[v].0 = [first, second, third, fourth];
        }
        window
    }

    #[inline(always)]
    fn load(words: &[u64; 8]) -> Self {
        Self::read(bytes_of(words))
    }

    #[inline(always)]
    fn words(self) -> [u64; 8] {
        let mut words = [0; 8];
        self.write(bytes_of_mut(&mut words));
        words
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        let [first, second, third, fourth] = self.0;
        first.or(second).or(third.or(fourth)).is_zero()
    }

    #[inline(always)]
    fn nonzero_bytes(self) -> u64 {
        R::nonzero_bits(self.0)
    }
}
