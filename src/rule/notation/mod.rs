//! Rule strings: every usual spelling in, one canonical spelling out.
//!
//! A rule string is a body such as `B36/S23`, then perhaps `History` or `Super`, then perhaps a colon and a grid.

mod body;
mod counts;
mod families;
mod grid;
mod hensel;
mod map;
mod names;
mod neighborhood;
#[cfg(test)]
mod tests;
mod wolfram;

use body::{BodyError, RuleBody};
pub(crate) use names::PRESETS;

use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, starts_with_digit, strip_prefix_ignoring_case, strip_suffix_ignoring_case};
use crate::rule::grid::Grid;

/// Suffixes that add states for annotation to a two-state rule, with how many states there are then.
const STATE_SUFFIXES: [(&str, u16); 2] = [("History", 7), ("Super", 26)];

/// The parts of a rule string.
pub(super) struct ParsedRule {
    pub body: RuleBody,
    pub states: u16,
    pub grid: Option<Grid>,
}

pub(super) fn parse(text: &str) -> Result<ParsedRule> {
    let compact: String = text.split_whitespace().collect();
    let (before_grid, grid) = compact.split_once(':').unwrap_or((&compact, ""));
    let (body, states) = split_state_suffix(before_grid);
    let body = parse_body(body).map_err(|error| describe(error, text))?;
    let grid = grid::parse(grid).map_err(|cause| describe(BodyError::Malformed(cause), text))?;
    Ok(ParsedRule { body, states, grid })
}

/// The body, and the number of states that its suffix gives.
fn split_state_suffix(text: &str) -> (&str, u16) {
    for (suffix, states) in STATE_SUFFIXES {
        // MAP data can end in any letters, so they are a suffix only if the whole text is not a rule.
        if let Some(body) = strip_suffix_ignoring_case(text, suffix)
            && parse_body(text).is_err()
        {
            return (body, states);
        }
    }
    (text, 2)
}

/// `text` has no white space.
fn parse_body(text: &str) -> Result<RuleBody, BodyError> {
    let text = names::find(text).unwrap_or(text);
    if let Some(family) = families::recognize(text) {
        return Err(BodyError::UnsupportedFamily(family));
    }
    if let Some(data) = strip_prefix_ignoring_case(text, "MAP") {
        return map::parse(data);
    }
    if let Some(number) = text.strip_prefix(['W', 'w'])
        && starts_with_digit(number)
    {
        return wolfram::parse(number);
    }
    counts::parse(&text.to_ascii_lowercase())
}

fn describe(error: BodyError, text: &str) -> Error {
    let quoted = excerpt(text.trim());
    match error {
        BodyError::Malformed(cause) => Error::invalid(format!("invalid rule '{quoted}': {cause}")),
        BodyError::UnsupportedFamily(family) => {
            Error::unsupported(format!("unsupported rule '{quoted}': Lifescope does not run {family} rules"))
        }
        BodyError::UnknownName => Error::unsupported(format!(
            "unknown rule '{quoted}': it is not a rule such as B3/S23 or a known name, \
             and rule tables are not supported"
        )),
    }
}
