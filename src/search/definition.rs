//! What a search is of.

use std::sync::Arc;

use super::soup::SoupSymmetry;
use crate::analysis::ObjectAnalyzer;
use crate::base::error::{Error, Result};
use crate::base::random::Random;
use crate::base::text::{excerpt, printable};
use crate::platform::entropy;
use crate::rule::Rule;

/// Soups are numbered below this, and a haul counts no more objects, so every count is exact as a JSON number.
pub(crate) const MOST_SOUPS: u64 = 1 << 53;
const LONGEST_PREFIX: usize = 200;

/// An endless series of soups in one rule. The seed of each is the prefix and then its number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Search {
    pub rule: Rule,
    pub symmetry: SoupSymmetry,
    pub prefix: Arc<str>,
}

impl Search {
    /// A History or Super rule stands for its base rule.
    pub(crate) fn new(rule: &Rule, symmetry: SoupSymmetry, prefix: &str) -> Result<Self> {
        check_prefix(prefix)?;
        let rule = if rule.lives_in_odd_states() { rule.with_marking(None)? } else { rule.clone() };
        analyzer_for(&rule)?;
        Ok(Self { rule, symmetry, prefix: prefix.into() })
    }
}

/// What takes the rule's ash apart, or why its soups cannot be searched.
pub(super) fn analyzer_for(rule: &Rule) -> Result<ObjectAnalyzer> {
    let refusal = |cause| Error::unsupported(format!("cannot search {rule}: {cause}"));
    if rule.grid().is_some() {
        return Err(refusal("soups run on the unbounded plane, so leave out the grid"));
    }
    ObjectAnalyzer::new(rule)
        .ok_or_else(|| refusal("only two-state rules and Generations rules on the 3x3 neighbourhood have a census"))
}

/// A prefix is one word of a haul.
pub(crate) fn check_prefix(prefix: &str) -> Result<()> {
    let is_one_word = !prefix.is_empty() && !prefix.contains(char::is_whitespace) && printable(prefix) == prefix;
    if !is_one_word || prefix.chars().count() > LONGEST_PREFIX {
        let cause = format!("it must be 1 to {LONGEST_PREFIX} characters, with no spaces or control characters");
        return Err(Error::invalid(format!("'{}' is not a prefix: {cause}", excerpt(prefix))));
    }
    Ok(())
}

/// `k_` and twelve letters or digits, like apgsearch's.
pub(crate) fn random_prefix() -> String {
    // Without those that are easily mistaken for each other.
    const SYMBOLS: &[u8] = b"abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    let mut random = Random::new(entropy::seed());
    let mut prefix = "k_".to_owned();
    for _ in 0..12 {
        prefix.push(SYMBOLS[(random.bits() % SYMBOLS.len() as u64) as usize].into());
    }
    prefix
}
