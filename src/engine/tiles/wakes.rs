//! The bands that are to be stepped in the next round, as a set that is quick to fill and comes out sorted.

use super::layout::BandSet;

/// Tiles that share a flag.
const GROUP: usize = 64;

/// A byte for each tile, and a flag for each group of them, so that a few gliders in a vast sleeping field cost little.
#[derive(Default)]
pub(super) struct WakeSet {
    groups: Vec<[BandSet; GROUP]>,
    /// 1 for each group that may have a band. Eight are tested at once.
    flags: Vec<[u8; 8]>,
}

impl WakeSet {
    /// Makes room for tile numbers below `tiles`.
    pub(super) fn reserve(&mut self, tiles: usize) {
        let groups = tiles.div_ceil(GROUP);
        if groups > self.groups.len() {
            self.groups.resize(groups, [0; GROUP]);
            self.flags.resize(groups.div_ceil(8), [0; 8]);
        }
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, tile: u32, bands: BandSet) {
        self.wake_each([tile], [bands]);
    }

    /// Wakes some bands of each tile. They may be none: whether a neighbour wakes cannot be predicted, so there is no branch.
    #[inline(always)]
    pub(super) fn wake_each<const N: usize>(&mut self, tiles: [u32; N], bands: [BandSet; N]) {
        let groups = &mut self.groups[..];
        let flags = &mut self.flags.as_flattened_mut()[..groups.len()];
        for index in 0..N {
            let tile = tiles[index] as usize;
            flags[tile / GROUP] = 1;
            groups[tile / GROUP][tile % GROUP] |= bands[index];
        }
    }

    /// Takes a tile out of the set, and returns whether it was in it.
    #[inline(always)]
    pub(super) fn remove(&mut self, tile: u32) -> bool {
        std::mem::take(&mut self.groups.as_flattened_mut()[tile as usize]) != 0
    }

    pub(super) fn contains(&self, tile: u32) -> bool {
        self.groups.as_flattened().get(tile as usize).is_some_and(|&bands| bands != 0)
    }

    /// Whether nothing has been woken since the set was emptied.
    pub(super) fn is_untouched(&self) -> bool {
        self.flags.iter().all(|&flags| flags == [0; 8])
    }

    /// Moves all of `other` into this set, which must have at least as much room.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        other.drain_groups(|index, group| {
            for (bands, more) in self.groups[index].iter_mut().zip(group) {
                *bands |= more;
            }
            self.flags.as_flattened_mut()[index] = 1;
        });
    }

    /// Empties the set into a list of `tiles` in ascending order, and into `bands` by tile number.
    pub(super) fn drain_into(&mut self, tiles: &mut Vec<u32>, bands: &mut Vec<BandSet>) {
        tiles.clear();
        bands.resize(bands.len().max(self.groups.len() * GROUP), 0);
        self.drain_groups(|index, group| {
            bands[index * GROUP..][..GROUP].copy_from_slice(group);
            let mut woken = woken_tiles(group);
            while woken != 0 {
                tiles.push((index * GROUP) as u32 + woken.trailing_zeros());
                woken &= woken - 1;
            }
        });
    }

    fn drain_groups(&mut self, mut take: impl FnMut(usize, &[BandSet; GROUP])) {
        for (eighth, flags) in self.flags.iter_mut().enumerate() {
            if *flags == [0; 8] {
                continue;
            }
            let mut flags = u64::from_le_bytes(std::mem::take(flags));
            while flags != 0 {
                let index = eighth * 8 + flags.trailing_zeros() as usize / 8;
                take(index, &self.groups[index]);
                self.groups[index] = [0; GROUP];
                flags &= flags - 1;
            }
        }
    }
}

/// A bit for each tile of the group that has a band.
fn woken_tiles(group: &[BandSet; GROUP]) -> u64 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    let mut tiles = 0;
    for (index, &bytes) in group.as_chunks().0.iter().enumerate() {
        // Adding carries into the top bit of each byte that is not 0, and the product gathers the top bits.
        let tops = (u64::from_le_bytes(bytes) + LOW_BITS) & !LOW_BITS;
        tiles |= tops.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * index);
    }
    tiles
}
