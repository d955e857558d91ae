//! Which rule a pattern runs in: the one that its file states, or the one that the user chose instead.
//!
//! Either may name a rule that the file defines after its cells, so both are kept as text and read again then. A table
//! can take seconds to compile, so neither is read until it is needed.

use std::cell::OnceCell;

use super::states::StateMeaning;
use crate::base::error::{Error, Result};
use crate::base::text::excerpt;
use crate::rule::{Rule, RuleSources, RuleWithStates, SuppliedRule};

struct RuleText {
    text: String,
    /// Where the file states it, or `None` if it is the user's.
    line_number: Option<u64>,
    parsed: OnceCell<Result<RuleWithStates>>,
}

impl RuleText {
    fn new(text: &str, line_number: Option<u64>) -> Self {
        Self { text: text.to_owned(), line_number, parsed: OnceCell::new() }
    }
}

#[derive(Default)]
pub(crate) struct FileRules {
    sources: RuleSources,
    reduces_history: bool,
    /// The rule of a file that states none.
    unstated: Rule,
    stated: Option<RuleText>,
    chosen: Option<RuleText>,
}

impl FileRules {
    /// With `reduces_history`, a History or Super rule gives its base rule, and its cells become dead or alive.
    pub(crate) fn new(chosen: Option<&str>, unstated: Rule, sources: RuleSources, reduces_history: bool) -> Self {
        Self { sources, reduces_history, unstated, stated: None, chosen: chosen.map(|text| RuleText::new(text, None)) }
    }

    pub(crate) fn set_stated(&mut self, text: &str, line_number: u64) {
        if !self.stated.as_ref().is_some_and(|old| old.text == text && old.line_number == Some(line_number)) {
            self.stated = Some(RuleText::new(text, Some(line_number)));
        }
    }

    /// Records that the file's rule is one that cannot be run.
    pub(crate) fn refuse_stated(&mut self, error: Error, line_number: u64) {
        let parsed = OnceCell::from(Err(error.at_line(line_number)));
        self.stated = Some(RuleText { text: String::new(), line_number: Some(line_number), parsed });
    }

    /// Takes in rules that the file defines, which win over any others of the same names.
    pub(crate) fn supply(&mut self, rules: &[SuppliedRule]) {
        self.sources.supplied.splice(0..0, rules.iter().cloned());
        for rule in self.stated.iter_mut().chain(&mut self.chosen) {
            rule.parsed.take();
        }
    }

    pub(crate) fn has_stated(&self) -> bool {
        self.stated.is_some()
    }

    pub(crate) fn has_chosen(&self) -> bool {
        self.chosen.is_some()
    }

    /// The file's rule as it is written there, for messages.
    pub(crate) fn stated_text(&self) -> String {
        self.stated.as_ref().map(|rule| excerpt(rule.text.trim())).unwrap_or_default()
    }

    /// The rule that the pattern will run in.
    pub(crate) fn rule(&self) -> Result<Rule> {
        let Some(in_force) = self.chosen.as_ref().or(self.stated.as_ref()) else { return Ok(self.unstated.clone()) };
        match self.parsed(in_force) {
            Ok(parsed) => Ok(parsed.rule.clone()),
            Err(error) => Err(error.clone()),
        }
    }

    /// The file's own rule, if it gives one that we know.
    pub(crate) fn stated_rule(&self) -> Option<&Rule> {
        Some(&self.parsed(self.stated.as_ref()?).as_ref().ok()?.rule)
    }

    /// What the states in the file's data mean, as far as can be told before the end.
    pub(crate) fn state_meaning(&self) -> StateMeaning {
        let runs_in_two_states = self.rule().is_ok_and(|rule| rule.two_state().is_some());
        let Some(stated) = &self.stated else {
            return match self.chosen.as_ref().map(|chosen| self.parsed(chosen)) {
                Some(Ok(RuleWithStates { rule, states })) if *states > rule.states() => StateMeaning::OddAlive(*states),
                _ if runs_in_two_states => StateMeaning::Known(2),
                _ => StateMeaning::Unchecked,
            };
        };
        let Ok(RuleWithStates { rule, states }) = self.parsed(stated) else { return StateMeaning::Unchecked };
        let was_reduced = *states > rule.states();
        if was_reduced || rule.lives_in_odd_states() && runs_in_two_states {
            StateMeaning::OddAlive(*states)
        } else if rule.lives_in_odd_states() || rule.two_state().is_some() {
            StateMeaning::Known(*states)
        } else {
            StateMeaning::Unchecked
        }
    }

    /// How many states the data may use. Replacing the file's rule lifts the limit, so that any file can be opened.
    pub(crate) fn state_limit(&self) -> Result<Option<u16>> {
        if self.has_stated() && self.has_chosen() {
            return Ok(None);
        }
        Ok(Some(self.rule()?.states()))
    }

    fn parsed<'a>(&self, rule: &'a RuleText) -> &'a Result<RuleWithStates> {
        rule.parsed.get_or_init(|| match rule.line_number {
            Some(number) => self.parse(&rule.text).map_err(|error| error.at_line(number)),
            None => self.parse(&rule.text),
        })
    }

    fn parse(&self, text: &str) -> Result<RuleWithStates> {
        if self.reduces_history {
            Rule::parse_without_marks(text, &self.sources)
        } else {
            Rule::parse_in(text, &self.sources).map(|rule| RuleWithStates { states: rule.states(), rule })
        }
    }
}
