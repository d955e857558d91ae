//! A small cache of windows that keep coming back, with what they become.
//!
//! Sleep does nothing for a spaceship, a gun or a period-3 oscillator, but each shows its tiles the same few dozen
//! windows over and over. Recalling one costs less than half of stepping it, as long as the cache is small enough to
//! stay near the core. Windows are compared in full, and where too few recur, as in a soup, the cache is left alone.
//!
//! A window of several bit planes has its tag in one set, and its entries in the same way of that set and the next ones.

#![allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]

use super::layout::{HALO, core_cells};
use crate::kernel::{Block, Lanes, Logic, PlaneKernel, WindowShape};

/// The cache is set-associative.
const SETS: usize = 2048;
const WAYS: usize = 4;
const BLOCKS: usize = 1 << 14;
const SIGHTINGS: usize = 1 << 14;
pub(super) const BYTES: u64 = size_of::<MemoTables>() as u64;

/// The hit rate is checked after this many lookups. The memo pays if a quarter of them hit.
const SAMPLE: u32 = 4096;
/// Visits that skip the memo after the first poor sample, and at the most. Each poor sample doubles them.
const FIRST_REST: u32 = SAMPLE / 4;
const LONGEST_REST: u32 = 64 * SAMPLE;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct MemoTables {
    /// Vectors of windows and outcomes. Most of a sparse window's are empty, and all of those share block 0.
    blocks: [Block; BLOCKS],
    entries: [[WindowEntry; WAYS]; SETS],
    /// Never 0 for an entry in use.
    tags: [[u32; WAYS]; SETS],
    /// Hashes seen once. Only a window that is seen again is stored, so chaos does not push out what recurs.
    sightings: [u16; SIGHTINGS],
}

impl MemoTables {
    /// A bit for each way of `set` that has this tag.
    #[inline(always)]
    fn ways_with(&self, set: usize, tag: u32) -> u32 {
        let mut ways = 0;
        for way in 0..WAYS {
            ways |= u32::from(self.tags[set][way] == tag) << way;
        }
        ways
    }

    #[inline(always)]
    fn vector<V: Lanes>(&self, index: u16) -> V {
        V::load(&self.blocks[usize::from(index) % BLOCKS].0)
    }

    /// Notes a sighting, and returns whether it is the second.
    #[inline(always)]
    fn sight(&mut self, hash: u64) -> bool {
        let fingerprint = (hash >> 48) as u16;
        std::mem::replace(&mut self.sightings[(hash >> 16) as usize % SIGHTINGS], fingerprint) == fingerprint
    }

    /// Gives `tag` to the first vacant way of `set`, or else to each by `turn`, and makes room for its blocks.
    #[inline(always)]
    fn claim_way(&mut self, used_blocks: &mut usize, set: usize, tag: u32, turn: u32, planes: usize) -> usize {
        let way = (self.ways_with(set, 0) | 1 << WAYS << (turn as usize % WAYS)).trailing_zeros() as usize % WAYS;
        // A plane takes up to 16 blocks. When they run out, the cache starts afresh.
        if *used_blocks + 16 * planes > BLOCKS {
            self.tags.fill([0; WAYS]);
            *used_blocks = 1;
        }
        self.tags[set][way] = tag;
        way
    }

    /// Returns the vector's index. An empty one is written too, to save a branch, but its block is not kept.
    #[inline(always)]
    fn add_block<V: Lanes>(&mut self, used_blocks: &mut usize, vector: V) -> u16 {
        self.blocks[*used_blocks % BLOCKS].0 = vector.words();
        let index = if vector.is_zero() { 0 } else { *used_blocks as u16 };
        *used_blocks += usize::from(!vector.is_zero());
        index
    }
}

/// Indexes into [`MemoTables::blocks`].
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct WindowEntry {
    window: [u16; 8],
    outcome: [u16; 8],
}

pub(super) struct WindowMemo {
    /// Made at the first lookup, since most runs are too short to need them.
    tables: Option<Box<MemoTables>>,
    used_blocks: usize,
    /// In the present sample.
    lookups: u32,
    hits: u32,
    /// Visits until the next lookup.
    resting: u64,
    next_rest: u32,
}

impl WindowMemo {
    pub(super) fn new(is_allowed: bool) -> Self {
        let resting = if is_allowed { SAMPLE.into() } else { u64::MAX };
        Self { tables: None, used_blocks: 1, lookups: 0, hits: 0, resting, next_rest: FIRST_REST }
    }

    pub(super) fn bytes(&self) -> u64 {
        if self.tables.is_some() { BYTES } else { 0 }
    }

    /// Call once for each visit. Returns whether that visit should go through the memo.
    #[inline(always)]
    pub(super) fn count_visit(&mut self) -> bool {
        if self.lookups == SAMPLE {
            let has_paid = self.hits >= SAMPLE / 4;
            self.resting = if has_paid { 0 } else { self.next_rest.into() };
            self.next_rest = if has_paid { FIRST_REST } else { (2 * self.next_rest).min(LONGEST_REST) };
            self.lookups = 0;
            self.hits = 0;
        }
        self.resting = self.resting.saturating_sub(1);
        self.resting == 0
    }

    /// The window's core a whole round later.
    #[inline(always)]
    pub(super) fn advance<V: Lanes, L: Logic>(&mut self, logic: &mut L, cells: [V; 8], is_odd: bool) -> [V; 8] {
        let tables = self.tables.get_or_insert_with(bytemuck::zeroed_box);
        self.lookups += 1;
        let hash = hash(fold(&cells));
        let set = hash as usize % SETS;
        let tag = tag(hash, is_odd);

        let matches = tables.ways_with(set, tag);
        if matches != 0 {
            let WindowEntry { window, outcome } = &tables.entries[set][matches.trailing_zeros() as usize % WAYS];
            let mut differences = V::splat(0);
            let mut recalled = cells;
            for v in 0..8 {
                differences = differences.or(cells[v].xor(tables.vector(window[v])));
                recalled[v] = tables.vector(outcome[v]);
            }
            if differences.is_zero() {
                self.hits += 1;
                return recalled;
            }
        }

        let mut outcome = logic.advance(cells, HALO, is_odd);
        if tables.sight(hash) {
            let way = tables.claim_way(&mut self.used_blocks, set, tag, self.lookups, 1);
            for v in 0..8 {
                outcome[v] = outcome[v].and(core_cells());
                tables.entries[set][way].window[v] = tables.add_block(&mut self.used_blocks, cells[v]);
                tables.entries[set][way].outcome[v] = tables.add_block(&mut self.used_blocks, outcome[v]);
            }
        }
        outcome
    }

    /// As [`Self::advance`], in place on the kernel's planes.
    #[inline(always)]
    pub(super) fn advance_planes<V: Lanes>(&mut self, kernel: &mut PlaneKernel<8>) {
        let tables = self.tables.get_or_insert_with(bytemuck::zeroed_box);
        self.lookups += 1;
        let planes = kernel.planes.len();
        let mut folded = V::splat(0);
        for plane in &kernel.planes {
            folded = folded.rotate_left(7).add(fold(&V::from_blocks(plane)));
        }
        let hash = hash(folded);
        let set = (hash as usize % SETS) & !(planes.next_power_of_two() - 1);
        let tag = tag(hash, false);

        let matches = tables.ways_with(set, tag);
        if matches != 0 {
            let way = matches.trailing_zeros() as usize % WAYS;
            let mut differences = V::splat(0);
            for (plane, entries) in kernel.planes.iter().zip(&tables.entries[set..]) {
                for v in 0..8 {
                    differences = differences.or(V::load(&plane[v].0).xor(tables.vector(entries[way].window[v])));
                }
            }
            if differences.is_zero() {
                self.hits += 1;
                for (plane, entries) in kernel.planes.iter_mut().zip(&tables.entries[set..]) {
                    for v in 0..8 {
                        plane[v].0 = tables.vector::<V>(entries[way].outcome[v]).words();
                    }
                }
                return;
            }
        }

        if !tables.sight(hash) {
            return kernel.advance(WindowShape, HALO);
        }
        let way = tables.claim_way(&mut self.used_blocks, set, tag, self.lookups, planes);
        for plane in 0..planes {
            for v in 0..8 {
                let cells = V::load(&kernel.planes[plane][v].0);
                tables.entries[set + plane][way].window[v] = tables.add_block(&mut self.used_blocks, cells);
            }
        }
        kernel.advance(WindowShape, HALO);
        for plane in 0..planes {
            for v in 0..8 {
                let core = V::load(&kernel.planes[plane][v].0).and(core_cells());
                tables.entries[set + plane][way].outcome[v] = tables.add_block(&mut self.used_blocks, core);
            }
        }
    }
}

/// Bit 1 tells it from a vacant entry, and bit 0 is the generation's parity.
#[inline(always)]
fn tag(hash: u64, is_odd: bool) -> u32 {
    (hash >> 32) as u32 & !3 | 2 | u32::from(is_odd)
}

/// The first half of a hash.
#[inline(always)]
fn fold<V: Lanes>(cells: &[V; 8]) -> V {
    let mut even = cells[0];
    let mut odd = cells[1];
    for pair in 1..4 {
        even = even.rotate_left(13).add(cells[2 * pair]);
        odd = odd.rotate_left(19).add(cells[2 * pair + 1]);
    }
    even.add(odd.rotate_left(29))
}

#[inline(always)]
fn hash<V: Lanes>(folded: V) -> u64 {
    const SALT: u64 = 0x9e37_79b9_7f4a_7c15;
    let lanes = folded.words();
    let mut hash = 0u64;
    for pair in 0..4 {
        let salt = SALT.wrapping_mul(2 * pair as u64 + 1);
        let product = u128::from(lanes[2 * pair] ^ salt) * u128::from(lanes[2 * pair + 1] ^ salt.rotate_left(32));
        hash = hash.wrapping_add(product as u64 ^ (product >> 64) as u64);
    }
    hash
}
