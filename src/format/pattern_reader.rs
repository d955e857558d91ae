//! The library's counterpart of `--keep-states`, `--rule` and `--rules`.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::loaded::Loaded;
use super::options::ReadOptions;
use super::read::{read, read_file};
use crate::base::error::Error;
use crate::platform::control::Control;
use crate::rule::Rule;

/// Reads patterns with settings. The default reads as [`Pattern::read`](crate::Pattern::read) does.
#[derive(Clone, Debug, Default)]
pub struct PatternReader {
    keeps_states: bool,
    rule_folders: Vec<PathBuf>,
    rule: Option<String>,
    control: Control,
}

impl PatternReader {
    /// Keeps a History or Super pattern as it is. Otherwise it gives its live cells, under the base rule.
    #[must_use]
    pub fn with_all_states(self) -> Self {
        Self { keeps_states: true, ..self }
    }

    /// Adds a folder in which to look for `.rule` files, after those added before and ahead of the usual places.
    #[must_use]
    pub fn with_rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.rule_folders.push(folder.into());
        self
    }

    /// Puts the pattern in this rule in place of its own, as `--rule` does.
    #[must_use]
    pub fn with_rule(self, rule: impl Into<String>) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    /// Lets `control` stop the reading.
    #[must_use]
    pub fn with_control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// Reads any format that [`Pattern::read`](crate::Pattern::read) does.
    ///
    /// # Errors
    /// If reading fails, or the input is malformed, too large, or in a rule that is unknown or broken.
    pub fn read(&self, source: impl Read) -> Result<Loaded, Error> {
        read(source, &self.options())
    }

    /// Reads a file, and looks for its rule beside it too. The path may go on into a zip, as in `loops.zip/loop.rle`.
    ///
    /// # Errors
    /// As for [`Self::read`], with the file's name in the message.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Loaded, Error> {
        read_file(path.as_ref(), &self.options())
    }

    /// The rule that `text` would give in a pattern's header.
    ///
    /// # Errors
    /// If the text is no rule, or names a rule file that is missing or broken.
    pub fn rule(&self, text: &str) -> Result<Rule, Error> {
        let options = ReadOptions { rule: Some(text), ..self.options() };
        options.file_rules(options.rule_sources(None)).rule()
    }

    pub(crate) fn options(&self) -> ReadOptions<'_> {
        ReadOptions {
            rule: self.rule.as_deref(),
            rule_folders: &self.rule_folders,
            reduces_history: !self.keeps_states,
            control: self.control.clone(),
            ..ReadOptions::default()
        }
    }
}
