//! The families of rules that Lifescope does not run, recognised so that they can be refused by name.

/// The family of a rule without white space or grid, if it is one of those.
pub(super) fn recognize(body: &str) -> Option<&'static str> {
    let text = body.to_ascii_lowercase();
    let is_digit = |c: char| c.is_ascii_digit();
    let is_tagged_number = |tag: &str| text.strip_prefix(tag).is_some_and(|rest| rest.starts_with(is_digit));
    let has_dying_states = |states: &str| {
        states.trim_start_matches(['c', 'g']).trim_end_matches(['h', 'v']).parse().is_ok_and(|n: u32| n > 2)
    };
    let is_triangular = ["l", "le", "lv", "li", "lo", "lb", "lr", "ly"].iter().any(|suffix| {
        let counts = text.strip_suffix(suffix).filter(|counts| counts.contains('/'));
        counts.is_some_and(|counts| counts.chars().all(|c| is_digit(c) || "bs/xyz".contains(c)))
    });
    Some(match () {
        () if text.contains('|') => "alternating",
        () if text.starts_with("map") => return None,
        () if text.ends_with("investigator") => "Investigator",
        () if is_tagged_number("r") || (text.starts_with(is_digit) && text.matches(',').count() == 4) => {
            "Larger than Life or HROT"
        }
        () if is_tagged_number("m") || text.starts_with("ms,d") => "Margolus",
        () if is_triangular => "triangular",
        () if is_tagged_number("g") || text.split(['/', '_']).nth(2).is_some_and(has_dying_states) => "Generations",
        () => return None,
    })
}
