//! MAP rules, which give the whole transition table in base64.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use super::{Neighborhood, Refusal};
use crate::rule::Transition;

const LENGTHS: [(usize, Neighborhood); 3] =
    [(86, Neighborhood::Moore), (22, Neighborhood::Hexagonal), (6, Neighborhood::VonNeumann)];

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

/// Reads what follows `MAP`.
pub(super) fn parse(text: &str) -> Result<(String, Transition), Refusal> {
    let neighborhood_of = |data: &str| LENGTHS.iter().find(|(length, _)| *length == data.len()).map(|&(_, kind)| kind);
    let data = text.trim_end_matches('=');
    let Some(neighborhood) = neighborhood_of(data) else {
        return match text.rsplit_once('/').filter(|(data, _)| neighborhood_of(data.trim_end_matches('=')).is_some()) {
            Some((data, "2")) => parse(data),
            Some((_, states)) if states.parse::<u16>().is_ok() => Err(Refusal::Family("Generations")),
            _ => Err(Refusal::Malformed(format!("MAP data has a length of 86, 22 or 6, not {}", data.len()))),
        };
    };
    let table = BASE64.decode(data).map_err(|_| Refusal::Malformed("the MAP data is not base64".into()))?;
    let used = neighborhood.mask() | Transition::CENTER;
    let transition = Transition::from_fn(|cells| {
        let index = (0..9).rev().filter(|bit| used >> bit & 1 == 1).fold(0, |index, bit| index << 1 | cells >> bit & 1);
        table[index / 8] >> (7 - index % 8) & 1 == 1
    });
    Ok((format!("MAP{data}"), transition))
}
