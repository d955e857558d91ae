//! Something that the library lists.

use std::path::PathBuf;
use std::sync::Arc;

use super::catalog::ENTRIES;
use super::lexicon::LexiconTerm;
use super::query::{Query, SearchText};
use crate::base::error::{Error, Result};
use crate::format::{self, BundleChoice, ReadOptions};
use crate::pattern::Pattern;
use crate::platform::control::Control;

#[derive(Debug)]
pub(crate) struct LibraryItem {
    pub source: LibrarySource,
    pub title: String,
    /// Who found it, or where it is kept.
    pub origin: String,
    /// Empty for a pattern file, which has to be read for one.
    pub description: String,
    search_text: SearchText,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LibrarySource {
    /// A place in [`ENTRIES`].
    BuiltIn(usize),
    File(PathBuf),
    Script(PathBuf),
    /// Any other file whose name shows that it holds no pattern.
    OtherFile(PathBuf),
    /// A place among the term's drawings.
    Drawing(Arc<LexiconTerm>, usize),
    /// A term that has no drawing.
    Definition(Arc<LexiconTerm>),
}

impl LibraryItem {
    /// A search looks in the title, the origin and `keywords`.
    pub(super) fn new(
        source: LibrarySource,
        title: String,
        origin: String,
        description: String,
        keywords: &[&str],
    ) -> Self {
        let search_text = SearchText::new([title.as_str(), origin.as_str()].iter().chain(keywords).copied());
        Self { source, title, origin, description, search_text }
    }

    pub(super) fn matches(&self, query: &Query) -> bool {
        query.matches(&self.search_text)
    }
}

impl LibrarySource {
    /// Whether it may be a pattern, as far as is known without reading it.
    pub(crate) fn is_pattern(&self) -> bool {
        !matches!(self, Self::Script(_) | Self::OtherFile(_) | Self::Definition(_))
    }

    pub(crate) fn load(&self, rule_folders: &[PathBuf], control: &Control) -> Result<Pattern> {
        match self {
            Self::BuiltIn(index) => Ok(ENTRIES[*index].pattern()),
            Self::File(path) | Self::Script(path) | Self::OtherFile(path) => {
                let options = ReadOptions { rule_folders, control: control.clone(), ..ReadOptions::default() };
                Ok(format::read_file(path, &options)?.pattern)
            }
            Self::Drawing(term, index) => term.pattern(*index),
            Self::Definition(term) => Err(Error::invalid(format!("the Lexicon has no pattern for {}", term.name))),
        }
    }

    /// The patterns to choose from, if this is a zip archive that has several.
    pub(crate) fn choice(&self, control: &Control) -> Option<BundleChoice> {
        match self {
            Self::File(path) => format::choice_in(path, control),
            _ => None,
        }
    }
}
