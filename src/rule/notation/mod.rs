//! Rule strings: every usual spelling in, one canonical spelling out.
//!
//! A rule string is a body such as `B36/S23`, then perhaps a suffix such as `History`, then perhaps a colon and a grid.
//! A body that is no notation is a name: of a preset, a built-in table or a rule file.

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
use crate::rule::table::{BuiltInTable, RuleSearch, RuleSources};

/// The parts of a rule string.
pub(super) struct ParsedRule {
    /// Without the suffix.
    pub body: RuleBody,
    pub marking: Option<Marking>,
    pub grid: Option<Grid>,
}

/// With no `sources`, only what is built in is known, and storage is not touched.
pub(super) fn parse(text: &str, sources: Option<&RuleSources>) -> Result<ParsedRule> {
    let (name, grid) = split_grid(text);
    // `Life` is how Golly spells B3/S23 before a suffix, so no file may take its place.
    let (body, marking) = match parse_marked(&name, |base| base.eq_ignore_ascii_case("Life").then_some("B3/S23")) {
        Ok(spelled) => spelled,
        Err(_) => parse_name(&name, text, sources.and_then(|sources| RuleSearch::new(&name, sources)))?,
    };
    let grid = grid::parse(&grid).map_err(|cause| malformed(text, cause))?;
    Ok(ParsedRule { body, marking, grid })
}

/// Whether `text` is nothing built in, but could be the name of a rule file.
pub(super) fn needs_lookup(text: &str) -> bool {
    let (name, _) = split_grid(text);
    parse(&name, None).is_err() && RuleSearch::new(&name, &RuleSources::default()).is_some()
}

/// What comes before the colon and after it, without white space.
fn split_grid(text: &str) -> (String, String) {
    let (name, grid) = text.split_once(':').unwrap_or((text, ""));
    (name.split_whitespace().collect(), grid.split_whitespace().collect())
}

/// Resolves a `name` that is no notation. Errors quote the whole `text`.
fn parse_name(name: &str, text: &str, search: Option<RuleSearch>) -> Result<(RuleBody, Option<Marking>)> {
    let spelling = names::find(name).unwrap_or(name);
    if let Some(built_in) = BuiltInTable::named(spelling) {
        if let Some(search) = &search
            && let Some((name, rule)) = search.change_built_in(built_in)?
        {
            return Ok((RuleBody::table(name, rule.into()), None));
        }
        return Ok((RuleBody::table(spelling, built_in.rule()), None));
    }
    // A file that came with the pattern is what its author ran, whatever the name means to us.
    if let Some(search) = &search
        && let Some(rule) = search.supplied()?
    {
        return Ok((RuleBody::table(name, rule.into()), None));
    }
    // Golly knows none of our presets' names, so a file that the user has pointed to is what is meant.
    if let Some(search) = &search
        && names::find(name).is_some()
        && let Some(rule) = search.in_given_folders()?
    {
        return Ok((RuleBody::table(name, rule.into()), None));
    }
    let fault = match parse_marked(spelling, names::find) {
        Ok(named) => return Ok(named),
        Err(fault) => fault,
    };
    let Some(search) = search else { return Err(describe(fault, text)) };
    if let Some(rule) = search.in_folders()? {
        return Ok((RuleBody::table(name, rule.into()), None));
    }
    if let Some(bare) = strip_suffix_ignoring_case(name, ".rule") {
        let advice = format!(
            "a rule file is named without its folder or ending, as in '{}'",
            excerpt(bare.rsplit(['/', '\\']).next().unwrap_or(bare))
        );
        return Err(malformed(text, advice));
    }
    // Someone who mistypes B3/S23 needs no list of folders.
    let may_mean_a_file = matches!(fault, BodyError::UnknownName)
        || (name.starts_with(char::is_alphabetic) && !name.contains(['/', ',']));
    let error = describe(fault, text);
    if may_mean_a_file {
        return Err(Error::new(error.kind(), format!("{error}, and there is no {}", search.places())));
    }
    Err(error)
}

/// A body, and perhaps a suffix after it. `spell` gives the notation of a base rule that goes by a name.
fn parse_marked(
    text: &str,
    spell: impl Fn(&str) -> Option<&'static str>,
) -> Result<(RuleBody, Option<Marking>), BodyError> {
    // MAP data can end in any letters, so they are a suffix only if the whole text is not a rule.
    let fault = match parse_body(spell(text).unwrap_or(text)) {
        Ok(body) => return Ok((body, None)),
        Err(fault) => fault,
    };
    for marking in Marking::ALL {
        if let Some(base) = strip_suffix_ignoring_case(text, marking.suffix()) {
            let body = parse_body(spell(base).unwrap_or(base))?;
            if !matches!(body.family, Family::TwoState(_)) {
                return Err(BodyError::Malformed(needs_two_states(marking)));
            }
            return Ok((body, Some(marking)));
        }
    }
    Err(fault)
}

fn needs_two_states(marking: Marking) -> String {
    format!("{} can follow only a two-state rule such as B3/S23", marking.suffix())
}

/// The rule that a suffix makes of `base`. `Err` has the cause.
pub(super) fn marked(base: RuleBody, marking: Marking) -> Result<RuleBody, String> {
    let suffix = marking.suffix();
    let (Family::TwoState(transition), Some(neighborhood)) = (base.family, base.neighborhood) else {
        return Err(needs_two_states(marking));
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

/// `text` has no white space.
fn parse_body(text: &str) -> Result<RuleBody, BodyError> {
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
        BodyError::UnknownName => {
            Error::unsupported(format!("unknown rule '{quoted}': it is not a rule such as B3/S23 or a known name"))
        }
    }
}
