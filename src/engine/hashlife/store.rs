//! The nodes: each distinct square once, in flat arenas that many threads can add to.
//!
//! Threads claim free ids 64 at a time. A node's contents are written before its id is published in the table, and
//! never change until a collection, which has the store to itself. Nodes never move, so views can be painted in the
//! middle of growing or collecting.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, AtomicUsize, Ordering};

use bytemuck::Zeroable;

use super::key::{EMPTY, Hashed, Id, SQUARE_BIT, split};
use super::recent::TABLE_SHARE;
use super::square::Square;
use super::table::{Probe, Table};
use crate::base::error::Result;
use crate::platform::arena::{Arena, prefetch, prefetch_address};

/// Slots rehashed between looks at the clock.
const REHASH_SLOTS: usize = 1 << 16;

/// A node centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Root {
    pub id: Id,
    pub level: u32,
}

impl Root {
    /// The least level, at which the quadrants are still branches.
    pub(super) const LEAST_LEVEL: u32 = Square::LEVEL + 2;
    pub(super) const EMPTY: Self = Self { id: EMPTY, level: Self::LEAST_LEVEL };
}

/// A value that the thread which claimed its id writes, before any other can know the id.
#[derive(Zeroable)]
#[repr(transparent)]
pub(super) struct Contents<T>(UnsafeCell<T>);

// SAFETY: the only write is in `Store::intern`, to an id that the thread has claimed and not yet published. Other
// threads learn ids only by acquiring what was released after that write.
unsafe impl<T: Sync> Sync for Contents<T> {}

impl<T> Contents<T> {
    #[inline(always)]
    fn get(&self) -> &T {
        // SAFETY: callers hold a published id, whose contents are not written while the store is borrowed.
        unsafe { &*self.0.get() }
    }
}

/// A node above the leaves, in half a cache line.
#[derive(Zeroable)]
#[repr(C, align(32))]
pub(super) struct Branch {
    children: Contents<[Id; 4]>,
    /// From the top: the serial of the jump that computed the result, 18 bits; its [`Step`], 14; the result, 32.
    memo: AtomicU64,
    /// 0 until counted; saturates.
    pub population: AtomicU32,
    /// Recent uses of the result, which decide what a collection keeps.
    pub hits: AtomicU8,
    /// A hint that some thread is computing the result.
    pub is_busy: AtomicBool,
}

/// How far a result lies in the future. Never 0, which marks a missing result.
#[derive(Clone, Copy)]
pub(super) struct Step(u16);

impl Step {
    /// 2^`power` generations, from an odd or even one.
    #[inline(always)]
    pub(super) fn new(power: u32, is_odd: bool) -> Self {
        Self((2 * power + 2) as u16 + u16::from(is_odd))
    }
}

impl Branch {
    #[inline(always)]
    pub(super) fn children(&self) -> [Id; 4] {
        *self.children.get()
    }

    #[inline(always)]
    pub(super) fn result(&self, step: Step) -> Option<Id> {
        let memo = self.memo.load(Ordering::Acquire);
        ((memo >> 32) as u16 & 0x3fff == step.0).then_some(memo as Id)
    }

    /// The result for whichever step it is, or [`EMPTY`].
    pub(super) fn any_result(&self) -> Id {
        self.memo.load(Ordering::Acquire) as Id
    }

    #[inline(always)]
    pub(super) fn remember(&self, step: Step, result: Id, serial: u32) {
        self.memo.store(u64::from(serial) << 46 | u64::from(step.0) << 32 | u64::from(result), Ordering::Release);
    }

    pub(super) fn forget(&self) {
        self.memo.store(0, Ordering::Relaxed);
    }

    pub(super) fn was_computed_in(&self, serial: u32) -> bool {
        self.memo.load(Ordering::Relaxed) >> 46 == u64::from(serial) << 46 >> 46
    }
}

/// Contents that the store has a place for.
pub(super) trait Key: Hashed {
    fn place(store: &Store, index: usize) -> &Contents<Self>;
    /// Clears what the id's last owner left.
    fn reset(_store: &Store, _index: usize) {}
}

impl Key for [Id; 4] {
    #[inline(always)]
    fn place(store: &Store, index: usize) -> &Contents<Self> {
        &store.branches[index].children
    }

    #[inline(always)]
    fn reset(store: &Store, index: usize) {
        store.branches[index].forget();
        store.branches[index].population.store(0, Ordering::Relaxed);
    }
}

impl Key for Square {
    #[inline(always)]
    fn place(store: &Store, index: usize) -> &Contents<Self> {
        &store.squares[index]
    }
}

/// The free ids that one thread has claimed, for each kind: a word of the bitmap, and its free bits.
#[derive(Default)]
pub(super) struct Claims([(usize, u64); 2]);

/// The store has no room for another node until it grows or collects.
pub(super) struct Full;

#[derive(PartialEq, Eq)]
pub(super) enum Growth {
    Grown,
    Exhausted,
}

/// Counters that every thread writes, kept off the cache lines that every thread reads.
#[derive(Default)]
#[repr(align(128))]
struct Cursors {
    /// For each kind, the next word of the bitmap to claim.
    next_word: [AtomicUsize; 2],
    /// Ids that survived or were claimed, which bounds the table's load.
    taken: AtomicUsize,
}

pub(super) struct Store {
    branches: Arena<Branch>,
    squares: Arena<Contents<Square>>,
    table: Table,
    /// The most entries that the table may hold.
    load_limit: usize,
    /// A table that is being emptied into `table`, and how far that has got.
    outgrown: Option<(Table, usize)>,
    /// For each kind, a bit for each id that survived the last collection.
    survivors: [Vec<u64>; 2],
    cursors: Cursors,
    pub budget: u64,
}

/// The bytes of each kind of node, with a share for its bits in the collector's bitmaps.
const NODE_BYTES: [u64; 2] = [size_of::<Branch>() as u64 + 1, size_of::<Square>() as u64 + 1];

impl Store {
    pub(super) fn new(budget: u64) -> Result<Self> {
        let words = NODE_BYTES.map(|bytes| (budget / 8 / bytes / 64).clamp(1, 16) as usize);
        let slots =
            std::iter::successors(Some(most_slots(budget)), |slots| Some(slots / 2)).find(|&slots| slots < 1 << 13);
        let table = Table::new(slots.unwrap_or_default())?;
        let mut store = Self {
            branches: Arena::new(words[0] * 64)?,
            squares: Arena::new(words[1] * 64)?,
            load_limit: table.len() / 2,
            table,
            outgrown: None,
            survivors: Default::default(),
            cursors: Cursors::default(),
            budget,
        };
        store.set_survivors(words.map(|words| (0..words).map(|word| u64::from(word == 0)).collect()));
        Ok(store)
    }

    /// [`EMPTY`] gives a branch with empty children.
    #[inline(always)]
    pub(super) fn branch(&self, id: Id) -> &Branch {
        &self.branches[id as usize]
    }

    #[inline(always)]
    pub(super) fn square(&self, id: Id) -> &Square {
        self.squares[split(id).1].get()
    }

    #[inline(always)]
    pub(super) fn prefetch_square(&self, id: Id) {
        let words = self.square(id).words();
        prefetch(&words[0]);
        prefetch(&words[8]);
    }

    /// Starts fetching the node that a key is thought to be or, for [`EMPTY`], the slot for its hash.
    #[inline(always)]
    pub(super) fn prefetch<K: Key>(&self, id: Id, hash: u32) {
        let node = K::place(self, split(id).1).0.get().cast_const().cast::<u8>();
        prefetch_address(select_unpredictable(id == EMPTY, self.table.address(hash), node));
    }

    /// The node that a hash probably belongs to, or [`EMPTY`]. It has no branches, so a batch's loads overlap.
    #[inline(always)]
    pub(super) fn guess<K: Key>(&self, hash: u32) -> Id {
        K::own(self.table.guess(hash))
    }

    /// Whether a node of the key's kind, or [`EMPTY`], has these contents.
    #[inline(always)]
    pub(super) fn holds<K: Key>(&self, id: Id, key: &K) -> bool {
        K::place(self, split(id).1).get().equals(key)
    }

    /// The id of the node with these contents, which is made if there is none.
    #[inline(always)]
    pub(super) fn intern<K: Key>(&self, key: &K, hash: u32, claims: &mut Claims, is_shared: bool) -> Result<Id, Full> {
        if key.is_empty() {
            return Ok(EMPTY);
        }
        let is_match = |id: Id| split(id).0 == K::KIND && self.holds(id, key);
        let mut at = self.table.home(hash);
        loop {
            at = match self.table.probe(at, hash, is_match) {
                Probe::Found(id) => return Ok(id),
                Probe::Vacant(at) => at,
            };
            let claim = &mut claims.0[K::KIND];
            if claim.1 == 0 {
                *claim = self.claim(K::KIND)?;
            }
            let index = claim.0 * 64 + claim.1.trailing_zeros() as usize;
            // SAFETY: this thread claimed the index and has not published it, so nothing else refers to it.
            unsafe { *K::place(self, index).0.get() = *key };
            K::reset(self, index);
            let id = (K::KIND as Id) << 31 | index as Id;
            if self.table.fill(at, hash, id, is_shared) {
                claim.1 &= claim.1 - 1;
                return Ok(id);
            }
        }
    }

    #[cold]
    fn claim(&self, kind: usize) -> Result<(usize, u64), Full> {
        let Cursors { next_word, taken } = &self.cursors;
        loop {
            // Room in the table is taken first and the surplus given back, so threads cannot overfill it together.
            let reserve = |taken: usize| (taken + 64 <= self.load_limit).then_some(taken + 64);
            taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, reserve).map_err(|_| Full)?;
            let advance = |word: usize| (word < self.survivors[kind].len()).then_some(word + 1);
            let word = next_word[kind].fetch_update(Ordering::Relaxed, Ordering::Relaxed, advance);
            let free = word.map_or(0, |word| !self.survivors[kind][word]);
            taken.fetch_sub(free.count_zeros() as usize, Ordering::Relaxed);
            match word {
                Err(_) => return Err(Full),
                Ok(word) if free != 0 => return Ok((word, free)),
                Ok(_) => {}
            }
        }
    }

    /// The nodes in the store, give or take the ids that threads have claimed.
    pub(super) fn len(&self) -> usize {
        self.cursors.taken.load(Ordering::Relaxed)
    }

    /// The most branches, the most squares, and the most of both together.
    pub(super) fn capacity(&self) -> [usize; 3] {
        [self.branches.len(), self.squares.len(), self.load_limit]
    }

    pub(super) fn bytes(&self) -> u64 {
        let slots = self.table.len() + self.table.len() / TABLE_SHARE;
        self.pool_bytes(0) + self.pool_bytes(1) + slots as u64 * Table::SLOT_BYTES
    }

    fn pool_bytes(&self, kind: usize) -> u64 {
        self.capacity()[kind] as u64 * NODE_BYTES[kind]
    }

    /// Enlarges whatever is full, if the budget and the system allow. Then call [`Self::rehash_some`] until done.
    pub(super) fn grow(&mut self) -> Growth {
        let is_table_full = self.len() + 64 * 2 > self.load_limit;
        let mut has_grown = is_table_full && self.grow_table();
        for kind in 0..2 {
            if *self.cursors.next_word[kind].get_mut() == self.survivors[kind].len() {
                has_grown |= self.grow_pool(kind);
            }
        }
        if has_grown { Growth::Grown } else { Growth::Exhausted }
    }

    fn grow_table(&mut self) -> bool {
        let len = self.table.len();
        // Rehashing costs more than the slots do, until the table is large.
        let slots = (len * if len < 1 << 22 { 4 } else { 2 }).min(most_slots(self.budget));
        let fits = slots > len + len / 2 && self.bytes() + slots as u64 * Table::SLOT_BYTES <= self.budget;
        if let Some(Ok(larger)) = fits.then(|| Table::new(slots)) {
            self.outgrown = Some((std::mem::replace(&mut self.table, larger), 0));
            self.load_limit = slots / 2;
            return true;
        }
        // Longer probes are still cheaper than a collection.
        std::mem::replace(&mut self.load_limit, len / 4 * 3) < len / 4 * 3
    }

    fn grow_pool(&mut self, kind: usize) -> bool {
        // Pools cannot shrink, so each leaves the other a share, and they grow in small steps near the end.
        let kept_back = (self.budget / 8).saturating_sub(self.pool_bytes(1 - kind));
        let spare = self.budget.saturating_sub(self.bytes() + kept_back).min((self.budget / 16).max(1 << 14));
        let words = self.survivors[kind].len();
        let words = (words + words.min((spare / NODE_BYTES[kind] / 64) as usize)).min(SQUARE_BIT as usize / 64);
        let grown = if kind == 0 { self.branches.grow(words * 64) } else { self.squares.grow(words * 64) };
        let has_grown = grown.is_ok() && words > self.survivors[kind].len();
        if has_grown {
            self.survivors[kind].resize(words, 0);
        }
        has_grown
    }

    /// Moves some entries out of an outgrown table. Returns whether there were any; till not, nothing may be interned.
    pub(super) fn rehash_some(&mut self) -> bool {
        let Some((smaller, done)) = self.outgrown.take() else { return false };
        let end = (done + REHASH_SLOTS).min(smaller.len());
        self.table.copy_from(&smaller, done..end);
        self.outgrown = (end < smaller.len()).then_some((smaller, end));
        true
    }

    pub(super) fn table_slots(&self) -> usize {
        self.table.len()
    }

    pub(super) fn table_mut(&mut self) -> &mut Table {
        &mut self.table
    }

    /// Frees every id whose bit is clear. The table must hold none of them, and no thread may hold a claim.
    pub(super) fn set_survivors(&mut self, survivors: [Vec<u64>; 2]) {
        let taken = survivors.iter().flatten().map(|word| word.count_ones() as usize).sum();
        self.cursors = Cursors { taken: AtomicUsize::new(taken), ..Cursors::default() };
        self.survivors = survivors;
    }
}

/// The table may take a quarter of the budget.
fn most_slots(budget: u64) -> usize {
    (budget / 4 / Table::SLOT_BYTES).clamp(512, u32::MAX.into()) as usize
}
