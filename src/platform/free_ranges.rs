//! Address ranges that have been given back, for use again.

use std::ops::Range;

/// No two of them touch.
#[derive(Default)]
pub(super) struct FreeRanges(Vec<Range<usize>>);

impl FreeRanges {
    pub(super) fn add(&mut self, mut range: Range<usize>) {
        let Range { start, end } = range;
        for neighbour in self.0.extract_if(.., |free| free.end == start || free.start == end) {
            range = range.start.min(neighbour.start)..range.end.max(neighbour.end);
        }
        self.0.push(range);
    }

    /// The start of the shortest range that is long enough.
    pub(super) fn take(&mut self, len: usize) -> Option<Range<usize>> {
        let shortest = self.0.iter_mut().filter(|free| free.len() >= len).min_by_key(|free| free.len())?;
        let taken = shortest.start..shortest.start + len;
        shortest.start = taken.end;
        self.0.retain(|free| !free.is_empty());
        Some(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_join_and_nothing_is_given_out_twice() {
        let mut free = FreeRanges::default();
        for range in [0..10, 20..30, 40..45] {
            free.add(range);
        }
        assert_eq!(free.take(11), None);
        free.add(10..20);
        assert_eq!([4, 30, 2, 1, 1].map(|len| free.take(len)), [Some(40..44), Some(0..30), None, Some(44..45), None]);
    }
}
