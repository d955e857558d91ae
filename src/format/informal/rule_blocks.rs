//! Taking the rule files out of a post, in which they may come before the pattern or after it.

use super::markup::BareLine;
use crate::base::error::Result;
use crate::format::parsing::embedded::rule_name;
use crate::format::parsing::info::FileInfo;
use crate::format::rle;

/// Gives the rules to `info`, and returns the other lines.
pub(super) fn take_rules(lines: Vec<BareLine>, info: &mut FileInfo) -> Result<Vec<BareLine>> {
    let mut is_in_rule = vec![false; lines.len()];
    for (start, line) in lines.iter().enumerate() {
        if starts_rule(line) {
            is_in_rule[start..][..rule_length(&lines[start..])].fill(true);
        }
    }
    let mut others = Vec::new();
    for (line, is_in_rule) in lines.into_iter().zip(is_in_rule) {
        if is_in_rule {
            info.embedded_rules.add_line(line.as_line())?;
        } else {
            others.push(line);
        }
    }
    info.use_embedded_rules();
    Ok(others)
}

fn starts_rule(line: &BareLine) -> bool {
    rule_name(line.text.trim()).is_some()
}

/// A rule ends with its block of code, or where another rule or a pattern starts.
fn rule_length(lines: &[BareLine]) -> usize {
    let goes_on = |line: &&BareLine| line.section == lines[0].section && !starts_rule(line);
    let block = &lines[..1 + lines[1..].iter().take_while(goes_on).count()];
    // A pattern before the last of the rule's sections is only an example in its description.
    let last_section = block.iter().rposition(|line| line.text.trim_start().starts_with('@')).unwrap_or(0);
    let is_header = |line: &BareLine| rle::header_size(line.text.trim()).is_some();
    let Some(header) = block[last_section..].iter().position(is_header) else { return block.len() };
    let before_header = &block[..last_section + header];
    let is_tagged = |line: &&BareLine| ["#C", "#N ", "#O "].iter().any(|tag| line.text.trim_start().starts_with(tag));
    before_header.len() - before_header.iter().rev().take_while(is_tagged).count()
}
