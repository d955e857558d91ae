//! Patterns to start from: the built-in classics, and the files in users' folders.

mod catalog;
pub(crate) mod folders;
#[cfg(test)]
mod tests;

pub(crate) use catalog::{Category, ENTRIES, Entry};

use crate::format;
use crate::pattern::Pattern;

/// What the window runs when it is given no pattern.
pub(crate) const SHOWPIECE: &str = "rake-factory";

/// The built-in pattern of that name, whatever its capitals, spaces and hyphens.
pub(crate) fn find(name: &str) -> Option<Pattern> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    ENTRIES.iter().find(|entry| plain(entry.name) == plain(name)).map(Entry::pattern)
}

impl Entry {
    pub(crate) fn pattern(&self) -> Pattern {
        format::read_text(self.rle).expect("the tests read every built-in pattern").pattern
    }

    pub(crate) fn matches(&self, query: &Query) -> bool {
        query.matches(&[self.name, self.title, self.category.label(), self.discoverer, self.description])
    }
}

/// What was typed in a search box. Every word must be found, whatever its capitals and punctuation.
pub(crate) struct Query(Vec<String>);

impl Query {
    pub(crate) fn new(text: &str) -> Self {
        Self(text.split_whitespace().map(searchable).collect())
    }

    pub(crate) fn matches(&self, texts: &[&str]) -> bool {
        self.0.iter().all(|word| texts.iter().any(|text| searchable(text).contains(word)))
    }
}

/// Keeps the slash, which tells the speed c/4 from other text.
fn searchable(text: &str) -> String {
    text.chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '/')).flat_map(char::to_lowercase).collect()
}
