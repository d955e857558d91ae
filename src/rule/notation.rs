//! Rule strings.

use std::fmt;
use std::str::FromStr;

use super::{Rule, Totalistic};
use crate::error::Error;

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (birth, survival) = text.split_once('/').ok_or_else(|| Error::invalid(format!("invalid rule {text}")))?;
        let counts = |digits: &str| digits.chars().filter_map(|c| c.to_digit(9)).map(|count| 1 << count).sum();
        let transition = Totalistic { birth: counts(birth), survival: counts(survival) }.into();
        Ok(Self { name: text.into(), transition, grid: None })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}
