//! Searching the lists of patterns.

/// What was typed in a search box. Every word must be found, whatever its capitals and punctuation.
pub(crate) struct Query {
    words: Vec<String>,
}

impl Query {
    pub(crate) fn new(text: &str) -> Self {
        Self { words: text.split_whitespace().map(normalized).collect() }
    }

    pub(crate) fn matches(&self, texts: &[&str]) -> bool {
        self.words.iter().all(|word| texts.iter().any(|text| normalized(text).contains(word)))
    }
}

/// In lower case and without punctuation, but for the slash, which is part of a speed such as c/4.
fn normalized(text: &str) -> String {
    text.chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '/')).flat_map(char::to_lowercase).collect()
}
