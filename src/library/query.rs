//! Searching the lists of patterns.

/// What was typed in a search box. Every word must be found, whatever its capitals and punctuation.
pub(crate) struct Query {
    words: Vec<String>,
}

/// Texts, made ready to be searched again and again.
#[derive(Debug)]
pub(super) struct SearchText(String);

impl Query {
    pub(crate) fn new(text: &str) -> Self {
        Self { words: text.split_whitespace().map(normalized).collect() }
    }

    pub(super) fn matches(&self, text: &SearchText) -> bool {
        self.words.iter().all(|word| text.0.contains(word))
    }

    /// Least for a title that is the query, and then for one that contains it.
    pub(super) fn rank(&self, title: &str) -> u8 {
        let title = SearchText::new([title]);
        if title.0.replace(' ', "") == self.words.concat() {
            0
        } else if self.matches(&title) {
            1
        } else {
            2
        }
    }
}

impl SearchText {
    pub(super) fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self(texts.into_iter().map(normalized).collect::<Vec<_>>().join(" "))
    }
}

/// In lower case and without punctuation, but for the slash, which is part of a speed such as c/4.
fn normalized(text: &str) -> String {
    text.chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '/')).flat_map(char::to_lowercase).collect()
}
