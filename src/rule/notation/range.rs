//! The notations of Larger than Life and HROT.
//!
//! | Notation | Example | Prints as |
//! | --- | --- | --- |
//! | MCell's | `R5,C0,M1,S34..58,B34..45,NM` | itself |
//! | Kellie Evans's | `5,34,45,34,58` | MCell's |
//! | HROT | `R2,C3,S,B4,7-9,NN` | itself |
//! | Catagolue's, with limits | `r5b34t45s34t58`, `g4r5b34t45s34t58` | MCell's |
//! | Catagolue's, with bits | `r2b0000c0s0001e0z` | HROT |

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::body::{BodyError, RuleBody};
use crate::base::text::{excerpt, is_digits, starts_with_digit};
use crate::rule::family::Family;
use crate::rule::neighborhood::CellShape;
use crate::rule::range::{CountSet, RangeDefinition, RangeRule, RangeShape};

const EXPECTED_FORM: &str = "expected a rule such as R5,C0,M1,S34..58,B34..45,NM or R2,C3,S6-9,B4,7-8,NN";

/// Whether it starts as one of these notations does. `text` has no white space or grid.
pub(super) fn looks_like_one(text: &str) -> bool {
    let after_states = text.strip_prefix(['g', 'G']).filter(|rest| starts_with_digit(rest)).map(skip_digits);
    after_states.unwrap_or(text).strip_prefix(['r', 'R']).is_some_and(starts_with_digit)
        || (starts_with_digit(text) && text.matches(',').count() == 4)
}

pub(super) fn parse(text: &str) -> Result<RuleBody, BodyError> {
    let text = text.to_ascii_uppercase();
    let fields = if starts_with_digit(&text) {
        parse_evans(&text)
    } else if text.contains(',') {
        parse_tagged(&text)
    } else {
        parse_catagolue(&text)
    };
    fields.and_then(RangeFields::into_body).map_err(BodyError::Malformed)
}

/// What every notation comes to. Text is in capitals.
struct RangeFields<'a> {
    range: i64,
    states: i64,
    /// What `M` says. HROT has no `M`.
    middle: Option<bool>,
    survival: CountSet,
    birth: CountSet,
    /// What follows `N`.
    neighborhood: &'a str,
}

impl RangeFields<'_> {
    fn into_body(self) -> Result<RuleBody, String> {
        let Ok(range @ 1..=500) = u32::try_from(self.range) else {
            return Err("the range must be from 1 to 500".to_owned());
        };
        let Ok(states @ 2..=256) = u16::try_from(self.states.max(2)) else {
            return Err("there can be at most 256 states".to_owned());
        };
        let name = self.canonical_name();
        let SpelledNeighborhood { shape, state_values, tiling } = parse_neighborhood(self.neighborhood, range, states)?;
        let rule = RangeRule::new(RangeDefinition {
            range,
            states,
            shape,
            // Weights give the centre its own.
            counts_itself: self.middle == Some(true) && !self.neighborhood.starts_with('W'),
            state_values,
            is_triangular: tiling == Some('L'),
            birth: self.birth,
            survival: self.survival,
        })?;
        let shape = if tiling == Some('H') { CellShape::Hexagon } else { CellShape::Square };
        Ok(RuleBody { name, family: Family::Range(Arc::new(rule)), shape, neighborhood: None })
    }

    fn canonical_name(&self) -> String {
        let Self { range, survival, birth, neighborhood, .. } = self;
        let states = if self.states <= 2 { 0 } else { self.states };
        match (self.middle, survival.runs(), birth.runs()) {
            (Some(middle), [survival], [birth]) => {
                format!("R{range},C{states},M{},S{},B{},N{neighborhood}", u8::from(middle), dots(survival), dots(birth))
            }
            _ if *neighborhood == "M" => format!("R{range},C{states},S{survival},B{birth}"),
            _ => format!("R{range},C{states},S{survival},B{birth},N{neighborhood}"),
        }
    }
}

fn dots(limits: &RangeInclusive<i64>) -> String {
    format!("{}..{}", limits.start(), limits.end())
}

/// `5,34,45,34,58`.
fn parse_evans(text: &str) -> Result<RangeFields<'_>, String> {
    let fields: Vec<&str> = text.split(',').collect();
    let [range, least_birth, most_birth, least_survival, most_survival] = fields[..] else {
        return Err(EXPECTED_FORM.to_owned());
    };
    Ok(RangeFields {
        range: parse_number(range)?,
        states: 2,
        middle: Some(true),
        survival: CountSet::from_iter([parse_limits(least_survival, most_survival)?]),
        birth: CountSet::from_iter([parse_limits(least_birth, most_birth)?]),
        neighborhood: "M",
    })
}

/// MCell's notation and HROT, which differ in whether `M` is there.
fn parse_tagged(text: &str) -> Result<RangeFields<'_>, String> {
    let split = |text, tag| str::split_once(text, tag).ok_or(EXPECTED_FORM);
    let text = text.strip_prefix('R').ok_or(EXPECTED_FORM)?;
    let (text, neighborhood) = text.split_once(",N").unwrap_or((text, "M"));
    let (range, text) = split(text, ",C")?;
    let (states, text) = split(text, ",S")?;
    let (survival, birth) = split(text, ",B")?;
    let (states, middle) = match states.split_once(",M") {
        None => (states, None),
        Some((states, "0")) => (states, Some(false)),
        Some((states, "1")) => (states, Some(true)),
        Some(_) => return Err("M must be 0 or 1".to_owned()),
    };
    let survival = parse_counts(survival)?;
    let birth = parse_counts(birth)?;
    if middle.is_some() && (survival.runs().len() != 1 || birth.runs().len() != 1) {
        return Err("after M, both S and B take one pair of limits, such as S34..58".to_owned());
    }
    Ok(RangeFields {
        range: parse_number(range)?,
        states: parse_number(states)?,
        middle,
        survival,
        birth,
        neighborhood,
    })
}

/// `G4R5B34T45S34T58` or `R2B0000C0S0001E0Z`.
fn parse_catagolue(text: &str) -> Result<RangeFields<'_>, String> {
    let (states, text) = text.split_once('R').ok_or(EXPECTED_FORM)?;
    let (range, text) = text.split_once('B').ok_or(EXPECTED_FORM)?;
    let (birth, survival) = text.split_once('S').ok_or(EXPECTED_FORM)?;
    let states = states.strip_prefix('G').map_or(Ok(2), parse_number)?;
    let range = parse_number(range)?;
    let (middle, birth, survival) = match (birth.split_once('T'), survival.split_once('T')) {
        (Some(birth), Some(survival)) => {
            let counts = |(least, most)| parse_limits(least, most).map(|limits| CountSet::from_iter([limits]));
            (Some(true), counts(birth)?, counts(survival)?)
        }
        _ if birth.ends_with('Z') => return Err(EXPECTED_FORM.to_owned()),
        _ => (None, parse_count_bits(birth, range)?, parse_count_bits(survival, range)?),
    };
    Ok(RangeFields { range, states, middle, survival, birth, neighborhood: "M" })
}

/// A hexadecimal number whose lowest bit stands for the count 1, and then `Z` for the count 0.
fn parse_count_bits(text: &str, range: i64) -> Result<CountSet, String> {
    let digits = text.strip_suffix('Z').unwrap_or(text);
    let bits = hex_bits(&parse_hex(digits)?);
    if digits.len() as i64 != range.saturating_mul(range + 1) {
        return Err(EXPECTED_FORM.to_owned());
    }
    let is_set = [text.ends_with('Z')].into_iter().chain(bits.into_iter().rev().map(|bit| bit == 1));
    Ok((0..).zip(is_set).filter(|&(_, is_set)| is_set).map(|(count, _)| count..=count).collect())
}

/// `2,4-6` or `34..58`.
fn parse_counts(text: &str) -> Result<CountSet, String> {
    let items = text.split(',').filter(|item| !item.is_empty());
    items
        .map(|item| {
            let (least, most) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
            parse_limits(least, most)
        })
        .collect()
}

fn parse_limits(least: &str, most: &str) -> Result<RangeInclusive<i64>, String> {
    let limits = parse_number(least)?..=parse_number(most)?;
    if limits.is_empty() {
        return Err(format!("the limits {} and {} are in the wrong order", excerpt(least), excerpt(most)));
    }
    Ok(limits)
}

/// A number that is too large for any field is cut down to one that still is.
fn parse_number(digits: &str) -> Result<i64, String> {
    if digits.is_empty() {
        return Err(format!("a number is missing; {EXPECTED_FORM}"));
    }
    if !is_digits(digits) {
        return Err(format!("'{}' is not a number; {EXPECTED_FORM}", excerpt(digits)));
    }
    Ok(digits.parse().unwrap_or(u32::MAX).into())
}

fn skip_digits(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit())
}

struct SpelledNeighborhood {
    shape: RangeShape,
    state_values: Option<Vec<u8>>,
    /// `H` if the cells stand for hexagons, and `L` for triangles.
    tiling: Option<char>,
}

/// What follows `N`.
fn parse_neighborhood(text: &str, range: u32, states: u16) -> Result<SpelledNeighborhood, String> {
    let tiling = text.chars().last().filter(|last| matches!(last, 'H' | 'L'));
    let data = text.strip_suffix(['H', 'L']).unwrap_or(text);
    let cells = (2 * range as usize + 1).pow(2);
    let mut state_values = None;
    let shape = if let Some(digits) = data.strip_prefix('@') {
        parse_custom(digits, cells)?
    } else if let Some(mut digits) = data.strip_prefix('W') {
        if let Some((weights, values)) = digits.split_once(',') {
            digits = weights;
            state_values = Some(parse_hex(values)?);
            if values.len() != usize::from(states) {
                return Err(format!("the weights of the states need {states} hex digits, not {}", values.len()));
            }
        }
        parse_weights(digits, cells)?
    } else {
        let Some(shape) = text.parse().ok().and_then(RangeShape::named) else {
            return Err("N takes one of M N C 2 H + X * # B D A 3 L G, or @ or W and hex digits".to_owned());
        };
        if range > shape.largest_range() {
            return Err(format!("the range of N{text} is at most {}", shape.largest_range()));
        }
        shape
    };
    Ok(SpelledNeighborhood { shape, state_values, tiling })
}

/// A bit for each cell but the centre.
fn parse_custom(digits: &str, cells: usize) -> Result<RangeShape, String> {
    let mut weights = hex_bits(&parse_hex(digits)?);
    if weights.len() != cells - 1 {
        return Err(format!("at this range N@ needs {} hex digits, not {}", (cells - 1) / 4, digits.len()));
    }
    weights.insert(cells / 2, 0);
    Ok(RangeShape::Listed(weights))
}

/// One or two digits for each cell, whose top bit is a minus sign.
fn parse_weights(digits: &str, cells: usize) -> Result<RangeShape, String> {
    let signed = |bits: u8, sign: u8| if bits & sign == 0 { bits as i8 } else { -((bits ^ sign) as i8) };
    let digits = parse_hex(digits)?;
    let weights = if digits.len() == cells {
        digits.iter().map(|&digit| signed(digit, 0x8)).collect()
    } else if digits.len() == 2 * cells {
        digits.chunks(2).map(|pair| signed(pair[0] << 4 | pair[1], 0x80)).collect()
    } else {
        return Err(format!("at this range NW needs {cells} or {} hex digits, not {}", 2 * cells, digits.len()));
    };
    Ok(RangeShape::Listed(weights))
}

fn parse_hex(digits: &str) -> Result<Vec<u8>, String> {
    let value = |c: char| c.to_digit(16).map(|digit| digit as u8).ok_or_else(|| format!("'{c}' is not a hex digit"));
    digits.chars().map(value).collect()
}

/// Highest first.
fn hex_bits(digits: &[u8]) -> Vec<i8> {
    digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|place| (digit >> place & 1) as i8)).collect()
}

#[cfg(test)]
mod tests {
    use crate::base::error::ErrorKind;
    use crate::rule::{CellShape, Rule};
    use crate::testing::rule;

    #[test]
    fn every_spelling_gives_the_canonical_one() {
        let spellings: &[(&str, &[&str])] = &[
            (
                "R5,C0,M1,S34..58,B34..45,NM",
                &["5,34,45,34,58", "r5b34t45s34t58", "Bosco", "r5, c2, m1, s34-58, b34-45"],
            ),
            ("R5,C4,M1,S34..58,B34..45,NM", &["g4r5b34t45s34t58"]),
            ("R1,C0,M1,S0..0,B1..9,NM", &["R01,C1,M1,S0,B1..9,nm"]),
            ("R5,C0,S33-57,B34-45", &["R5,C2,S33-57,B34-45,NM", "R5,C0,S40-57,33-41,B34..45,"]),
            ("R2,C3,S,B4,7-9,NN", &["r2,c3,s,b9,8,7,4,4,nn"]),
            ("R2,C0,S,B,N+", &["R2,C0,S,,B,N+"]),
            ("R2,C0,S0,6-9,B7-8", &["r2b0000c0s0001e0z"]),
            ("R2,C3,S24,B1", &["g3r2b000001s800000"]),
            ("R2,C0,S1,B2,N@E95A85H", &["R2,C2,S1,B2,N@e95a85h"]),
            ("R1,C3,S4,B6,NW12120212A,012L", &["r1,c3,s4,b6,nw12120212a,012l"]),
            ("R5,C0,S2,B3:T10,30", &["R5,C0,S2,B3:T9,30", "R5,C0,S2,B3:t0,30"]),
            ("R500,C256,S1002000,B1:P1000,1000", &["R500,C256,S1002000,B1:P1"]),
        ];
        for &(canonical, others) in spellings {
            assert_eq!(rule(canonical).to_string(), canonical);
            for text in others {
                assert_eq!(rule(text), rule(canonical), "{text}");
            }
        }
    }

    #[test]
    fn each_shape_has_its_largest_count() {
        let at_range_3 = "M48 N24 C36 228 H36 +12 X12 *24 #24 B24 D24 A18 39 L72 G256";
        for (letter, largest) in at_range_3.split(' ').map(|item| item.split_at(1)) {
            let largest: u32 = largest.parse().unwrap();
            let parses = |count| format!("R3,C0,S{count},B1,N{letter}").parse::<Rule>().is_ok();
            assert!(parses(largest) && !parses(largest + 1), "{letter}");
        }
    }

    #[test]
    fn a_rule_tells_its_shape_reach_and_phases() {
        for (text, shape, reach, alternates) in [
            ("R3,C0,S2,B3,NH", CellShape::Hexagon, 3, false),
            ("R1,C0,S2,B3,N@DBH", CellShape::Hexagon, 1, false),
            ("R3,C0,S2,B3,NL", CellShape::Square, 6, false),
            ("R2,C0,S23,B0", CellShape::Square, 2, true),
            ("R2,C0,S24,B0", CellShape::Square, 2, false),
            ("R1,C0,S1,B8,NW111101111,12", CellShape::Square, 1, true),
        ] {
            let rule = rule(text);
            assert_eq!((rule.shape(), rule.reach(), rule.alternates()), (shape, reach, alternates), "{text}");
        }
    }

    #[test]
    fn refusals_name_their_cause() {
        for (text, cause) in [
            ("R5,C0,B3,S2", "such as R5,C0"),
            ("R0,C0,S2,B3", "1 to 500"),
            ("R501,C0,S2,B3", "1 to 500"),
            ("R99999999999999999999,C0,S2,B3", "1 to 500"),
            ("R2,C257,S2,B3", "256 states"),
            ("R2,C0,M2,S2..3,B3..3,NM", "0 or 1"),
            ("R2,C0,M1,S2,5,B3..3,NM", "one pair"),
            ("R2,C0,S3-2,B3", "wrong order"),
            ("R2,C0,S2-,B3", "missing"),
            ("5,34,45,34,x", "'X' is not a number"),
            ("R1,C0,M0,S2..9,B3..3,NM", "S goes past 8"),
            ("R1,C0,M1,S2..9,B3..10,NM", "B goes past 9"),
            ("R1,C0,M1,S2..9,B3..3,NW111101111", "S goes past 8"),
            ("R2,C3,S2,B0", "two states"),
            ("R2,C0,S2,B3,NQ", "one of M N C"),
            ("R2,C0,S2,B3,NMH", "one of M N C"),
            ("R51,C0,S2,B3,NG", "at most 50"),
            ("R251,C0,S2,B3,NL", "at most 250"),
            ("R2,C0,S2,B3,N@FFF", "6 hex digits, not 3"),
            ("R1,C0,S2,B3,N@Fé", "'é'"),
            ("R1,C0,S2,B3,NW1111", "9 or 18 hex digits"),
            ("R1,C3,S2,B3,NW111101111,01", "3 hex digits"),
            ("R2,C0,S2,B3:K10*,10", "unshifted torus"),
            ("R2,C0,S2,B3:T10+1,10", "unshifted torus"),
            ("R2,C0,S2,B3History", "two-state"),
        ] {
            let error = Rule::parse_keeping_states(text).unwrap_err();
            assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(cause), "{text}: {error:?}");
        }
    }
}
