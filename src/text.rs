//! Keeps text from users' files harmless.

/// `text` as one line, without the characters that steer a terminal or reorder what is displayed.
pub(crate) fn printable(text: &str) -> String {
    let is_break = |c: char| matches!(c, '\t' | '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_break(c) { ' ' } else { c }).filter(|&c| !steers(c)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn control_characters_are_dropped_and_breaks_become_spaces() {
        assert_eq!(super::printable("a\x1b[2Jb\nc\u{202e}é\u{9b}"), "a[2Jb cé");
    }
}
