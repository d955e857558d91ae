//! [`Lanes`] in plain words, which the compiler pairs up in whatever vectors the target always has.

use super::gates::Gates;
use super::lanes::{Lanes, Slide};
use super::logic::Logic;
use super::task::KernelTask;

#[derive(Clone, Copy)]
pub(super) struct Words<const N: usize>([u64; N]);

pub(super) type Portable = Words<8>;

/// Out of line, so that its large frame is not part of every caller's.
#[inline(never)]
pub(super) fn run<T: KernelTask, L: Logic>(task: T, logic: &mut L) -> T::Output {
    task.run::<Portable, L>(logic)
}

macro_rules! each_lane {
    ($lane:ident => $word:expr) => {{
        let mut words = Self::splat(0);
        // In the tests' build a `for` here would be a call for each step, and make the kernel many times slower.
        let mut $lane = 0;
        while $lane < words.0.len() {
            words.0[$lane] = $word;
            $lane += 1;
        }
        words
    }};
}

impl<const N: usize> Gates for Words<N> {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; N])
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane] & other.0[lane])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane] | other.0[lane])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane] ^ other.0[lane])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane].wrapping_add(other.0[lane]))
    }

    fn look_up(self, table: &[u8; 16]) -> Self {
        let entry = |byte: u8| if byte < 0x80 { table[usize::from(byte % 16)] } else { 0 };
        Self(self.0.map(|word| u64::from_le_bytes(word.to_le_bytes().map(entry))))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        each_lane!(lane => self.0[lane] & !other.0[lane])
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        each_lane!(lane => self.0[lane].unbounded_shl(bits))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        each_lane!(lane => self.0[lane].unbounded_shr(bits))
    }
}

impl<const N: usize> Slide for Words<N> {
    const LANES: usize = N;

    #[inline(always)]
    fn load_pairs(pairs: &[[u64; 2]], stride: usize) -> [Self; 2] {
        [each_lane!(lane => pairs[lane * stride][0]), each_lane!(lane => pairs[lane * stride][1])]
    }

    #[inline(always)]
    fn store_pairs([first, second]: [Self; 2], pairs: &mut [[u64; 2]], stride: usize) {
        for lane in 0..N {
            pairs[lane * stride] = [first.0[lane], second.0[lane]];
        }
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        each_lane!(lane => self.0[(lane + N - 1) % N])
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        each_lane!(lane => self.0[(lane + 1) % N])
    }
}

impl Lanes for Portable {
    type Register = Words<2>;
    type Column = [Words<2>; 32];

    #[inline(always)]
    fn to_column(window: [Self; 8]) -> Self::Column {
        let mut column = [Words::splat(0); 32];
        for row in 0..32 {
            column[row].0 = [window[row % 8].0[row / 8], window[row % 8].0[row / 8 + 4]];
        }
        column
    }

    #[inline(always)]
    fn from_column(column: Self::Column) -> [Self; 8] {
        let mut window = [Self::splat(0); 8];
        for row in 0..32 {
            [window[row % 8].0[row / 8], window[row % 8].0[row / 8 + 4]] = column[row].0;
        }
        window
    }

    #[inline(always)]
    fn load(words: &[u64; 8]) -> Self {
        Self(*words)
    }

    #[inline(always)]
    fn words(self) -> [u64; 8] {
        self.0
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn nonzero_bytes(self) -> u64 {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let mut mask = 0;
        for lane in 0..8 {
            // Adding carries into the top bit of each byte that has a low bit set; the product gathers the top bits.
            let tops = (((self.0[lane] & LOW_BITS) + LOW_BITS) | self.0[lane]) & !LOW_BITS;
            mask |= tops.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * lane);
        }
        mask
    }
}
