//! Remembered answers, within a fixed amount of memory.

use std::borrow::Borrow;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// What an entry costs in the table and in the allocator, beside what its key and value point to.
const ENTRY_OVERHEAD: usize = 128;

/// A map that forgets everything whenever it is full. What soups commonly leave is soon learnt again.
pub(super) struct BoundedCache<K, V> {
    entries: FxHashMap<K, V>,
    bytes: usize,
    most_bytes: usize,
}

impl<K: Hash + Eq, V> BoundedCache<K, V> {
    pub(super) fn new(most_bytes: usize) -> Self {
        Self { entries: FxHashMap::default(), bytes: 0, most_bytes }
    }

    #[inline]
    pub(super) fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.entries.get(key)
    }

    /// `bytes` is what the key and the value point to.
    pub(super) fn insert(&mut self, key: K, value: V, bytes: usize) -> &V {
        let bytes = bytes + ENTRY_OVERHEAD;
        if self.bytes + bytes > self.most_bytes {
            self.entries.clear();
            self.bytes = 0;
        }
        self.bytes += bytes;
        self.entries.entry(key).insert_entry(value).into_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_latest_entry_and_never_more_than_it_may() {
        let mut cache = BoundedCache::new(10 * (ENTRY_OVERHEAD + 8));
        for key in 0..1000 {
            cache.insert(key, 2 * key, 8);
            assert_eq!((cache.get(&key), cache.entries.len()), (Some(&(2 * key)), key % 10 + 1));
        }
    }
}
