//! Cores that are stored once and known by an id, so that the memo can compare and copy them as small numbers.

use rustc_hash::FxHashMap;

use super::core::{CorePart, TileCore};
use crate::base::error::Result;
use crate::base::hash::folded_product;
use crate::platform::arena::Arena;

/// The id of cells that are not in the pool.
const UNKNOWN: u16 = 0;
const EMPTY: u16 = 1;
const HASH_ENTRY_BYTES: usize = 10;

/// Equal ids stand for equal cells.
#[derive(Clone, Copy)]
pub(super) struct CoreIds {
    pub core: u16,
    /// For the part that is seen from each direction: the first core in the pool that has those cells there.
    pub sides: [u16; 8],
}

impl CoreIds {
    pub(super) const UNKNOWN: Self = Self { core: UNKNOWN, sides: [UNKNOWN; 8] };
    pub(super) const EMPTY: Self = Self { core: EMPTY, sides: [EMPTY; 8] };

    #[inline(always)]
    pub(super) fn is_known(&self) -> bool {
        self.core != UNKNOWN
    }
}

pub(super) struct CorePool {
    planes: usize,
    /// The planes that can affect a neighbour, which come first.
    influential_planes: usize,
    /// The planes of each core follow each other.
    cores: Arena<TileCore>,
    ids: Vec<CoreIds>,
    /// From the hash of a core, or of a side, to a core that has it. A match is then compared in full.
    by_hash: FxHashMap<u32, u16>,
}

impl CorePool {
    pub(super) fn new(planes: usize, influential_planes: usize) -> Result<Self> {
        let ids = vec![CoreIds::UNKNOWN, CoreIds::EMPTY];
        let cores = Arena::new(ids.len() * planes)?;
        Ok(Self { planes, influential_planes, cores, ids, by_hash: FxHashMap::default() })
    }

    pub(super) fn emptied(&self) -> Result<Self> {
        Self::new(self.planes, self.influential_planes)
    }

    /// Indexed as a field's own cores are, with an id for a tile number.
    pub(super) fn cores(&self) -> &[TileCore] {
        &self.cores
    }

    /// How many cores have been added.
    pub(super) fn len(&self) -> usize {
        self.ids.len() - 1 - usize::from(EMPTY)
    }

    /// How many more can be.
    pub(super) fn room(&self) -> usize {
        usize::from(u16::MAX) - self.ids.len()
    }

    pub(super) fn bytes(&self) -> u64 {
        let each = self.planes * size_of::<TileCore>() + size_of::<CoreIds>();
        (self.len() * each + self.by_hash.capacity() * HASH_ENTRY_BYTES) as u64
    }

    /// The ids of these cells, which are added if they are new. There must be [room](Self::room).
    pub(super) fn intern(&mut self, cells: &[TileCore]) -> Result<CoreIds> {
        let Some(hash) = hash_part(cells, &CorePart::WHOLE, 0) else { return Ok(CoreIds::EMPTY) };
        if let Some(&id) = self.by_hash.get(&hash)
            && self.planes_of(id) == cells
        {
            return Ok(self.ids[usize::from(id)]);
        }

        let start = self.ids.len() * self.planes;
        if start == self.cores.len() {
            self.cores.grow(4 * start)?;
        }
        self.cores[start..][..self.planes].copy_from_slice(cells);
        let core = self.ids.len() as u16;
        self.by_hash.insert(hash, core);
        let influential = &cells[..self.influential_planes];
        let sides = std::array::from_fn(|direction| self.intern_side(influential, direction, core));
        self.ids.push(CoreIds { core, sides });
        Ok(CoreIds { core, sides })
    }

    /// The id of one side of `cells`, which have just been added as `core`.
    fn intern_side(&mut self, cells: &[TileCore], direction: usize, core: u16) -> u16 {
        let part = CorePart::seen_from(direction);
        let Some(hash) = hash_part(cells, &part, 1 + direction as u64) else { return EMPTY };
        let first = *self.by_hash.entry(hash).or_insert(core);
        let mut differences = 0;
        for (plane, other) in cells.iter().zip(self.planes_of(first)) {
            for y in part.rows.clone() {
                differences |= plane.rows()[y] ^ other.rows()[y];
            }
        }
        if differences & part.columns == 0 { first } else { core }
    }

    fn planes_of(&self, id: u16) -> &[TileCore] {
        &self.cores[usize::from(id) * self.planes..][..self.planes]
    }
}

/// `None` if the part is empty in every plane.
fn hash_part(cells: &[TileCore], part: &CorePart, seed: u64) -> Option<u32> {
    let mut hash = seed;
    let mut occupied = 0;
    for plane in cells {
        let rows = &plane.rows()[part.rows.clone()];
        occupied |= rows.iter().fold(0, |any, row| any | row);
        hash = hash.rotate_left(7) ^ hash_words(rows, part.columns);
    }
    (occupied & part.columns != 0).then_some((hash ^ hash >> 32) as u32)
}

/// A hash of the bits under `mask`, in an even number of words. Its products do not wait for each other.
#[inline(always)]
pub(super) fn hash_words(words: &[u64], mask: u64) -> u64 {
    const SALT_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut salt = 0u64;
    let mut hash = 0u64;
    for &[first, second] in words.as_chunks().0 {
        salt = salt.wrapping_add(SALT_STEP);
        hash = hash.wrapping_add(folded_product(first & mask ^ salt, second & mask ^ salt.rotate_left(32)));
    }
    hash
}
