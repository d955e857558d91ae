//! Rule strings: every usual spelling in, one canonical spelling out.

mod counts;
mod families;
mod grid;
mod hensel;
mod map;
mod names;
#[cfg(test)]
mod tests;
mod wolfram;

use std::fmt;
use std::str::FromStr;

pub(crate) use names::PRESETS;

use super::{Rule, Transition};
use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, strip_prefix_ignoring_case, strip_suffix_ignoring_case};

/// Suffixes that add states for annotation to a two-state rule, with how many states there are then.
const ANNOTATED: [(&str, u16); 2] = [("History", 7), ("Super", 26)];

impl Rule {
    /// A rule and the number of states that its files use. Beyond two, the odd states are the live ones.
    pub(crate) fn parse_with_states(text: &str) -> Result<(Self, u16)> {
        let compact: String = text.split_whitespace().collect();
        let (body, grid) = compact.split_once(':').unwrap_or((&compact, ""));
        let annotated = ANNOTATED.iter().find_map(|&(end, n)| Some((strip_suffix_ignoring_case(body, end)?, n)));
        // MAP data can end in any letters, so the whole text gets the first try.
        let (body, states) = annotated.filter(|_| parse_body(body).is_err()).unwrap_or((body, 2));
        let quoted = excerpt(text.trim());
        let invalid = |cause| Error::invalid(format!("invalid rule '{quoted}': {cause}"));
        let (name, transition) = parse_body(body).map_err(|refusal| match refusal {
            Refusal::Malformed(cause) => invalid(cause),
            Refusal::Family(family) => {
                Error::unsupported(format!("unsupported rule '{quoted}': Lifescope does not run {family} rules"))
            }
            Refusal::Unknown => Error::unsupported(format!(
                "unknown rule '{quoted}': it is not a rule such as B3/S23 or a known name, \
                 and rule tables are not supported"
            )),
        })?;
        Ok((Self { name: name.into(), transition, grid: grid::parse(grid).map_err(invalid)? }, states))
    }
}

enum Refusal {
    Malformed(String),
    Family(&'static str),
    Unknown,
}

/// The canonical spelling and the meaning of a rule that has no white space, suffix or grid.
fn parse_body(body: &str) -> Result<(String, Transition), Refusal> {
    let body = names::find(body).unwrap_or(body);
    if let Some(family) = families::recognize(body) {
        return Err(Refusal::Family(family));
    }
    match (strip_prefix_ignoring_case(body, "MAP"), body.strip_prefix(['W', 'w'])) {
        (Some(data), _) => map::parse(data),
        (_, Some(number)) if number.starts_with(|c: char| c.is_ascii_digit()) => wolfram::parse(number),
        _ => counts::parse(&body.to_ascii_lowercase()),
    }
}

/// The cells around the centre that a rule looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighborhood {
    Moore,
    /// Without the north-east and south-west cells.
    Hexagonal,
    VonNeumann,
}

impl Neighborhood {
    /// The neighbours, numbered as in [`Transition`].
    fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::parse_with_states(text)?.0)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.grid {
            Some(grid) => out.pad(&format!("{}:{grid}", self.name)),
            None => out.pad(&self.name),
        }
    }
}
