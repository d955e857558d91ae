//! The families of rules that Lifescope does not run, recognised so that they can be refused by name.

use crate::base::text::starts_with_digit;

/// What ends a triangular rule, to say which neighbours count.
const TRIANGULAR_SUFFIXES: [&str; 8] = ["l", "le", "lv", "li", "lo", "lb", "lr", "ly"];

/// The family of a rule without white space or grid, if it is one of those.
pub(super) fn recognize(body: &str) -> Option<&'static str> {
    let text = body.to_ascii_lowercase();
    if text.contains('|') {
        Some("alternating")
    } else if text.starts_with("map") {
        // Its data could look like any of the others.
        None
    } else if starts_with_tagged_number(&text, 'm') || text.starts_with("ms,d") {
        Some("Margolus")
    } else if is_triangular(&text) {
        Some("triangular")
    } else {
        None
    }
}

fn starts_with_tagged_number(text: &str, tag: char) -> bool {
    text.strip_prefix(tag).is_some_and(starts_with_digit)
}

/// As in `b45/s34l`. The counts 10 to 12 are `x` to `z`.
fn is_triangular(text: &str) -> bool {
    let are_counts =
        |text: &str| text.contains('/') && text.chars().all(|c| c.is_ascii_digit() || "bs/xyz".contains(c));
    TRIANGULAR_SUFFIXES.iter().any(|suffix| text.strip_suffix(suffix).is_some_and(are_counts))
}
