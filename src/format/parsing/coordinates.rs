//! Pairs of coordinates, as in `#P -3 4`, `Pos=-3,4` and the lines of Life 1.06.

use num_bigint::BigInt;

use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::limits;
use crate::base::text::is_digits;

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// Two integers of any size, still as text.
#[derive(Clone, Copy)]
pub(crate) struct CoordinateText<'a> {
    pub x: &'a str,
    pub y: &'a str,
}

impl<'a> CoordinateText<'a> {
    /// `None` unless `text` is just two integers, with white space, a comma or a semicolon between them.
    pub(crate) fn split(text: &'a str) -> Option<Self> {
        let is_integer = |word: &str| is_digits(word.strip_prefix(['-', '+']).unwrap_or(word));
        let (x, rest) = text.split_once(SEPARATORS)?;
        let y = rest.trim_start_matches(SEPARATORS);
        (is_integer(x) && is_integer(y)).then_some(Self { x, y })
    }

    pub(crate) fn to_point(self) -> Result<Point> {
        Ok(Point { x: parse_coordinate(self.x)?, y: parse_coordinate(self.y)? })
    }
}

fn parse_coordinate(text: &str) -> Result<BigInt> {
    // The length is checked first, since parsing a million digits would be slow.
    if text.len() <= limits::POSITION_LOG2 as usize
        && let Ok(value) = text.parse::<BigInt>()
        && value.bits() <= limits::POSITION_LOG2.into()
    {
        return Ok(value);
    }
    Err(Error::limit(format!("a coordinate is too large: the limit is 2^{}", limits::POSITION_LOG2)))
}
