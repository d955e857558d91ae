//! Small sets, held as the bits of a word.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let position = set.trailing_zeros() as usize;
        set &= set - 1;
        Some(position)
    })
}
