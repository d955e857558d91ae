//! A small cache of windows that keep coming back, with what they become.
//!
//! Sleep does nothing for a spaceship, a gun or a period-3 oscillator, but each shows its tiles the same few dozen
//! windows over and over. Recalling one costs less than half of stepping it, as long as the cache is small enough to
//! stay near the core. Windows are compared in full, and where too few recur, as in a soup, the cache is left alone.

#![allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]

use super::layout::{CORE_COLUMNS, HALO};
use crate::kernel::{Block, Lanes, Logic};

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
        let hash = hash(&cells);
        let set = hash as usize % SETS;
        // Bit 1 tells it from a vacant entry, and bit 0 is the generation's parity.
        let tag = (hash >> 32) as u32 & !3 | 2 | u32::from(is_odd);

        // A bit for each way.
        let mut matches = 0u32;
        let mut vacancies = 0u32;
        for way in 0..WAYS {
            matches |= u32::from(tables.tags[set][way] == tag) << way;
            vacancies |= u32::from(tables.tags[set][way] == 0) << way;
        }
        if matches != 0 {
            let WindowEntry { window, outcome } = &tables.entries[set][matches.trailing_zeros() as usize % WAYS];
            let mut differences = V::splat(0);
            let mut recalled = cells;
            for v in 0..8 {
                differences = differences.or(cells[v].xor(V::load(&tables.blocks[usize::from(window[v]) % BLOCKS].0)));
                recalled[v] = V::load(&tables.blocks[usize::from(outcome[v]) % BLOCKS].0);
            }
            if differences.is_zero() {
                self.hits += 1;
                return recalled;
            }
        }

        let mut outcome = logic.advance(cells, HALO, is_odd);
        let sighting = &mut tables.sightings[(hash >> 16) as usize % SIGHTINGS];
        let fingerprint = (hash >> 48) as u16;
        let was_seen = *sighting == fingerprint;
        *sighting = fingerprint;
        if was_seen {
            // An entry takes up to 16 blocks. When they run out, the cache starts afresh.
            if self.used_blocks + 16 > BLOCKS {
                tables.tags.fill([0; WAYS]);
                self.used_blocks = 1;
            }
            let core = V::load(&[0, !0, !0, !0, !0, !0, !0, 0]).and(V::splat(CORE_COLUMNS));
            // The first vacant way, or else each in turn, chosen without a branch.
            let way = (vacancies | 1 << WAYS << (self.lookups as usize % WAYS)).trailing_zeros() as usize % WAYS;
            tables.tags[set][way] = tag;
            for v in 0..8 {
                outcome[v] = outcome[v].and(core);
                tables.entries[set][way].window[v] = tables.add_block(&mut self.used_blocks, cells[v]);
                tables.entries[set][way].outcome[v] = tables.add_block(&mut self.used_blocks, outcome[v]);
            }
        }
        outcome
    }
}

#[inline(always)]
fn hash<V: Lanes>(cells: &[V; 8]) -> u64 {
    const SALT: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut even = cells[0];
    let mut odd = cells[1];
    for pair in 1..4 {
        even = even.rotate_left(13).add(cells[2 * pair]);
        odd = odd.rotate_left(19).add(cells[2 * pair + 1]);
    }
    let lanes = even.add(odd.rotate_left(29)).words();
    let mut hash = 0u64;
    for pair in 0..4 {
        let salt = SALT.wrapping_mul(2 * pair as u64 + 1);
        let product = u128::from(lanes[2 * pair] ^ salt) * u128::from(lanes[2 * pair + 1] ^ salt.rotate_left(32));
        hash = hash.wrapping_add(product as u64 ^ (product >> 64) as u64);
    }
    hash
}
