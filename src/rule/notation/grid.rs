//! The suffix that puts a rule on a bounded grid, such as `T100+5,80`.

use std::fmt;

use crate::base::limits;
use crate::base::number::grouped;
use crate::rule::{Axis, Grid, Topology};

/// One size of a grid, with the marks on the edges of that length.
#[derive(Clone, Copy, Default)]
struct Side {
    length: u32,
    is_reversed: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Self, String> {
        let malformed = || "expected a grid such as :T100,80".to_owned();
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let digits = length.strip_suffix('*').unwrap_or(length);
        if text.is_empty() {
            return Ok(Self::default());
        }
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        let too_long = || format!("a grid's side is limited to {}", grouped(limits::GRID_SIDE));
        let side = digits.parse().ok().filter(|&side| side <= limits::GRID_SIDE).ok_or_else(too_long)?;
        let shift: i64 = if shift.is_empty() { 0 } else { shift.parse().map_err(|_| malformed())? };
        Ok(Self { length: side, is_reversed: digits != length, shift: shift.checked_rem(side.into()).unwrap_or(shift) })
    }
}

/// Reads what follows the colon. `None` is the unbounded plane.
pub(super) fn parse(text: &str) -> Result<Option<Grid>, String> {
    let mut chars = text.chars();
    let Some(kind) = chars.next().map(|kind| kind.to_ascii_uppercase()) else { return Ok(None) };
    let sizes = chars.as_str().trim_end_matches(',');
    let (x, y) = match sizes.split_once(',') {
        Some((x, y)) => (Side::parse(x)?, Side::parse(y)?),
        None => Side::parse(sizes).map(|x| (x, Side { length: x.length, ..Side::default() }))?,
    };
    let (is_unbounded, is_shifted) = (x.length == 0 || y.length == 0, x.shift != 0 || y.shift != 0);
    let topology = match kind {
        'P' | 'T' | 'C' | 'S' if x.is_reversed || y.is_reversed => Err("only a Klein bottle (K) takes a '*'"),
        'P' | 'C' | 'S' if is_shifted => Err("only a torus (T) or a Klein bottle (K) can be shifted"),
        'P' => Ok(Topology::Plane),
        'T' if x.shift != 0 && y.shift != 0 => Err("only one pair of a torus's edges can be shifted"),
        'T' if is_shifted && is_unbounded => Err("a shifted torus cannot have an unbounded side"),
        'T' => Ok(Topology::Torus { shift_x: x.shift, shift_y: y.shift }),
        'K' if is_unbounded => Err("a Klein bottle cannot have an unbounded side"),
        'K' => klein_bottle(x, y),
        'C' if is_unbounded => Err("a cross-surface cannot have an unbounded side"),
        'C' => Ok(Topology::CrossSurface),
        'S' if is_unbounded || x.length != y.length => Err("a sphere takes one size, which is not 0"),
        'S' => Ok(Topology::Sphere),
        _ => Err("a grid starts with P, T, K, C or S"),
    }?;
    Ok((x.length != 0 || y.length != 0).then_some(Grid { width: x.length, height: y.length, topology }))
}

fn klein_bottle(x: Side, y: Side) -> Result<Topology, &'static str> {
    let (reversed, along, other) = if x.is_reversed { (Axis::X, x, y) } else { (Axis::Y, y, x) };
    if other.is_reversed {
        return Err("a Klein bottle has one '*'; reversing both pairs of edges makes a cross-surface (C)");
    }
    if other.shift != 0 {
        return Err("a Klein bottle can be shifted only along its reversed edges");
    }
    // As in Golly, every shift acts as 1, and edges of odd length have none.
    Ok(Topology::Klein { reversed, shifted: along.shift != 0 && along.length % 2 == 0 })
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
