//! What a race asks of its engines.

use std::time::Duration;

use num_bigint::BigUint;

use crate::base::error::{Error, Result};
use crate::base::number;

/// What each engine is asked to do.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Goal {
    /// As many generations as it can in this time.
    Time(Duration),
    /// This many more generations, as soon as it can.
    Generations(BigUint),
}

impl Goal {
    /// Reads a number of generations that is worth racing for.
    pub(crate) fn parse_generations(text: &str) -> Result<BigUint> {
        let generations = number::parse_count(text)?;
        if generations == BigUint::ZERO {
            Err(Error::invalid("a race needs at least one generation"))
        } else {
            Ok(generations)
        }
    }
}
