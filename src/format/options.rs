//! How to read a pattern.

use std::path::{Path, PathBuf};

use super::output::rule_file::CarriedRules;
use super::parsing::rules::FileRules;
use crate::base::error::Result;
use crate::platform::control::Control;
use crate::platform::folders::Folders;
use crate::rule::{Rule, RuleSources};

/// The default takes the file's own rule, keeps every state and runs to the end.
#[derive(Clone, Default)]
pub(crate) struct ReadOptions<'a> {
    /// Replaces the file's rule, which then need not be one that we know.
    pub rule: Option<&'a str>,
    /// Where to look for rule files first. The folder of the pattern's file comes next.
    pub rule_folders: &'a [PathBuf],
    /// Whether a History or Super pattern gives only its live cells, under the base rule.
    pub reduces_history: bool,
    /// The rule of the pattern that this one is to join. The text may name it, or use its states and name no rule.
    pub present_rule: Option<&'a Rule>,
    /// The memory budget, if there is one. An image or a soup that it could not hold is refused before it is built.
    pub memory: Option<u64>,
    /// Stopping it gives an error of kind `Interrupted`.
    pub control: Control,
    /// Is told the share of a file that has been read, from 0 to 1.
    pub on_progress: Option<&'a dyn Fn(f64)>,
}

impl ReadOptions<'_> {
    /// The user's rule, as it is for a pattern that brings no rules of its own. `file` is where the pattern is.
    pub(crate) fn chosen_rule(&self, file: Option<&Path>) -> Result<Option<Rule>> {
        if self.rule.is_none() {
            return Ok(None);
        }
        self.file_rules(self.rule_sources(file)).rule().map(Some)
    }

    /// Where to look for the rules of a pattern that is in `file`.
    pub(crate) fn rule_sources(&self, file: Option<&Path>) -> RuleSources {
        let mut folders = self.rule_folders.to_vec();
        if let Some(folder) = file.and_then(Path::parent) {
            folders.push(if folder.as_os_str().is_empty() { ".".into() } else { folder.into() });
        }
        folders.extend(Folders::of_user().map(|user| user.rules()));
        let present = self.present_rule.and_then(|rule| CarriedRules::Supplied.file_of(rule));
        RuleSources { folders, supplied: present.into_iter().collect() }
    }

    pub(super) fn file_rules(&self, sources: RuleSources) -> FileRules {
        // A text that names no rule is in Life, unless it may need more states than that.
        let unstated = self.present_rule.filter(|rule| rule.states() > 2).map(Rule::without_grid);
        FileRules::new(self.rule, unstated.unwrap_or_default(), sources, self.reduces_history)
    }
}
