//! A pattern's name, author and comments.

use crate::base::text;

/// What a file says about its pattern. Each string is one line, free of control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Metadata {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl Metadata {
    /// What a user has typed, as a pattern may hold it: single lines, and no empty name or author.
    pub(crate) fn cleaned(self) -> Self {
        let line = |field: Option<String>| {
            let line = text::printable(field?.trim());
            (!line.is_empty()).then_some(line)
        };
        let comment_lines = self.comments.iter().flat_map(|comment| comment.split('\n'));
        let comments = comment_lines.map(|comment| text::printable(comment.trim_end())).collect();
        Self { name: line(self.name), author: line(self.author), comments }
    }
}
