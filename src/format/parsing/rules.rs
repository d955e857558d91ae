//! Which rule a pattern runs in: the one that its file states, or the one that the user chose instead.
//!
//! Either may name a rule that the file defines after its cells, so both are kept as text and read again then.

use super::states::StateMeaning;
use crate::base::error::{Error, Result};
use crate::base::text::excerpt;
use crate::format::input::lines::at_line;
use crate::rule::{Rule, RuleSources, RuleWithStates, SuppliedRule};

struct RuleText {
    text: String,
    /// Where the file states it, or `None` if it is the user's.
    line_number: Option<u64>,
    /// A fault is reported only if the rule comes to be used.
    parsed: Result<RuleWithStates>,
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
        let mut rules = Self { sources, reduces_history, unstated, stated: None, chosen: None };
        rules.chosen = chosen.map(|text| rules.parse(text, None));
        rules
    }

    pub(crate) fn set_stated(&mut self, text: &str, line_number: u64) {
        self.stated = Some(self.parse(text, Some(line_number)));
    }

    /// Records that the file's rule is one that cannot be run.
    pub(crate) fn refuse_stated(&mut self, error: Error, line_number: u64) {
        let parsed = Err(at_line(line_number, error));
        self.stated = Some(RuleText { text: String::new(), line_number: Some(line_number), parsed });
    }

    /// Takes in rules that the file defines, which win over any others of the same names.
    pub(crate) fn supply(&mut self, rules: &[SuppliedRule]) {
        self.sources.supplied.splice(0..0, rules.iter().cloned());
        self.stated = self.stated.as_ref().map(|rule| self.parse(&rule.text, rule.line_number));
        self.chosen = self.chosen.as_ref().map(|rule| self.parse(&rule.text, None));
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
        match &in_force.parsed {
            Ok(parsed) => Ok(parsed.rule.clone()),
            Err(error) => Err(error.clone()),
        }
    }

    /// The file's own rule, if it gives one that we know.
    pub(crate) fn stated_rule(&self) -> Option<&Rule> {
        Some(&self.stated.as_ref()?.parsed.as_ref().ok()?.rule)
    }

    /// What the states in the file's data mean, as far as can be told before the end.
    pub(crate) fn state_meaning(&self) -> StateMeaning {
        let runs_in_two_states = self.rule().is_ok_and(|rule| rule.two_state().is_some());
        let Some(stated) = &self.stated else {
            return if runs_in_two_states { StateMeaning::Known(2) } else { StateMeaning::Unchecked };
        };
        let Ok(RuleWithStates { rule, states }) = &stated.parsed else { return StateMeaning::Unchecked };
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

    fn parse(&self, text: &str, line_number: Option<u64>) -> RuleText {
        let mut parsed = if self.reduces_history {
            Rule::parse_without_marks(text, &self.sources)
        } else {
            Rule::parse_in(text, &self.sources).map(|rule| RuleWithStates { states: rule.states(), rule })
        };
        if let Some(number) = line_number {
            parsed = parsed.map_err(|error| at_line(number, error));
        }
        RuleText { text: text.to_owned(), line_number, parsed }
    }
}
