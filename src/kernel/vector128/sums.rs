//! A [`SumRegister`] in two registers.

use super::{Register128, RegisterPair, RegisterRow, each_register, in_each_register};
use crate::kernel::sums::registers::SumRegister;
use crate::kernel::sums::registers::WordSize::{self, Bits8, Bits16, Bits32};

impl<R: Register128> SumRegister for RegisterPair<R> {
    const BYTES: usize = 32;

    in_each_register! {
        plus(other; size: WordSize),
        minus(other; size: WordSize),
        times(other; size: WordSize),
        and(other),
        or(other),
        xor(other),
        without(other),
        equals(other),
        select(if_set, if_clear),
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self::read(bytes)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        self.write(bytes);
    }

    #[inline(always)]
    fn splat(value: i32, size: WordSize) -> Self {
        Self([repeated(value as u32, size); 2])
    }

    #[inline(always)]
    fn widen(self, register: usize, size: WordSize) -> Self {
        match size {
            Bits8 => self,
            Bits16 => Self(self.0[register].widen_bytes()),
            Bits32 => Self(self.0[register / 2].widen_bytes()[register % 2].widen_words()),
        }
    }

    #[inline(always)]
    fn running_total(self, size: WordSize) -> Self {
        let first = running_total(self.0[0], size);
        Self([first, running_total(self.0[1], size).plus(last(first, size), size)])
    }

    #[inline(always)]
    fn last(self, size: WordSize) -> Self {
        Self([last(self.0[1], size); 2])
    }

    #[inline(always)]
    fn at_most<const N: usize>(sums: [Self; N], limits: [Self; N], size: WordSize) -> Self {
        let mut masks = sums;
        for pair in 0..N {
            masks[pair] = each_register!(index => sums[pair].0[index].at_most(limits[pair].0[index], size));
        }
        match size {
            Bits8 => masks[0],
            Bits16 => narrow(masks[0], masks[1]),
            Bits32 => narrow(narrow(masks[0], masks[1]), narrow(masks[2], masks[3])),
        }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0[0].or(self.0[1]).is_zero()
    }

    #[inline(always)]
    fn nonzero_bits(self) -> u64 {
        R::nonzero_bits([self.0[0], self.0[1], R::splat(0), R::splat(0)])
    }
}

/// The low bits of `value` in every word.
#[inline(always)]
fn repeated<R: Register128>(value: u32, size: WordSize) -> R {
    R::from_bytes(match size {
        Bits8 => [value as u8; 16],
        Bits16 => bytemuck::cast([value as u16; 8]),
        Bits32 => bytemuck::cast([value; 4]),
    })
}

#[inline(always)]
fn running_total<R: Register128>(words: R, size: WordSize) -> R {
    let mut totals = words;
    if size == Bits8 {
        totals = totals.plus(moved_up::<R, 1>(totals), size);
    }
    if size != Bits32 {
        totals = totals.plus(moved_up::<R, 2>(totals), size);
    }
    totals = totals.plus(moved_up::<R, 4>(totals), size);
    totals.plus(moved_up::<R, 8>(totals), size)
}

/// Each byte goes to a later place, and zeros come in.
#[inline(always)]
fn moved_up<R: Register128, const PLACES: u8>(register: R) -> R {
    let places = R::from_bytes([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    places.minus(R::splat_byte(PLACES), Bits8).index_16(register)
}

#[inline(always)]
fn last<R: Register128>(words: R, size: WordSize) -> R {
    let last_word = match size {
        Bits8 => 0x0f,
        Bits16 => 0x0f0e,
        Bits32 => 0x0f0e_0d0c,
    };
    repeated::<R>(last_word, size).index_16(words)
}

#[inline(always)]
fn narrow<R: Register128>(first: RegisterPair<R>, second: RegisterPair<R>) -> RegisterPair<R> {
    RegisterRow([first.0[0].narrow_masks(first.0[1]), second.0[0].narrow_masks(second.0[1])])
}
