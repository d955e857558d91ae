//! Operations that treat every word of a vector alike, which is all that a rule needs.

/// Some 64-bit words side by side. An instruction set overrides the provided methods that it can do better.
pub(crate) trait Gates: Copy {
    /// Whether any function of three bits is one instruction. The cheapest circuit for a rule depends on it.
    const TAKES_THREE_INPUTS: bool = false;
    /// Whether [`Self::look_up_wide`] is one instruction.
    const LOOKS_UP_WIDE: bool = false;

    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// A shift by 64, either way, gives zero.
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Wrapping, in each word.
    fn add(self, other: Self) -> Self;
    /// Replaces each byte with the entry that its low four bits pick, or with 0 if its top bit is set.
    fn look_up(self, table: &[u8; 16]) -> Self;

    #[inline(always)]
    fn splat_byte(byte: u8) -> Self {
        Self::splat(u64::from_ne_bytes([byte; 8]))
    }

    /// Replaces each byte with the entry that its low six bits pick.
    #[inline(always)]
    fn look_up_wide(self, table: &[u8; 64]) -> Self {
        look_up_in_quarters(self, table)
    }

    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        if bits.is_multiple_of(64) { self } else { self.shift_left(bits % 64).or(self.shift_right(64 - bits % 64)) }
    }

    /// Shifts each byte right by one. Its new top bit is the bit of `bits` that `pick` selects.
    ///
    /// Each byte of `self` must have its low bit clear, and each byte of `pick` exactly one bit set.
    #[inline(always)]
    fn shift_in(self, bits: Self, pick: Self) -> Self {
        self.shift_right(1).or(bits.and(pick).add(Self::splat_byte(0x7f)).and(Self::splat_byte(0x80)))
    }

    /// Shifts each byte right by one. Its new top bit says whether those bytes of `a` and `b` are equal.
    ///
    /// Each byte of `self` must have its low bit clear.
    #[inline(always)]
    fn shift_in_equal(self, a: Self, b: Self) -> Self {
        let low_bits = Self::splat_byte(0x7f);
        let differences = a.xor(b);
        let differs = differences.and(low_bits).add(low_bits).or(differences);
        self.shift_right(1).or(Self::splat_byte(0x80).without(differs))
    }

    /// Takes each bit from `if_set` or `if_clear`, as `self` has it.
    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_set.xor(if_clear).and(self).xor(if_clear)
    }

    /// The low bit of the sum of three.
    #[inline(always)]
    fn parity(self, b: Self, c: Self) -> Self {
        self.xor(b).xor(c)
    }

    /// The high bit of the sum of three.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        self.and(b).or(self.xor(b).and(c))
    }

    /// `(self ^ b) | (self & c)`.
    #[inline(always)]
    fn differs_or_both(self, b: Self, c: Self) -> Self {
        self.xor(b).or(self.and(c))
    }
}

/// [`Gates::look_up_wide`] by four lookups of sixteen entries.
#[inline(always)]
pub(super) fn look_up_in_quarters<G: Gates>(indexes: G, table: &[u8; 64]) -> G {
    let mut entries = G::splat(0);
    for quarter in 0..4 {
        // This sets the top bit of an index that lies in another quarter.
        let indexes = indexes.and(G::splat_byte(0x3f)).xor(G::splat_byte(16 * quarter)).add(G::splat_byte(0x70));
        entries = entries.or(indexes.look_up(&table.as_chunks().0[usize::from(quarter)]));
    }
    entries
}
