//! A set of tile numbers that is quick to fill and comes out sorted.

/// A bit for each tile, and a flag for each word of bits, so that a few gliders in a vast sleeping field cost little.
#[derive(Default)]
pub(super) struct TileSet {
    words: Vec<u64>,
    /// 1 for each word that may have a bit set, in groups that are tested at once.
    flags: Vec<[u8; 8]>,
}

impl TileSet {
    /// Makes room for tile numbers below `tiles`.
    pub(super) fn reserve(&mut self, tiles: usize) {
        let groups = tiles.div_ceil(64 * 8);
        if groups > self.flags.len() {
            self.flags.resize(groups, [0; 8]);
            self.words.resize(groups * 8, 0);
        }
    }

    /// Inserts without a branch, since whether a neighbour wakes cannot be predicted.
    #[inline(always)]
    pub(super) fn insert_if(&mut self, tile: u32, condition: bool) {
        let word = tile as usize / 64;
        self.words[word] |= u64::from(condition) << (tile % 64);
        self.flags.as_flattened_mut()[word] = 1;
    }

    pub(super) fn contains(&self, tile: u32) -> bool {
        self.words.get(tile as usize / 64).is_some_and(|word| word >> (tile % 64) & 1 == 1)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.flags.iter().all(|&group| group == [0; 8])
    }

    /// Moves every tile of `other` into this set, which must have at least as much room.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        other.drain_words(|index, word| {
            self.words[index] |= word;
            self.flags.as_flattened_mut()[index] = 1;
        });
    }

    /// Empties the set into `tiles`, in ascending order.
    pub(super) fn drain_into(&mut self, tiles: &mut Vec<u32>) {
        tiles.clear();
        self.drain_words(|index, mut word| {
            while word != 0 {
                tiles.push(index as u32 * 64 + word.trailing_zeros());
                word &= word - 1;
            }
        });
    }

    fn drain_words(&mut self, mut take: impl FnMut(usize, u64)) {
        for (group, flags) in self.flags.iter_mut().enumerate() {
            if *flags == [0; 8] {
                continue;
            }
            let mut flags = u64::from_le_bytes(std::mem::take(flags));
            while flags != 0 {
                let index = group * 8 + flags.trailing_zeros() as usize / 8;
                take(index, std::mem::take(&mut self.words[index]));
                flags &= flags - 1;
            }
        }
    }
}
