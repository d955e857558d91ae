//! The sums that give birth or survival.

use std::fmt;
use std::ops::RangeInclusive;

/// A set of integers, as runs that are in order and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct CountSet(Vec<RangeInclusive<i64>>);

impl CountSet {
    /// Far beyond any sum, and far from overflowing.
    const UNBOUNDED: i64 = 1 << 48;

    pub(crate) fn runs(&self) -> &[RangeInclusive<i64>] {
        &self.0
    }

    pub(crate) fn contains(&self, count: i64) -> bool {
        let first_not_below = self.0.partition_point(|run| *run.end() < count);
        self.0.get(first_not_below).is_some_and(|run| run.contains(&count))
    }

    /// The runs of the members within `limits`.
    pub(crate) fn within(&self, limits: RangeInclusive<i64>) -> impl Iterator<Item = RangeInclusive<i64>> {
        let (least, greatest) = limits.into_inner();
        let first_not_below = self.0.partition_point(|run| *run.end() < least);
        let overlapping = self.0[first_not_below..].iter().take_while(move |run| *run.start() <= greatest);
        overlapping.map(move |run| least.max(*run.start())..=greatest.min(*run.end()))
    }

    pub(crate) fn highest(&self) -> Option<i64> {
        self.0.last().map(|run| *run.end())
    }

    /// Each member plus `offset`.
    pub(crate) fn moved(&self, offset: i64) -> Self {
        self.0.iter().map(|run| run.start() + offset..=run.end() + offset).collect()
    }

    /// `total` less each member.
    pub(super) fn taken_from(&self, total: i64) -> Self {
        self.0.iter().map(|run| total - run.end()..=total - run.start()).collect()
    }

    pub(super) fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut start = -Self::UNBOUNDED;
        for run in &self.0 {
            gaps.push(start..=run.start() - 1);
            start = run.end() + 1;
        }
        gaps.push(start..=Self::UNBOUNDED);
        gaps.into_iter().collect()
    }
}

impl FromIterator<RangeInclusive<i64>> for CountSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<i64>>>(runs: I) -> Self {
        let mut sorted: Vec<_> = runs.into_iter().filter(|run| !run.is_empty()).collect();
        sorted.sort_unstable_by_key(|run| *run.start());
        let mut merged: Vec<RangeInclusive<i64>> = Vec::new();
        for run in sorted {
            match merged.last_mut() {
                Some(last) if *run.start() <= last.end() + 1 => *last = *last.start()..=*last.end().max(run.end()),
                _ => merged.push(run),
            }
        }
        Self(merged)
    }
}

/// As HROT lists them: `2,4-6`.
impl fmt::Display for CountSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, run) in self.0.iter().enumerate() {
            let separator = if index == 0 { "" } else { "," };
            write!(out, "{separator}{}", run.start())?;
            if run.end() > run.start() {
                write!(out, "-{}", run.end())?;
            }
        }
        Ok(())
    }
}
