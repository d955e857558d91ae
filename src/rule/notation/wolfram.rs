//! Wolfram's one-dimensional rules as Golly draws them: live cells stay, and each row gives birth to the next.

use super::Refusal;
use crate::rule::Transition;

/// Reads the number after `W`. An odd rule would bring the whole background to life in every row.
pub(super) fn parse(digits: &str) -> Result<(String, Transition), Refusal> {
    let number =
        digits.parse::<u8>().map_err(|_| Refusal::Malformed("expected a number from 0 to 254 after W".into()))?;
    if number % 2 == 1 {
        return Err(Refusal::Family("odd-numbered one-dimensional"));
    }
    let transition = Transition::from_fn(|cells| cells & Transition::CENTER != 0 || number >> (cells >> 6) & 1 == 1);
    Ok((format!("W{number}"), transition))
}
