//! What a search has found, and in which soups it has looked.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::definition::{MOST_SOUPS, Search};
use super::hard_soup::SoupLimit;
use super::ranges::SoupRanges;
use super::soup::SoupSymmetry;
use crate::base::error::{Error, Result};
use crate::base::text::is_digits;
use crate::rule::Rule;

/// The soups that are kept for each code.
pub(super) const MOST_SAMPLES: usize = 10;
/// The soups that are kept for each limit. In a rule that explodes, every soup meets one.
const MOST_UNFINISHED: usize = 1000;

/// The text that a soup is made from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Seed {
    pub prefix: Arc<str>,
    pub number: u64,
}

impl fmt::Display for Seed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.prefix, self.number)
    }
}

/// How often something came up, and the first soups in which it did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sightings {
    pub count: u64,
    /// In order. Keeping the first makes them the same however a search is split.
    pub samples: Vec<Seed>,
}

impl Sightings {
    fn add(&mut self, other: &Self, most_samples: usize) {
        self.count += other.count;
        for seed in &other.samples {
            if let Err(place) = self.samples.binary_search(seed)
                && place < most_samples
            {
                self.samples.insert(place, seed.clone());
                self.samples.truncate(most_samples);
            }
        }
    }
}

/// The census of some soups of one rule and symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Haul {
    pub rule: Rule,
    pub symmetry: SoupSymmetry,
    /// By prefix, of which there is at least one.
    soups: BTreeMap<Arc<str>, SoupRanges>,
    /// By code.
    census: BTreeMap<String, Sightings>,
    unfinished: BTreeMap<SoupLimit, Sightings>,
    objects: u64,
}

impl Haul {
    pub(crate) fn new(search: &Search) -> Self {
        Self {
            rule: search.rule.clone(),
            symmetry: search.symmetry,
            soups: BTreeMap::from([(search.prefix.clone(), SoupRanges::default())]),
            census: BTreeMap::new(),
            unfinished: BTreeMap::new(),
            objects: 0,
        }
    }

    pub(crate) fn soups(&self) -> u64 {
        self.soups.values().map(SoupRanges::count).fold(0, u64::saturating_add)
    }

    pub(crate) fn objects(&self) -> u64 {
        self.objects
    }

    /// Its only prefix, unless it was merged from several. Then the first in order.
    pub(crate) fn prefix(&self) -> &str {
        self.soups.keys().next().map_or("", |prefix| prefix)
    }

    /// The numbers of its soups, for each prefix in order.
    pub(crate) fn ranges(&self) -> impl Iterator<Item = (&str, Vec<Range<u64>>)> {
        self.soups.iter().map(|(prefix, ranges)| (&**prefix, ranges.iter().collect()))
    }

    /// By falling count, and then by falling code, as apgsearch lists them.
    pub(crate) fn rows(&self) -> Vec<(&str, &Sightings)> {
        let mut rows: Vec<_> = self.census.iter().map(|(code, sightings)| (code.as_str(), sightings)).collect();
        rows.sort_unstable_by(|a, b| (b.1.count, b.0).cmp(&(a.1.count, a.0)));
        rows
    }

    pub(crate) fn sightings(&self, code: &str) -> Option<&Sightings> {
        self.census.get(code)
    }

    /// The soups that were given up, for each limit that any met.
    pub(crate) fn unfinished(&self) -> impl Iterator<Item = (SoupLimit, &Sightings)> {
        self.unfinished.iter().map(|(&limit, soups)| (limit, soups))
    }

    /// The parts of `wanted` that it has not looked at.
    pub(crate) fn missing(&self, prefix: &str, wanted: Range<u64>) -> Vec<Range<u64>> {
        self.soups.get(prefix).cloned().unwrap_or_default().gaps_in(wanted)
    }

    /// Fails unless it is of that rule and symmetry.
    pub(crate) fn check_kind(&self, rule: &Rule, symmetry: SoupSymmetry) -> Result<()> {
        if self.rule != *rule {
            return Err(Error::invalid(format!("its rule is {}, not {rule}", self.rule)));
        }
        if self.symmetry != symmetry {
            return Err(Error::invalid(format!("its symmetry is {}, not {symmetry}", self.symmetry)));
        }
        Ok(())
    }

    /// Adds a haul of other soups, and returns the codes that are new. On an error, which is about `other`, nothing changes.
    pub(crate) fn add(&mut self, other: &Self) -> Result<Vec<String>> {
        other.check_kind(&self.rule, self.symmetry)?;
        if let Some(seed) = self.shared_soup(other) {
            return Err(Error::invalid(format!("the soups overlap: {seed} would be counted twice")));
        }
        if self.objects + other.objects > MOST_SOUPS || self.soups() + other.soups() > MOST_SOUPS {
            return Err(Error::limit("a haul holds at most 2^53 soups and 2^53 objects"));
        }
        for (prefix, ranges) in &other.soups {
            for range in ranges.iter() {
                self.add_soups(prefix, range);
            }
        }
        let mut new_codes = Vec::new();
        for (code, sightings) in &other.census {
            if !self.census.contains_key(code) {
                new_codes.push(code.clone());
            }
            self.add_sightings(code, sightings);
        }
        for (limit, soups) in other.unfinished() {
            self.add_unfinished(limit, soups);
        }
        Ok(new_codes)
    }

    /// A soup that both have looked at.
    pub(crate) fn shared_soup(&self, other: &Self) -> Option<Seed> {
        for own in &self.soups {
            for theirs in &other.soups {
                if let Some(seed) = shared_seed(own, theirs).or_else(|| shared_seed(theirs, own)) {
                    return Some(seed);
                }
            }
        }
        None
    }

    pub(super) fn add_soups(&mut self, prefix: &Arc<str>, numbers: Range<u64>) {
        self.soups.entry(prefix.clone()).or_default().add(numbers);
    }

    pub(super) fn add_sightings(&mut self, code: &str, sightings: &Sightings) {
        self.objects += sightings.count;
        self.census.entry(code.to_owned()).or_default().add(sightings, MOST_SAMPLES);
    }

    pub(super) fn add_unfinished(&mut self, limit: SoupLimit, soups: &Sightings) {
        self.unfinished.entry(limit).or_default().add(soups, MOST_UNFINISHED);
    }
}

/// A seed of both, where the second prefix is the first and perhaps some digits: soup 5 of `run1` is soup 15 of `run`.
fn shared_seed(shorter: (&Arc<str>, &SoupRanges), longer: (&Arc<str>, &SoupRanges)) -> Option<Seed> {
    let (prefix, numbers) = shorter;
    let digits = longer.0.strip_prefix(&**prefix)?;
    let leading: u64 = match digits {
        "" => 0,
        _ if is_digits(digits) && !digits.starts_with('0') => digits.parse().ok()?,
        _ => return None,
    };
    for range in longer.1.iter() {
        // Numbers of each length in turn, since the length decides what the leading digits add.
        let mut least = 0;
        for length in 1..=MOST_SOUPS.ilog10() + 1 {
            let end = 10u64.pow(length);
            let offset = leading.saturating_mul(end);
            let same = offset.saturating_add(range.start.max(least))..offset.saturating_add(range.end.min(end));
            if let Some(number) = numbers.first_in(&same) {
                return Some(Seed { prefix: prefix.clone(), number });
            }
            least = end;
        }
    }
    None
}
