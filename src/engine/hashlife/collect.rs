//! Garbage collection, in slices so that it can be interrupted like any other work.
//!
//! The pattern and the work in progress always survive. After them come the nodes whose results were used most,
//! until the store is half full: those are the pattern's recurring parts, and dear to compute again.

use std::sync::atomic::Ordering;

use super::key::{EMPTY, Id, split};
use super::store::Store;

/// Nodes or slots handled in one call.
const SLICE: usize = 1 << 14;
/// Hits are counted up to here. Stopping early keeps threads from fighting over a popular node's cache line.
pub(super) const MOST_HITS: u8 = 8;
/// The least hits for which a node is kept, in successive passes.
const THRESHOLDS: [u8; 3] = [MOST_HITS, 4, 1];

pub(super) struct Collection {
    phase: Phase,
    marks: [Vec<u64>; 2],
    /// Marked branches and squares.
    counts: [usize; 2],
    /// Nodes to mark, with everything under them.
    pending: Vec<Id>,
    keeps_cache: bool,
    /// Whether what had to survive left room to work in.
    is_roomy: bool,
}

#[derive(Clone, Copy)]
enum Phase {
    MarkEssentials,
    MarkCache { pass: usize, next: usize },
    ForgetLostResults { next: usize },
    WeedTable { next: usize, end: usize },
}

impl Collection {
    /// `kept` nodes survive, and `pinned` ones survive with their results.
    pub(super) fn new(store: &Store, kept: Vec<Id>, pinned: Vec<Id>) -> Self {
        let [branches, squares, _] = store.capacity();
        let mut marks = [branches, squares].map(|ids| vec![0; ids / 64]);
        marks.iter_mut().for_each(|words| words[0] = 1);
        let results: Vec<_> = pinned.iter().map(|&id| store.branch(id).any_result()).collect();
        let pending = [kept, pinned, results].concat();
        Self { phase: Phase::MarkEssentials, marks, counts: [0; 2], pending, keeps_cache: true, is_roomy: true }
    }

    pub(super) fn keep_no_cache(&mut self) {
        self.keeps_cache = false;
    }

    /// Does a slice. When all is done, returns whether the essentials left room to work in.
    pub(super) fn work(&mut self, store: &mut Store) -> Option<bool> {
        let mut effort = self.mark_pending(store, SLICE);
        if !self.pending.is_empty() {
            return None;
        }
        let branches = store.capacity()[0];
        self.phase = match self.phase {
            Phase::MarkEssentials => {
                // A thread needs a claim of each kind, and some more to finish a node.
                self.is_roomy = self.leaves_free(store, |capacity| (capacity / 16).max(capacity.min(256) / 2));
                Phase::MarkCache { pass: if self.keeps_cache { 0 } else { THRESHOLDS.len() }, next: 0 }
            }
            Phase::MarkCache { pass, .. } if pass == THRESHOLDS.len() => Phase::ForgetLostResults { next: 0 },
            Phase::MarkCache { pass, next } if next == branches => Phase::MarkCache { pass: pass + 1, next: 0 },
            Phase::MarkCache { mut pass, mut next } => {
                while effort > 0 && next < branches && pass < THRESHOLDS.len() {
                    // A free id has no hits, so this never revives one.
                    let branch = store.branch(next as Id);
                    if branch.hits.load(Ordering::Relaxed) >= THRESHOLDS[pass] {
                        if self.leaves_free(store, |capacity| capacity / 2) {
                            self.pending.extend([next as Id, branch.any_result()]);
                            effort = self.mark_pending(store, effort);
                        } else {
                            pass = THRESHOLDS.len();
                        }
                    }
                    (next, effort) = (next + 1, effort.saturating_sub(1));
                }
                Phase::MarkCache { pass, next }
            }
            Phase::ForgetLostResults { next } if next == branches => {
                let table = store.table_mut();
                Phase::WeedTable { next: table.first_vacancy(), end: table.first_vacancy() + table.len() }
            }
            Phase::ForgetLostResults { next } => {
                let end = (next + SLICE).min(branches);
                (next..end).for_each(|id| self.tidy(store, id as Id));
                Phase::ForgetLostResults { next: end }
            }
            Phase::WeedTable { next, end } if next == end => {
                store.set_survivors(std::mem::take(&mut self.marks));
                return Some(self.is_roomy);
            }
            Phase::WeedTable { next, end } => {
                let reached = (next + SLICE).min(end);
                store.table_mut().weed(next..reached, |id| self.is_marked(id));
                Phase::WeedTable { next: reached, end }
            }
        };
        None
    }

    /// Returns the effort that is left.
    fn mark_pending(&mut self, store: &Store, mut effort: usize) -> usize {
        while effort > 0
            && let Some(id) = self.pending.pop()
        {
            if !self.is_marked(id) {
                let (kind, index) = split(id);
                self.marks[kind][index / 64] |= 1 << (index % 64);
                self.counts[kind] += 1;
                effort -= 1;
                if kind == 0 {
                    self.pending.extend(store.branch(id).children().into_iter().filter(|&child| child != EMPTY));
                }
            }
        }
        effort
    }

    fn tidy(&self, store: &Store, id: Id) {
        let branch = store.branch(id);
        let keeps_result = self.is_marked(id) && self.is_marked(branch.any_result());
        if !keeps_result {
            branch.forget();
        }
        // Hits fade, so that a node must stay useful to stay.
        branch.hits.store(if keeps_result { branch.hits.load(Ordering::Relaxed) / 4 } else { 0 }, Ordering::Relaxed);
    }

    fn is_marked(&self, id: Id) -> bool {
        let (kind, index) = split(id);
        self.marks[kind][index / 64] >> (index % 64) & 1 == 1
    }

    /// Whether the marked nodes leave `wanted(capacity)` free, of each of the store's capacities.
    fn leaves_free(&self, store: &Store, wanted: impl Fn(usize) -> usize) -> bool {
        let used = [self.counts[0], self.counts[1], self.counts[0] + self.counts[1] + 128];
        used.into_iter().zip(store.capacity()).all(|(used, capacity)| used + wanted(capacity) <= capacity)
    }
}
