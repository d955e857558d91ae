//! MAP rules, which give the whole transition table in base64.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use super::body::{BodyError, RuleBody, parse_states};
use crate::base::text::starts_with_digit;
use crate::rule::generations::Generations;
use crate::rule::neighborhood::Neighborhood;
use crate::rule::transition::Transition;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

/// Reads what follows `MAP`.
pub(super) fn parse(text: &str) -> Result<RuleBody, BodyError> {
    let data = without_padding(text);
    if let Some(neighborhood) = neighborhood_of(data) {
        return decode(data, neighborhood, 2);
    }
    // The slash is a base64 digit too, so it starts a number of states only if the length was wrong.
    if let Some((data, states)) = text.rsplit_once('/')
        && let Some(neighborhood) = neighborhood_of(without_padding(data))
        && starts_with_digit(states)
    {
        return decode(without_padding(data), neighborhood, parse_states(states)?);
    }
    Err(BodyError::malformed(format!("MAP data has a length of 86, 22 or 6, not {}", data.len())))
}

fn without_padding(data: &str) -> &str {
    data.trim_end_matches('=')
}

fn neighborhood_of(data: &str) -> Option<Neighborhood> {
    match data.len() {
        86 => Some(Neighborhood::Moore),
        22 => Some(Neighborhood::Hexagonal),
        6 => Some(Neighborhood::VonNeumann),
        _ => None,
    }
}

fn decode(data: &str, neighborhood: Neighborhood, states: u16) -> Result<RuleBody, BodyError> {
    let table = BASE64.decode(data).map_err(|_| BodyError::malformed("the MAP data is not base64"))?;
    let used_cells = neighborhood.mask() | Transition::CENTER;
    let transition = Transition::from_fn(|cells| {
        // The table's index is made of only the cells that the rule looks at.
        let mut index = 0;
        for bit in (0..9).rev() {
            if used_cells >> bit & 1 == 1 {
                index = index << 1 | cells >> bit & 1;
            }
        }
        table[index / 8] >> (7 - index % 8) & 1 == 1
    });
    if states == 2 {
        return Ok(RuleBody::two_state(format!("MAP{data}"), transition, neighborhood));
    }
    RuleBody::generations(format!("MAP{data}/{states}"), Generations { transition, neighborhood, states })
}
