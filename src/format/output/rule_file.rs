//! Writing a rule's file into a pattern's, so that the pattern opens without it.

use crate::base::text::printable;
use crate::format::parsing::embedded::rule_name;
use crate::rule::{Family, Rule, SuppliedRule};

/// Which rule files a pattern takes with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CarriedRules {
    /// One that came with a pattern, and so may be nowhere else.
    Supplied,
    /// One from a folder too.
    All,
}

impl CarriedRules {
    /// The file of `rule`, if it has one that is to be carried.
    pub(crate) fn file_of(self, rule: &Rule) -> Option<SuppliedRule> {
        let Family::Table(table) = rule.family() else { return None };
        let text = table.text.clone().filter(|_| table.is_supplied || self == Self::All)?;
        Some(SuppliedRule { name: rule.name().to_owned(), text, first_line: 1 })
    }
}

/// The lines to write. The first names the rule as the pattern does, which the file itself need not.
pub(crate) fn rule_lines(file: &SuppliedRule) -> Vec<String> {
    let mut lines = vec![format!("@RULE {}", printable(&file.name))];
    for (index, line) in file.text.trim_end().lines().enumerate() {
        let line = printable(line);
        if rule_name(line.trim()).is_none() {
            lines.push(line);
        } else if index > 0 {
            // As it stands it would start another rule. In small letters it is just a section that nobody reads.
            lines.push(line.replacen("@RULE", "@rule", 1));
        }
    }
    lines
}
