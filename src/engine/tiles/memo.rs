//! A small cache of windows that keep coming back, with what they become.
//!
//! Sleep does nothing for a spaceship, a gun or a period-3 oscillator, but each shows its tiles the same few dozen
//! windows over and over. Recalling one costs less than half of stepping it, as long as the cache is small enough to
//! stay near the core. Windows are compared in full, and where too few recur, as in a soup, the cache is left alone.

#![allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]

use super::tile::{CORE_COLUMNS, HALO};
use crate::kernel::{Block, Lanes, Logic};

const SETS: usize = 2048;
const WAYS: usize = 4;
const BLOCKS: usize = 1 << 14;
const SIGHTINGS: usize = 1 << 14;
pub(super) const BYTES: u64 = size_of::<Tables>() as u64;

/// Questions between judgements of whether asking pays. It does if a quarter of them hit.
const TRIAL: u32 = 4096;
/// Visits without asking after the first poor trial, and at the most; each poor trial doubles them.
const FIRST_REST: u32 = TRIAL / 4;
const LONGEST_REST: u32 = 64 * TRIAL;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Tables {
    /// Vectors of windows and outcomes. Most of a sparse window's are empty, and all of those share block 0.
    blocks: [Block; BLOCKS],
    /// The blocks of a window, and of its outcome.
    entries: [[[[u16; 8]; 2]; WAYS]; SETS],
    /// Never 0 for an entry in use.
    tags: [[u32; WAYS]; SETS],
    /// Hashes seen once. Only a window that is seen again is stored, so chaos does not push out what recurs.
    sightings: [u16; SIGHTINGS],
}

pub(super) struct Memo {
    /// Made when first asked, since most runs are too short to need them.
    tables: Option<Box<Tables>>,
    used_blocks: usize,
    asked: u32,
    hits: u32,
    /// Visits until it is next asked.
    resting: u64,
    next_rest: u32,
}

impl Memo {
    pub(super) fn new(is_allowed: bool) -> Self {
        let resting = if is_allowed { TRIAL.into() } else { u64::MAX };
        Self { tables: None, used_blocks: 1, asked: 0, hits: 0, resting, next_rest: FIRST_REST }
    }

    pub(super) fn bytes(&self) -> u64 {
        if self.tables.is_some() { BYTES } else { 0 }
    }

    /// Call once for each visit.
    #[inline(always)]
    pub(super) fn is_worth_asking(&mut self) -> bool {
        if self.asked == TRIAL {
            let has_paid = self.hits >= TRIAL / 4;
            self.resting = if has_paid { 0 } else { self.next_rest.into() };
            self.next_rest = if has_paid { FIRST_REST } else { (2 * self.next_rest).min(LONGEST_REST) };
            (self.asked, self.hits) = (0, 0);
        }
        self.resting = self.resting.saturating_sub(1);
        self.resting == 0
    }

    /// The window's core a whole round later.
    #[inline(always)]
    pub(super) fn advance<V: Lanes, L: Logic>(&mut self, logic: &mut L, cells: [V; 8], is_odd: bool) -> [V; 8] {
        let tables = self.tables.get_or_insert_with(bytemuck::zeroed_box);
        self.asked += 1;
        let hash = hash(&cells);
        let (set, tag) = (hash as usize % SETS, (hash >> 32) as u32 & !3 | 2 | u32::from(is_odd));

        let (mut matches, mut vacancies) = (0u32, 0u32);
        for way in 0..WAYS {
            matches |= u32::from(tables.tags[set][way] == tag) << way;
            vacancies |= u32::from(tables.tags[set][way] == 0) << way;
        }
        if matches != 0 {
            let [window, outcome] = &tables.entries[set][matches.trailing_zeros() as usize % WAYS];
            let (mut differences, mut recalled) = (V::splat(0), cells);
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
        if std::mem::replace(sighting, (hash >> 48) as u16) == (hash >> 48) as u16 {
            if self.used_blocks + 16 > BLOCKS {
                tables.tags.fill([0; WAYS]);
                self.used_blocks = 1;
            }
            let core = V::load(&[0, !0, !0, !0, !0, !0, !0, 0]).and(V::splat(CORE_COLUMNS));
            let way = (vacancies | 1 << WAYS << (self.asked as usize % WAYS)).trailing_zeros() as usize % WAYS;
            tables.tags[set][way] = tag;
            for v in 0..8 {
                outcome[v] = outcome[v].and(core);
                for (part, vector) in [(0, cells[v]), (1, outcome[v])] {
                    tables.blocks[self.used_blocks % BLOCKS].0 = vector.words();
                    tables.entries[set][way][part][v] = if vector.is_zero() { 0 } else { self.used_blocks as u16 };
                    self.used_blocks += usize::from(!vector.is_zero());
                }
            }
        }
        outcome
    }
}

#[inline(always)]
fn hash<V: Lanes>(cells: &[V; 8]) -> u64 {
    const SALT: u64 = 0x9e37_79b9_7f4a_7c15;
    let (mut even, mut odd) = (cells[0], cells[1]);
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
