//! The rule files that a pattern's text holds, each from its `@RULE` line on.

use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::format::input::lines::TextLine;
use crate::rule::SuppliedRule;

/// The name in a line such as `@RULE WireWorld`.
pub(crate) fn rule_name(line: &str) -> Option<&str> {
    line.strip_prefix("@RULE")?.strip_prefix(char::is_whitespace)?.split_whitespace().next()
}

pub(crate) fn too_much_rule_text() -> Error {
    let most = number::bytes(limits::SUPPLIED_RULE_BYTES);
    Error::limit(format!("the rules that come with the pattern are too large: the limit is {most}"))
}

struct EmbeddedRule {
    name: String,
    text: String,
    first_line: u64,
    last_line: u64,
}

#[derive(Default)]
pub(crate) struct EmbeddedRules {
    rules: Vec<EmbeddedRule>,
    bytes: u64,
}

impl EmbeddedRules {
    pub(crate) fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Starts a rule, or adds to the latest. A line that comes before any `@RULE` is ignored.
    pub(crate) fn add_line(&mut self, line: TextLine<'_>) -> Result<()> {
        self.bytes += line.text.len() as u64 + 1;
        if let Some(name) = rule_name(line.text).filter(|_| !line.is_continuation) {
            self.bytes += size_of::<EmbeddedRule>() as u64;
            let text = line.text.to_owned();
            self.rules.push(EmbeddedRule { name: name.into(), text, first_line: line.number, last_line: line.number });
        } else if let Some(rule) = self.rules.last_mut() {
            if !line.is_continuation {
                // Lines that were passed over stay as blank ones, so that errors give the right number.
                let line_ends = line.number.saturating_sub(rule.last_line).max(1);
                rule.text.extend(std::iter::repeat_n('\n', line_ends as usize));
                rule.last_line = line.number;
                rule.text.push_str(line.indentation);
            }
            rule.text.push_str(line.text);
        }
        if self.bytes > limits::SUPPLIED_RULE_BYTES {
            return Err(too_much_rule_text());
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Vec<SuppliedRule> {
        let supplied =
            |EmbeddedRule { name, text, first_line, .. }| SuppliedRule { name, text: (text + "\n").into(), first_line };
        self.rules.into_iter().map(supplied).collect()
    }
}
