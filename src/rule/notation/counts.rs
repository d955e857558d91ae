//! Rules given as neighbour counts for birth and survival, each perhaps narrowed by Hensel's letters.

use super::body::{BodyError, RuleBody, parse_states};
use super::hensel;
use crate::base::text::starts_with_digit;
use crate::rule::generations::Generations;
use crate::rule::neighborhood::Neighborhood;
use crate::rule::transition::Transition;

const TAGS: [char; 2] = ['b', 's'];
const SEPARATORS: [char; 2] = ['/', '_'];

/// For each number of neighbours, the arrangements that are included, as a set from [`hensel`].
type Conditions = [u16; 9];

/// Reads `b3/s23`, `s23/b3`, `b3s23`, `23/3` and the like, and Generations rules such as `345/2/4`, in lower case.
pub(super) fn parse(text: &str) -> Result<RuleBody, BodyError> {
    let (text, neighborhood) = split_neighborhood(text);
    let (text, states) = split_states(text);
    if looks_like_a_name(text) {
        return Err(BodyError::UnknownName);
    }
    let Some((birth, survival)) = split_lists(text) else {
        return Err(BodyError::malformed("expected birth and survival counts such as B3/S23"));
    };
    let states = states.map_or(Ok(2), parse_states)?;
    let birth = parse_list(birth, neighborhood)?;
    let survival = parse_list(survival, neighborhood)?;
    let transition = Transition::from_fn(|cells| {
        let conditions = if cells & Transition::CENTER == 0 { &birth } else { &survival };
        let neighbors = cells & neighborhood.mask();
        conditions[neighbors.count_ones() as usize] & hensel::arrangement(neighbors) != 0
    });
    let (birth, survival, suffix) = (spell(&birth), spell(&survival), neighborhood.suffix());
    // A Generations rule with two states is an ordinary one.
    if states == 2 {
        return Ok(RuleBody::two_state(format!("B{birth}/S{survival}{suffix}"), transition, neighborhood));
    }
    RuleBody::generations(
        format!("{survival}/{birth}/{states}{suffix}"),
        Generations { transition, neighborhood, states },
    )
}

/// Takes the number of states, if there is one, from `345/2/4`, `b2/s345/c4`, `b2/s345/g4` or `g4b2s345`.
fn split_states(text: &str) -> (&str, Option<&str>) {
    if let Some(rest) = text.strip_prefix('g')
        && starts_with_digit(rest)
        && let Some(end) = rest.find(|c: char| !c.is_ascii_digit())
    {
        let lists = &rest[end..];
        return (lists.strip_prefix(SEPARATORS).unwrap_or(lists), Some(&rest[..end]));
    }
    match text.rsplit_once(SEPARATORS) {
        Some((lists, states)) if lists.contains(SEPARATORS) => {
            (lists, Some(states.strip_prefix(['c', 'g']).unwrap_or(states)))
        }
        _ => (text, None),
    }
}

fn split_neighborhood(text: &str) -> (&str, Neighborhood) {
    if let Some(lists) = text.strip_suffix('h') {
        (lists, Neighborhood::Hexagonal)
    } else if let Some(lists) = text.strip_suffix('v') {
        (lists, Neighborhood::VonNeumann)
    } else {
        (text, Neighborhood::Moore)
    }
}

fn looks_like_a_name(text: &str) -> bool {
    let after_tag = text.strip_prefix(TAGS).unwrap_or(text);
    let starts_like_a_word = after_tag.starts_with(|c: char| !c.is_ascii_digit() && !"bs/_".contains(c));
    let has_counts_or_slash = text.contains(|c: char| c.is_ascii_digit() || c == '/');
    starts_like_a_word || (text.len() > 2 && !has_counts_or_slash)
}

/// The birth list and the survival list, without their tags.
fn split_lists(text: &str) -> Option<(&str, &str)> {
    let parts: Vec<&str> = text.split(SEPARATORS).collect();
    let (first, second) = match parts[..] {
        [first, second] => (first, second),
        // With no separator, the second tag starts the second list.
        [_] => match text.strip_prefix(TAGS)?.find(TAGS) {
            Some(index) => text.split_at(index + 1),
            None => (text, ""),
        },
        _ => return None,
    };
    // With no tags, survival comes first.
    let is_birth_first = first.starts_with('b') || second.starts_with('s');
    let birth = if is_birth_first { first } else { second };
    let survival = if is_birth_first { second } else { first };

    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    if birth.contains(TAGS) || survival.contains(TAGS) {
        return None;
    }
    Some((birth, survival))
}

/// Reads a list such as `2-a34q`.
fn parse_list(list: &str, neighborhood: Neighborhood) -> Result<Conditions, BodyError> {
    let most = neighborhood.mask().count_ones();
    let mut conditions = Conditions::default();
    let mut rest = list;
    while let Some(symbol) = rest.chars().next() {
        let Some(count) = symbol.to_digit(10) else {
            return Err(BodyError::malformed(format!("unexpected '{symbol}'")));
        };
        if count > most {
            return Err(BodyError::malformed(format!("neighbour count {count}, but a cell has {most} neighbours")));
        }
        rest = &rest[1..];
        let next_count = rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len());
        conditions[count as usize] |= parse_letters(count as usize, &rest[..next_count], neighborhood)?;
        rest = &rest[next_count..];
    }
    Ok(conditions)
}

/// The arrangements of `count` neighbours that `letters` include. No letters include them all.
fn parse_letters(count: usize, letters: &str, neighborhood: Neighborhood) -> Result<u16, BodyError> {
    if letters.is_empty() {
        return Ok(u16::MAX);
    }
    match neighborhood {
        Neighborhood::Moore => hensel::parse(count, letters).map_err(BodyError::Malformed),
        Neighborhood::Hexagonal if letters.chars().all(|c| "-omp".contains(c)) => {
            Err(BodyError::UnsupportedFamily("non-totalistic hexagonal"))
        }
        _ => Err(BodyError::malformed("a rule that ends in H or V takes only digits")),
    }
}

fn spell(conditions: &Conditions) -> String {
    let mut text = String::new();
    for (count, &set) in conditions.iter().enumerate() {
        if set != 0 {
            text += &format!("{count}{}", hensel::spell(count, set));
        }
    }
    text
}
