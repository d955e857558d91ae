//! Wolfram's one-dimensional rules as Golly draws them: live cells stay, and each row gives birth to the next.

use super::body::{BodyError, RuleBody};
use crate::rule::neighborhood::Neighborhood;
use crate::rule::transition::Transition;

/// Reads the number after `W`. An odd rule would bring the whole background to life in every row.
pub(super) fn parse(digits: &str) -> Result<RuleBody, BodyError> {
    let Ok(number) = digits.parse::<u8>() else {
        return Err(BodyError::malformed("expected a number from 0 to 254 after W"));
    };
    if number % 2 == 1 {
        return Err(BodyError::UnsupportedFamily("odd-numbered one-dimensional"));
    }
    let transition = Transition::from_fn(|cells| {
        let row_above = cells >> 6;
        cells & Transition::CENTER != 0 || number >> row_above & 1 == 1
    });
    Ok(RuleBody::two_state(format!("W{number}"), transition, Neighborhood::Moore))
}
