//! Sets of soup numbers.

use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SoupRanges {
    /// In order. None is empty, and no two touch.
    ranges: Vec<Range<u64>>,
}

impl SoupRanges {
    pub(super) fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.ranges.iter().cloned()
    }

    pub(super) fn count(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }

    pub(super) fn add(&mut self, mut added: Range<u64>) {
        if added.is_empty() {
            return;
        }
        let first = self.ranges.partition_point(|range| range.end < added.start);
        let end = self.ranges.partition_point(|range| range.start <= added.end);
        if first < end {
            added = added.start.min(self.ranges[first].start)..added.end.max(self.ranges[end - 1].end);
        }
        self.ranges.splice(first..end, [added]);
    }

    /// The least of its numbers that is in `wanted`.
    pub(super) fn first_in(&self, wanted: &Range<u64>) -> Option<u64> {
        let next = self.ranges.get(self.ranges.partition_point(|range| range.end <= wanted.start))?;
        Some(next.start.max(wanted.start)).filter(|number| wanted.contains(number))
    }

    /// The parts of `wanted` that it lacks, in order.
    pub(super) fn gaps_in(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        let mut gaps = Vec::new();
        let mut start = wanted.start;
        for range in &self.ranges {
            gaps.push(start..range.start.min(wanted.end));
            start = start.max(range.end);
        }
        gaps.push(start..wanted.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }
}
