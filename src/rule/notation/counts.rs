//! Rules given as neighbour counts for birth and survival, each perhaps narrowed by Hensel's letters.

use super::{Neighborhood, Refusal, hensel};
use crate::rule::Transition;

/// For each number of neighbours, the arrangements that are included, as a set from [`hensel`].
type Conditions = [u16; 9];

/// Reads `b3/s23`, `s23/b3`, `b3s23`, `23/3` and the like, in lower case.
pub(super) fn parse(text: &str) -> Result<(String, Transition), Refusal> {
    let (text, neighborhood, suffix) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(text), _) => (text, Neighborhood::Hexagonal, "H"),
        (_, Some(text)) => (text, Neighborhood::VonNeumann, "V"),
        _ => (text, Neighborhood::Moore, ""),
    };
    let (birth, survival) = split(text)?;
    let (birth, survival) = (conditions(birth, neighborhood)?, conditions(survival, neighborhood)?);
    let transition = Transition::from_fn(|cells| {
        let conditions = if cells & Transition::CENTER == 0 { &birth } else { &survival };
        let neighbors = cells & neighborhood.mask();
        conditions[neighbors.count_ones() as usize] & hensel::arrangement(neighbors) != 0
    });
    Ok((format!("B{}/S{}{suffix}", spell(&birth), spell(&survival)), transition))
}

/// The birth list and the survival list.
fn split(text: &str) -> Result<(&str, &str), Refusal> {
    let after_tag = text.strip_prefix(['b', 's']).unwrap_or(text);
    let is_word = after_tag.starts_with(|c: char| !c.is_ascii_digit() && !"bs/_".contains(c));
    if is_word || (text.len() > 2 && !text.contains(|c: char| c.is_ascii_digit() || c == '/')) {
        return Err(Refusal::Unknown);
    }
    let malformed = || Refusal::Malformed("expected birth and survival counts such as B3/S23".into());
    let parts: Vec<&str> = text.split(['/', '_']).collect();
    let (first, second) = match parts[..] {
        // A Generations rule with two states is an ordinary one.
        [first, second] | [first, second, "2" | "c2" | "g2"] => (first, second),
        [_] if after_tag != text => text.split_at(after_tag.find(['b', 's']).map_or(text.len(), |at| at + 1)),
        _ => return Err(malformed()),
    };
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    let lists = (birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival));
    if lists.0.contains(['b', 's']) || lists.1.contains(['b', 's']) { Err(malformed()) } else { Ok(lists) }
}

fn conditions(list: &str, neighborhood: Neighborhood) -> Result<Conditions, Refusal> {
    let most = neighborhood.mask().count_ones();
    let mut conditions = Conditions::default();
    let mut rest = list;
    while let Some(digit) = rest.chars().next() {
        let count = digit.to_digit(10).ok_or_else(|| Refusal::Malformed(format!("unexpected '{digit}'")))?;
        if count > most {
            return Err(Refusal::Malformed(format!("neighbour count {count}, but a cell has {most} neighbours")));
        }
        let letters;
        (letters, rest) = rest[1..].split_at(rest[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len() - 1));
        conditions[count as usize] |= match neighborhood {
            _ if letters.is_empty() => u16::MAX,
            Neighborhood::Moore => hensel::parse(count as usize, letters).map_err(Refusal::Malformed)?,
            Neighborhood::Hexagonal if letters.chars().all(|c| "-omp".contains(c)) => {
                return Err(Refusal::Family("non-totalistic hexagonal"));
            }
            _ => return Err(Refusal::Malformed("a rule that ends in H or V takes only digits".into())),
        };
    }
    Ok(conditions)
}

fn spell(conditions: &Conditions) -> String {
    let included = conditions.iter().enumerate().filter(|&(_, &set)| set != 0);
    included.map(|(count, &set)| format!("{count}{}", hensel::spell(count, set))).collect()
}
