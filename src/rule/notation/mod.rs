//! Rule strings: every usual spelling in, one canonical spelling out.
//!
//! A rule string is a body such as `B36/S23`, then perhaps a suffix such as `History`, then perhaps a colon and a grid.

mod body;
mod counts;
mod families;
mod grid;
mod hensel;
mod map;
mod names;
mod range;
#[cfg(test)]
mod tests;
mod wolfram;

use body::BodyError;
pub(super) use body::RuleBody;
pub(crate) use names::PRESETS;

use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, starts_with_digit, strip_prefix_ignoring_case, strip_suffix_ignoring_case};
use crate::rule::family::Family;
use crate::rule::grid::Grid;
use crate::rule::marked::{MarkedRule, Marking};
use crate::rule::table::RuleSources;

/// The parts of a rule string.
pub(super) struct ParsedRule {
    /// Without the suffix.
    pub body: RuleBody,
    pub marking: Option<Marking>,
    pub grid: Option<Grid>,
}

pub(super) fn parse(text: &str, _sources: &RuleSources) -> Result<ParsedRule> {
    let compact: String = text.split_whitespace().collect();
    let (before_grid, grid) = compact.split_once(':').unwrap_or((&compact, ""));
    let (body, marking) = split_marking(names::find(before_grid).unwrap_or(before_grid));
    let body = parse_body(body).map_err(|error| describe(error, text))?;
    let grid = grid::parse(grid).map_err(|cause| malformed(text, cause))?;
    Ok(ParsedRule { body, marking, grid })
}

/// The rule that a suffix makes of `base`. `Err` has the cause.
pub(super) fn marked(base: RuleBody, marking: Marking) -> Result<RuleBody, String> {
    let suffix = marking.suffix();
    let (Family::TwoState(transition), Some(neighborhood)) = (base.family, base.neighborhood) else {
        return Err(format!("{suffix} can follow only a two-state rule such as B3/S23"));
    };
    let [transition, in_odd_generations] = transition.phases();
    if transition != in_odd_generations {
        return Err(format!("{suffix} needs a rule with B0 to have the largest survival count too"));
    }
    let base_name = if base.name == "B3/S23" { "Life" } else { &base.name };
    Ok(RuleBody {
        name: format!("{base_name}{suffix}"),
        family: Family::Marked(MarkedRule { marking, transition, neighborhood }),
        shape: base.shape,
        neighborhood: None,
    })
}

/// The error for a rule string that has this fault.
pub(super) fn malformed(text: &str, cause: String) -> Error {
    describe(BodyError::Malformed(cause), text)
}

fn split_marking(text: &str) -> (&str, Option<Marking>) {
    for marking in Marking::ALL {
        // MAP data can end in any letters, so they are a suffix only if the whole text is not a rule.
        if let Some(body) = strip_suffix_ignoring_case(text, marking.suffix())
            && parse_body(text).is_err()
        {
            return (body, Some(marking));
        }
    }
    (text, None)
}

/// `text` has no white space.
fn parse_body(text: &str) -> Result<RuleBody, BodyError> {
    let text = names::find(text).unwrap_or(text);
    if range::looks_like_one(text) {
        return range::parse(text);
    }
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
