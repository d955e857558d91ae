//! The suffix that puts a rule on a bounded grid, such as `T100+5,80`.

use std::fmt;

use crate::base::limits;
use crate::base::number::grouped;
use crate::base::text::is_digits;
use crate::rule::grid::{Axis, Grid, Topology};

/// One size of a grid, with how the edges of that length are joined.
#[derive(Clone, Copy, Default)]
struct GridSide {
    length: u32,
    is_reversed: bool,
    shift: i64,
}

impl GridSide {
    /// Reads `100`, `100*`, `100-5` and the like.
    fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let malformed = || "expected a grid such as :T100,80".to_owned();
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let digits = size.strip_suffix('*').unwrap_or(size);
        if !is_digits(digits) {
            return Err(malformed());
        }
        let Ok(length @ ..=limits::GRID_SIDE) = digits.parse() else {
            return Err(format!("a grid's side is limited to {}", grouped(limits::GRID_SIDE)));
        };
        let mut shift: i64 = if shift.is_empty() { 0 } else { shift.parse().map_err(|_| malformed())? };
        if length > 0 {
            shift %= i64::from(length);
        }
        Ok(Self { length, is_reversed: size.ends_with('*'), shift })
    }
}

/// Reads what follows the colon. `None` is no grid. One of 0 by 0 is for the family to interpret.
pub(super) fn parse(text: &str) -> Result<Option<Grid>, String> {
    let mut chars = text.chars();
    let Some(kind) = chars.next() else { return Ok(None) };
    let [x, y] = parse_sides(chars.as_str().trim_end_matches(','))?;
    let topology = topology(kind.to_ascii_uppercase(), x, y)?;
    Ok(Some(Grid { width: x.length, height: y.length, topology }))
}

/// The width and the height. One length stands for both.
fn parse_sides(text: &str) -> Result<[GridSide; 2], String> {
    if let Some((x, y)) = text.split_once(',') {
        return Ok([GridSide::parse(x)?, GridSide::parse(y)?]);
    }
    let x = GridSide::parse(text)?;
    Ok([x, GridSide { length: x.length, ..GridSide::default() }])
}

fn topology(kind: char, x: GridSide, y: GridSide) -> Result<Topology, &'static str> {
    let is_unbounded = x.length == 0 || y.length == 0;
    let is_shifted = x.shift != 0 || y.shift != 0;
    match kind {
        'P' | 'T' | 'C' | 'S' if x.is_reversed || y.is_reversed => Err("only a Klein bottle (K) takes a '*'"),
        'P' | 'C' | 'S' if is_shifted => Err("only a torus (T) or a Klein bottle (K) can be shifted"),
        'P' => Ok(Topology::Plane),
        'T' if x.shift != 0 && y.shift != 0 => Err("only one pair of a torus's edges can be shifted"),
        'T' if is_shifted && is_unbounded => Err("a shifted torus cannot have an unbounded side"),
        'T' => Ok(Topology::Torus { shift_x: x.shift, shift_y: y.shift }),
        'K' if is_unbounded => Err("a Klein bottle cannot have an unbounded side"),
        'K' if x.is_reversed => klein_bottle(Axis::X, x, y),
        'K' => klein_bottle(Axis::Y, y, x),
        'C' if is_unbounded => Err("a cross-surface cannot have an unbounded side"),
        'C' => Ok(Topology::CrossSurface),
        'S' if is_unbounded || x.length != y.length => Err("a sphere takes one size, which is not 0"),
        'S' => Ok(Topology::Sphere),
        _ => Err("a grid starts with P, T, K, C or S"),
    }
}

/// `along` is the side that runs along the `reversed` axis.
fn klein_bottle(reversed: Axis, along: GridSide, other: GridSide) -> Result<Topology, &'static str> {
    if other.is_reversed {
        return Err("a Klein bottle has one '*'; reversing both pairs of edges makes a cross-surface (C)");
    }
    if other.shift != 0 {
        return Err("a Klein bottle can be shifted only along its reversed edges");
    }
    // As in Golly, every shift acts as 1, and edges of odd length have none.
    Ok(Topology::Klein { reversed, shifted: along.shift != 0 && along.length.is_multiple_of(2) })
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, topology } = *self;
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        match topology {
            Topology::Plane => write!(out, "P{width},{height}"),
            Topology::Torus { shift_x, shift_y } => {
                write!(out, "T{width}{},{height}{}", signed(shift_x), signed(shift_y))
            }
            Topology::Klein { reversed: Axis::X, shifted } => {
                write!(out, "K{width}*{},{height}", signed(shifted.into()))
            }
            Topology::Klein { reversed: Axis::Y, shifted } => {
                write!(out, "K{width},{height}*{}", signed(shifted.into()))
            }
            Topology::CrossSurface => write!(out, "C{width},{height}"),
            Topology::Sphere => write!(out, "S{width}"),
        }
    }
}
