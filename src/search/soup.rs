//! From a seed to a soup, as apgsearch does it: the bits of the seed's SHA-256, copied by a symmetry.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::base::bits::set_bits;
use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, printable};
use crate::pattern::{Cells, Pattern};

/// Each `i` before a symmetry's name doubles the soup's width and height.
const MOST_INFLATIONS: usize = 4;

/// How a soup is made from its 256 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SoupSymmetry {
    name: &'static str,
    layout: SoupLayout,
    /// Mirror images lie at `a - x` and `b - y`.
    mirrors: (i64, i64),
    inflations: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SoupLayout {
    /// No copies, in rows of this many cells.
    Rows(usize),
    HalfTurn,
    QuarterTurn,
    OneAxis,
    OneDiagonal,
    BothAxes,
    BothDiagonals,
    Full,
}

const SYMMETRIES: [SoupSymmetry; 20] = [
    plain("C1", SoupLayout::Rows(16), (0, 0)),
    plain("C2_1", SoupLayout::HalfTurn, (0, 0)),
    plain("C2_2", SoupLayout::HalfTurn, (-1, 0)),
    plain("C2_4", SoupLayout::HalfTurn, (-1, -1)),
    plain("C4_1", SoupLayout::QuarterTurn, (0, 0)),
    plain("C4_4", SoupLayout::QuarterTurn, (-1, -1)),
    plain("D2_+1", SoupLayout::OneAxis, (0, 0)),
    plain("D2_+2", SoupLayout::OneAxis, (0, -1)),
    plain("D2_x", SoupLayout::OneDiagonal, (0, 0)),
    plain("D4_+1", SoupLayout::BothAxes, (0, 0)),
    plain("D4_+2", SoupLayout::BothAxes, (-1, 0)),
    plain("D4_+4", SoupLayout::BothAxes, (-1, -1)),
    plain("D4_x1", SoupLayout::BothDiagonals, (0, 0)),
    plain("D4_x4", SoupLayout::BothDiagonals, (-1, -1)),
    plain("D8_1", SoupLayout::Full, (0, 0)),
    plain("D8_4", SoupLayout::Full, (-1, -1)),
    plain("8x32", SoupLayout::Rows(32), (0, 0)),
    plain("4x64", SoupLayout::Rows(64), (0, 0)),
    plain("2x128", SoupLayout::Rows(128), (0, 0)),
    plain("1x256", SoupLayout::Rows(256), (0, 0)),
];

const fn plain(name: &'static str, layout: SoupLayout, mirrors: (i64, i64)) -> SoupSymmetry {
    SoupSymmetry { name, layout, mirrors, inflations: 0 }
}

/// Sixteen cells of a soup, with the one at `(x, y)` in bit 0. Those of one soup may overlap.
#[derive(Clone, Copy)]
pub(super) struct SoupRow {
    pub x: i64,
    pub y: i64,
    pub cells: u16,
}

/// 16x16 cells, a word to a row.
type SoupSquare = [u16; 16];

impl SoupSymmetry {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        SYMMETRIES.into_iter()
    }

    /// Without any `i`.
    pub(crate) fn name(self) -> &'static str {
        self.name
    }

    /// The soup of that seed, in Life.
    pub(crate) fn pattern(self, seed: &str) -> Pattern {
        let mut rows = Vec::new();
        self.fill(seed, &mut rows);
        let mut pattern = Pattern::from(cells_of(&rows));
        pattern.metadata.name = Some(printable(&format!("seed:{self}:{seed}")));
        pattern
    }

    /// Replaces `rows` with those of the seed's soup.
    pub(super) fn fill(self, seed: &str, rows: &mut Vec<SoupRow>) {
        let digest = Sha256::digest(seed);
        let mut square: SoupSquare =
            std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits());
        // apgsearch changed this one symmetry, and marks the newer seeds.
        if self.name == "C2_2" && !seed.starts_with("l_") {
            square = transposed(&square);
        }

        rows.clear();
        let (a, b) = self.mirrors;
        let mut add = |square: &SoupSquare, flips: &[(bool, bool)]| {
            for &(flips_x, flips_y) in flips {
                for (y, &cells) in (0..).zip(square) {
                    let (x, cells) = if flips_x { (a - 15, cells.reverse_bits()) } else { (0, cells) };
                    rows.push(SoupRow { x, y: if flips_y { b - y } else { y }, cells });
                }
            }
        };
        let [same, turned, across, down] = [(false, false), (true, true), (true, false), (false, true)];
        match self.layout {
            SoupLayout::Rows(width) => {
                for (first, cells) in (0..).step_by(16).zip(square) {
                    rows.push(SoupRow { x: first % width as i64, y: first / width as i64, cells });
                }
            }
            SoupLayout::HalfTurn => add(&square, &[same, turned]),
            SoupLayout::QuarterTurn => {
                add(&square, &[same, turned]);
                add(&transposed(&square), &[across, down]);
            }
            SoupLayout::OneAxis => add(&square, &[same, down]),
            SoupLayout::OneDiagonal => add(&from_upper_half(&square), &[same]),
            SoupLayout::BothAxes => add(&square, &[same, turned, across, down]),
            SoupLayout::BothDiagonals => {
                add(&from_upper_half(&square), &[same, turned]);
                add(&from_upper_half(&transposed(&square)), &[across, down]);
            }
            SoupLayout::Full => add(&from_upper_half(&square), &[same, turned, across, down]),
        }
        for _ in 0..self.inflations {
            *rows = inflated(rows);
        }
    }
}

pub(super) fn cells_of(rows: &[SoupRow]) -> Cells {
    rows.iter().flat_map(|row| set_bits(row.cells.into()).map(|bit| (row.x + bit as i64, row.y))).collect()
}

fn transposed(square: &SoupSquare) -> SoupSquare {
    let mut result = [0; 16];
    for (y, row) in square.iter().enumerate() {
        for (x, column) in result.iter_mut().enumerate() {
            *column |= (row >> x & 1) << y;
        }
    }
    result
}

/// The cells with x >= y, and their mirror image in that diagonal.
fn from_upper_half(square: &SoupSquare) -> SoupSquare {
    let upper: SoupSquare = std::array::from_fn(|y| square[y] & u16::MAX << y);
    let lower = transposed(&upper);
    std::array::from_fn(|y| upper[y] | lower[y])
}

/// Each cell as 2x2 cells.
fn inflated(rows: &[SoupRow]) -> Vec<SoupRow> {
    let mut larger = Vec::new();
    for row in rows {
        let doubled: u32 = set_bits(row.cells.into()).map(|bit| 3 << (2 * bit)).sum();
        for y in [2 * row.y, 2 * row.y + 1] {
            larger.push(SoupRow { x: 2 * row.x, y, cells: doubled as u16 });
            larger.push(SoupRow { x: 2 * row.x + 16, y, cells: (doubled >> 16) as u16 });
        }
    }
    larger
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        SYMMETRIES[0]
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let name = text.trim_start_matches(['i', 'I']);
        let Some(symmetry) = Self::all().find(|symmetry| symmetry.name.eq_ignore_ascii_case(name)) else {
            let names = SYMMETRIES.map(|symmetry| symmetry.name).join(", ");
            return Err(Error::invalid(format!("'{}' is not a symmetry; choose from {names}", excerpt(text))));
        };
        let inflations = text.len() - name.len();
        if inflations > MOST_INFLATIONS {
            return Err(Error::limit(format!("a symmetry may start with i at most {MOST_INFLATIONS} times")));
        }
        Ok(Self { inflations, ..symmetry })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", "i".repeat(self.inflations), self.name)
    }
}

/// A symmetry goes to a Web Worker as its name.
#[cfg(browser)]
impl serde::Serialize for SoupSymmetry {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

#[cfg(browser)]
impl<'de> serde::Deserialize<'de> for SoupSymmetry {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
